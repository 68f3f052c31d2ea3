"""The word filter: whether a short text has a rude word in English, French or Japanese."""

from play.word_filter.matching import is_rude

__all__ = ["is_rude"]
