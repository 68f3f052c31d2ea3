"""What a reviewer is shown: only what has changed since the last approval."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from decks import access
from decks.cards import diffs
from decks.core import compare
from decks.models import Version
from decks.models.moderation import CardRuling, Review
from decks.moderation import content_flags, review
from decks.pack import Card, Side


@dataclass(frozen=True)
class ChangedCard:
    card: Card
    before: Card | None
    down: bool
    hints: tuple[content_flags.ContentFlag, ...]

    @property
    def change(self) -> diffs.CardChange:
        return diffs.CardChange(self.before, self.card, self.card)

    @property
    def sides(self) -> list[dict[str, Any]]:
        before = self.before.sides if self.before else ()
        return [
            {
                "key": side.key,
                "pieces": diff_segments(side_as_text(before[at]) if at < len(before) else None, side_as_text(side)),
            }
            for at, side in enumerate(self.card.sides)
        ]


@dataclass(frozen=True)
class ChangedLabel:
    """A change of a tag or a source, made to cards that are otherwise as they were approved."""

    change: diffs.LabelChange
    hints: tuple[content_flags.ContentFlag, ...]


def side_as_text(side: Side) -> str:
    extra = " | ".join(side.choices) or ("–".join(map(str, side.range)) if side.range else "")
    return f"{side.text} ({extra})" if extra else side.text


def diff_segments(before: str | None, after: str) -> list[diffs.Segment]:
    """Return a word diff. Text that is wholly new is not highlighted, since a page of green is harder to read."""
    return [diffs.Segment("same", after)] if before is None else diffs.diff_words(before, after)


def labelled_details(version: Version) -> dict[str, str]:
    return compare.labelled_details(version) | {_("Authors"): ", ".join(version.authors)}


def changed_details(item: Review) -> list[tuple[str, list[diffs.Segment]]]:
    before = labelled_details(item.deck.approved) if item.deck.approved else {}
    changed = [
        (name, diff_segments(before.get(name), text))
        for name, text in labelled_details(item.version).items()
        if text != before.get(name, "")
    ]
    return [*changed, (_("Version note"), diff_segments(None, item.version.note))] if item.version.note else changed


def changed_cards(item: Review, *, adult: bool) -> list[ChangedCard]:
    """Return the cards that are new or changed since the last approval, flagged ones first."""
    since, earlier = item.deck.approved, {}
    if since:
        replaced = access.version_cards(since, adult=adult).exclude(pk__in=item.version.places.values("card"))
        earlier = {card.id: card for card in access.as_cards(replaced)}
    # Ignore marks made since publishing, because the author could remove one after the approval without a review.
    ruled_black = access.as_boolean(access.has_ruling(CardRuling.Action.BLACK))
    rows: list[Any] = list(review.changed_cards(item.version, since, adult=adult).annotate(ruled_black=ruled_black))
    cards = [row.as_card(black=row.ruled_black) for row in rows]
    found = [
        ChangedCard(card, earlier.get(card.id), row.down, content_flags.for_card(card, language=item.version.language))
        for row, card in zip(rows, cards, strict=True)
    ]
    # A link in a source is often on hundreds of cards, and must not bury the flags on their questions.
    return sorted(found, key=lambda line: (not line.hints, not has_own_flag(line, item.version.language)))


def has_own_flag(line: ChangedCard, language: str) -> bool:
    """Whether any of the card's flags is for something other than its source."""
    source_flags = content_flags.for_texts([line.card.source], language=language) if line.hints else ()
    return any(flag not in source_flags for flag in line.hints)


def review_rows(lines: list[ChangedCard], *, language: str) -> list[ChangedLabel | ChangedCard]:
    """Return what the reviewer reads: each change of a tag or a source once, and then the other changed cards."""
    relabelled: list[ChangedCard] = []
    others: list[ChangedCard] = []
    for line in lines:
        (relabelled if line.change.is_only_labels else others).append(line)
    labels = [
        ChangedLabel(
            change,
            content_flags.for_texts([change.new], language=language, black=all(card.adult for card in change.cards)),
        )
        for change in diffs.group_label_changes(line.change for line in relabelled)
    ]
    return [*sorted(labels, key=lambda label: not label.hints), *others]


def removed_count(item: Review) -> int:
    if not item.deck.approved:
        return 0
    return item.deck.approved.places.exclude(card__uid__in=item.version.places.values("card__uid")).count()
