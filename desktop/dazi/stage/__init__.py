"""What the audience sees: the overlay and avatars. Each is a listener to the events."""
