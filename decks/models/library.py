"""What the library is searched and sorted by."""
