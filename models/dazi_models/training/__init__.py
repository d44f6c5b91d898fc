"""Training commands for the weights that Dazi ships. They need the `train` extra."""
