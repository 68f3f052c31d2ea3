"""What a reviewer is shown: only what has changed since the last approval."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from decks import access, comparing, diffs, hints, review
from decks.models import Version
from decks.models.moderation import CardRuling, Review
from decks.pack import Card, Side


@dataclass(frozen=True)
class Line:
    card: Card
    before: Card | None
    down: bool
    hints: tuple[hints.Hint, ...]

    @property
    def sides(self) -> list[dict[str, Any]]:
        before = self.before.sides if self.before else ()
        return [
            {"key": side.key, "pieces": pieces(wording(before[at]) if at < len(before) else None, wording(side))}
            for at, side in enumerate(self.card.sides)
        ]


def wording(side: Side) -> str:
    extra = " | ".join(side.choices) or ("–".join(map(str, side.range)) if side.range else "")
    return f"{side.text} ({extra})" if extra else side.text


def pieces(before: str | None, after: str) -> list[diffs.Piece]:
    """What is wholly new is left unmarked: a page of green is harder to read."""
    return [diffs.Piece("same", after)] if before is None else diffs.words(before, after)


def details_of(version: Version) -> dict[str, str]:
    return comparing.described(version) | {_("Authors"): ", ".join(version.authors)}


def changed_details(item: Review) -> list[tuple[str, list[diffs.Piece]]]:
    before = details_of(item.deck.approved) if item.deck.approved else {}
    changed = [
        (name, pieces(before.get(name), text))
        for name, text in details_of(item.version).items()
        if text != before.get(name, "")
    ]
    return [*changed, (_("Version note"), pieces(None, item.version.note))] if item.version.note else changed


def lines(item: Review, *, adult: bool) -> list[Line]:
    """Those with hints come first."""
    since, earlier = item.deck.approved, {}
    if since:
        replaced = access.version_cards(since, adult=adult).exclude(pk__in=item.version.places.values("card"))
        earlier = {card.id: card for card in access.as_cards(replaced)}
    # A black mark made since publishing is left off: its author can lift it after the approval, with no review.
    ruled_black = access.flag(access.ruled(CardRuling.Action.BLACK))
    rows: list[Any] = list(review.changed_cards(item.version, since, adult=adult).annotate(ruled_black=ruled_black))
    cards = [row.as_card(black=row.ruled_black) for row in rows]
    found = [
        Line(card, earlier.get(card.id), row.down, hints.on_card(card, language=item.version.language))
        for row, card in zip(rows, cards, strict=True)
    ]
    return sorted(found, key=lambda line: not line.hints)


def removed_count(item: Review) -> int:
    if not item.deck.approved:
        return 0
    return item.deck.approved.places.exclude(card__uid__in=item.version.places.values("card__uid")).count()
