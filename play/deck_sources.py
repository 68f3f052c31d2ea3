"""Opens the decks that a room has chosen, each with the rights of whoever chose it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from accounts.models import User
from accounts.request_types import Visitor
from decks import access
from decks.models import Deck, Version
from decks.models.translations import TranslatedCard
from play.rules.room.state import DeckSource


class OpenDeck(NamedTuple):
    source: DeckSource
    chooser: Visitor
    deck: Deck
    version: Version | None  # None for a play-test of the working copy
    original: int | None  # the id of the deck that it translates
    offered: bool = False  # by that deck
    beside_original: bool = False  # the room plays the whole of that deck too

    @property
    def language(self) -> str:
        return (self.version or self.deck).language

    def rows(self, *, adult: bool) -> QuerySet[Any]:
        """The playable cards. Beside its original, a translation adds only the cards that translate nothing."""
        rows: QuerySet[Any]
        if self.version:
            rows = access.version_cards(self.version, adult=adult)
        else:
            rows = access.playtest_cards(self.deck, adult=adult)
        translated = TranslatedCard.objects.filter(deck=self.deck).values("uid")
        return rows.exclude(uid__in=translated) if self.beside_original else rows

    def original_keys(self) -> dict[str, list[str]]:
        """The keys of the two sides that each card translates, by its id."""
        if not self.original:
            return {}
        rows = TranslatedCard.objects.filter(deck=self.deck).values_list("uid", "standard_key", "extended_key")
        return {uid: keys for uid, *keys in rows}


def reachable_decks(user: Visitor, sources: Sequence[DeckSource]) -> QuerySet[Deck]:
    """Those of these decks that the user may still play. One shared by link must still have the same link."""
    reachable = access.LISTED | access.authored_by(user) | Q(slug__in=[source.link for source in sources])
    return access.playable_decks(user).filter(reachable, pk__in=[source.deck for source in sources])


def open_deck(source: DeckSource) -> OpenDeck | None:
    """The deck, or None if it has gone or whoever chose it may not play it any more."""
    chooser = User.objects.filter(pk=source.chooser, is_active=True).first() or AnonymousUser()
    if (deck := reachable_decks(chooser, [source]).select_related("translation").first()) is None:
        return None
    original, offered = None, False
    # A translation stands alone once its original is taken down.
    if hasattr(deck, "translation") and not access.taken_down_deck_ids([deck.translation.original_id]):
        original, offered = deck.translation.original_id, deck.translation.offered
    if source.draft:
        return OpenDeck(source, chooser, deck, None, original, offered) if access.is_author(chooser, deck) else None
    version = access.shown_version(chooser, deck)
    return OpenDeck(source, chooser, deck, version, original, offered) if version else None


def open_decks(sources: Sequence[DeckSource]) -> list[OpenDeck]:
    decks = list(filter(None, map(open_deck, sources)))
    whole = {opened.deck.pk for opened in decks if not opened.source.filler}
    return [opened._replace(beside_original=opened.original in whole) for opened in decks]
