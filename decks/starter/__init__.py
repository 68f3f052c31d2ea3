"""The decks that every Parlour starts with.

Each is a pack in this folder, named by its id: a game's first deck (`in-your-head`), a deck for one audience
(`in-your-head-family`), or a translation of either (`in-your-head-family-fr`), whose cards have the original's ids.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from importlib import resources
from importlib.resources.abc import Traversable

from django.db import IntegrityError, transaction

from accounts import adult
from decks import publishing
from decks.cards import tokenizer
from decks.cards.cells import SIDES
from decks.collaboration import translating
from decks.core import translated_sides
from decks.covers import Cover
from decks.drafts import authoring
from decks.errors import Refused
from decks.kinds import DECK_KINDS
from decks.library import listing
from decks.models import Deck, Visibility
from decks.models.columns import detail_columns
from decks.models.starter import StarterStamp
from decks.pack import Audience, Card, Kind, License, Pack, Side

TRANSLATIONS = ("fr", "ja")
MAX_LISTINGS_REFRESHED_AT_START = 200  # the sweeper does the rest, so that a large library does not delay the start
HIDDEN = "hidden"  # the stamp of a deck of black cards on a site that has them off


def slug_for(kind: Kind | str, language: str | None) -> str:
    """The id of a game's first deck in this language, or of the English one. Empty if the game has none."""
    slug, base = DECK_KINDS[Kind(kind)].starter, tokenizer.base_language(language or "")
    return f"{slug}-{base}" if slug and base in TRANSLATIONS else slug


def first_slugs() -> list[str]:
    """The ids of each game's first deck, in every language."""
    return [slug for language in ("en", *TRANSLATIONS) for kind in DECK_KINDS if (slug := slug_for(kind, language))]


def slugs() -> list[str]:
    """The ids of all the starter decks, in the library's order."""
    originals = [f"{game}-{audience}" for audience in Audience for game in games()]
    named = [*originals, *(f"{slug}-{language}" for language in TRANSLATIONS for slug in originals)]
    return [*first_slugs(), *(slug for slug in named if pack_file(slug).is_file())]


def games() -> list[str]:
    return [slug for kind in DECK_KINDS if (slug := slug_for(kind, "en"))]


def original_slug(slug: str) -> str:
    """The id of the deck that this one translates, or else its own."""
    start, _, language = slug.rpartition("-")
    return start if language in TRANSLATIONS else slug


def is_featured(slug: str) -> bool:
    """Whether the deck starts as featured: the first decks do, and one for each audience, from each game in turn."""
    firsts = games()
    one_each = [f"{firsts[turn % len(firsts)]}-{audience}" for turn, audience in enumerate(Audience)]
    return original_slug(slug) in [*firsts, *one_each]


def pack_file(slug: str) -> Traversable:
    return resources.files(__name__).joinpath(f"{slug}.json")


def read_pack(slug: str) -> Pack:
    data = json.loads(pack_file(slug).read_bytes())
    cards = tuple(Card(**card | {name: Side(**card[name]) for name in SIDES}) for card in data["cards"])
    details = {name: data[name] for name in ("title", "language", "description", "tags", "authors", "audience")}
    return Pack(
        kind=Kind(data["kind"]), license=License(data["license"]), cards=cards, cover=Cover(**data["cover"]), **details
    )


def stamp_of(slug: str) -> str:
    """A token that changes whenever the deck has to be loaded again."""
    if original_slug(slug).endswith(f"-{Audience.ADULTS}") and not adult.is_enabled():
        return HIDDEN
    return hashlib.blake2b(pack_file(slug).read_bytes(), digest_size=16).hexdigest()


def load(only: Sequence[str] | None = None) -> None:
    """Publish each starter deck, or each of `only`, that is missing or that this release has changed."""
    wanted = slugs() if only is None else only
    stamps = dict(StarterStamp.objects.values_list("deck__slug", "stamp"))
    taken_down = set(Deck.objects.filter(slug__in=wanted, taken_down=True).values_list("slug", flat=True))
    # Reversed, since the library breaks ties by putting the newest deck first.
    changed = [slug for slug in reversed(wanted) if slug not in taken_down and stamps.get(slug) != stamp_of(slug)]
    originals = {original_slug(slug) for slug in changed}
    for deck in Deck.objects.filter(slug__in=stamps, translation__original__slug__in=originals):
        translated_sides.keep_rulings(deck)
    for slug in changed:
        # Another host may be starting too, and a moderator may be taking the deck down.
        with suppress(IntegrityError, Refused), transaction.atomic():
            load_deck(slug)
    listing.refresh_stale(MAX_LISTINGS_REFRESHED_AT_START)


def load_deck(slug: str) -> None:
    """Bring one deck into step with its pack. A deck of black cards is private while the site has them off."""
    deck = Deck.objects.select_for_update(no_key=True).filter(slug=slug).first()
    stamp = stamp_of(slug)
    if stamp != HIDDEN:
        deck = publish_pack(slug, deck)
        link_translations(slug)
    if deck is None:
        return
    if HIDDEN in (stamp, *StarterStamp.objects.filter(deck=deck).values_list("stamp", flat=True)):
        visibility = Visibility.PRIVATE if stamp == HIDDEN else Visibility.PUBLIC
        publishing.set_visibility(deck=deck, by=None, visibility=visibility)
    StarterStamp.objects.update_or_create(deck=deck, defaults={"stamp": stamp})


def publish_pack(slug: str, deck: Deck | None) -> Deck:
    """Create the deck, or give it a new version if its pack differs."""
    pack = read_pack(slug)
    if deck is None:
        deck = authoring.create_deck(
            owner=None, pack=pack, slug=slug, visibility=Visibility.PUBLIC, featured=is_featured(slug)
        )
    elif authoring.draft_as_pack(deck) != pack:
        authoring.rewrite_draft(
            deck, lambda old: pack.cards, lambda deck: detail_columns(pack) | {"credits": [*pack.authors]}
        )
    else:
        return deck
    publishing.publish(deck=deck, by=None)
    return deck


def link_translations(slug: str) -> None:
    """Link this deck to its original, or its translations to it, where both are in step with their packs."""
    source = original_slug(slug)
    family = [source, *(f"{source}-{language}" for language in TRANSLATIONS)]
    stamps = dict(StarterStamp.objects.filter(deck__slug__in=family).values_list("deck__slug", "stamp"))
    current = {slug, *(each for each, stamp in stamps.items() if pack_file(each).is_file() and stamp == stamp_of(each))}
    decks = Deck.objects.filter(taken_down=False).in_bulk(current, field_name="slug")
    if original := decks.pop(source, None):
        for each, deck in decks.items():
            if slug in (source, each):
                translating.link(deck=deck, original=original, by=None)
