"""Turns the parts of a room's view into HTML."""
