"""Who knows whom best, from the rounds of one game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from decks.pack import Kind

MAX_SHOWN = 5

Pair = tuple[int, int | str | None]


class PairScore(NamedTuple):
    who: int
    whom: int | str | None  # a seat, an absent Target, or the whole table
    hits: int
    chances: int


def in_your_head_pairs(data: dict[str, Any]) -> Iterator[tuple[Pair, bool]]:
    """You know a Target if you name them, or answer as them so well that somebody else does."""
    yield (data["chair"], data["target"]), data["outcome"] == "found"
    for guess in data["guesses"]:
        yield (guess["seat"], data["target"]), guess["right"]


def by_the_numbers_pairs(data: dict[str, Any]) -> Iterator[tuple[Pair, bool]]:
    """An Answerer knows the table by picking its question. You know an Answerer if they fall for your dummy."""
    if data["outcome"] == "found":
        yield (data["chair"], None), True
    for dummy in data["dummies"]:
        if dummy["picked"]:
            yield (data["chair"], None), False
        if dummy["owner"]:
            yield (dummy["owner"], data["chair"]), dummy["picked"]


def best_pairs(kind: Kind, rounds: Sequence[dict[str, Any]]) -> list[PairScore]:
    read = in_your_head_pairs if kind == Kind.PERSONAL else by_the_numbers_pairs
    tests = [test for data in rounds if data["outcome"] != "void" for test in read(data)]
    hits, chances = Counter(pair for pair, hit in tests if hit), Counter(pair for pair, _ in tests)
    found = [PairScore(who, whom, count, chances[who, whom]) for (who, whom), count in hits.items() if who != whom]
    # One imagined miss each, so that two out of two beats one out of one.
    return sorted(found, key=lambda bond: bond.hits / (bond.chances + 1), reverse=True)[:MAX_SHOWN]
