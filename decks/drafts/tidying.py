"""Settling a group of repeats: keeping one of its cards, or saying that they are different."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User
from decks import access, pack
from decks.drafts import tagging, undoable_edits
from decks.drafts.undoable_edits import CardChanges, Undoable
from decks.errors import Refused
from decks.models import Deck
from decks.models.similarity import DistinctPair
from decks.similarity import pairs, spelling


class Member(NamedTuple):
    """A card of a group, and the key of its side that is the repeat."""

    deck: Deck
    uid: str
    key: str


class Tidied(NamedTuple):
    removed: int  # repeats
    sides_left: int  # their cards' other sides, which stay as cards


def current_card(member: Member, adult: bool) -> pack.Card:
    row = (
        access.working_cards(member.deck, adult=adult).filter(access.has_side_key([member.key]), uid=member.uid).first()
    )
    if row is None:
        raise Refused(_("One of those cards has changed meanwhile. Look at the group once more."))
    return row.as_card()


def other_side(card: pack.Card, key: str, kept: pack.Card) -> pack.Side | None:
    """The card's side that is not the repeat, unless the kept card asks that too."""
    asked = {spelling.comparison_key(side.text) for side in kept.sides}
    return next(
        (side for side in card.sides if side.key != key and spelling.comparison_key(side.text) not in asked), None
    )


def keep_one(*, kept: Member, others: Sequence[Member], adult: bool, undoable: Undoable | None = None) -> Tidied:
    """Give one card the others' tags, and remove their repeats. A card that asks something else too keeps that side.

    Each deck is one commit, the kept card's first, so an interruption loses nothing.
    """
    if access.working_cards(kept.deck, adult=adult).filter(Q(down=True), uid=kept.uid).exists():
        raise Refused(_("A moderator has taken that card down. Keep another, or reword it."))
    cards = [current_card(member, adult) for member in others]
    tags = [tag for card in cards for tag in card.tags]

    def plan(deck: Deck) -> CardChanges:
        winner, written, deleted = current_card(kept, adult), [], []
        if deck == kept.deck and not set(tags) <= set(winner.tags):
            written.append(tagging.with_tags(winner, [*winner.tags, *tags]))
        for member in (member for member in others if member.deck == deck):
            card = current_card(member, adult)
            if side := other_side(card, member.key, winner):
                written.append(replace(card, standard=side, extended=None))
            else:
                deleted.append(card.id)
        return CardChanges(written, deleted)

    winner = current_card(kept, adult)
    left = sum(bool(other_side(card, member.key, winner)) for card, member in zip(cards, others, strict=True))
    for deck in dict.fromkeys(member.deck for member in (kept, *others)):
        undoable_edits.apply(deck=deck, plan=partial(plan, deck), size=len(others) + 1, undoable=undoable)
    return Tidied(len(others), left)


def mark_distinct(*, different: Iterable[tuple[Member, Member]], token: str) -> None:
    """Remember, in both cards' decks, that each pair asks different things. `token` names the action, for Undo."""
    verdicts = {(each.deck, *pairs.ordered(one.key, other.key)) for one, other in different for each in (one, other)}
    rows = [DistinctPair(deck=deck, first=first, second=second, token=token) for deck, first, second in verdicts]
    DistinctPair.objects.bulk_create(rows, ignore_conflicts=True)


def unmark_distinct(*, user: User, token: str) -> bool:
    """Undo `mark_distinct`, and return whether there was anything to undo."""
    return bool(DistinctPair.objects.filter(deck__in=access.authored_decks(user), token=token).delete()[0])


def forget_distinct(*, decks: Sequence[Deck]) -> None:
    DistinctPair.objects.filter(deck__in=decks).delete()
