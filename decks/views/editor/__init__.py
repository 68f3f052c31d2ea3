"""The pages on which authors write and publish a deck."""
