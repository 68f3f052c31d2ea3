"""Ranking wordings by how like some others they are, in the server's process and so without numpy."""

import heapq
import math
from array import array
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from operator import mul

from decks.cards import tokenizer
from decks.models.similarity import Embedding
from decks.similarity import pairs
from decks.similarity.model_files import Model

SHORTLIST = 400
RELATED = 0.3  # the cosine below which two questions have little in common


def signs(vector: Sequence[float] | bytes) -> bytes:
    """One bit for each of a vector's numbers. The more bits two vectors share, the closer they tend to be."""
    numbers = array("b", vector) if isinstance(vector, bytes) else vector
    return sum(1 << at for at, number in enumerate(numbers) if number > 0).to_bytes((len(numbers) + 7) // 8)


def unit(vector: Sequence[float]) -> list[float]:
    length = math.hypot(*vector) or 1
    return [number / length for number in vector]


def column(model: Model, keys: Collection[str], name: str) -> dict[str, bytes]:
    rows = Embedding.objects.filter(model=model.fingerprint).values_list("key", name)
    found = (row for batch in pairs.key_batches(keys) for row in rows.filter(key__in=batch))
    return {key: bytes(value) for key, value in found if value}


def by_meaning(model: Model, examples: Collection[str], candidates: Collection[str]) -> list[str] | None:
    """Return the related keys, closest to the examples' mean first, or None if no example has a vector."""
    vectors = [unit(array("b", vector)) for vector in column(model, examples, "vector").values()]
    if not vectors:
        return None
    mean = unit([sum(numbers) for numbers in zip(*vectors, strict=True)])
    wanted, bits = int.from_bytes(signs(mean)), column(model, candidates, "signs")
    shortlist = heapq.nsmallest(SHORTLIST, bits, key=lambda key: (int.from_bytes(bits[key]) ^ wanted).bit_count())
    scores = {
        key: sum(map(mul, mean, unit(array("b", vector)))) for key, vector in column(model, shortlist, "vector").items()
    }
    return sorted((key for key in scores if scores[key] >= RELATED), key=lambda key: -scores[key])


def terms(text: str) -> set[str]:
    """A text's words or, in a script without spaces, its pairs of characters."""
    plain = tokenizer.normalize(text)
    twos = (run[at : at + 2] for run in tokenizer.unspaced_runs(plain) for at in range(len(run) - 1))
    return {*tokenizer.spaced_words(plain), *twos}


def by_words(examples: Collection[str], candidates: Mapping[str, str]) -> list[str]:
    """Return the keys of the candidate texts that share words with the examples. A rare word counts for most."""
    wanted = set[str]().union(*map(terms, examples))
    shared = {key: common for key, text in candidates.items() if (common := terms(text) & wanted)}
    holders = Counter(term for common in shared.values() for term in common)
    return heapq.nlargest(SHORTLIST, shared, key=lambda key: sum(1 / holders[term] for term in shared[key]))
