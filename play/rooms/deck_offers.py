"""The decks that a host is offered for each game, in a number of queries that does not grow with the decks."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from django.db.models import Q, QuerySet

from accounts.request_types import Visitor
from decks import access, starter
from decks.caching.results import cached
from decks.cards import tokenizer
from decks.kinds import DECK_KINDS
from decks.library import card_counts, collections, favourites, languages, search
from decks.library.card_counts import CardCounts
from decks.models import Deck, Version
from decks.models.columns import Details

DECKS_PER_GAME = 12
COLLECTIONS = 8
# How many of the host's own decks, and of their favourites, come before the library's.
OWN_FIRST, FAVOURITES_FIRST = 6, 3
RELATED = ("owner", "latest", "approved", "listing")


class Offer(NamedTuple):
    """A deck, and the version of it that the host would play. For a play-test, `details` is the deck itself."""

    deck: Deck
    details: Details

    def suits(self, audience: str) -> bool:
        return not audience or audience in self.details.audience


class CollectionOffer(NamedTuple):
    """One game's decks in one of the host's collections."""

    key: str
    title: str
    kind: str
    slugs: list[str]


class DeckOffers:
    """Finds decks for one host: the starter decks, their own, their favourites, and the library's."""

    def __init__(self, user: Visitor, language: str) -> None:
        self.user, self.language = user, tokenizer.base_language(language)
        self.own = Deck.objects.filter(access.ACTIVE, access.authored_by(user)).select_related(*RELATED)
        self.own_ids = set(self.own.values_list("pk", flat=True))

    def offer(self, deck: Deck, *, draft: bool = False) -> Offer:
        """The offer of a playable deck."""
        own = deck.pk in self.own_ids
        return Offer(deck, deck if own and draft else access.version_for(deck, author=own) or deck)

    def named(self, slugs: Sequence[str], *, draft: bool = False) -> list[Offer]:
        """The playable decks among these, in the same order."""
        decks = access.choosable_decks(self.user).select_related(*RELATED).in_bulk(slugs, field_name="slug")
        return [self.offer(decks[slug], draft=draft) for slug in dict.fromkeys(slugs) if slug in decks]

    def find(self, *, audience: str = "", query: str = "") -> list[Offer]:
        """The best decks of each game for this audience and search.

        The host's own decks that name no audience come last, since the host knows best whom those suit.
        """
        if not access.library_is_open_to(self.user):
            return []
        published = self.own.filter(latest__isnull=False)
        own = [self.offer(deck) for deck in search.find_own(published, query=query).order_by("-edited_at")]
        liked = self.load(self.favourite_ids(audience, query))
        library = self.load([pk for kind in DECK_KINDS for pk in library_ids(kind, audience, query, self.language)])
        found: list[Offer] = []
        for kind in DECK_KINDS:
            mine = [offer for offer in own if offer.details.kind == kind and offer.suits(audience)]
            unsaid = [offer for offer in own if offer.details.kind == kind and not offer.details.audience]
            theirs = [offer for offer in liked if offer.details.kind == kind]
            listed = [offer for offer in library if offer.details.kind == kind]
            starters = [offer for offer in listed if offer.deck.owner is None and not query]
            if audience:  # in each language, a deck that was made for this crowd comes before the game's first deck
                first = starter.slug_for(kind, self.language)
                starters.sort(key=lambda offer: (not self.is_in_own_language(offer), offer.deck.slug == first))
            best = distinct([*starters[:1], *mine[:OWN_FIRST], *theirs[:FAVOURITES_FIRST], *listed, *mine, *theirs])
            last = [offer for offer in unsaid if audience][:OWN_FIRST]
            found += [*best[: DECKS_PER_GAME - len(last)], *last]
        return self.in_one_language(found)

    def editions(self, offers: Sequence[Offer]) -> dict[int, list[languages.Edition]]:
        """The languages that each of these decks comes in, by its id."""
        related = languages.relatives(self.user, [offer.deck.pk for offer in offers])
        return {
            deck.pk: languages.editions(languages.edition_of(deck, details), related[deck.pk])
            for deck, details in offers
        }

    def in_one_language(self, offers: list[Offer]) -> list[Offer]:
        """The offers with one for all the languages of a deck: the host's own, or else the first."""
        related = languages.relatives(self.user, [offer.deck.pk for offer in offers])
        best: dict[int, Offer] = {}
        for offer in offers:
            original, translations = related[offer.deck.pk]
            is_offered = any(each.pk == offer.deck.pk for each in translations)
            key = original.pk if original and is_offered and original.kind == offer.details.kind else offer.deck.pk
            if key not in best or (self.is_in_own_language(offer) and not self.is_in_own_language(best[key])):
                best[key] = offer
        return list(best.values())

    def is_in_own_language(self, offer: Offer) -> bool:
        return tokenizer.base_language(offer.details.language) == self.language

    def own_collections(self) -> list[CollectionOffer]:
        """The host's newest collections. One that has decks for both games is offered once for each."""
        newest = list(collections.own_collections(self.user)[:COLLECTIONS]) if self.user.is_authenticated else []
        if not newest:
            return []
        found: list[CollectionOffer] = []
        own = collections.summaries(self.user, newest)
        held = access.playable_decks(self.user).filter(pk__in=[deck.pk for shown in own for deck in shown.decks])
        active = set(held.values_list("pk", flat=True))
        for shown in own:
            playable = [self.offer(deck) for deck in shown.decks if deck.latest and deck.pk in active]
            for kind in DECK_KINDS:
                if slugs := [deck.slug for deck, details in playable if details.kind == kind]:
                    found.append(CollectionOffer(f"{shown.collection.slug}:{kind}", shown.title, kind, slugs))
        return found

    def favourite_ids(self, audience: str, query: str) -> list[int]:
        if not self.user.is_authenticated:
            return []
        liked = search.match(favourites.for_user(self.user), query=query, audience=audience).decks
        return list(liked.values_list("pk", flat=True)[: DECKS_PER_GAME * len(DECK_KINDS)])

    def load(self, ids: list[int]) -> list[Offer]:
        decks = access.listed_decks().select_related(*RELATED).in_bulk(ids) if ids else {}
        return [self.offer(decks[pk]) for pk in ids if pk in decks]


@cached
def library_ids(kind: str, audience: str, query: str, language: str) -> list[int]:
    return languages.slice_ids(library_matches(kind, audience, query, language), 0, DECKS_PER_GAME)


def library_matches(kind: str, audience: str, query: str, language: str) -> Iterator[QuerySet[Deck]]:
    """The library's matches, as querysets to be concatenated: those in the host's language, then the others."""
    listed, match = access.listed_decks(), partial(search.match, kind=kind, audience=audience, query=query)
    order = "relevance" if query else "featured"
    if not query:
        default = Q(slug=starter.slug_for(kind, language))
        yield match(listed.filter(default)).decks
        listed = listed.exclude(default)
    yield from match(listed, language=language).in_order(order)
    # A starter deck's translation into another language repeats the English one, so only a search brings it up.
    others = listed if query else listed.exclude(owner=None, listing__language__in=starter.TRANSLATIONS)
    for part in match(others).in_order(order):
        yield part.exclude(listing__language=language)


def distinct(offers: Iterable[Offer]) -> list[Offer]:
    """Each deck's first offer."""
    first: dict[int, Offer] = {}
    for offer in offers:
        first.setdefault(offer.deck.pk, offer)
    return list(first.values())


def count_cards(offers: Sequence[Offer]) -> dict[int, CardCounts]:
    """The offers' card counts by deck id. A listed version's are read from its listing."""
    counts: dict[int, CardCounts] = {}
    versions: list[Version] = []
    drafts: list[Deck] = []
    for deck, details in offers:
        if not isinstance(details, Version):
            drafts.append(deck)
        elif details.pk == deck.approved_id and hasattr(deck, "listing"):
            counts[deck.pk] = CardCounts(deck.listing.cards, deck.listing.black)
        else:
            versions.append(details)
    if versions:
        by_version = card_counts.for_versions(versions)
        counts |= {version.deck_id: by_version[version.pk] for version in versions}
    return counts | card_counts.for_drafts(drafts) if drafts else counts
