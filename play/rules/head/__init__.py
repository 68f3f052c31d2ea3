"""In Your Head: one player answers as somebody else would, and the rest race to say who."""

from play.rules.head.moves import apply, default, expire, record, start, take_down, waiting
from play.rules.head.results import count_sides, pair_attempts
from play.rules.head.state import MAX_NAMES, OPTIONS, TAGS, Game, Options, cards_a_round, cards_needed, round_seconds
from play.rules.head.view import common_view, marks, seat_views

__all__ = [
    "ABSENT_TARGETS",
    "OPTIONS",
    "SEATS",
    "SIDES",
    "TAGS",
    "Options",
    "apply",
    "cards_a_round",
    "cards_needed",
    "common_view",
    "count_sides",
    "decide",
    "default",
    "expire",
    "marks",
    "pair_attempts",
    "record",
    "round_seconds",
    "seat_views",
    "silent",
    "start",
    "take_down",
    "waiting",
]

SEATS = (3, MAX_NAMES)
SIDES = "mixed"
ABSENT_TARGETS = True

# There are no computer players, since the game is about knowing the people at the table.
decide = None


def silent(game: Game) -> bool:
    return False
