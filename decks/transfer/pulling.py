"""Storing a copy of another server's deck. Only `parlour pull` fetches it, since the web server fetches no URL."""

from dataclasses import replace
from enum import StrEnum

from django.utils.translation import gettext as _

from accounts.models import User
from decks import access, publishing
from decks.core import licensing
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Deck, Version, Visibility
from decks.pack import Pack
from decks.transfer import importing


class PullResult(StrEnum):
    COPIED = "Copied"
    UPDATED = "Updated"
    UNCHANGED = "Already up to date:"


def comparable_pack(pack: Pack) -> Pack:
    return replace(pack, authors=(), version=None)


def published_pack(version: Version | None) -> Pack | None:
    """The version as it was published, ignoring later moderation. It is only for comparing, never for showing."""
    return version.as_pack(tuple(row.as_card() for row in access.all_version_cards(version))) if version else None


def save_copy(
    *, owner: User, source: str, pack: Pack, without_black: bool = False, overwrite: bool = False
) -> tuple[Deck, PullResult]:
    """Store and publish the pack as the owner's private copy of `source`, or as that copy's next version.

    `without_black` says that the source left out its black cards, so the copy keeps those that it has.
    """
    note = _("Pulled from version %(number)d of the original.") % {"number": pack.version} if pack.version else ""
    deck = Deck.objects.filter(owner=owner, source_url=source, binned_at=None).order_by("pk").first()
    if deck is None:
        origin = {"source_url": source, "borrowed_license": licensing.strictest(pack.license)}
        deck = importing.create_and_publish(owner=owner, pack=pack, visibility=Visibility.PRIVATE, note=note, **origin)
        return deck, PullResult.COPIED

    before, published = authoring.draft_as_pack(deck), published_pack(deck.latest)
    if without_black:
        pack = with_black_cards_from(before, pack)
    if pack.license not in licensing.compatible_licenses(deck.borrowed_license):
        pack = replace(pack, license=before.license)  # the copy stays bound by the terms that it was taken under
    credited = set(pack.authors) <= {*deck.credits, *licensing.author_names(deck)}
    if comparable_pack(pack) == published and credited and not (overwrite and comparable_pack(before) != published):
        return deck, PullResult.UNCHANGED
    if comparable_pack(before) not in (published, comparable_pack(pack)) and not overwrite:
        raise Refused(_("The copy has edits that are not published. Publish them first, or add --overwrite."))
    access.check_active(deck)
    authoring.replace_draft(deck=deck, pack=pack, revision=deck.revision)
    try:
        publishing.publish(deck=deck, by=owner, note=note)
    except BaseException:
        authoring.replace_draft(deck=deck, pack=before)
        raise
    Deck.objects.filter(pk=deck.pk).update(borrowed_license=licensing.strictest(deck.borrowed_license, pack.license))
    return deck, PullResult.UPDATED


def with_black_cards_from(before: Pack, pack: Pack) -> Pack:
    """The pack with the black cards of `before` that it lacks.

    Each returns to its old position, so that an unchanged source gives an unchanged copy.
    """
    cards, sent = list(pack.cards), {card.id for card in pack.cards}
    for place, card in enumerate(before.cards):
        if card.adult and card.id not in sent:
            cards.insert(place, card)
    return replace(pack, cards=tuple(cards))
