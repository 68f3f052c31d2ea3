"""Random numbers from a hash of a seed and a counter, so that no Python upgrade changes a replay."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """A random number generator for one move. Save its `count` in the state, so that the next move goes on from it."""

    def __init__(self, seed: str, count: int = 0) -> None:
        self.seed, self.count = seed, count

    def roll(self, sides: int) -> int:
        self.count += 1
        return int.from_bytes(blake2b(f"{self.seed}/{self.count}".encode(), digest_size=8).digest()) % sides

    def fraction(self) -> float:
        """A random number strictly between 0 and 1."""
        return (self.roll(2**32) + 0.5) / 2**32

    def pick(self, items: Sequence[T]) -> T:
        return items[self.roll(len(items))]

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        left = list(items)
        return tuple(left.pop(self.roll(len(left))) for _ in range(len(left)))

    def draw(self, size: int, taken: Iterable[int]) -> int:
        """A random card number below `size` that is not in `taken`. The cost does not depend on `size`."""
        out = sorted(taken)
        card = self.roll(size - len(out))
        for other in out:
            if other > card:
                break
            card += 1
        return card
