"""Decks and versions as the dictionaries that the response serializers take."""

from typing import Any

from django.urls import reverse
from rest_framework.request import Request

from accounts.site_urls import public_url
from decks import access
from decks.library import card_counts, languages
from decks.library.card_counts import CardCounts
from decks.library.deck_covers import cover_of
from decks.library.languages import Relatives
from decks.models import Deck, Version
from decks.models.columns import Details


def export_url(request: Request, deck: Deck) -> str:
    return public_url(request, reverse("api:export.json", args=[deck.slug]))


def deck_data(
    request: Request, deck: Deck, version: Version | None, counts: CardCounts, related: Relatives, *, own: bool
) -> dict[str, Any]:
    details: Details = deck if own or version is None else version
    listed = deck.listing if hasattr(deck, "listing") else None
    if own or version is None:
        updated_at = deck.edited_at
    else:
        updated_at = deck.change.changed_at if hasattr(deck, "change") else version.published_at
    return {
        **{name: getattr(details, name) for name in ("title", "kind", "language", "description", "tags", "license")},
        "id": deck.slug,
        "audience": details.audience,
        "cover": cover_of(deck, details),
        "authors": version.authors if version else [*([deck.owner.username] if deck.owner else []), *deck.credits],
        "owner": deck.owner.username if deck.owner else None,
        "visibility": deck.visibility,
        "version": version.number if version else None,
        "listed_version": deck.approved.number if listed and deck.approved else None,
        "card_count": counts.cards,
        "adult_count": counts.black,
        "likes": deck.likes,
        "plays": deck.plays,
        "created_at": listed.listed_at if listed and not own else deck.created_at,
        "updated_at": updated_at,
        "url": public_url(request, deck.get_absolute_url()),
        "export_url": export_url(request, deck),
        "translation_of": related.original.slug if related.original else None,
        "translations": [
            {"id": each.slug, "language": each.language, "title": each.title}
            for each in related.translations
            if not related.original
        ],
    }


def deck_detail_data(request: Request, deck: Deck) -> dict[str, Any]:
    version = access.shown_version(request.user, deck)
    counts = card_counts.for_version(version) if version else card_counts.for_drafts([deck])[deck.pk]
    related = languages.relatives(request.user, [deck.pk])[deck.pk]
    return deck_data(request, deck, version, counts, related, own=access.is_author(request.user, deck))


def versions_data(request: Request, deck: Deck, versions: list[Version]) -> list[dict[str, Any]]:
    counts, address = card_counts.for_versions(versions), export_url(request, deck)
    return [
        {name: getattr(version, name) for name in ("title", "note", "authors", "published_at", "approved_at")}
        | {"version": version.number, "export_url": f"{address}?version={version.number}"}
        | {"card_count": counts[version.pk].cards, "adult_count": counts[version.pk].black}
        for version in versions
    ]
