"""What decks hold about a person: to download, and to forget."""

import json
from dataclasses import asdict
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from accounts import adult as adults
from accounts.models import User
from decks import access, authoring, coauthors, listing, staging
from decks.formats.writers import write
from decks.models import Deck, FrozenCard, Version
from decks.models.collaboration import Suggestion
from decks.models.columns import detail_columns


def as_json(value: object) -> bytes:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1).encode()


def history(deck: Deck, adult: bool) -> dict[str, Any]:
    """Each wording once, as it is stored: a hundred versions written out whole would be a hundred decks."""
    rows = access.visible(FrozenCard.objects.filter(deck=deck), adult=adult)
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
    return {"versions": versions, "wordings": wordings}


def download(user: User) -> dict[str, bytes]:
    adult = adults.account_sees_black(user)
    files, index = {}, []
    for deck in (access.authored_decks(user) | access.binned_decks(user)).order_by("pk"):
        cards = tuple(row.as_card() for row in access.working_cards(deck, adult=adult))
        files[f"decks/{deck.slug}/working-copy.json"] = write(deck.as_pack(cards, authors=tuple(deck.credits)), "json")
        files[f"decks/{deck.slug}/history.json"] = as_json(history(deck, adult))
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
    sent = access.visible(Suggestion.objects.filter(sender=user), adult=adult)
    suggested = [{"card": asdict(row.as_card()), "note": row.note, "sent_at": row.sent_at} for row in sent]
    return files | {"decks.json": as_json(index), "suggestions.json": as_json(suggested)}


def forget(user: User) -> None:
    """Each deck goes to its longest-standing co-author, whatever their quota, or is removed. Forks live on."""
    for deck in Deck.objects.filter(owner=user):
        with staging.locked(deck):
            joined = deck.coauthors.filter(accepted_at__isnull=False, user__is_active=True).order_by("accepted_at")
            heir = None if deck.binned_at else joined.first()
            if heir:
                coauthors.make_owner(deck, heir.user)
        if not heir:
            authoring.destroy_deck(deck=deck)
    user.coauthorships.all().delete()
    user.suggestions.all().delete()
    remove_credits(user.username)


def remove_credits(name: str) -> None:
    # The two databases store JSON's non-ASCII letters differently, so the lists are searched here.
    versions = Version.objects.values_list("deck", "authors").iterator()
    decks = Deck.objects.values_list("pk", "credits").iterator()
    for deck in Deck.objects.filter(pk__in={pk for rows in (versions, decks) for pk, names in rows if name in names}):
        with staging.locked(deck):
            for version in deck.versions.all():
                if name in version.authors:
                    version.authors = [other for other in version.authors if other != name]
                    version.save(update_fields=["authors"])
            deck.credits = [other for other in deck.credits if other != name]
            deck.revision += 1
            deck.save(update_fields=["credits", "revision"])
            listing.refresh(deck)
