"""Creating, rewriting and deleting decks.

Each operation is all or nothing, and refreshes the `deck` that it is given. Unpublished text that it overwrites is
kept: see overwritten_text.py. A large write commits batch by batch, so an enclosing transaction would make it block
games on SQLite.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts import adult as adults
from accounts.models import User
from decks import access, signals
from decks import pack as packs
from decks.core import batch_writes, licensing, quotas, translated_sides, working_copy
from decks.core.notifications import notify_coauthors
from decks.drafts import black_marks, overwritten_text
from decks.errors import Refused, Stale
from decks.kinds import DECK_KINDS
from decks.library import listing
from decks.models import Card, Deck, FrozenCard
from decks.models.columns import detail_columns
from decks.models.deck import EarlierDetails
from decks.models.deleted import DeletedDeck
from decks.models.translations import TranslatedSide
from decks.models.undo import UndoRecord
from decks.pack import Kind, License, Pack

BIN_RETENTION = timedelta(days=30)
UNDO_RETENTION = timedelta(days=1)
STAGING_TIMEOUT = timedelta(hours=1)

Cards = Sequence[packs.Card]
ColumnUpdates = Callable[[Deck], dict[str, Any]]


def create_deck(
    *, owner: User | None, pack: Pack, in_commit: Callable[[Deck], None] = lambda deck: None, **columns: Any
) -> Deck:
    """Create a private deck with the pack as its working copy.

    `in_commit` is called inside the commit that gives it to its owner, and undoes that if it raises.
    """
    deck = stage_deck(owner=owner, pack=pack)
    try:
        with transaction.atomic():
            reveal_deck(deck=deck, owner=owner, pack=pack, **columns)
            in_commit(deck)
    except BaseException:
        destroy_deck(deck=deck)
        raise
    return deck


def stage_deck(*, owner: User | None, pack: Pack, **columns: Any) -> Deck:
    """Create a deck that is ownerless and soft-deleted until `reveal_deck`. One that a crash leaves so is swept."""
    size = sum(card.size for card in pack.cards)
    with transaction.atomic():
        quotas.check_deck_count(owner)
        quotas.check_storage(owner, size)
        columns |= {
            "binned_at": timezone.now(),
            "draft_cards": len(pack.cards),
            "draft_bytes": size,
            **detail_columns(pack),
        }
        deck = Deck.objects.create(**columns)
        # A restore, or a migration on SQLite, sets the next id back to just after the highest that is left.
        while DeletedDeck.objects.filter(number=deck.pk).exists():
            deck.delete()
            deck = Deck.objects.create(**columns)
    try:
        for batch in batch_writes.with_pauses(batch_writes.batches(list(enumerate(pack.cards)))):
            Card.objects.bulk_create([working_copy.new_row(deck, card, at) for at, card in batch])
    except BaseException:
        destroy_deck(deck=deck)
        raise
    return deck


@transaction.atomic
def reveal_deck(*, deck: Deck, owner: User | None, pack: Pack, **columns: Any) -> None:
    """Give a staged deck to its owner, if their quotas allow."""
    quotas.check_deck_count(owner)
    quotas.check_storage(owner, deck.draft_bytes + deck.frozen_bytes)
    deck.owner, deck.credits = owner, []
    credits = licensing.merged_credits(deck, pack.authors)
    Deck.objects.filter(pk=deck.pk).update(owner=owner, binned_at=None, credits=credits, **columns)
    deck.refresh_from_db()


def draft_as_pack(deck: Deck) -> Pack:
    """Return the whole working copy, black cards included."""
    cards = tuple(row.as_card() for row in Card.objects.filter(deck=deck).kept())
    return deck.as_pack(cards, authors=tuple(deck.credits))


def black_card_ids(deck: Deck) -> set[str]:
    kept = Card.objects.filter(deck=deck).kept()
    return set(kept.exclude(pk__in=access.working_cards(deck).values("pk")).values_list("uid", flat=True))


def hidden_card_ids(deck: Deck, cards: Cards, keep_black: bool) -> set[str]:
    """Return the ids of the black cards that a writer cannot see, and so must not change.

    A card that they send as a black card is not among them, since they evidently have it.
    """
    if keep_black or not adults.is_enabled():
        return black_card_ids(deck) - {card.id for card in cards if card.adult}
    return set()


def replace_draft(*, deck: Deck, pack: Pack, revision: int | None = None, keep_black: bool = False) -> None:
    """Replace the working copy with the pack. Cards that the pack lacks are soft-deleted, and can be restored.

    `keep_black` leaves black cards unchanged, for a writer who cannot see them.
    """

    def arrange(old: Cards) -> Cards:
        hidden = hidden_card_ids(deck, pack.cards, keep_black)
        stay = {card.id: card for card in old if card.id in hidden}
        return [*(stay.pop(card.id, card) for card in pack.cards), *stay.values()]

    def columns(deck: Deck) -> dict[str, Any]:
        license = (
            pack.license
            if pack.license in licensing.compatible_licenses(deck.borrowed_license)
            else License(deck.license)
        )
        return detail_columns(pack) | {
            "license": license.value,
            "credits": licensing.merged_credits(deck, pack.authors),
        }

    rewrite_draft(deck, arrange, columns, revision)


def merge_cards(
    *,
    deck: Deck,
    cards: Cards,
    keep_black: bool = False,
    columns: ColumnUpdates = lambda deck: {},
    delete: Collection[str] = (),
    in_commit: Callable[[int, int], None] = lambda added, updated: None,
) -> tuple[int, int]:
    """Update the cards whose ids the deck has, and append the rest. Return how many were added and updated.

    `columns` returns other changes to the deck for the same commit. `delete` holds the ids of cards to soft-delete.
    `in_commit` is called with the two counts inside that commit, and undoes it if it raises.
    """
    deck.as_pack(tuple(cards))  # validates the cards
    hidden = hidden_card_ids(deck, cards, keep_black)
    sent = {card.id: card for card in cards if card.id not in hidden}
    going = set(delete) - hidden - sent.keys()
    if len(sent) <= batch_writes.BATCH_SIZE and not going:
        with transaction.atomic():
            counts = merge_in_place(deck, sent, columns)
            in_commit(*counts)
        working_copy.purge_surplus(deck)
        return counts
    counts = (0, 0)

    def arrange(old: Cards) -> Cards:
        nonlocal counts
        merged = {card.id: card for card in old} | sent
        counts = (len(merged) - len(old), sum(merged[card.id] != card for card in old))
        return [card for card in merged.values() if card.id not in going]

    rewrite_draft(deck, arrange, columns, in_commit=lambda: in_commit(*counts))
    return counts


def merge_in_place(deck: Deck, sent: dict[str, packs.Card], columns: ColumnUpdates) -> tuple[int, int]:
    """Merge a few cards in one transaction, without staging. Return how many were added and updated."""
    with working_copy.locked(deck):
        named = list(working_copy.current_rows(deck).filter(uid__in=sent))
        known = {row.uid: row for row in named if not row.deleted_at}
        changed = [card for card in sent.values() if card.id not in known or known[card.id].as_card() != card]
        end = working_copy.next_position(deck)
        rows = []
        for at, card in enumerate(changed):
            card.check_kind(Kind(deck.kind))
            rows.append(working_copy.new_row(deck, card, known[card.id].position if card.id in known else end + at))
        replaced = [known[card.id] for card in changed if card.id in known]
        if rows:
            size = sum(row.size for row in rows) - sum(row.size for row in replaced)
            revived = sum(row.size for row in named if row.deleted_at)
            kept = overwritten_text.earlier_wordings(
                deck, overwritten_text.overwritten_rows(deck, named, changed), changed
            )
            wordings, more = sum(row.size for row in kept), len(rows) - len(replaced)
            save_columns(deck, columns(deck), cards=more, size=size, deleted=wordings - revived, wordings=wordings)
            save_rows(deck, rows + kept)
    return len(rows) - len(replaced), len(replaced)


def save_columns(deck: Deck, columns: dict[str, Any], **growth: int) -> None:
    """Record an edit that sets the deck's columns, keeping any unpublished details that it overwrites."""
    overwritten_text.keep_details(deck, columns)
    working_copy.record_edit(deck, **growth, **columns)


def save_rows(deck: Deck, rows: Sequence[Card]) -> None:
    """Write rows to the working copy, and mark the published copies of the black ones as black too."""
    working_copy.upsert(deck, rows)
    black_marks.add(deck, [row.uid for row in rows if row.adult and not row.deleted_at])


def rewrite_draft(
    deck: Deck,
    arrange: Callable[[Cards], Cards],
    columns: ColumnUpdates,
    revision: int | None = None,
    in_commit: Callable[[], None] = lambda: None,
) -> None:
    """Replace the working copy with `arrange(its cards)`, through a staged generation.

    If somebody saves meanwhile, this retries or, when a `revision` was given, raises `Stale`.
    """
    for _attempt in range(working_copy.MAX_ATTEMPTS - 1 if revision is None else 0):
        with suppress(Stale):
            return try_rewrite_draft(deck, arrange, columns, revision, in_commit)
    return try_rewrite_draft(deck, arrange, columns, revision, in_commit)


def try_rewrite_draft(
    deck: Deck,
    arrange: Callable[[Cards], Cards],
    columns: ColumnUpdates,
    revision: int | None,
    in_commit: Callable[[], None] = lambda: None,
) -> None:
    with working_copy.locked(deck):
        started, kind = deck.revision, Kind(columns(deck).get("kind", deck.kind))
    if revision not in (None, started):
        raise Stale
    old = list(working_copy.current_rows(deck).order_by("position", "id"))
    cards = tuple(arrange([row.as_card() for row in old if not row.deleted_at]))
    Pack(deck.title, kind, cards)  # validates the cards
    rows = [working_copy.new_row(deck, card, at) for at, card in enumerate(cards)]
    growth = sum(row.size for row in rows) - deck.draft_bytes
    kept = overwritten_text.earlier_wordings(deck, overwritten_text.overwritten_rows(deck, old, cards), cards)
    deleted = rows_to_keep_as_deleted(kept + old, cards)
    deleted_bytes, wordings = sum(row.size for row in deleted), sum(row.size for row in kept)
    with transaction.atomic():
        quotas.check_storage(deck.owner, growth + deleted_bytes - deck.deleted_bytes, wordings=wordings)
    translated_sides.carry(deck, cards_with_new_ids(old, cards), deck)
    with working_copy.staged_generation(deck, rows + deleted) as generation, working_copy.locked(deck):
        if deck.revision != started:
            raise Stale
        more, more_deleted = len(rows) - deck.draft_cards, deleted_bytes - deck.deleted_bytes
        changes = columns(deck) | {"generation": generation}
        save_columns(deck, changes, cards=more, size=growth, deleted=more_deleted, wordings=wordings)
        black_marks.add(deck)
        in_commit()


def cards_with_new_ids(old: Sequence[Card], cards: Cards) -> Cards:
    """Return the old cards whose ids are missing from `cards`, while one of their sides is there under another.

    A side that another card already had does not count.
    """
    ids, live = {card.id for card in cards}, [row for row in old if not row.deleted_at]
    keys = {key for card in cards for key in card.keys if key}
    moved = keys - {key for row in live if row.uid in ids for key in (row.standard_key, row.extended_key)}
    added = keys - {key for row in live for key in (row.standard_key, row.extended_key)}
    return tuple(
        row.as_card()
        for row in old
        if row.uid not in ids and {row.standard_key, row.extended_key} & (added if row.deleted_at else moved)
    )


def rows_to_keep_as_deleted(old: Sequence[Card], cards: Cards) -> list[Card]:
    """Return the old rows that are missing from `cards`, marked as deleted.

    A row whose text is still there under another id is dropped, since importing a file without ids gives every card a
    new one.
    """
    now = timezone.now()
    ids, wordings = {card.id for card in cards}, {card.sides for card in cards}
    rows = [row for row in old if row.uid not in ids and row.as_card().sides not in wordings]
    for row in rows:
        row.deleted_at = row.deleted_at or now
    return sorted(rows, key=lambda row: row.deleted_at or now, reverse=True)[: packs.MAX_CARDS]


def update_details(*, deck: Deck, **fields: Any) -> None:
    """Change any of the working copy's title, kind, language, description, tags and licence."""
    for name, enum, choices in (("kind", Kind, [*DECK_KINDS]), ("license", License, [*map(str, License)])):
        if name in fields:
            if fields[name] not in choices:
                raise Refused(_("Choose one of: %(choices)s.") % {"choices": ", ".join(choices)}, field=name)
            fields[name] = enum(fields[name])
    with working_copy.locked(deck):
        before = deck.as_pack()
        after = replace(before, **fields)
        licensing.check_compatible(after.license, deck.borrowed_license)
        if after.kind != before.kind and Card.objects.filter(deck=deck).kept().unfit_for(after.kind).exists():
            message = _("Some cards have choices or ranges, which the other game cannot use. Remove those first.")
            raise Refused(message, field="kind")
        if after != before:
            save_columns(deck, detail_columns(after))


def restore_details(*, deck: Deck, earlier: EarlierDetails) -> None:
    """Put back an earlier title, description or tags. Doing it twice changes nothing more."""
    with working_copy.locked(deck):
        if EarlierDetails.objects.filter(pk=earlier.pk).delete()[0]:
            update_details(
                deck=deck, **{name: text for name in overwritten_text.DETAIL_FIELDS if (text := getattr(earlier, name))}
            )


def bin_deck(*, deck: Deck) -> None:
    """Soft-delete the deck. Its owner has 30 days to restore it."""
    with working_copy.locked(deck):
        if not deck.binned_at:
            deck.binned_at = timezone.now()
            deck.save(update_fields=["binned_at"])
            listing.refresh(deck)
            message = gettext_noop("%(name)s has moved “%(title)s” to the bin, and can bring it back for 30 days.")
            notify_coauthors(deck, message)
            signals.deck_removed.send(None, deck=deck)


def unbin_deck(*, deck: Deck) -> None:
    with working_copy.locked(deck):
        if deck.binned_at:
            quotas.check_deck_count(deck.owner)
            deck.binned_at = None
            deck.save(update_fields=["binned_at"])
            listing.refresh(deck)
            notify_coauthors(deck, gettext_noop("%(name)s has brought “%(title)s” back."), reverse("decks:mine"))


def destroy_deck(*, deck: Deck, only_from_bin: bool = False) -> None:
    """Delete a deck permanently. Its forks keep their own cards. If interrupted, `delete_expired` finishes it."""
    binned_at, hidden = deck.binned_at, access.deck_rulings([deck.pk])
    with working_copy.locked(deck):
        if only_from_bin and deck.binned_at != binned_at:
            raise Stale
        down, black = (sorted(key for _deck, key in sides) for sides in (hidden.down_sides, hidden.black_sides))
        if deck.taken_down or down or black:
            columns = {"taken_down": deck.taken_down, "down_keys": down, "black_keys": black}
            DeletedDeck.objects.get_or_create(number=deck.pk, defaults=columns)
        deck.owner, deck.binned_at = None, timezone.now()
        deck.save(update_fields=["owner", "binned_at"])
        listing.refresh(deck)
    working_copy.empty_versions(deck)
    for model in (FrozenCard, Card, TranslatedSide):
        batch_writes.delete_in_batches(model.objects.filter(deck=deck))
    Deck.objects.filter(pk=deck.pk).delete()


def delete_expired() -> None:
    """Permanently delete what was soft-deleted over 30 days ago, and staged writes that never finished."""
    now = timezone.now()
    expired = Q(binned_at__lt=now - BIN_RETENTION) | Q(owner=None, binned_at__lt=now - STAGING_TIMEOUT)
    for deck in Deck.objects.filter(expired):
        with suppress(Refused):  # another process, or its owner, got there first
            destroy_deck(deck=deck, only_from_bin=True)
    old = Card.objects.filter(deleted_at__lt=now - BIN_RETENTION)
    for deck in Deck.objects.filter(pk__in=old.values("deck")):
        with suppress(Refused):
            working_copy.purge(deck, list(old.filter(deck=deck).values_list("pk", flat=True)))
    EarlierDetails.objects.filter(replaced_at__lt=now - BIN_RETENTION).delete()
    UndoRecord.objects.filter(made_at__lt=now - UNDO_RETENTION).delete()
    working_copy.delete_abandoned(now - STAGING_TIMEOUT)
