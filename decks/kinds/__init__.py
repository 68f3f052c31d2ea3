"""The table of deck kinds, one for each game. Other code reads this table, and names no kind itself."""

from collections.abc import Mapping

from decks.kinds.base import DeckKind, SideExtra
from decks.kinds.by_the_numbers import BY_THE_NUMBERS
from decks.kinds.in_your_head import IN_YOUR_HEAD

# In the order in which pages list them.
DECK_KINDS: dict[str, DeckKind] = {kind.key: kind for kind in (IN_YOUR_HEAD, BY_THE_NUMBERS)}
DEFAULT_KIND = IN_YOUR_HEAD

# By kind, and then by number of players. The games' rules decide this, so `play` fills it in at start-up.
CARDS_NEEDED: dict[str, Mapping[int, int]] = {}


def register_cards_needed(kind: str, cards_by_players: Mapping[int, int]) -> None:
    """Record how many different cards a game needs at its default options, for each size of table."""
    CARDS_NEEDED[kind] = cards_by_players


def first_kind_with(extra: SideExtra) -> DeckKind:
    return next(kind for kind in DECK_KINDS.values() if kind.extra is extra)
