"""In Your Head: one player answers as somebody else would, and the rest race to say who."""

from play.rules.head.cards import ran_out_of_cards
from play.rules.head.moves import record
from play.rules.head.paces import apply, common_view, default, expire, seat_views, start, take_down, waiting
from play.rules.head.results import count_sides, pair_attempts
from play.rules.head.state import MAX_NAMES, OPTIONS, TAGS, Game, Options, cards_a_round, cards_needed, round_seconds
from play.rules.head.typed import NOTES, TYPED_ANSWERS, question_for, typed_answers, without
from play.rules.head.verdict import side_play
from play.rules.head.view import marks

__all__ = [
    "ABSENT_TARGETS",
    "NOTES",
    "OPTIONS",
    "SEATS",
    "SIDES",
    "TAGS",
    "TYPED_ANSWERS",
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
    "question_for",
    "ran_out_of_cards",
    "record",
    "round_seconds",
    "seat_views",
    "side_play",
    "silent",
    "start",
    "take_down",
    "typed_answers",
    "waiting",
    "without",
]

SEATS = (3, MAX_NAMES)
SIDES = "mixed"
ABSENT_TARGETS = True

# There are no computer players, since the game is about knowing the people at the table.
decide = None


def silent(game: Game) -> bool:
    return False
