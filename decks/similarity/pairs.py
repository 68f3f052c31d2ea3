"""Reading the stored pairs of wordings that mean the same. It never waits for the model."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from decks.models.similarity import DistinctPair, SimilarPair
from decks.similarity import model_files
from decks.similarity.model_files import Model

# Cosines. docs/repeats.md says how they were chosen.
LIKELY = 0.85
SURE = 0.92
KEYS_PER_QUERY = 10_000

Pair = tuple[str, str]


def ordered(one: str, other: str) -> Pair:
    return (one, other) if one <= other else (other, one)


def key_batches(keys: Iterable[str]) -> Iterator[list[str]]:
    listed = sorted(keys)
    return (listed[start : start + KEYS_PER_QUERY] for start in range(0, len(listed), KEYS_PER_QUERY))


def scores_among(model: Model, keys: Iterable[str], at_least: float = LIKELY) -> dict[Pair, float]:
    """Return the score of each stored pair that has both of its keys among these."""
    wanted, stored = set(keys), SimilarPair.objects.filter(model=model.fingerprint, score__gte=at_least)
    return {
        (first, second): score
        for batch in key_batches(wanted)
        for first, second, score in stored.filter(first__in=batch).values_list("first", "second", "score")
        if second in wanted
    }


def marked_distinct(deck_ids: Collection[int]) -> set[Pair]:
    return set(DistinctPair.objects.filter(deck__in=deck_ids).values_list("first", "second"))


def surest_matches(keys: Iterable[str], deck_ids: Collection[int]) -> dict[str, set[str]]:
    """Map each side key to the others among `keys` that are surely the same question. One with none is left out.

    A pair that an author of one of these decks has called different is no match. With no model, nothing matches.
    """
    if not (model := model_files.installed()) or not (scores := scores_among(model, keys, SURE)):
        return {}
    matches = defaultdict(set)
    for first, second in scores.keys() - marked_distinct(deck_ids):
        matches[first].add(second)
        matches[second].add(first)
    return dict(matches)
