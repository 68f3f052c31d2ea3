"""Keeping the library in step with its decks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, Q

from accounts import adult
from accounts.models import User
from decks import access, audit, changes, staging, words
from decks.models import Deck, Version
from decks.models.library import Listing, Passage, Term
from decks.models.moderation import Act

# What a word is worth to relevance. Cards add one each, up to their limit.
TITLE, TAG, DESCRIPTION, CARDS = 100, 40, 15, 10
# A deck with more cards than this is indexed after the commit, in batches, since a long write holds up every game.
AT_ONCE = 300
BATCH = 2_000
MAX_TERMS = 100_000


class Counts(NamedTuple):
    cards: int  # those that are not black
    black: int


def stamp(version: Version) -> str:
    return f"{version.pk}:{version.published_at.timestamp()}:{access.version_stamp(version)}"


def counts(version: Version) -> Counts:
    key = f"counts:{stamp(version)}"
    found: Counts | None = cache.get(key)
    if found is None:
        found = count(version)
        cache.set(key, found, 3600)
    return found


def count(version: Version) -> Counts:
    cards = access.version_cards(version, adult=True).order_by()
    found = cards.aggregate(every=Count("pk"), hidden=Count("pk", filter=Q(black=True)))
    return Counts(found["every"] - found["hidden"], found["hidden"])


@transaction.atomic
def refresh(deck: Deck) -> None:
    """Call, in the same transaction, after anything that may change whether or how the library shows this deck."""
    relist(deck.pk)
    changes.record(deck)


def relist(deck_id: int) -> None:
    # The lock makes two refreshes of one deck take turns, and the later one reads what the earlier one left.
    Deck.objects.select_for_update(no_key=True).filter(pk=deck_id).exists()
    listed = access.listed_decks().filter(pk=deck_id).select_related("approved").first()
    old = Listing.objects.filter(pk=deck_id)
    if not listed or not (version := listed.approved):
        old.delete()
        return
    made_from = stamp(version)
    if old.filter(stamp=made_from, indexed=True).exists():
        return
    old.delete()
    size = count(version)
    approvals = listed.versions.filter(approved_at__isnull=False).order_by("approved_at")
    listing = Listing.objects.create(
        deck=listed,
        stamp=made_from,
        language=words.base_language(version.language),
        listed_at=approvals.values_list("approved_at", flat=True).first() or version.published_at,
        cards=size.cards,
        black=size.black,
        cover=access.version_cards(version).values_list("pk", flat=True).first(),
        with_black=adult.offered(),
    )
    if sum(size) <= AT_ONCE:
        write_index(listing, version)
    else:
        Term.objects.bulk_create(Vocabulary.of_details(version).rows(listing))
        transaction.on_commit(partial(write_index, listing, version), robust=True)


@transaction.atomic
def feature(*, deck: Deck, by: User, featured: bool) -> None:
    """Put a deck at the front of the library and the home page, or take it from there."""
    if not by.moderates:
        raise PermissionDenied
    if Deck.objects.filter(pk=deck.pk, featured=not featured).update(featured=featured):
        title = (deck.approved or deck).title
        audit.write(Act.FEATURE if featured else Act.UNFEATURE, by, subject=title, person_number=deck.owner_id)


def catch_up() -> None:
    """Index what a crash interrupted, and the black cards of decks that were listed while the site had them off."""
    behind = Q(listing=None) | Q(listing__indexed=False)
    if adult.offered():
        behind |= Q(listing__with_black=False)
    for deck in staging.in_turns(access.listed_decks().filter(behind).only("pk")):
        refresh(deck)


@dataclass
class Vocabulary:
    """A version's words. What only black cards say is kept apart, so that it moves nobody else's results."""

    weights: Counter[str] = field(default_factory=Counter)
    uses: Counter[str] = field(default_factory=Counter)
    first: dict[str, int] = field(default_factory=dict)
    first_black: dict[str, int] = field(default_factory=dict)
    runs: dict[bool, set[str]] = field(default_factory=lambda: {False: set(), True: set()})

    @classmethod
    def of_details(cls, version: Version) -> "Vocabulary":
        found = cls()
        for text, weight in ((version.title, TITLE), (" ".join(version.tags), TAG), (version.description, DESCRIPTION)):
            found.weights.update(dict.fromkeys(found.read(text, black=False), weight))
        facets = [words.facet("kind", version.kind), words.facet("language", words.base_language(version.language))]
        facets += [words.facet("language", version.language), *(words.facet("tag", tag) for tag in version.tags)]
        found.weights.update(set(facets))
        return found

    def read(self, text: str, *, black: bool) -> set[str]:
        folded = words.plain(text)
        self.runs[black].update(words.runs(folded))
        return words.terms(folded)

    def add_card(self, card: int, text: str, *, black: bool) -> None:
        found = self.read(text, black=black)
        first = self.first_black if black else self.first
        first.update(dict.fromkeys(found.difference(first), card))
        if not black:
            self.uses.update(found)

    def rows(self, listing: Listing) -> Iterator[Term]:
        most_used = (word for word, _ in self.uses.most_common())
        for word in islice(dict.fromkeys([*self.weights, *most_used, *self.first_black]), MAX_TERMS):
            weight = self.weights[word] + min(self.uses[word], CARDS)
            card = self.first.get(word) if weight else self.first_black[word]
            yield Term(listing_id=listing.pk, word=word.encode(), weight=weight, card=card)


def vocabulary_of(version: Version) -> Vocabulary:
    found = Vocabulary.of_details(version)
    columns = ["pk", "black", "standard", "extended", "standard_choices", "extended_choices"]
    for card, black, standard, extended, *choices in access.version_cards(version, adult=True).values_list(*columns):
        texts = [standard, extended, *(choice for side in choices for choice in side or ())]
        found.add_card(card, " ".join(texts), black=black)
    return found


def write_index(listing: Listing, version: Version) -> None:
    """Gives up as soon as a later refresh has replaced the listing, whose words may have been taken down since."""
    vocabulary = vocabulary_of(version)
    rows = vocabulary.rows(listing)
    current = Listing.objects.filter(pk=listing.pk, stamp=listing.stamp, indexed=False)
    while True:
        batch = list(islice(rows, BATCH))
        with transaction.atomic():
            if not current.select_for_update().exists():
                return
            Term.objects.bulk_create(
                batch, update_conflicts=True, unique_fields=["listing", "word"], update_fields=["weight", "card"]
            )
            if len(batch) < BATCH:
                Passage.objects.bulk_create(
                    Passage(listing=listing, black=black, text=" ".join(sorted(runs)))
                    for black, runs in vocabulary.runs.items()
                    if runs
                )
                current.update(indexed=True)
                return
