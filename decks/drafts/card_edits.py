"""Changing single cards, and selections of them, in a working copy."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import adult as adults
from decks import access, pack
from decks.cards import cells, pasted_lists
from decks.core import translated_sides, working_copy
from decks.drafts import authoring, bulk_edits, overwritten_text
from decks.drafts.bulk_edits import Changes
from decks.errors import HiddenCard, Refused
from decks.models import Card, Deck
from decks.models.deck import CardQuerySet
from decks.models.translations import Translation
from decks.pack import Kind, PackError

MAX_MOVED_CARDS = 500
MAX_EDITS = 200


@dataclass(frozen=True, slots=True)
class Edit:
    """New texts for some of a card's cells. An id that the deck lacks creates a card.

    `was` lists the values that the author may have last seen in each cell. A cell that holds anything else was changed
    by somebody else, and is not overwritten. So an edit is idempotent, and edits to different cells merge.

    `interim` holds the half-typed text last autosaved in a cell that the author is still in. It is the only text that
    is not kept when it is overwritten.
    """

    uid: str
    now: Mapping[str, str]
    was: Mapping[str, Sequence[str]] = field(default_factory=dict)
    interim: Mapping[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class EditResult:
    uid: str
    cells: dict[str, str] | None = None  # as stored, unless the card is hidden from this author
    clashes: list[str] = field(default_factory=list)
    error: PackError | Refused | None = None
    revived: bool = False

    @property
    def saved(self) -> bool:
        return not (self.clashes or self.error)


def normalize_edit(edit: Edit, kind: Kind) -> Edit | PackError:
    """Return the edit with its texts as they would be stored, or the error if one is invalid."""
    try:
        typed = ((name, text) for name, text in edit.now.items() if name != "adult" or adults.is_enabled())
        now = {name: cells.normalize(name, text, kind) for name, text in typed}
    except PackError as error:
        return error
    was: dict[str, list[str]] = {name: [] for name in now}
    for name, texts in was.items():
        for text in edit.was.get(name, [""]):
            with suppress(PackError):  # an invalid text cannot be what the cell holds
                texts.append(cells.normalize(name, text, kind))
    return Edit(edit.uid, now, was)


def apply_edit(edit: Edit | PackError, stored: dict[str, str], kind: Kind, outcome: EditResult) -> pack.Card | None:
    """Apply a normalized edit to the stored cells. Return the card, or None if nothing changes or it conflicts."""
    if isinstance(edit, PackError):
        raise edit
    differing = [name for name, text in edit.now.items() if text != stored[name]]
    outcome.clashes = [name for name in differing if stored["standard"] and stored[name] not in edit.was[name]]
    if outcome.clashes or (stored["standard"] and not differing):
        return None
    return cells.to_card({**stored, **edit.now}, kind, edit.uid)


def dropped_texts(row: Card, card: pack.Card, interim: Mapping[str, str]) -> set[overwritten_text.SideText]:
    """Return the texts that the row loses when `card` overwrites it, except half-typed ones."""
    old, new = cells.from_card(row.as_card()), cells.from_card(card)
    finished = {name: new[name] if interim.get(name) == text else text for name, text in old.items()}
    return overwritten_text.texts_in_cells(finished) - overwritten_text.texts_in_cells(new)


def save(*, deck: Deck, edits: Sequence[Edit], adult: bool) -> list[EditResult]:
    """Save edits to different cards. Each succeeds or fails on its own. Editing a deleted card restores it."""
    # A request may hold megabytes, so it is parsed before the lock is taken.
    ready = [normalize_edit(edit, Kind(deck.kind)) for edit in edits]
    with working_copy.locked(deck):
        kind, uids = Kind(deck.kind), [edit.uid for edit in edits]
        named = working_copy.current_rows(deck).filter(uid__in=uids)
        rows = {row.uid: row for row in named}
        shown = access.with_taken_down(named, adult=adult).values_list("uid", flat=True)
        hidden = rows.keys() - set(shown.all())
        end = working_copy.next_position(deck)
        outcomes = [EditResult(uid) for uid in uids]
        writes: list[Card] = []
        dropped = []
        more = growth = revived = 0
        for sent, edit, outcome in zip(edits, ready, outcomes, strict=True):
            row = rows.get(outcome.uid)
            outcome.cells = cells.editor_cells(row.as_card()) if row else None
            try:
                card = apply_edit(edit, outcome.cells or cells.BLANK_EDITOR_CELLS, kind, outcome)
                if outcome.uid in hidden and (card or outcome.clashes):
                    outcome.clashes = []
                    raise HiddenCard
                if card is None:
                    continue
                if row:
                    fields = row.as_card().optional
                    card = card.with_optional({name: fields[name] for name in fields.keys() - set(cells.LABEL_NAMES)})
                count, size = (0, card.size - row.size) if row and not row.deleted_at else (1, card.size)
                pack.check_deck_size(deck.draft_cards + more + count, deck.draft_bytes + growth + size)
            except (PackError, Refused) as error:
                outcome.error = error
                continue
            more, growth = more + count, growth + size
            revived += row.size if row and row.deleted_at else 0
            if row:
                dropped.append((row, dropped_texts(row, card, sent.interim)))
            writes.append(working_copy.new_row(deck, card, row.position if row else end + len(writes)))
            outcome.cells, outcome.revived = cells.editor_cells(card), bool(row and row.deleted_at)
        if writes:
            written = [row.as_card() for row in writes]
            kept = overwritten_text.earlier_wordings(
                deck, overwritten_text.rows_losing_unpublished_text(deck, dropped), written
            )
            wordings = sum(row.size for row in kept)
            working_copy.record_edit(deck, cards=more, size=growth, deleted=wordings - revived, wordings=wordings)
            authoring.save_rows(deck, writes + kept)
        visible = set(shown.all())
    for outcome in outcomes:
        if outcome.uid not in visible:
            outcome.cells = None
    return outcomes


@dataclass(frozen=True, slots=True)
class AddListResult:
    new: int
    known: int
    refused: list[tuple[str, PackError]]  # each refused line as typed, and its error
    black: int = 0  # of the new cards


def add_list(*, deck: Deck, text: str, adult: bool) -> AddListResult:
    """Add a list's cards. Those that the deck already has are skipped, so a list is safe to send twice."""
    typed = pasted_lists.split_lines(text)
    pack.check_deck_size(sum(bool(line.strip()) for line in typed), 0)
    lines = list(pasted_lists.card_lines(typed))
    present = set(access.working_cards(deck, adult=adult).values_list("standard_key", "extended_key"))
    # A black card is also compared with those that are hidden from this author, since it will be one of them.
    black = set(Card.objects.filter(deck=deck, adult=True).kept().values_list("standard_key", "extended_key"))
    cards, refused = [], []
    for line in lines:
        try:
            card = line.to_card(Kind(deck.kind))
        except PackError as error:
            refused.append((line.text, error))
            continue
        if card.keys not in present and not (card.adult and card.keys in black):
            present.add(card.keys)
            cards.append(card)
    authoring.merge_cards(deck=deck, cards=cards)
    return AddListResult(len(cards), len(lines) - len(cards) - len(refused), refused, sum(c.adult for c in cards))


def selected_cards(deck: Deck, uids: Collection[str], adult: bool, *, deleted: bool = False) -> CardQuerySet:
    """Return the cards with these ids that this author can see."""
    rows = overwritten_text.deleted_cards(deck, adult=adult) if deleted else access.working_cards(deck, adult=adult)
    return Card.objects.filter(pk__in=rows.filter(uid__in=uids).values("pk"))


def change_cards(*, deck: Deck, uids: Collection[str], adult: bool, change: Callable[[pack.Card], pack.Card]) -> int:
    """Replace each selected card with `change(card)`, all or nothing, and return how many differ.

    The old card is not kept, so this is for changes that lose no question.
    """

    def plan() -> Changes:
        rows = [
            bulk_edits.rewritten(deck, row, new)
            for row in selected_cards(deck, uids, adult)
            if (new := change(old := row.as_card())) != old
        ]
        return Changes(len(rows), rows)

    return bulk_edits.apply(deck, plan, size=len(uids))


def delete(*, deck: Deck, uids: Collection[str], adult: bool) -> tuple[int, datetime]:
    """Soft-delete cards. Return how many, and the timestamp by which `ids_deleted_at` finds them for an undo."""
    now = timezone.now()

    def plan() -> Changes:
        rows = list(selected_cards(deck, uids, adult))
        for row in rows:
            row.deleted_at = now
        return Changes(len(rows), rows)

    count = bulk_edits.apply(deck, plan, size=len(uids))
    working_copy.purge_surplus(deck)
    return count, now


def last_deleted_at(deck: Deck, uids: Collection[str], adult: bool) -> datetime | None:
    return (
        selected_cards(deck, uids, adult, deleted=True)
        .order_by("deleted_at")
        .values_list("deleted_at", flat=True)
        .last()
    )


def ids_deleted_at(deck: Deck, moment: datetime) -> list[str]:
    return list(Card.objects.filter(deck=deck, deleted_at=moment).deleted().values_list("uid", flat=True))


def undelete(*, deck: Deck, uids: Collection[str], adult: bool) -> int:
    """Restore deleted cards and earlier wordings, and return how many.

    An earlier wording overwrites its card if that still exists, and of several the newest wins. Otherwise it becomes a
    new card, which is black if the original is.
    """

    def plan() -> Changes:
        selected = selected_cards(deck, uids, adult, deleted=True)
        check_fits_kind(deck, selected)
        rows = list(selected.order_by("deleted_at"))
        targets = Card.objects.filter(deck=deck, uid__in={row.wording_of for row in rows}).kept()
        live = {row.uid: row for row in targets}
        wordings = restored_wordings(deck, {row.wording_of: row for row in rows if row.wording_of in live}, live)
        cards = [row for row in rows if row.wording_of not in live]
        translated_sides.carry_wordings(deck, [row for row in cards if row.wording_of])
        black = set(overwritten_text.hidden_ids(deck, adult=False))
        for row in cards:
            row.adult, row.deleted_at, row.wording_of = row.adult or row.wording_of in black, None, ""
        return Changes(wordings.count + len(cards), [*wordings.write, *cards], wordings.purge)

    return bulk_edits.apply(deck, plan, size=len(uids))


def check_fits_kind(deck: Deck, rows: CardQuerySet) -> None:
    if rows.unfit_for(Kind(deck.kind)).exists():
        raise Refused(_("Some of these cards have choices or ranges that this deck’s game cannot use."))


def restored_wordings(deck: Deck, wordings: Mapping[str, Card], live: Mapping[str, Card]) -> Changes:
    """Plan to write earlier wordings over their cards. Both are keyed by the card's id.

    A card keeps its tags and source, and a black one stays black.
    """
    cards = [
        replace(row.as_card(black=live[uid].adult), id=uid, tags=live[uid].tags, source=live[uid].source)
        for uid, row in wordings.items()
    ]
    losing_text = overwritten_text.overwritten_rows(deck, live.values(), cards)
    rows = [bulk_edits.rewritten(deck, live[card.id], card) for card in cards if card != live[card.id].as_card()]
    kept = overwritten_text.earlier_wordings(deck, losing_text, cards)
    return Changes(len(cards), rows + kept, [row.uid for row in wordings.values()])


def delete_permanently(*, deck: Deck, uids: Collection[str], adult: bool) -> int:
    def plan() -> Changes:
        going = set(selected_cards(deck, uids, adult, deleted=True).values_list("uid", flat=True))
        # A black card's earlier wordings are hidden through it, so they need their own flag once it is gone.
        black = overwritten_text.hidden_ids(deck, adult=False).filter(uid__in=going)
        wordings = [row for row in working_copy.current_rows(deck).filter(wording_of__in=black) if row.uid not in going]
        for row in wordings:
            row.adult = True
        return Changes(len(going), wordings, going)

    return bulk_edits.apply(deck, plan, size=len(uids))


def set_black(*, deck: Deck, uids: Collection[str], black: bool, adult: bool) -> int:
    if not adults.is_enabled():
        raise Refused(_("This site has no black cards."))
    return change_cards(deck=deck, uids=uids, adult=adult, change=lambda card: replace(card, adult=black))


def swap_sides(*, deck: Deck, uids: Collection[str], adult: bool) -> int:
    """Swap each card's Standard and Extended sides. One-sided cards are skipped."""
    if Translation.objects.filter(deck=deck).exists():
        raise Refused(_("A translation’s sides stay in the order of its original’s."))

    def swap(card: pack.Card) -> pack.Card:
        return replace(card, standard=card.extended, extended=card.standard) if card.extended else card

    return change_cards(deck=deck, uids=uids, adult=adult, change=swap)


def move(*, deck: Deck, uids: Collection[str], adult: bool, after: bool, anchor: str | None = None) -> int:
    """Move the cards, in order, to just before or `after` the `anchor` card, or with no anchor to the start or end."""
    if len(uids) > MAX_MOVED_CARDS:
        raise Refused(_("Move at most %(limit)d cards at a time.") % {"limit": MAX_MOVED_CARDS})
    with working_copy.locked(deck):
        moving = list(selected_cards(deck, uids, adult).order_by("position", "id").only("position"))
        others = working_copy.current_rows(deck).exclude(uid__in=uids)
        outward = others.order_by("position" if after else "-position").values_list("position", flat=True)
        start = outward.filter(uid=anchor).first() if anchor else outward.last()
        if start is None or not moving:
            return 0
        sign = 1 if after else -1
        beyond = outward.filter(**{"position__gt" if after else "position__lt": start})
        neighbour = beyond.first()
        step = 1.0 if neighbour is None else abs(neighbour - start) / (len(moving) + 1)
        if step < 1e-6:  # splitting the same gap repeatedly would exhaust a float's precision
            beyond.update(position=F("position") + sign * (len(moving) + 1))
            step = 1.0
        for distance, row in enumerate(moving if after else reversed(moving), 1):
            row.position = start + sign * step * distance
        Card.objects.bulk_update(moving, ["position"])
        working_copy.record_edit(deck)
    return len(moving)
