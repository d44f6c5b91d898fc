"""The `dazi` command."""
