"""Showing a deck and the translations that it offers as one deck in several languages."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import count, islice
from typing import NamedTuple

from django.db.models import F, QuerySet

from accounts.request_types import Visitor
from decks import access
from decks.caching.results import cached
from decks.models import Deck
from decks.models.columns import Details, language_name
from decks.models.translations import Translation
from decks.pack import MAX_TITLE


def default_title(original: str, language: str) -> str:
    """Return a title for a translation that has none of its own, by which its author can tell it from the original."""
    suffix = f" ({language_name(language)})"
    return original[: MAX_TITLE - len(suffix)] + suffix


class Edition(NamedTuple):
    """A deck in one language, as a viewer sees it."""

    pk: int
    slug: str
    language: str
    title: str
    kind: str


def edition_of(deck: Deck, details: Details) -> Edition:
    return Edition(deck.pk, deck.slug, details.language, details.title, details.kind)


class Relatives(NamedTuple):
    original: Edition | None
    translations: list[Edition]  # those that the deck's original offers, or that it offers itself if it is one


def relatives(viewer: Visitor, deck_ids: Collection[int]) -> dict[int, Relatives]:
    """Return each readable deck's original and translations, as far as they may be named to the viewer."""
    found = dict.fromkeys(deck_ids, Relatives(None, []))
    if not (linked := linked_ids().intersection(deck_ids)):
        return found
    originals = access.originals_of(viewer, linked)
    roots = {pk: originals[pk].pk if pk in originals else pk for pk in linked}
    offered = access.playable_decks(viewer).filter(access.offered_to(viewer), translation__original__in=roots.values())
    own = set(access.authored_decks(viewer).values_list("pk", flat=True))

    def edition(deck: Deck) -> Edition:
        return edition_of(deck, access.version_for(deck, author=deck.pk in own) or deck)

    translations = defaultdict(list)
    for deck in offered.filter(latest__isnull=False).annotate(root=F("translation__original")).order_by("pk"):
        translations[deck.root].append(edition(deck))
    for pk, root in roots.items():
        found[pk] = Relatives(edition(originals[pk]) if pk in originals else None, translations[root])
    return found


@cached
def linked_ids() -> set[int]:
    return {pk for pair in Translation.objects.values_list("deck", "original") for pk in pair}


def editions(own: Edition, related: Relatives) -> list[Edition]:
    """Return the deck in each of its languages, the original first. `own` stands for its language."""
    by_language: dict[str, Edition] = {}
    for edition in [related.original or own, *related.translations]:
        if edition.kind == own.kind:
            by_language.setdefault(edition.language, edition)
    return list((by_language | {own.language: own}).values())


@cached
def listed_groups() -> dict[int, dict[str, int]]:
    """Return, for each listed deck that is one of several languages, the ids of them all by base language."""
    listed = Translation.objects.filter(
        offered=True,
        deck__listing__isnull=False,
        original__listing__isnull=False,
        deck__approved__kind=F("original__approved__kind"),
    )
    rows = listed.order_by("pk").values_list(
        "original", "original__listing__language", "deck", "deck__listing__language"
    )
    groups: dict[int, dict[str, int]] = {}
    for original, original_language, deck, language in rows:
        groups[deck] = groups.setdefault(original, {original_language: original})
        groups[deck].setdefault(language, deck)
    return groups


def each_once(parts: Iterable[QuerySet[Deck]], *, wanted: int, prefer: str) -> Iterator[int]:
    """Yield the ids of these listed decks, with one for all the languages of a deck, reading `wanted` at a time.

    That is the first to come up, or the one in the language to `prefer`.
    """
    groups, seen = listed_groups(), set()
    for part in parts:
        for start in count(0, wanted):
            ids = list(part.values_list("pk", flat=True)[start : start + wanted])
            for pk in ids:
                group = groups.get(pk, {})
                if (first := next(iter(group.values()), pk)) not in seen:
                    seen.add(first)
                    yield group.get(prefer, pk)
            if len(ids) < wanted:
                break


def slice_ids(parts: Iterable[QuerySet[Deck]], start: int, length: int, *, prefer: str = "") -> list[int]:
    """Return a slice of the ids of these querysets, as if they were concatenated and held each deck in one language."""
    return list(islice(each_once(parts, wanted=3 * (start + length), prefer=prefer), start, start + length))
