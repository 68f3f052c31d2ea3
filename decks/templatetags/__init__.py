"""Template tags and filters for the deck pages."""
