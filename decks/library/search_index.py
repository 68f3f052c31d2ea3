"""Writing a listed version's words to the search index."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from django.db import transaction

from decks import access
from decks.cards import tokenizer
from decks.models import Version
from decks.models.library import Listing, Passage, Term

# A word's weight in relevance, by where it appears. Each card adds one, up to MAX_CARDS_WEIGHT.
TITLE_WEIGHT, TAG_WEIGHT, DESCRIPTION_WEIGHT, MAX_CARDS_WEIGHT = 100, 40, 15, 10
TERM_BATCH_SIZE = 2_000
MAX_TERMS = 100_000


@dataclass
class Vocabulary:
    """A version's words. Those in black cards are counted separately, so that they never affect the ranking."""

    weights: Counter[str] = field(default_factory=Counter)
    uses: Counter[str] = field(default_factory=Counter)
    first: dict[str, int] = field(default_factory=dict)
    first_black: dict[str, int] = field(default_factory=dict)
    runs: dict[bool, set[str]] = field(default_factory=lambda: {False: set(), True: set()})

    @classmethod
    def of_details(cls, version: Version) -> "Vocabulary":
        found = cls()
        for text, weight in (
            (version.title, TITLE_WEIGHT),
            (" ".join(version.tags), TAG_WEIGHT),
            (version.description, DESCRIPTION_WEIGHT),
        ):
            found.weights.update(dict.fromkeys(found.read(text, black=False), weight))
        facets = [
            tokenizer.facet_term("kind", version.kind),
            tokenizer.facet_term("language", tokenizer.base_language(version.language)),
        ]
        facets += [
            tokenizer.facet_term("language", version.language),
            *(tokenizer.facet_term("tag", tag) for tag in version.tags),
        ]
        found.weights.update(set(facets))
        return found

    def read(self, text: str, *, black: bool) -> set[str]:
        normalized = tokenizer.normalize(text)
        self.runs[black].update(tokenizer.unspaced_runs(normalized))
        return tokenizer.index_terms(normalized)

    def add_card(self, card: int, text: str, *, black: bool) -> None:
        found = self.read(text, black=black)
        first = self.first_black if black else self.first
        first.update(dict.fromkeys(found.difference(first), card))
        if not black:
            self.uses.update(found)

    def rows(self, listing: Listing) -> Iterator[Term]:
        most_used = (word for word, _ in self.uses.most_common())
        for word in islice(dict.fromkeys([*self.weights, *most_used, *self.first_black]), MAX_TERMS):
            weight = self.weights[word] + min(self.uses[word], MAX_CARDS_WEIGHT)
            card = self.first.get(word) if weight else self.first_black[word]
            yield Term(listing_id=listing.pk, word=word.encode(), weight=weight, card=card)


def build_vocabulary(version: Version) -> Vocabulary:
    found = Vocabulary.of_details(version)
    columns = ["pk", "black", "standard", "extended", "standard_choices", "extended_choices"]
    for card, black, standard, extended, *choices in access.version_cards(version, adult=True).values_list(*columns):
        texts = [standard, extended, *(choice for side in choices for choice in side or ())]
        found.add_card(card, " ".join(texts), black=black)
    return found


def write_index(listing: Listing, version: Version) -> None:
    """Write the version's terms in batches.

    It stops if a later refresh has replaced the listing, since these words may have been taken down.
    """
    vocabulary = build_vocabulary(version)
    rows = vocabulary.rows(listing)
    current = Listing.objects.filter(pk=listing.pk, stamp=listing.stamp, indexed=False)
    while True:
        batch = list(islice(rows, TERM_BATCH_SIZE))
        with transaction.atomic():
            if not current.select_for_update().exists():
                return
            Term.objects.bulk_create(
                batch, update_conflicts=True, unique_fields=["listing", "word"], update_fields=["weight", "card"]
            )
            if len(batch) < TERM_BATCH_SIZE:
                Passage.objects.bulk_create(
                    Passage(listing=listing, black=black, text=" ".join(sorted(runs)))
                    for black, runs in vocabulary.runs.items()
                    if runs
                )
                current.update(indexed=True)
                return
