"""Starting a translation, linking a deck as one, and choosing which ones an original offers."""

from collections.abc import Collection
from dataclasses import replace

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.request_types import Visitor
from decks import access, pack
from decks.collaboration import copying
from decks.core import licensing, quotas, translated_cards, translation_notices, working_copy
from decks.drafts import authoring
from decks.errors import Refused
from decks.library import languages, listing
from decks.library.deck_covers import cover_of
from decks.models import Card, Deck, Version
from decks.models.translations import Translation


def check_may_link(deck: Deck, source: Deck | Version, original: Deck) -> None:
    if Translation.objects.filter(deck=original).exists():
        raise Refused(_("That deck is itself a translation. Translate its original."))
    if deck == original or Translation.objects.filter(original=deck).exists():
        raise Refused(_("A deck that has translations cannot become one."))
    if Translation.objects.filter(deck=deck).exclude(original=original).exists():
        raise Refused(_("This deck already translates another."))
    if deck.kind != source.kind:
        raise Refused(_("These two decks are for different games."))
    if deck.language.lower() == source.language.lower():
        raise Refused(_("Choose a language other than the original’s."), field="language")


def check_may_translate(user: User, source: Deck | Version) -> None:
    original = source.deck if isinstance(source, Version) else source
    access.check_active(original)
    if not licensing.may_copy(user, original, source.license):
        raise Refused(_("The original’s authors reserve all rights, so only they can translate it."))


def accept_terms(deck: Deck, source: Deck | Version, by: User) -> None:
    """Credit the original's authors, and bind the locked deck to its licence. Raise `Refused` if that forbids it."""
    check_may_translate(by, source)
    borrowed = licensing.strictest(deck.borrowed_license, copying.inherited_license(by, source))
    licensing.check_compatible(deck.license, borrowed)
    credits = licensing.merged_credits(deck, copying.names_to_credit(source))
    if (borrowed, credits) != (deck.borrowed_license, deck.credits):
        working_copy.record_edit(deck, borrowed_license=borrowed, credits=credits)


def link(*, deck: Deck, original: Deck, by: User | None, uids: Collection[str] | None = None) -> Translation:
    """Make `deck` a translation of `original`. Its cards translate those with the same ids, as they read at present.

    `uids` limits that to some cards. `by` is None for the site's own decks. A translation that one of the original's
    authors links is offered at once, unless another in its language is. Linking again records the cards afresh.
    """
    reader = by or AnonymousUser()
    source = access.shown_version(reader, original) or original
    originals = translated_cards.original_cards(reader, original, adult=True)
    with working_copy.locked(deck):
        check_may_link(deck, source, original)
        if by:
            accept_terms(deck, source, by)
        told = translation_notices.seen_digest(by, original) if by else ""
        columns = {"original": original, "original_slug": original.slug, "told": told}
        offered = (by is None or access.is_author(by, original)) and not rivals(original, deck).exists()
        translation, _created = Translation.objects.update_or_create(
            deck=deck, defaults=columns, create_defaults=columns | {"offered": offered}
        )
    wanted = originals.keys() if uids is None else originals.keys() & set(uids)
    cards = (row.as_card() for row in Card.objects.filter(deck=deck).kept() if row.uid in wanted)
    translated_cards.record(deck, [(card, originals[card.id]) for card in cards])
    listing.refresh(deck)
    return translation


@transaction.atomic
def start(*, original: Deck, language: str, title: str, by: User) -> Deck:
    """Create an empty, private translation, or return the one that this person already has in that language."""
    source = access.shown_version(by, original) or original
    check_may_translate(by, source)
    quotas.lock_owner(by)
    if begun := access.authored_decks(by).filter(translation__original=original, language=language).first():
        Translation.objects.filter(deck=begun).update(original_slug=original.slug)
        return begun
    details = replace(source.as_pack(), language=language, description="", tags=(), cover=cover_of(original, source))
    borrowed = copying.inherited_license(by, source)
    license = details.license if details.license in licensing.compatible_licenses(borrowed) else pack.License(borrowed)
    title = title or languages.default_title(source.title, language)
    deck = authoring.create_deck(owner=by, pack=replace(details, title=title, license=license))
    link(deck=deck, original=original, by=by)
    return deck


def rivals(original: Deck, deck: Deck) -> QuerySet[Translation]:
    """The other translations that the original offers in this deck's language."""
    offered = Translation.objects.filter(original=original, offered=True, deck__binned_at=None).exclude(deck=deck)
    return offered.filter(deck__language=(deck.approved or deck).language)


def may_choose(user: Visitor, original: Deck) -> bool:
    """Whether the user chooses which translations the deck offers. For a starter deck, moderators do."""
    return access.is_author(user, original) or (original.owner_id is None and user.is_authenticated and user.moderates)


def candidates(user: Visitor, original: Deck) -> QuerySet[Deck]:
    """The deck's translations that may be named to this user, offered or not."""
    named = Deck.objects.filter(access.LISTED | access.authored_by(user), translation__original=original)
    return named.select_related("translation", "owner", "approved", "latest").order_by("language", "pk")


def set_offered(*, original: Deck, deck: Deck, offered: bool) -> None:
    """Offer a translation on the original's page and at its tables, in place of any other in its language, or stop."""
    with working_copy.locked(original):
        if offered:
            rivals(original, deck).update(offered=False)
        Translation.objects.filter(original=original, deck=deck).update(offered=offered)
        listing.refresh(original)
