"""The rules of a room, which wrap a game: membership, the lobby, hosting and timers."""
