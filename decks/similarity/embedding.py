"""The jobs that embed each wording once, and store the pairs that mean the same."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils import timezone
from django_tasks import task
from django_tasks.base import Task

from decks.core import batch_writes
from decks.models import Card, Deck, FrozenCard
from decks.models.collaboration import Suggestion
from decks.models.similarity import Embedding, SimilarPair
from decks.similarity import contrasts, model_files, pairs, ranking
from decks.similarity.model_files import Model
from jobs import queue, running

AFTER_AN_EDIT = timedelta(seconds=3)  # so that a run of edits makes one job
MAX_NEIGHBOURS = 30  # for each wording, or a list made from one template would store every pair of its cards
# Two chunks' scores take 32 MB.
OUR_CHUNK, THEIR_CHUNK = 2_000, 4_000


def stored(model: Model) -> QuerySet[Embedding]:
    return Embedding.objects.filter(model=model.fingerprint)


def readable(model: Model, keys: Iterable[str]) -> dict[str, bool]:
    """For each of these wordings that has been embedded and compared, whether the model could read it."""
    done = stored(model).filter(compared=True).values_list("key", Length("signs"))
    return {key: bool(size) for batch in pairs.key_batches(keys) for key, size in done.filter(key__in=batch)}


def texts_by_key(cards: QuerySet[Any]) -> dict[str, str]:
    sides = cards.order_by().values_list("standard_key", "standard", "extended_key", "extended")
    return {key: text for row in sides for key, text in (row[:2], row[2:]) if key}


def start(job: Task[..., Any], **arguments: Any) -> queue.JobStatus | None:
    """Have a job run as soon as may be, unless it is running, and return its status."""
    status = queue.find(job, **arguments)
    return status if status and status.running else queue.status(queue.enqueue(job, **arguments))


def deck_saved(*, instance: Deck, update_fields: frozenset[str] | None, **kwargs: Any) -> None:
    """Receives `post_save`. A new revision or version may have new wordings."""
    changed = update_fields is None or not update_fields.isdisjoint({"revision", "generation", "latest"})
    if changed and model_files.for_language(instance.language):
        queue.enqueue(embed_deck, deck=instance.pk, at=timezone.now() + AFTER_AN_EDIT)


@task
def embed_deck(*, deck: int) -> None:
    """Embed what is new in a deck's working copy, its inbox, and the versions that can be played."""
    found = Deck.objects.filter(pk=deck).first()
    if found and (model := model_files.for_language(found.language)):
        published = FrozenCard.objects.filter(places__version__in=[found.latest_id, found.approved_id])
        cards = (Card.objects.filter(deck=found).kept(), published, Suggestion.objects.filter(deck=found))
        embed(model, {key: text for rows in cards for key, text in texts_by_key(rows).items()})


def embed(model: Model, texts: Mapping[str, str]) -> None:
    """Store the vectors and pairs that these wordings, given by key, still lack.

    All vectors are committed before any is compared, so of two jobs at once the later sees the other's.
    """
    if not (waiting := texts.keys() - readable(model, texts).keys()):
        return
    keys = stored(model).values_list("key", flat=True)
    new = sorted(waiting.difference(*(keys.filter(key__in=batch) for batch in pairs.key_batches(waiting))))
    if new:
        store_vectors(model, new, texts)
    listed = sorted(waiting)
    for at in range(0, len(listed), OUR_CHUNK):
        compare(model, listed[at : at + OUR_CHUNK])


def store_vectors(model: Model, keys: Sequence[str], texts: Mapping[str, str]) -> None:
    from decks.similarity.vectors import Encoder

    encoder = Encoder(model)
    batch_writes.expect(len(keys))
    for batch in batch_writes.batches(keys):
        rows = []
        for key in batch:
            vector = encoder.encode(texts[key])
            columns = {"vector": vector, "signs": ranking.signs(vector), "contrasts": contrasts.of(texts[key])}
            rows.append(Embedding(model=model.fingerprint, key=key, **columns))
        Embedding.objects.bulk_create(rows, ignore_conflicts=True)
        running.advance()


def vector_chunks(rows: QuerySet[Embedding]) -> Iterator[tuple[list[str], list[bytes]]]:
    """Yield keys and their vectors, a chunk at a time."""
    listed, last = rows.exclude(signs=b"").order_by("pk").values_list("pk", "key", "vector"), 0
    while chunk := list(listed.filter(pk__gt=last)[:THEIR_CHUNK]):
        last = chunk[-1][0]
        yield [key for _pk, key, _vector in chunk], [bytes(vector) for _pk, _key, vector in chunk]


def nearest(model: Model, keys: Sequence[str]) -> dict[pairs.Pair, float]:
    """Pair each of these wordings with the closest of all that are stored."""
    from decks.similarity import vectors

    near = defaultdict[str, list[tuple[float, str]]](list)
    for our_keys, our_vectors in vector_chunks(stored(model).filter(key__in=keys)):
        ours = vectors.unit_rows(our_vectors)
        for their_keys, their_vectors in vector_chunks(stored(model)):
            theirs = vectors.unit_rows(their_vectors)
            for row, other, score in vectors.closest(ours, theirs, at_least=pairs.LIKELY, most=MAX_NEIGHBOURS):
                near[our_keys[row]].append((score, their_keys[other]))
            near.update({key: heapq.nlargest(MAX_NEIGHBOURS, found) for key, found in near.items()})
    return {pairs.ordered(key, other): score for key, found in near.items() for score, other in found if other != key}


def compare(model: Model, keys: Sequence[str]) -> None:
    scores = nearest(model, keys)
    rows, named = stored(model).values_list("key", "contrasts"), {key for pair in scores for key in pair}
    marks = {key: found for batch in pairs.key_batches(named) for key, found in rows.filter(key__in=batch)}
    similar = [
        SimilarPair(model=model.fingerprint, first=first, second=second, score=score)
        for (first, second), score in scores.items()
        if first in marks and second in marks and not contrasts.conflict(marks[first], marks[second])
    ]
    for some in batch_writes.with_pauses(batch_writes.batches(similar)):
        SimilarPair.objects.bulk_create(some, ignore_conflicts=True)
    for done in batch_writes.with_pauses(batch_writes.batches(keys)):
        stored(model).filter(key__in=done).update(compared=True)
