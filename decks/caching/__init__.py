"""Caching what is read from the database until the next write to it, by any process."""
