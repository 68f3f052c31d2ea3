"""Telling an author when cards are compared by spelling, and why."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from decks.models import Deck
from decks.similarity import model_files


def spelling_notice(decks: Collection[Deck]) -> str:
    """The notice for a page that compares these decks' cards, or "" if the model reads them all."""
    if not (model := model_files.installed()):
        return _("Cards are compared by spelling, because this server has no model for comparing their meanings.")
    unread = [deck for deck in decks if not model.reads(deck.language)]
    if not unread:
        return ""
    if len(unread) == len(decks):
        return _("Cards are compared by spelling, because this server’s model does not read their language.")
    return _("Some decks are compared by spelling, because this server’s model does not read their language.")
