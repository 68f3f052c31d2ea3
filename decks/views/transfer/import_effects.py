"""Counting what an import would overwrite or remove in a deck, for the summary above the preview."""

from collections.abc import Sequence
from dataclasses import dataclass

from decks.drafts import authoring
from decks.formats.rows import CardPart
from decks.models import Deck
from decks.pack import Card
from decks.transfer import reimport
from decks.transfer.importing import ImportAction, ImportStep
from decks.views.transfer.import_forms import PreviewForm


@dataclass(frozen=True, slots=True)
class ImportEffects:
    overwritten: int  # cards that lose some text
    backs_removed: int
    no_longer_black: int
    conflicts: int
    outdated: int
    removed: Sequence[Card]  # the deck's cards whose rows were removed from the file
    deleting: int
    asks_side: bool
    lacks_ids: bool
    lacks_black_marks: bool

    @property
    def any(self) -> bool:
        losses = (self.overwritten, self.no_longer_black, self.outdated, self.removed)
        return any((*losses, self.asks_side, self.lacks_ids, self.lacks_black_marks))


def loses_text(before: Card, after: Card) -> bool:
    return before.standard != after.standard or before.extended not in (None, after.extended)


def summarize(form: PreviewForm, deck: Deck, steps: Sequence[ImportStep], removed: Sequence[Card]) -> ImportEffects:
    reading = form.reading
    changes = [(step.before, step.card) for step in steps if step.fate == ImportAction.CHANGED and step.before]
    matched = [step.before for step in steps if step.before]
    # When some cards match the deck's, the ones that look new may be reworded cards.
    mixed = bool(matched) and any(step.fate == ImportAction.NEW for step in steps)
    return ImportEffects(
        overwritten=sum(loses_text(before, after) for before, after in changes),
        backs_removed=sum(bool(before.extended and not after.extended) for before, after in changes),
        no_longer_black=sum(before.adult and not after.adult for before, after in changes),
        conflicts=sum(step.conflict for step in steps),
        outdated=sum(step.outdated for step in steps),
        removed=removed,
        deleting=len(removed) if form.upload.choices.get("delete") else 0,
        asks_side=reimport.has_one_unnamed_side(reading) and any(card.extended for card in matched),
        lacks_ids=mixed and not reading.identified,
        lacks_black_marks=mixed and CardPart.ADULT not in reading.parts and bool(authoring.black_card_ids(deck)),
    )
