"""The API's routes for rooms, finished games and groups. They are built on `decks.api`."""
