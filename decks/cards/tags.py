"""Ordering tags, and choosing cards by them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from decks.pack import tidy, tidy_tag


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


@dataclass(frozen=True, slots=True)
class TagFilter:
    """Matches a card that has any wanted tag and no unwanted one. With no wanted tag, any card may match."""

    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()

    @classmethod
    def parse(cls, terms: Iterable[str]) -> Self:
        """Read terms such as `food` and `-money`. Their order and repeats make no difference."""
        wanted: set[str] = set()
        unwanted: set[str] = set()
        for term in terms:
            if tag := tidy_tag(term):
                (unwanted if tidy(term).startswith("-") else wanted).add(tag)
        return cls(tuple(sorted(wanted)), tuple(sorted(unwanted)))

    def __bool__(self) -> bool:
        return bool(self.wanted or self.unwanted)

    @property
    def terms(self) -> list[str]:
        """The terms that `parse` reads as this filter."""
        return [*self.wanted, *(f"-{tag}" for tag in self.unwanted)]

    def matches(self, tags: Collection[str]) -> bool:
        if any(tag in tags for tag in self.unwanted):
            return False
        return not self.wanted or any(tag in tags for tag in self.wanted)
