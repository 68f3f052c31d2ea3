"""The decks that every Parlour starts with."""

import json
from dataclasses import replace
from importlib import resources

from django.db import transaction

from decks import authoring, listing, publishing, words
from decks.models import Card, Deck, Visibility
from decks.models.columns import card_columns, detail_columns
from decks.pack import Card as PackCard
from decks.pack import Kind, License, Pack, Side

SLUGS = {Kind.PERSONAL: "in-your-head", Kind.NUMBER: "by-the-numbers"}
TRANSLATIONS: tuple[str, ...] = ()


def slug_for(kind: Kind | str, language: str | None) -> str:
    """The id of a game's starter deck in this language, or of the English one."""
    base = words.base_language(language or "")
    return f"{SLUGS[Kind(kind)]}-{base}" if base in TRANSLATIONS else SLUGS[Kind(kind)]


def slugs() -> list[str]:
    return [slug_for(kind, language) for language in ("en", *TRANSLATIONS) for kind in Kind]


def read(slug: str) -> Pack:
    data = json.loads(resources.files(__name__).joinpath(f"{slug}.json").read_bytes())
    cards = tuple(PackCard(Side(**c["standard"]), Side(**c["extended"]), c["adult"], c["id"]) for c in data["cards"])
    details = {name: data[name] for name in ("title", "language", "description", "tags", "authors")}
    return Pack(kind=Kind(data["kind"]), license=License(data["license"]), cards=cards, **details)


@transaction.atomic
def load() -> None:
    """Publish each starter deck that is missing, or that this release has changed."""
    for slug in slugs():
        pack = read(slug)
        deck = Deck.objects.filter(slug=slug).first()
        if deck is None:
            deck = authoring.create_deck(owner=None, pack=pack)
            Deck.objects.filter(pk=deck.pk).update(slug=slug, visibility=Visibility.PUBLIC, featured=True)
        elif authoring.draft_of(deck) != replace(pack, version=None):
            Deck.objects.filter(pk=deck.pk).update(**detail_columns(pack))
            deck.cards.all().delete()
            Card.objects.bulk_create(Card(deck=deck, position=i, **card_columns(c)) for i, c in enumerate(pack.cards))
        else:
            continue
        deck.refresh_from_db()
        publishing.publish(deck=deck, by=None)
    listing.catch_up()
