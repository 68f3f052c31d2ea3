"""Grouping the cards that ask the same thing, among those that an author sees."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, product
from typing import Any, NamedTuple

from django.db.models import Count, Max, QuerySet
from rapidfuzz import fuzz

from decks import access
from decks.cards.tokenizer import base_language
from decks.models import Card, Deck
from decks.models.similarity import DistinctPair, SimilarPair
from decks.pack import Side
from decks.similarity import contrasts, embedding, model_files, pairs, spelling
from decks.similarity.model_files import Model
from decks.similarity.pairs import Pair

MAX_GROUP_WORDINGS = 12
MAX_CARDS_ACROSS_DECKS = 30_000


class Question(NamedTuple):
    """One side of a card."""

    deck: int
    uid: str
    key: str
    text: str


class Group(NamedTuple):
    score: float
    questions: list[Question]  # one for each card, in the decks' order


@dataclass(slots=True)
class Repeats:
    groups: list[Group] = field(default_factory=list)  # surest first
    waiting: set[int] = field(default_factory=set)  # the decks with wordings that are yet to be embedded


class Links(NamedTuple):
    scores: dict[Pair, float]
    waiting: set[str]  # keys


def questions(cards: QuerySet[Any]) -> list[Question]:
    rows = cards.values_list("deck", "uid", "standard_key", "standard", "extended_key", "extended")
    return [Question(row[0], row[1], key, text) for row in rows for key, text in (row[2:4], row[4:]) if key]


def working_cards(decks: Collection[Deck], *, adult: bool) -> QuerySet[Card]:
    return access.filter_visible(Card.objects.filter(deck__in=decks).kept(), adult=adult).order_by("deck", "position")


def recent_decks(decks: QuerySet[Deck]) -> list[Deck]:
    """The most recently edited of these decks, as many as one request can compare."""
    found, cards = [], 0
    for deck in decks.filter(draft_cards__gt=0).order_by("-edited_at"):
        if (cards := cards + deck.draft_cards) > MAX_CARDS_ACROSS_DECKS:
            break
        found.append(deck)
    return found


def links(model: Model | None, texts: Mapping[str, str]) -> Links:
    """Score the pairs among these texts, given by key. What the model cannot read is compared by spelling."""
    known = embedding.readable(model, texts) if model else dict.fromkeys(texts, False)
    scores = pairs.scores_among(model, texts) if model else {}
    keys = defaultdict(list)
    for key, text in texts.items():
        keys[spelling.comparison_key(text)].append(key)
    for one, other in spelling.near_pairs([plain for plain, alike in keys.items() if known.get(alike[0]) is False]):
        first, second = pairs.ordered(keys[one][0], keys[other][0])
        if not contrasts.conflict(contrasts.of(texts[first]), contrasts.of(texts[second])):
            scores[first, second] = fuzz.ratio(one, other) / 100
    for alike in keys.values():
        scores.update((pairs.ordered(*pair), 1) for pair in combinations(alike[:MAX_GROUP_WORDINGS], 2))
    return Links(scores, texts.keys() - known.keys())


def cluster(scores: Mapping[Pair, float], texts: Mapping[str, str], distinct: set[Pair]) -> dict[str, tuple[str, ...]]:
    """Return each linked key's group, joining groups along the surest links first.

    Two groups join only if half of the pairs between them are linked, so that no chain drifts from its subject, and if
    none of those pairs is known to differ.
    """
    groups: dict[str, tuple[str, ...]] = {}
    marks = cache(lambda key: contrasts.of(texts[key]))
    for first, second in sorted(scores, key=lambda pair: (-scores[pair], pair)):
        ours, theirs = groups.get(first, (first,)), groups.get(second, (second,))
        if second in ours or len(ours) + len(theirs) > MAX_GROUP_WORDINGS:
            continue
        between = [pairs.ordered(*pair) for pair in product(ours, theirs)]
        if 2 * sum(pair in scores for pair in between) < len(between) or not distinct.isdisjoint(between):
            continue
        if not any(
            contrasts.conflict(marks(one), marks(other)) for one, other in between if (one, other) not in scores
        ):
            groups.update(dict.fromkeys(ours + theirs, ours + theirs))
    return groups


def group(found: Sequence[Question], scores: Mapping[Pair, float], distinct: set[Pair]) -> list[Group]:
    clusters = cluster(scores, {each.key: each.text for each in found}, distinct)
    cards = defaultdict[tuple[str, ...], dict[tuple[int, str], Question]](dict)
    for each in found:
        if each.key in clusters or (each.key, each.key) not in distinct:
            cards[clusters.get(each.key, (each.key,))].setdefault((each.deck, each.uid), each)
    groups: dict[frozenset[tuple[int, str]], Group] = {}
    for keys, members in cards.items():
        if len(members) > 1:
            linked = [scores[pair] for pair in combinations(sorted(keys), 2) if pair in scores] or [1]
            # Cards that repeat each other on both sides make one group.
            groups.setdefault(frozenset(members), Group(sum(linked) / len(linked), list(members.values())))
    return list(groups.values())


def find(decks: Sequence[Deck], *, adult: bool) -> Repeats:
    """Group these decks' cards from what is stored so far. Cards of different games or languages are kept apart."""
    alike = defaultdict(list)
    for deck in decks:
        alike[deck.kind, base_language(deck.language)].append(deck)
    repeats = Repeats()
    for (_kind, language), some in alike.items():
        cards = access.with_taken_down(Card.objects.filter(deck__in=some).kept(), adult=adult)
        found = questions(cards.order_by("deck", "position"))
        scores, waiting = links(model_files.for_language(language), {each.key: each.text for each in found})
        repeats.groups += group(found, scores, pairs.marked_distinct([deck.pk for deck in some]))
        repeats.waiting.update(each.deck for each in found if each.key in waiting)
    repeats.groups.sort(key=lambda each: -each.score)
    return repeats


def stamp(deck: Deck) -> object:
    """A value that changes whenever the deck's groups may have, though its cards have not."""
    model = model_files.for_language(deck.language)
    verdicts = DistinctPair.objects.filter(deck=deck).aggregate(Count("pk"), Max("pk"))
    return verdicts, model and (model.fingerprint, SimilarPair.objects.aggregate(Max("pk")))


class OtherWordings(NamedTuple):
    matches: dict[str, str]  # by an incoming side's key, the deck's question
    waiting: bool


def in_other_words(deck: Deck, incoming: Iterable[tuple[str, Side]], *, adult: bool) -> OtherWordings:
    """Find which incoming sides the deck asks in other words. Each comes with its card's id, and never matches that."""
    uids = {side.key: (uid, side.text) for uid, side in incoming}
    if not uids:
        return OtherWordings({}, False)
    held = {each.key: each for each in questions(working_cards([deck], adult=adult))}
    texts = {key: each.text for key, each in held.items()} | {key: text for key, (_uid, text) in uids.items()}
    scores, waiting = links(model_files.for_language(deck.language), texts)
    matches = {}
    for pair in sorted(scores.keys() - pairs.marked_distinct([deck.pk]), key=scores.__getitem__):
        for new, old in (pair, pair[::-1]):
            if new in uids and new not in held and old in held and held[old].uid != uids[new][0]:
                matches[new] = held[old].text
    return OtherWordings(matches, bool(waiting))
