"""What a host is shown of a setup's cards before the game: their themes, their number and a few of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from django.db.models import QuerySet

from accounts.request_types import Visitor
from decks import access
from decks.caching.results import cached
from decks.cards import tokenizer
from decks.cards.tags import TagFilter, commonest_first
from play import deck_sources, pool_building, pools
from play.rules.room.state import DeckSource, Setup

SAMPLES = 3


class Tally(NamedTuple):
    cards: int  # those that are not black
    black: int
    players: int  # the most who can play at one table; 0 if the cards are too few for any game
    needed: int  # the cards that the smallest table needs
    samples: list[pools.PoolSide]


def readable_sources(user: Visitor, sources: Sequence[DeckSource]) -> list[DeckSource]:
    """Those of a room's decks whose cards this host may read: the ones that they chose, and the library's.

    A deck that somebody else chose is read as a visitor would, since they may see drafts and unapproved versions.
    """
    if not access.library_is_open_to(user):
        return []
    listed = set(access.listed_decks().filter(pk__in=[s.deck for s in sources]).values_list("pk", flat=True))
    return [
        source if source.chooser == user.pk else replace(source, chooser=0, draft=False)
        for source in sources
        if source.deck in listed or source.chooser == user.pk
    ]


def whole_deck_rows(sources: Iterable[DeckSource], *, adult: bool) -> list[QuerySet[Any]]:
    decks = deck_sources.open_decks([source for source in sources if not source.filler])
    return [opened.rows(adult=adult) for opened in decks]


@cached
def theme_counts(sources: Sequence[DeckSource], *, adult: bool) -> dict[str, int]:
    """How many of these decks' questions carry each tag, commonest first."""
    decks = deck_sources.open_decks([source for source in sources if not source.filler])
    return commonest_first(pool_building.count_by_tag(decks, adult=adult))


@cached
def tally(setup: Setup, readable: Sequence[DeckSource], *, adult: bool) -> Tally:
    """Count the cards that the setup's pool would have, and take samples from those of the `readable` decks.

    Raises `MoveRefused` if they are too many for a pool.
    """
    cards = pool_building.selected_cards(setup, adult=adult)
    # The room may play a draft or an unapproved version where this host may read only the approved one.
    open_decks = {source.deck for source in readable if source in setup.sources}
    others = replace(setup, sources=tuple(source for source in readable if source.deck not in open_decks))
    shown = [
        *(card for card in cards if card[0].deck in open_decks),
        *pool_building.selected_cards(others, adult=adult),
    ]
    black = sum(card[0].black for card in cards)
    fewest, most = setup.seats
    needs = {players: setup.rules.cards_needed(setup.options, players) for players in range(fewest, most + 1)}
    return Tally(
        cards=len(cards) - black,
        black=black,
        players=max((players for players, needed in needs.items() if needed <= len(cards)), default=0),
        needed=setup.rules.cards_needed(setup.options, fewest),
        samples=[card[0] for card in shown[:: max(1, len(shown) // SAMPLES)][:SAMPLES]],
    )


def switchable_cards(setup: Setup, readable: Sequence[DeckSource], *, adult: bool) -> list[dict[str, Any]]:
    """The rows of the `readable` decks' cards that have the setup's themes, whether switched on or off."""
    themes, columns = TagFilter.parse(setup.tags), ("standard_key", "standard", "extended", "black", "tags")
    decks = (access.with_tags(rows, themes).values(*columns) for rows in whole_deck_rows(readable, adult=adult))
    return list({row["standard_key"]: row for rows in decks for row in rows}.values())


def matching(cards: Iterable[dict[str, Any]], *, query: str, tag: str) -> list[dict[str, Any]]:
    """Those of `switchable_cards` that carry the tag, and have every word of the query in their text or tags."""
    words = tokenizer.normalize(query).split()

    def has_words(card: dict[str, Any]) -> bool:
        text = tokenizer.normalize(" ".join([card["standard"], card["extended"], *card["tags"]]))
        return all(word in text for word in words)

    return [card for card in cards if (not tag or tag in card["tags"]) and (not words or has_words(card))]
