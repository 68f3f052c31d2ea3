"""Listing what an import made tags and sources of, and the decks that one per tag would be, for the preview."""

from dataclasses import dataclass
from typing import NamedTuple

from decks.transfer import splitting
from decks.views.transfer.import_forms import PreviewForm, field_token


class LabelChoice(NamedTuple):
    token: str
    text: str
    cards: int
    kept: bool


@dataclass(frozen=True, slots=True)
class LabelSummary:
    tags: list[LabelChoice]
    sources: list[LabelChoice]
    unlisted: int  # the rarest tags and sources, past those that the form lists
    can_split: bool
    decks: list[tuple[str, int]]  # the title and the number of cards of each, if the import is to be split
    has_shared_cards: bool  # some card goes into several of them


def summarize(form: PreviewForm) -> LabelSummary:
    choices: dict[str, list[LabelChoice]] = {"tags": [], "source": []}
    for label in form.listed_labels:
        cards = label.cards - (0 if form.sees_black else label.black_cards)
        choices[label.field].append(
            LabelChoice(field_token(*label.key), label.text, cards, label.key not in form.left_out)
        )
    pack, chosen = form.reading.pack, form.upload.choices
    groups = (
        {}
        if form.upload.deck or form.reading.translations
        else splitting.cards_by_tag(pack.cards, adult=form.sees_black)
    )
    can_split, title = splitting.can_split(groups), chosen.get("title") or pack.title
    is_split = can_split and chosen.get("split")
    decks = [(splitting.deck_title(title, tag), len(cards)) for tag, cards in groups.items()] if is_split else []
    return LabelSummary(
        tags=choices["tags"],
        sources=choices["source"],
        unlisted=len(form.labels) - len(form.listed_labels),
        can_split=can_split,
        decks=decks,
        has_shared_cards=sum(cards for _title, cards in decks) > len(pack.cards),
    )
