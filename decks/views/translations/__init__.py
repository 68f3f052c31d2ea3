"""The pages for translating a deck."""
