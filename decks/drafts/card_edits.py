"""Changing single cards, and selections of them, in a working copy."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import adult as adults
from decks import access, pack
from decks.cards import cells
from decks.core import batch_writes, working_copy
from decks.drafts import authoring, black_marks, overwritten_text
from decks.errors import Refused
from decks.models import Card, Deck
from decks.models.columns import CARD_COLUMNS
from decks.models.deck import CardQuerySet
from decks.pack import Kind, PackError

MAX_MOVED_CARDS = 500
MAX_EDITS = 200


@dataclass(frozen=True, slots=True)
class Edit:
    """New texts for some of a card's cells. An id that the deck lacks makes a card.

    `was` lists what its author may have last seen in each cell. A cell that holds anything else has been changed by
    somebody else, and is not overwritten. So an edit is safe to send twice, and edits to different cells both count.

    `interim` has the half-typed text that was last saved for a cell which its author has not left since. It is the
    only text that is not kept when it is overwritten.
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
    """The edit with its texts as they would be stored, or the reason why one cannot be."""
    try:
        typed = ((name, text) for name, text in edit.now.items() if name != "adult" or adults.is_enabled())
        now = {name: cells.normalize(name, text, kind) for name, text in typed}
    except PackError as error:
        return error
    was: dict[str, list[str]] = {name: [] for name in now}
    for name, texts in was.items():
        for text in edit.was.get(name, [""]):
            with suppress(PackError):  # then the cell never held it
                texts.append(cells.normalize(name, text, kind))
    return Edit(edit.uid, now, was)


def apply_edit(edit: Edit | PackError, stored: dict[str, str], kind: Kind, outcome: EditResult) -> pack.Card | None:
    """The card that a settled edit makes of the stored cells, or nothing if it changes none or clashes."""
    if isinstance(edit, PackError):
        raise edit
    differing = [name for name, text in edit.now.items() if text != stored[name]]
    outcome.clashes = [name for name in differing if stored["standard"] and stored[name] not in edit.was[name]]
    if outcome.clashes or (stored["standard"] and not differing):
        return None
    return cells.to_card({**stored, **edit.now}, kind, edit.uid)


def dropped_texts(row: Card, card: pack.Card, interim: Mapping[str, str]) -> set[overwritten_text.SideText]:
    """The texts that the row loses by becoming the card, but for half-typed ones."""
    old, new = cells.from_card(row.as_card()), cells.from_card(card)
    finished = {name: new[name] if interim.get(name) == text else text for name, text in old.items()}
    return overwritten_text.texts_in_cells(finished) - overwritten_text.texts_in_cells(new)


def save(*, deck: Deck, edits: Sequence[Edit], adult: bool) -> list[EditResult]:
    """Each edit, to a different card, succeeds or fails by itself. Editing a deleted card brings it back."""
    # A request may hold megabytes, so it is read before the lock is taken.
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
            outcome.cells = cells.from_card(row.as_card()) if row else None
            try:
                card = apply_edit(edit, outcome.cells or cells.BLANK_CELLS, kind, outcome)
                if outcome.uid in hidden and (card or outcome.clashes):
                    outcome.clashes = []
                    raise Refused(_("This is now a black card, which is hidden from you, so you cannot change it."))
                if card is None:
                    continue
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
            outcome.cells, outcome.revived = cells.from_card(card), bool(row and row.deleted_at)
        if writes:
            written = [row.as_card() for row in writes]
            kept = overwritten_text.earlier_wordings(
                deck, overwritten_text.rows_losing_unpublished_text(deck, dropped), written
            )
            wordings = sum(row.size for row in kept)
            working_copy.record_edit(deck, cards=more, size=growth, deleted=wordings - revived, wordings=wordings)
            working_copy.upsert(writes + kept)
            black_marks.add(deck, [row.uid for row in writes if row.adult])
        visible = set(shown.all())
    for outcome in outcomes:
        if outcome.uid not in visible:
            outcome.cells = None
    return outcomes


@dataclass(frozen=True, slots=True)
class AddListResult:
    new: int
    known: int
    refused: list[tuple[str, PackError]]  # each with its line as typed


def add_list(*, deck: Deck, text: str, adult: bool) -> AddListResult:
    """Add a card for each line. One that the deck has is passed over, so a list is safe to send twice."""
    lines = [line for line in text.splitlines() if line.strip()]
    pack.check_deck_size(len(lines), 0)
    present = set(access.working_cards(deck, adult=adult).values_list("standard_key", "extended_key"))
    cards, refused = [], []
    for line in lines:
        try:
            card = cells.to_card(cells.parse_line(line), Kind(deck.kind), pack.new_id())
        except PackError as error:
            refused.append((line, error))
            continue
        if card.keys not in present:
            present.add(card.keys)
            cards.append(card)
    authoring.merge_cards(deck=deck, cards=cards)
    return AddListResult(len(cards), len(lines) - len(cards) - len(refused), refused)


def selected_cards(deck: Deck, uids: Collection[str], adult: bool, *, deleted: bool = False) -> CardQuerySet:
    """Those of the cards that this author sees."""
    rows = overwritten_text.deleted_cards(deck, adult=adult) if deleted else access.working_cards(deck, adult=adult)
    return Card.objects.filter(pk__in=rows.filter(uid__in=uids).values("pk"))


def count_and_size(rows: QuerySet[Card]) -> tuple[int, int]:
    found = rows.aggregate(count=Count("pk"), bytes=Sum("size"))
    return found["count"], found["bytes"] or 0


def change_in_batches(deck: Deck, uids: Collection[str], change: Callable[[Sequence[str]], int]) -> int:
    """Change a selection under the lock, letting games save between its batches. Gives how many cards changed."""
    count = 0
    for batch in batch_writes.with_pauses(batch_writes.batches(list(dict.fromkeys(uids)))):
        with working_copy.locked(deck):
            count += change(batch)
    return count


def delete(*, deck: Deck, uids: Collection[str], adult: bool) -> tuple[int, datetime]:
    """Gives how many went, and the moment by which `deleted_at_once` finds them again."""
    now = timezone.now()

    def change(batch: Sequence[str]) -> int:
        rows = selected_cards(deck, batch, adult)
        count, size = count_and_size(rows)
        if count:
            working_copy.record_edit(deck, cards=-count, size=-size, deleted=size)
        return rows.update(deleted_at=now)

    count = change_in_batches(deck, uids, change)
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
    """Bring cards back. An earlier wording returns to its card if that is there: of several, the newest does.

    Otherwise it becomes a card of its own, black if its card is.
    """

    def checked(rows: CardQuerySet) -> tuple[int, int]:
        count, size = count_and_size(rows)
        pack.check_deck_size(deck.draft_cards + count, deck.draft_bytes + size)
        return count, size

    def change(batch: Sequence[str]) -> int:
        rows = selected_cards(deck, batch, adult, deleted=True)
        check_fits_kind(deck, rows)
        count, size = checked(rows)
        if count:
            working_copy.record_edit(deck, cards=count, size=size, deleted=-size)
        rows.filter(wording_of__in=overwritten_text.hidden_ids(deck, adult=False)).update(adult=True)
        return rows.update(deleted_at=None, wording_of="")

    rows = selected_cards(deck, uids, adult, deleted=True)
    has_card = Q(wording_of__in=Card.objects.filter(deck=deck).kept().values("uid"))
    check_fits_kind(deck, rows)  # so that a refusal comes before the first batch
    checked(rows.exclude(has_card))
    cards = list(rows.exclude(has_card).values_list("uid", flat=True))
    newest = dict(rows.filter(has_card).order_by("deleted_at").values_list("wording_of", "uid"))
    reworded = change_in_batches(deck, newest.values(), lambda batch: restore_wordings(deck, batch, adult))
    return reworded + change_in_batches(deck, cards, change)


def check_fits_kind(deck: Deck, rows: CardQuerySet) -> None:
    if rows.unfit_for(Kind(deck.kind)).exists():
        raise Refused(_("Some of these cards have choices or ranges that this deck’s game cannot use."))


def restore_wordings(deck: Deck, uids: Sequence[str], adult: bool) -> int:
    """Under the lock: write earlier wordings over their cards. A black card stays black."""
    rows = list(selected_cards(deck, uids, adult, deleted=True))
    targets = working_copy.current_rows(deck).filter(uid__in=[row.wording_of for row in rows])
    black = set(targets.filter(adult=True).values_list("uid", flat=True))
    cards = {row.wording_of: replace(row.as_card(black=row.wording_of in black), id=row.wording_of) for row in rows}
    working_copy.purge(deck, [row.pk for row in rows])
    authoring.merge_in_place(deck, cards, lambda deck: {})
    return len(rows)


def delete_permanently(*, deck: Deck, uids: Collection[str], adult: bool) -> int:
    ids = list(selected_cards(deck, uids, adult, deleted=True).values_list("pk", flat=True))
    # The earlier wordings that stay can no longer be hidden by way of their card.
    black = overwritten_text.hidden_ids(deck, adult=False).filter(uid__in=uids)
    Card.objects.filter(deck=deck, wording_of__in=black).update(adult=True)
    working_copy.purge(deck, ids)
    return len(ids)


def record_if_changed(deck: Deck, count: int) -> int:
    """Under the lock: count an edit if any card changed, so that a deck never shows changes that it lacks."""
    if count:
        working_copy.record_edit(deck)
    return count


def set_black(*, deck: Deck, uids: Collection[str], black: bool, adult: bool) -> int:
    if not adults.is_enabled():
        raise Refused(_("This site has no black cards."))

    def change(batch: Sequence[str]) -> int:
        return record_if_changed(deck, selected_cards(deck, batch, adult).exclude(adult=black).update(adult=black))

    count = change_in_batches(deck, uids, change)
    black_marks.add(deck)
    return count


def swap_sides(*, deck: Deck, uids: Collection[str], adult: bool) -> int:
    """A card with one side stays as it is."""
    swapped: dict[str, F] = {}
    for standard in (name for name in CARD_COLUMNS if name.startswith("standard")):
        extended = standard.replace("standard", "extended")
        swapped |= {standard: F(extended), extended: F(standard)}

    def change(batch: Sequence[str]) -> int:
        return record_if_changed(deck, selected_cards(deck, batch, adult).exclude(extended="").update(**swapped))

    return change_in_batches(deck, uids, change)


def move(*, deck: Deck, uids: Collection[str], adult: bool, after: bool, anchor: str | None = None) -> int:
    """Put the cards, in their order, just before or `after` another. With no anchor, before or after them all."""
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
        if step < 1e-6:  # halving one gap over and over would run out of digits
            beyond.update(position=F("position") + sign * (len(moving) + 1))
            step = 1.0
        for distance, row in enumerate(moving if after else reversed(moving), 1):
            row.position = start + sign * step * distance
        Card.objects.bulk_update(moving, ["position"])
        working_copy.record_edit(deck)
    return len(moving)
