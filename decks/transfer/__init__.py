"""Importing, exporting and pulling decks."""
