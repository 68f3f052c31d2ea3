"""The room and its games, as pure functions over frozen values. Nothing here reads a clock, a file or a database."""

# Raise this with any change that could make a stored round replay differently. See `room/upgrading.py`.
VERSION = 2
