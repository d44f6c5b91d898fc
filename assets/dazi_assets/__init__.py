"""Files that ship with Dazi."""
