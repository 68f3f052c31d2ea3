"""The pages around a table: creating, joining and setting up rooms and groups."""
