"""By the Numbers: everyone answers with a number, and the Answerer must find the question among dummies."""

from play.rules.numbers.computer import decide
from play.rules.numbers.moves import apply, default, expire, ran_out_of_cards, record, silent, start, take_down, waiting
from play.rules.numbers.results import count_sides, pair_attempts
from play.rules.numbers.side_bets import side_play
from play.rules.numbers.state import MAX_PLAYERS, OPTIONS, TAGS, Options, cards_a_round, cards_needed, round_seconds
from play.rules.numbers.typed import NOTES, TYPED_ANSWERS, question_for, typed_answers, without
from play.rules.numbers.view import common_view, marks, seat_views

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

SEATS = (3, MAX_PLAYERS)
SIDES = "standard"
ABSENT_TARGETS = False
