"""Chat sources. Each turns its own format into comments."""
