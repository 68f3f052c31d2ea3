"""Statistics from played games, and advice for a deck's authors."""
