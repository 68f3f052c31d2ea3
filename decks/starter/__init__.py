"""The decks that every Parlour starts with."""

import json
from contextlib import suppress
from importlib import resources

from django.db import IntegrityError, transaction

from decks import publishing
from decks.cards import tokenizer
from decks.cards.cells import SIDES
from decks.drafts import authoring
from decks.errors import Refused
from decks.kinds import DECK_KINDS
from decks.library import listing
from decks.models import Deck, Visibility
from decks.models.columns import detail_columns
from decks.pack import Card, Kind, License, Pack, Side

TRANSLATIONS = ("fr", "ja")


def slug_for(kind: Kind | str, language: str | None) -> str:
    """The id of a game's starter deck in this language, or of the English one. Empty if the game has none."""
    slug, base = DECK_KINDS[Kind(kind)].starter, tokenizer.base_language(language or "")
    return f"{slug}-{base}" if slug and base in TRANSLATIONS else slug


def slugs() -> list[str]:
    return [slug for language in ("en", *TRANSLATIONS) for kind in DECK_KINDS if (slug := slug_for(kind, language))]


def read_pack(slug: str) -> Pack:
    data = json.loads(resources.files(__name__).joinpath(f"{slug}.json").read_bytes())
    cards = tuple(Card(**card | {name: Side(**card[name]) for name in SIDES}) for card in data["cards"])
    details = {name: data[name] for name in ("title", "language", "description", "tags", "authors")}
    return Pack(kind=Kind(data["kind"]), license=License(data["license"]), cards=cards, **details)


def load() -> None:
    """Publish each starter deck that is missing, or that this release has changed."""
    # Reversed, since the library breaks ties by putting the newest deck first.
    for slug in reversed(slugs()):
        # Another host may be starting too, and a moderator may have taken the deck down.
        with suppress(IntegrityError, Refused), transaction.atomic():
            load_deck(slug)
    listing.refresh_stale()


def load_deck(slug: str) -> None:
    pack = read_pack(slug)
    deck = Deck.objects.select_for_update(no_key=True).filter(slug=slug).first()
    if deck is None:
        deck = authoring.create_deck(owner=None, pack=pack, slug=slug, visibility=Visibility.PUBLIC, featured=True)
    elif authoring.draft_as_pack(deck) != pack:
        authoring.rewrite_draft(
            deck, lambda old: pack.cards, lambda deck: detail_columns(pack) | {"credits": [*pack.authors]}
        )
    else:
        return
    publishing.publish(deck=deck, by=None)
