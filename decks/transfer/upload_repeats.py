"""Finding the cards of an upload that its deck already has in other words."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from django_tasks import task

from decks.models.uploads import Upload
from decks.pack import Card, PackError
from decks.similarity import embedding, model_files, repeats
from decks.transfer import uploads
from decks.transfer.importing import ImportAction, ImportStep
from jobs import queue, waiting

WAIT_SECONDS = 4  # enough for the worker to load the model and embed a short list


class UploadRepeats(NamedTuple):
    matches: dict[Card, str]  # the deck's question that each card repeats
    job: queue.JobStatus | None  # while there may be more


def find(upload: Upload, steps: Sequence[ImportStep], *, adult: bool) -> UploadRepeats:
    """Compare the new cards with the deck's. A short list is waited for, if there is a worker."""
    if not (deck := upload.deck):
        return UploadRepeats({}, None)
    new = [step.card for step in steps if step.fate == ImportAction.NEW]
    sides = [("", side) for card in new for side in card.sides]
    found, job = repeats.in_other_words(deck, sides, adult=adult), None
    if found.waiting:
        job = embedding.start(embed_upload, upload=upload.pk, user=upload.user_id)
        if job and waiting.has_worker():
            job = waiting.wait_for(job.id, seconds=WAIT_SECONDS)
        if job and job.succeeded:
            found, job = repeats.in_other_words(deck, sides, adult=adult), None
    matches = {card: found.matches[side.key] for card in new for side in card.sides if side.key in found.matches}
    return UploadRepeats(matches, job)


@task
def embed_upload(*, upload: int, user: int) -> None:
    found = Upload.objects.filter(pk=upload, imported=False).select_related("deck").first()
    if found and found.deck and (model := model_files.for_language(found.deck.language)):
        embedding.embed_deck.call(deck=found.deck.pk)
        with suppress(PackError):  # the preview reports it
            cards = uploads.read(found).pack.cards
            embedding.embed(model, {side.key: side.text for card in cards for side in card.sides})
