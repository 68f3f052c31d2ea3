"""The room around a game: its people, its lobby, its hosting and all of its time."""
