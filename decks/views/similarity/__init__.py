"""Tidy up, and More like this."""
