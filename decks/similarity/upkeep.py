"""Embedding the decks from before the model came, and deleting the vectors that no card needs."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django_tasks import task

from decks.cards.cells import SIDES
from decks.core import batch_writes
from decks.models import Card, Deck, FrozenCard
from decks.models.collaboration import Suggestion
from decks.models.similarity import Embedding, SimilarPair
from decks.similarity import embedding, model_files
from decks.similarity.model_files import Model
from jobs import queue

INTERVAL = timedelta(hours=1)  # it reads every card
KEPT_UNUSED = timedelta(hours=1)  # for the cards in an import's preview


def schedule() -> None:
    """A sweeper. It asks for `maintain` within the hour, or at once for a model that has yet to embed anything."""
    model = model_files.installed()
    if model and not embedding.stored(model).exists():
        queue.enqueue(maintain)
    elif Embedding.objects.exists():
        queue.enqueue(maintain, at=timezone.now() + INTERVAL)


@task
def maintain() -> None:
    if model := model_files.installed():
        for table in (SimilarPair, Embedding):
            batch_writes.delete_in_batches(table.objects.exclude(model=model.fingerprint))
        for deck in decks_lacking_vectors(model):
            queue.enqueue(embed_old_deck, deck=deck)
    delete_unused()


@task(priority=-10)  # after any deck that somebody is working on
def embed_old_deck(*, deck: int) -> None:
    embedding.embed_deck.call(deck=deck)


def decks_lacking_vectors(model: Model) -> set[int]:
    languages = [each for each in Deck.objects.values_list("language", flat=True).distinct() if model.reads(each)]
    done = embedding.stored(model).filter(compared=True)
    standard, extended = (~Q(Exists(done.filter(key=OuterRef(f"{side}_key")))) for side in SIDES)
    lacking = Q(deck__language__in=languages, deck__binned_at=None) & (standard | (extended & ~Q(extended_key="")))
    decks = Deck.objects.all()
    playable = Q(places__version__in=decks.values("latest")) | Q(places__version__in=decks.values("approved"))
    cards: list[QuerySet[Any]] = [Card.objects.kept(), FrozenCard.objects.filter(playable)]
    return {
        deck for rows in cards for deck in rows.filter(lacking).order_by().values_list("deck", flat=True).distinct()
    }


def delete_unused() -> None:
    """Delete the vectors and pairs of wordings that no card has, such as a deleted account's."""
    unused = set(Embedding.objects.filter(made_at__lt=timezone.now() - KEPT_UNUSED).values_list("key", flat=True))
    for table in (Card, FrozenCard, Suggestion):
        for keys in table.objects.order_by().values_list("standard_key", "extended_key").iterator():
            unused.difference_update(keys)
    if not unused:
        return
    # A vector goes only after its pairs, and is marked first, so that an interruption leaves nothing half known.
    for batch in batch_writes.with_pauses(batch_writes.batches(sorted(unused))):
        Embedding.objects.filter(key__in=batch).update(compared=False)
    every_pair = SimilarPair.objects.values_list("pk", "first", "second").iterator()
    obsolete = [pk for pk, first, second in every_pair if first in unused or second in unused]
    for ids in batch_writes.with_pauses(batch_writes.batches(obsolete)):
        SimilarPair.objects.filter(pk__in=ids).delete()
    for batch in batch_writes.with_pauses(batch_writes.batches(sorted(unused))):
        Embedding.objects.filter(key__in=batch).delete()
