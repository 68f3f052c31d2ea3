"""Merging the cards of a file that repeat an id or a question."""

from dataclasses import dataclass, field, replace

from decks.formats.rows import Location, truncate
from decks.pack import MAX_TAGS, Card, PackError, fold, gettext_noop


@dataclass
class UniqueCards:
    """Collects cards, merging those that repeat an id or a question. A merged card has the tags of each copy."""

    cards: list[Card] = field(default_factory=list)
    places: list[Location] = field(default_factory=list)
    repeats: list[str] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    by_id: dict[str, int] = field(default_factory=dict)
    by_text: dict[str, int] = field(default_factory=dict)

    def add(self, card: Card, place: Location, *, identified: bool) -> None:
        text, content = fold(card.standard.text), comparable_content(card)
        first = self.by_text.get(text)
        if identified and card.id in self.by_id:
            first = self.by_id[card.id]
            if comparable_content(self.cards[first]) != content:
                message = gettext_noop("An earlier card has the id %(id)s too. Remove the id to make this a new card.")
                raise PackError(message, field="id", id=card.id)
        elif identified and first is not None and self.cards[first].id in self.by_id:
            first = None

        if first is None:
            first = len(self.cards)
            self.by_text.setdefault(text, first)
            self.cards.append(card)
            self.places.append(place)
        else:
            original = self.cards[first]
            self.cards[first] = replace(
                original,
                adult=original.adult or card.adult,
                id=card.id if identified else original.id,
                tags=tuple(dict.fromkeys(original.tags + card.tags))[:MAX_TAGS],
                source=original.source or card.source,
            )
            reported = (
                self.repeats if has_only_question(card) or content == comparable_content(original) else self.variants
            )
            reported.append(f"{format_place(place)} (= {format_place(self.places[first])})")
        if identified:
            self.by_id[card.id] = first


def has_only_question(card: Card) -> bool:
    """Whether the card is a bare question, so that dropping it as a repeat loses nothing."""
    return not (card.extended or card.standard.choices or card.standard.range)


def comparable_content(card: Card) -> object:
    return [(fold(side.text), [*map(fold, side.choices)], side.range) for side in card.sides]


def format_place(place: Location) -> str:
    return f"{truncate(place.part, 30)} {place.number}".strip()
