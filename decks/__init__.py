"""Decks and their cards: writing, publishing, the library, moderation, files and the API."""

import parlour_compat  # noqa: F401
