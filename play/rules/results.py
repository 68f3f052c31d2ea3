"""The types with which a game reads its stored rounds, for pair scores and deck statistics."""

from typing import Any, NamedTuple, Protocol

# A finished round, and a card's side within one, as `play.results.recording.round_data` stores them.
RoundData = dict[str, Any]
SideData = dict[str, Any]


class PairAttempt(NamedTuple):
    """One chance that a player had to show that they know someone."""

    who: int
    whom: int | str | None  # a seat, an absent Target, or None for the whole table
    hit: bool


class SideCounter(Protocol):
    """Collects what one game adds to its decks' statistics."""

    def add(self, side: SideData, measure: str, hit: bool, expected: float = 0) -> None:
        """Count one play towards one of the deck kind's measures. `expected` is an average card's chance of a hit."""

    def add_answer(self, side: SideData, hundredths: int) -> None:
        """Count a number that somebody gave as an answer."""
