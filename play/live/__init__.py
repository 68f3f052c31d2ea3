"""Rooms as a running process holds them. The database is the only truth, and all of this can be lost at any moment."""
