"""Files on their way into a deck."""
