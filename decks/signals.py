"""Signals by which the higher apps hear of decks. Each is sent inside the transaction of the write, with no sender."""

from django.dispatch import Signal

version_published = Signal()  # with `version`
deck_removed = Signal()  # with `deck`, when it goes to the bin or is taken down
card_suggested = Signal()  # with `suggestion`
