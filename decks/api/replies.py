"""What routes give back."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Q
from django.urls import reverse
from drf_spectacular.utils import extend_schema_field, extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request

from accounts.links import public_url
from decks import access, listing
from decks.api.errors import CODES
from decks.api.queries import KINDS, LICENSES
from decks.listing import Counts
from decks.models import Card, Deck, FrozenCard, Version, Visibility
from decks.models.columns import Details

Reply = serializers.Serializer[Any]


def texts(help: str = "") -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help or None)


@extend_schema_serializer(component_name="Deck")
class DeckReply(Reply):
    """The details are those of the version shown. For the deck’s authors they are the working copy’s."""

    id = serializers.CharField()
    title = serializers.CharField()
    kind = serializers.ChoiceField(KINDS)
    language = serializers.CharField()
    description = serializers.CharField()
    tags = texts()
    license = serializers.ChoiceField(LICENSES)
    authors = texts("Everyone credited.")
    owner = serializers.CharField(allow_null=True, help_text="A username, or null for a starter deck.")
    visibility = serializers.ChoiceField(Visibility.values)
    version = serializers.IntegerField(allow_null=True, help_text="What an export gives. Null until one is published.")
    listed_version = serializers.IntegerField(allow_null=True, help_text="What the library shows, if anything.")
    card_count = serializers.IntegerField(help_text="How many cards an export gives unless asked for black ones.")
    adult_count = serializers.IntegerField(help_text="How many black cards there are besides.")
    likes = serializers.IntegerField()
    plays = serializers.IntegerField()
    created_at = serializers.DateTimeField(help_text="When it entered the library; elsewhere, when it was made.")
    updated_at = serializers.DateTimeField()
    url = serializers.CharField(help_text="Its page.")
    export_url = serializers.CharField()


class Problem(Reply):
    field = serializers.CharField(allow_null=True)
    row = serializers.IntegerField(allow_null=True, help_text="A row, line or card of what was sent, counting from 1.")
    detail = serializers.CharField()


@extend_schema_serializer(component_name="WrittenDeck")
class WrittenDeck(DeckReply):
    skipped = Problem(many=True, help_text="The rows that `skip_bad` left out.")
    warnings = texts("What was ignored or worked out.")


class DeckPage(Reply):
    results = DeckReply(many=True)
    next = serializers.CharField(allow_null=True)


@extend_schema_serializer(component_name="Version")
class VersionReply(Reply):
    version = serializers.IntegerField()
    title = serializers.CharField()
    note = serializers.CharField()
    authors = texts()
    card_count = serializers.IntegerField()
    adult_count = serializers.IntegerField()
    published_at = serializers.DateTimeField()
    approved_at = serializers.DateTimeField(allow_null=True)
    export_url = serializers.CharField()


class VersionPage(Reply):
    results = VersionReply(many=True)
    next = serializers.CharField(allow_null=True)


class Change(Reply):
    id = serializers.CharField()
    change = serializers.ChoiceField(["changed", "removed"])


class ChangePage(Reply):
    results = Change(many=True)
    cursor = serializers.CharField(help_text="Keep this, and send it next time.")
    more = serializers.BooleanField(help_text="Whether to ask again at once.")


@extend_schema_field({"$ref": "#/components/schemas/Card"})
class CardField(serializers.JSONField):
    pass


class Draw(Reply):
    cards = serializers.ListField(child=CardField())
    seed = serializers.CharField()
    version = serializers.IntegerField()
    remaining = serializers.IntegerField(help_text="How many cards come after these.")


class Error(Reply):
    code = serializers.ChoiceField(list(CODES.values()))
    detail = serializers.CharField(help_text="A sentence for a person, in the language of `Accept-Language`.")
    errors = Problem(many=True)  # type: ignore[assignment]


def version_counts(versions: Iterable[Version]) -> dict[int, Counts]:
    """In one query, however many."""
    ids = [version.pk for version in versions]
    cards = access.visible(FrozenCard.objects.filter(places__version__in=ids), adult=True)
    return tally(ids, cards.values_list("places__version"))


def draft_counts(decks: Iterable[Deck]) -> dict[int, Counts]:
    ids = [deck.pk for deck in decks]
    return tally(ids, access.of_age(Card.objects.filter(deck__in=ids).kept(), adult=True).values_list("deck"))


def tally(ids: list[int], groups: Any) -> dict[int, Counts]:
    rows = groups.order_by().annotate(every=Count("pk"), hidden=Count("pk", filter=Q(black=True)))
    return dict.fromkeys(ids, Counts(0, 0)) | {pk: Counts(every - hidden, hidden) for pk, every, hidden in rows}


def export_url(request: Request, deck: Deck) -> str:
    return public_url(request, reverse("api:export.json", args=[deck.slug]))


def deck_value(request: Request, deck: Deck, version: Version | None, counts: Counts, *, own: bool) -> dict[str, Any]:
    details: Details = deck if own or version is None else version
    listed = deck.listing if hasattr(deck, "listing") else None
    if own or version is None:
        updated_at = deck.edited_at
    else:
        updated_at = deck.change.changed_at if hasattr(deck, "change") else version.published_at
    return {
        **{name: getattr(details, name) for name in ("title", "kind", "language", "description", "tags", "license")},
        "id": deck.slug,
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
    }


def one_deck(request: Request, deck: Deck) -> dict[str, Any]:
    version = access.shown_version(request.user, deck)
    counts = listing.counts(version) if version else draft_counts([deck])[deck.pk]
    return deck_value(request, deck, version, counts, own=access.is_author(request.user, deck))


def version_values(request: Request, deck: Deck, versions: list[Version]) -> list[dict[str, Any]]:
    counts, address = version_counts(versions), export_url(request, deck)
    return [
        {name: getattr(version, name) for name in ("title", "note", "authors", "published_at", "approved_at")}
        | {"version": version.number, "export_url": f"{address}?version={version.number}"}
        | {"card_count": counts[version.pk].cards, "adult_count": counts[version.pk].black}
        for version in versions
    ]
