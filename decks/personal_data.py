"""Exporting and deleting a user's decks and suggestions."""

import json
from dataclasses import asdict
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts import adult as adults
from accounts.models import NoticeKind, User
from accounts.notices import tell
from decks import access
from decks.collaboration import coauthors, credits
from decks.core import batch_writes, working_copy
from decks.drafts import authoring, overwritten_text
from decks.formats.writers import write
from decks.models import Card, Deck, FrozenCard, VersionCard
from decks.models.collaboration import Suggestion
from decks.models.columns import detail_columns


def as_json(value: object) -> bytes:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1).encode()


def deck_history(deck: Deck, adult: bool) -> dict[str, Any]:
    """Return the deck's versions, deleted cards and earlier details.

    Each wording appears once, and versions refer to it by id. Otherwise every version would repeat the whole deck.
    """
    rows = access.filter_visible(FrozenCard.objects.filter(deck=deck), adult=adult)
    wordings = {row.pk: asdict(row.as_card()) for row in rows}
    versions = [
        {
            "number": version.number,
            "published_at": version.published_at,
            "note": version.note,
            "authors": version.authors,
            **detail_columns(version.as_pack()),
            "wordings": list(access.version_cards(version, adult=adult).values_list("pk", flat=True)),
        }
        for version in deck.versions.filter(number__isnull=False).order_by("number")
    ]
    deleted = overwritten_text.deleted_cards(deck, adult=adult)
    return {
        "versions": versions,
        "wordings": wordings,
        "deleted_cards": [asdict(row.as_card()) for row in deleted],
        "earlier_details": list(deck.earlier_details.values("title", "description", "tags", "replaced_at")),
    }


def authored_and_binned_decks(user: User) -> QuerySet[Deck]:
    return (access.authored_decks(user) | access.binned_decks(user)).order_by("pk")


def black_cards_left_out(user: User) -> int:
    """Count the black cards in the user's working copies that `download` omits."""
    cards = Card.objects.filter(deck__in=authored_and_binned_decks(user)).kept()
    if not adults.is_enabled():
        return cards.count() - access.filter_adult(cards).count()
    shared = cards.exclude(deck__owner=user)
    return shared.count() - access.filter_adult(shared, adult=adults.account_sees_black(user)).count()


def download(user: User) -> dict[str, bytes]:
    """Return the user's files by name.

    An owner always gets the black cards, since deleting the account may destroy them. A co-author gets the cards that
    they can see.
    """
    files, index = {}, []
    for deck in authored_and_binned_decks(user):
        adult = deck.owner_id == user.pk or adults.account_sees_black(user)
        cards = tuple(row.as_card() for row in access.working_cards(deck, adult=adult))
        files[f"decks/{deck.slug}/working-copy.json"] = write(deck.as_pack(cards, authors=tuple(deck.credits)), "json")
        files[f"decks/{deck.slug}/history.json"] = as_json(deck_history(deck, adult))
        index.append(
            {
                "id": deck.slug,
                "title": deck.title,
                "role": "owner" if deck.owner_id == user.pk else "co-author",
                "visibility": deck.visibility,
                "created_at": deck.created_at,
                "binned_at": deck.binned_at,
                "omitted_adult": deck.draft_cards - len(cards),
            }
        )
    sent = access.filter_visible(Suggestion.objects.filter(sender=user), adult=True)
    suggested = [{"card": asdict(row.as_card()), "note": row.note, "sent_at": row.sent_at} for row in sent]
    return files | {"decks.json": as_json(index), "suggestions.json": as_json(suggested)}


def forget(user: User) -> None:
    """Pass the user's decks to co-authors or delete them, and remove the user's name from credits. Forks remain."""
    credited = credits.decks_crediting(user)
    for deck in Deck.objects.filter(owner=user):
        pass_to_coauthor(deck)
    user.coauthorships.all().delete()
    user.suggestions.all().delete()
    for deck in Deck.objects.filter(pk__in=credited).exclude(owner=user):
        credits.remove(deck=deck, name=user.username)
    owned = Deck.objects.filter(owner=user)
    cards = sum(rows.filter(deck__in=owned).count() for rows in (Card.objects, FrozenCard.objects))
    batch_writes.expect(cards + VersionCard.objects.filter(version__deck__in=owned).count())
    # Last, because the copies that credit the user are found through these decks.
    for deck in owned:
        # It keeps its owner while the bulk of it goes, so that a job that is interrupted finds it again.
        Deck.objects.filter(pk=deck.pk).update(binned_at=timezone.now())
        working_copy.empty_versions(deck)
        authoring.destroy_deck(deck=deck)


def pass_to_coauthor(deck: Deck) -> None:
    """Make the longest-standing co-author the owner, ignoring their quota.

    A suspended co-author is chosen last, and gets the deck if they are reinstated.
    """
    with working_copy.locked(deck):
        successor = deck.coauthors.filter(accepted_at__isnull=False).order_by("-user__is_active", "accepted_at").first()
        if successor and not deck.binned_at:
            coauthors.make_owner(deck, successor.user)
            message = gettext_noop("“%(deck)s” is yours, because its owner’s account was deleted.")
            tell(
                user=successor.user,
                kind=NoticeKind.DECK,
                message=message,
                url=reverse("decks:edit", args=[deck.slug]),
                deck=deck.title,
            )
