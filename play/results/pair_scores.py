"""Who knows whom best, from the rounds of one game."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from play.rules.games import GAMES
from play.rules.results import RoundData

MAX_SHOWN = 5


class PairScore(NamedTuple):
    who: int
    whom: int | str | None  # a seat, an absent Target, or None for the whole table
    hits: int
    chances: int


def best_pairs(kind: str, rounds: Sequence[RoundData]) -> list[PairScore]:
    """The pairs with the highest share of hits, best first. The game's rules say what counts as a hit."""
    attempts = [attempt for data in rounds if data["outcome"] != "void" for attempt in GAMES[kind].pair_attempts(data)]
    hits = Counter((who, whom) for who, whom, hit in attempts if hit)
    chances = Counter((who, whom) for who, whom, _ in attempts)
    pairs = [PairScore(who, whom, count, chances[who, whom]) for (who, whom), count in hits.items() if who != whom]
    # One miss is added to each, so that two out of two beats one out of one.
    return sorted(pairs, key=lambda pair: pair.hits / (pair.chances + 1), reverse=True)[:MAX_SHOWN]
