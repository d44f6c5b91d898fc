"""From the microphone to what the streamer said."""
