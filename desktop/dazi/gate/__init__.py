"""The checks on every word that comes in from chat or goes out on air."""
