"""What Dazi keeps between streams: of each viewer, of the streamer and of itself."""
