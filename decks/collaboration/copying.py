"""Forking a deck, and copying cards from one deck into another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _

from accounts.models import User
from accounts.request_types import Visitor
from decks import access, pack
from decks.core import licensing
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Card, Deck, Version, Visibility


def check_may_copy(user: User, source: Deck | Version) -> None:
    deck = source.deck if isinstance(source, Version) else source
    access.check_active(deck)
    if not (licensing.allows_copying(source.license) or access.is_author(user, deck)):
        raise Refused(_("This deck’s authors reserve all rights, so its cards cannot be copied."))


def inherited_license(user: User, source: Deck | Version) -> str:
    """The licence whose terms a copy must keep. A deck's own authors are bound only by what it borrowed."""
    deck = source.deck if isinstance(source, Version) else source
    return licensing.strictest(deck.borrowed_license, "" if access.is_author(user, deck) else source.license)


def fork(*, version: Version, by: User, adult: bool) -> Deck:
    """Creates a private copy of the version, with the cards that the user may see."""
    check_may_copy(by, version)
    copy, borrowed = access.pack_of(version, adult=adult), inherited_license(by, version)
    if copy.license not in licensing.compatible_licenses(borrowed):
        copy = replace(copy, license=pack.License(borrowed))
    return authoring.create_deck(owner=by, pack=copy, forked_from=version, borrowed_license=borrowed)


def copy_cards(*, source: Deck | Version, cards: Sequence[pack.Card], into: Deck, by: User) -> int:
    """Adds cards from a version or a working copy, and credits its authors. Returns how many were new to the deck."""
    check_may_copy(by, source)
    if source.kind != into.kind:
        raise Refused(_("These two decks are for different games."))
    borrowed = inherited_license(by, source)
    names = source.authors if isinstance(source, Version) else [*licensing.author_names(source), *source.credits]

    def columns(deck: Deck) -> dict[str, Any]:
        strictest = licensing.strictest(deck.borrowed_license, borrowed)
        licensing.check_compatible(deck.license, strictest)
        return {"borrowed_license": strictest, "credits": licensing.merged_credits(deck, names)}

    columns(into)  # refuses an incompatible licence early; `merge_cards` checks again with the deck locked
    rows = Card.objects.filter(deck=into)
    taken = set(rows.current().values_list("uid", flat=True))
    present = set(rows.kept().values_list("standard_key", "extended_key"))
    new = [replace(card, id=pack.new_id()) if card.id in taken else card for card in cards if card.keys not in present]
    added, _updated = authoring.merge_cards(deck=into, cards=new, columns=columns)
    return added


def copy_to_new_deck(*, source: Version, cards: Sequence[pack.Card], title: str, by: User) -> Deck:
    """Creates a deck from some of a version's cards, and credits its authors."""
    check_may_copy(by, source)
    borrowed = inherited_license(by, source)
    license = pack.License(borrowed or pack.License.RESERVED)
    start = pack.Pack(title, pack.Kind(source.kind), tuple(cards), source.language, license=license)
    return authoring.create_deck(owner=by, pack=replace(start, authors=source.authors), borrowed_license=borrowed)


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
