"""Writing a listed version's words to the search index, each with the positions of the cards that have it."""

import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from django.db import transaction

from decks import access
from decks.cards import tokenizer
from decks.models import Version
from decks.models.library import Listing, Passage, Term
from decks.pack import Audience

# A word's weight in relevance, by where it appears. Each card adds one, up to MAX_CARDS_WEIGHT.
TITLE_WEIGHT, TAG_WEIGHT, AUDIENCE_WEIGHT, DESCRIPTION_WEIGHT, MAX_CARDS_WEIGHT = 100, 40, 20, 15, 10
TERM_BATCH_SIZE = 2_000
MAX_TERMS = 100_000
ANY_CARD = ":card:"  # the term that every card has
# What people search for when they mean an audience, in all of the site's languages, since one index serves everybody.
AUDIENCE_WORDS = {
    Audience.FAMILY: "family families kids child children famille enfants 家族 ファミリー 子供 子ども こども",
    Audience.CLASS: "class classroom school students kids children classe école élèves enfants 学校 授業 クラス 子供",
    Audience.WORK: "work office team colleagues coworkers travail bureau équipe collègues 仕事 職場 同僚 チーム",
    Audience.FRIENDS: "old friends amis copains 友達 友人 旧友",
    Audience.ADULTS: "adults adultes 大人",
}


def card_tag_term(tag: str) -> str:
    return ANY_CARD + tag


def pack_positions(positions: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(positions)}H", *positions)


def unpack_positions(packed: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 2}H", packed)


def searchable_cards(version: Version, *, adult: bool) -> Iterator[tuple[int, int, bool, list[str], str]]:
    """Yield each card's id, position, blackness, tags and all the text that a search looks at."""
    columns = ["pk", "position", "black", "tags", "standard", "extended", "standard_choices", "extended_choices"]
    cards = access.version_cards(version, adult=adult).values_list(*columns)
    for card, position, black, tags, standard, extended, front, back in cards:
        yield card, position, black, tags, " ".join([standard, extended, *(front or ()), *(back or ()), *tags])


@dataclass
class Vocabulary:
    """A version's words. Those in black cards are counted separately, so that they never affect the ranking."""

    weights: Counter[str] = field(default_factory=Counter)
    uses: Counter[str] = field(default_factory=Counter)
    first: dict[str, int] = field(default_factory=dict)
    first_black: dict[str, int] = field(default_factory=dict)
    runs: dict[bool, set[str]] = field(default_factory=lambda: {False: set(), True: set()})
    positions: dict[tuple[str, bool], list[int]] = field(default_factory=lambda: defaultdict(list))

    @classmethod
    def of_details(cls, version: Version) -> "Vocabulary":
        found = cls()
        for text, weight in (
            (version.title, TITLE_WEIGHT),
            (" ".join(version.tags), TAG_WEIGHT),
            (" ".join(AUDIENCE_WORDS[each] for each in version.audience), AUDIENCE_WEIGHT),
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
            *(tokenizer.facet_term("audience", each) for each in version.audience),
        ]
        found.weights.update(set(facets))
        return found

    def read(self, text: str, *, black: bool) -> set[str]:
        normalized = tokenizer.normalize(text)
        self.runs[black].update(tokenizer.unspaced_runs(normalized))
        return tokenizer.index_terms(normalized)

    def add_card(self, card: int, text: str, *, black: bool, position: int = 0, tags: Iterable[str] = ()) -> None:
        found = self.read(text, black=black) | {ANY_CARD, *map(card_tag_term, tags)}
        for word in found:
            self.positions[word, black].append(position)
        first = self.first_black if black else self.first
        first.update(dict.fromkeys(found.difference(first), card))
        if not black:
            self.uses.update(found)

    def rows(self, listing: Listing) -> Iterator[Term]:
        most_used = (word for word, _ in self.uses.most_common())
        for word in islice(dict.fromkeys([*self.weights, *most_used, *self.first_black]), MAX_TERMS):
            weight = self.weights[word] + min(self.uses[word], MAX_CARDS_WEIGHT)
            card = self.first.get(word) if weight else self.first_black[word]
            yield Term(
                listing_id=listing.pk,
                word=word.encode(),
                weight=weight,
                card=card,
                positions=pack_positions(self.positions.get((word, False), ())),
                black_positions=pack_positions(self.positions.get((word, True), ())),
            )


def build_vocabulary(version: Version) -> Vocabulary:
    found = Vocabulary.of_details(version)
    for card, position, black, tags, text in searchable_cards(version, adult=True):
        found.add_card(card, text, black=black, position=position, tags=tags)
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
                batch,
                update_conflicts=True,
                unique_fields=["listing", "word"],
                update_fields=["weight", "card", "positions", "black_positions"],
            )
            if len(batch) < TERM_BATCH_SIZE:
                Passage.objects.bulk_create(
                    Passage(listing=listing, black=black, text=" ".join(sorted(runs)))
                    for black, runs in vocabulary.runs.items()
                    if runs
                )
                current.update(indexed=True)
                return
