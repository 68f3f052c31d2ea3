"""Copying a deck, and copying or moving cards from one deck into another."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.request_types import Visitor
from decks import access, pack
from decks.core import licensing, quotas, translated_sides, working_copy
from decks.drafts import authoring, undoable_edits
from decks.drafts.undoable_edits import CardChanges, Undoable
from decks.errors import Refused
from decks.models import Card, Deck, Version, Visibility
from decks.models.following import Following
from decks.models.undo import UndoRecord

# A new deck that is asked for again within this time is the same deck, so a double tap does not make two.
SAME_NEW_DECK_WITHIN = timedelta(minutes=1)


def check_may_copy(user: User, source: Deck | Version) -> None:
    deck = source.deck if isinstance(source, Version) else source
    access.check_active(deck)
    if not licensing.may_copy(user, deck, source.license):
        raise Refused(_("This deck’s authors reserve all rights, so its cards cannot be copied."))


def inherited_license(user: User, source: Deck | Version) -> str:
    """The licence whose terms a copy must keep. A deck's own authors are bound only by what it borrowed."""
    deck = source.deck if isinstance(source, Version) else source
    return licensing.strictest(deck.borrowed_license, "" if access.is_author(user, deck) else source.license)


def names_to_credit(source: Deck | Version) -> Sequence[str]:
    return source.authors if isinstance(source, Version) else [*licensing.author_names(source), *source.credits]


def fork(*, version: Version, by: User, adult: bool) -> Deck:
    """Creates a private copy of the version, with the cards that the user may see."""
    check_may_copy(by, version)
    copy, borrowed = access.pack_of(version, adult=adult), inherited_license(by, version)
    if copy.license not in licensing.compatible_licenses(borrowed):
        copy = replace(copy, license=pack.License(borrowed))
    deck = authoring.create_deck(owner=by, pack=copy, forked_from=version, borrowed_license=borrowed)
    translated_sides.carry(version.deck, copy.cards, deck)
    Following.objects.create(deck=deck, source_slug=version.deck.slug)
    return deck


def target_decks(user: Visitor, kind: str) -> QuerySet[Deck]:
    """The decks to which the user can add cards of this kind, the last edited first."""
    return access.authored_decks(user).filter(kind=kind).order_by("-edited_at")


def credit_line(title: str, authors: Sequence[str]) -> str:
    """A card's `source` that names a deck and its authors. The title is shortened first."""
    names = f" ({', '.join(authors)})" if authors else ""
    short = Truncator(title).chars(max(30, pack.MAX_SOURCE - len(names)), truncate="…")
    return Truncator(short + names).chars(pack.MAX_SOURCE, truncate="…")


def copy_cards(
    *,
    source: Deck | Version,
    cards: Sequence[pack.Card],
    into: Deck,
    by: User,
    undoable: Undoable | None = None,
) -> int:
    """Adds cards from a version or a working copy, and credits its authors. Returns how many were new to the deck.

    Somebody else's card that names no source is given its deck as one.
    """
    check_may_copy(by, source)
    borrowed = inherited_license(by, source)
    names = names_to_credit(source)
    source_deck = source.deck if isinstance(source, Version) else source
    if not access.is_author(by, source_deck):
        credit = credit_line(source.title, names)
        cards = [replace(card, source=card.source or credit) for card in cards]

    def columns(deck: Deck) -> dict[str, Any]:
        if source.kind != deck.kind:
            raise Refused(_("These two decks are for different games."))
        strictest = licensing.strictest(deck.borrowed_license, borrowed)
        licensing.check_compatible(deck.license, strictest)
        return {"borrowed_license": strictest, "credits": licensing.merged_credits(deck, names)}

    def plan() -> CardChanges:
        columns(into)  # refuses before any card is written
        rows = working_copy.current_rows(into)
        taken = set(rows.filter(uid__in=[card.id for card in cards]).values_list("uid", flat=True))
        present = set(rows_asking(into, cards).values_list("standard_key", "extended_key"))
        new = []
        for card in cards:
            if card.keys not in present:
                present.add(card.keys)
                new.append(replace(card, id=pack.new_id()) if card.id in taken else card)
        return CardChanges(new)

    translated_sides.carry(source_deck, cards, into)
    return undoable_edits.apply(deck=into, plan=plan, size=len(cards), columns=columns, undoable=undoable)


def rows_asking(deck: Deck, cards: Sequence[pack.Card]) -> QuerySet[Card]:
    """The deck's cards, hidden ones too, that have the Standard question of one of these."""
    return Card.objects.filter(deck=deck, standard_key__in={card.standard.key for card in cards}).kept()


@dataclass(frozen=True, slots=True)
class AddResult:
    deck: Deck
    added: int
    known: int  # cards whose questions the deck already asked


def add_cards(
    *,
    source: Deck | Version,
    cards: Sequence[pack.Card],
    into: Deck | None,
    by: User,
    title: str = "",
    undoable: Undoable | None = None,
) -> AddResult:
    """Copies cards into one of the user's decks or, with no `into`, a new one. Doing it twice adds nothing more."""
    check_may_copy(by, source)
    if not cards:
        raise Refused(_("Those cards are not in the deck, or cannot be copied."))
    if into is None and isinstance(source, Deck) and not pack.tidy(title):
        title = unused_title(source, cards, by)
    deck, created = (into, False) if into else get_or_create_deck(source, title, by)
    try:
        undoable = undoable and replace(undoable, made_deck=created)
        added = copy_cards(source=source, cards=cards, into=deck, by=by, undoable=undoable)
    except (pack.PackError, Refused):
        if created and not deck.cards.exists():
            authoring.destroy_deck(deck=deck)
        raise
    return AddResult(deck, added, len(cards) - added)


def default_title(source: Deck | Version, number: int = 1) -> str:
    suffix = f" ({number})" if number > 1 else ""
    return (_("Cards from “%(title)s”") % {"title": source.title})[: pack.MAX_TITLE - len(suffix)] + suffix


def unused_title(source: Deck, cards: Sequence[pack.Card], by: User) -> str:
    """The first default title that names no deck with other cards, so that each split gets a deck of its own."""
    others = Card.objects.filter(deck=OuterRef("pk")).kept().exclude(standard_key__in={c.standard.key for c in cards})
    titles = (default_title(source, number) for number in count(1))
    return next(title for title in titles if not access.authored_decks(by).filter(Exists(others), title=title).exists())


def decks_split_from(deck: Deck, by: User) -> list[Deck]:
    """The new decks to which the user has moved this one's cards, as far back as they can undo, oldest first."""
    made = UndoRecord.objects.filter(user=by, made_deck=True, token__in=deck.undo_records.values("token"))
    return list(access.authored_decks(by).filter(pk__in=made.values("deck")).exclude(pk=deck.pk).order_by("pk"))


@transaction.atomic
def get_or_create_deck(source: Deck | Version, title: str, by: User) -> tuple[Deck, bool]:
    """Returns a new deck for cards from `source`, or the one that has just been made so, and whether it is new."""
    title = pack.tidy(title) or default_title(source)
    license = pack.License(inherited_license(by, source) or pack.License.RESERVED)
    start = pack.Pack(title, pack.Kind(source.kind), language=source.language, license=license)
    quotas.lock_owner(by)
    recent = target_decks(by, source.kind).filter(owner=by, created_at__gt=timezone.now() - SAME_NEW_DECK_WITHIN)
    if isinstance(source, Deck):
        recent = recent.exclude(pk=source.pk)
    if deck := recent.filter(title=start.title, license=license, latest=None).first():
        return deck, False
    return authoring.create_deck(owner=by, pack=start), True


def copy_to_new_deck(*, source: Version, cards: Sequence[pack.Card], title: str, by: User) -> Deck:
    """Creates a deck from some of a version's cards, and credits its authors."""
    check_may_copy(by, source)
    deck, _created = get_or_create_deck(source, title, by)
    copy_cards(source=source, cards=cards, into=deck, by=by)
    return deck


@dataclass(frozen=True, slots=True)
class MoveResult:
    deck: Deck
    moved: int


def move_cards(
    *,
    deck: Deck,
    uids: Collection[str],
    into: Deck | None,
    by: User,
    adult: bool,
    title: str = "",
    undoable: Undoable | None = None,
) -> MoveResult:
    """Copies cards to another deck, then deletes those of which it has an exact copy.

    So a card stays if it is edited meanwhile, or if the other deck asks its questions on a different card. A crash
    between the two steps leaves the cards in both decks, and moving them again finishes the job.
    """
    if into == deck:
        raise Refused(_("Choose another deck."))
    rows = access.playtest_cards(deck, adult=adult).filter(uid__in=uids)
    cards = access.as_cards(rows)
    target = add_cards(source=deck, cards=cards, into=into, by=by, title=title, undoable=undoable).deck

    def plan() -> CardChanges:
        copies = access.filter_visible(rows_asking(target, cards), adult=adult)
        arrived = {replace(card, id="any") for card in access.as_cards(copies)}
        return CardChanges(
            deleted=[card.id for card in access.as_cards(rows.all()) if replace(card, id="any") in arrived]
        )

    return MoveResult(target, undoable_edits.apply(deck=deck, plan=plan, size=len(cards), undoable=undoable))


@dataclass(frozen=True, slots=True)
class ForkSource:
    version: Version
    url: str  # empty if it would reveal a secret link


def fork_source(user: Visitor, fork: Deck) -> ForkSource | None:
    """The version that a fork was made from, if this person may still see it."""
    version = fork.forked_from
    deck = version and access.readable_decks(user).filter(pk=version.deck_id).first()
    if not (version and deck and access.readable_versions(user, deck).filter(pk=version.pk).exists()):
        return None
    if deck.visibility == Visibility.PUBLIC or access.is_author(user, deck):
        return ForkSource(version, deck.get_absolute_url())
    return ForkSource(version, "") if access.is_author(user, fork) else None
