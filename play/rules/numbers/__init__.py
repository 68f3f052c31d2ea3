"""By the Numbers: everyone answers with a number, and the Answerer must find the question among dummies."""

from play.rules.numbers.computer import decide
from play.rules.numbers.moves import apply, default, expire, record, silent, start, take_down, waiting
from play.rules.numbers.results import count_sides, pair_attempts
from play.rules.numbers.state import MAX_PLAYERS, OPTIONS, TAGS, Options, cards_a_round, cards_needed, round_seconds
from play.rules.numbers.view import common_view, marks, seat_views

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

SEATS = (3, MAX_PLAYERS)
SIDES = "standard"
ABSENT_TARGETS = False
