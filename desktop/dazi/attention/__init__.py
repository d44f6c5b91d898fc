"""Which comment was just answered, and which deserves an answer next."""
