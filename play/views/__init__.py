"""The HTTP views of rooms, tables and finished games."""
