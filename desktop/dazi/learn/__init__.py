"""Recordings, novels and character cards to personas."""
