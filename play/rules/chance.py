"""Chance as a function of a seed and a counter, so that no Python upgrade changes a replay."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Lives for one move. Its `count` goes back into the state."""

    def __init__(self, seed: str, count: int = 0) -> None:
        self.seed, self.count = seed, count

    def roll(self, sides: int) -> int:
        self.count += 1
        return int.from_bytes(blake2b(f"{self.seed}/{self.count}".encode(), digest_size=8).digest()) % sides

    def fraction(self) -> float:
        """Between 0 and 1, and never either."""
        return (self.roll(2**32) + 0.5) / 2**32

    def pick(self, items: Sequence[T]) -> T:
        return items[self.roll(len(items))]

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        left = list(items)
        return tuple(left.pop(self.roll(len(left))) for _ in range(len(left)))

    def draw(self, size: int, taken: Iterable[int]) -> int:
        """One of `size` cards, but none of `taken`. The pile is never built, so its size costs nothing."""
        out = sorted(taken)
        card = self.roll(size - len(out))
        for other in out:
            if other > card:
                break
            card += 1
        return card
