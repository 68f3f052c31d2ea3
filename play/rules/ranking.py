"""The finishing order of a game's players, for the podium, the recap and the list of past games."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Result(NamedTuple):
    """How a player finished. Results compare field by field: winning comes first, since a duel can settle a tie."""

    won: bool
    stayed: bool
    score: int


def rank(results: Mapping[T, Result]) -> list[tuple[T, int]]:
    """The players, best first, each with a rank from 1. Equal results share a rank and keep their order."""
    order = sorted(results, key=results.__getitem__, reverse=True)
    return [(player, 1 + sum(other > results[player] for other in results.values())) for player in order]
