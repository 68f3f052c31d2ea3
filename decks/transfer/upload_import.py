"""Importing a previewed upload, once or not at all.

The commit that makes the cards visible also marks the upload as imported. So after a crash or a second click there is
either the whole import and the mark, or neither. A long import is a job.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _
from django_tasks import task

from accounts import adult as adults
from accounts.models import User
from decks import access
from decks.core import batch_writes, translated_cards
from decks.drafts import authoring
from decks.errors import Refused, explain
from decks.formats.import_result import ImportResult
from decks.library import listing
from decks.library.deck_covers import cover_of
from decks.models import Deck
from decks.models.uploads import Upload
from decks.pack import Card, Pack, PackError
from decks.transfer import importing, splitting, translation_import, uploads
from decks.transfer.importing import ImportStep
from jobs import queue

MAX_CARDS_IN_REQUEST = 1_000
MAX_DECKS_IN_REQUEST = 10


@dataclass(frozen=True, slots=True)
class Summary:
    added: int
    updated: int
    deleted: int
    left_out: int
    decks: int
    title: str = ""  # of a list that was split by tag
    split: Sequence[int] = ()  # the ids of its decks


def plan(upload: Upload, reading: ImportResult) -> tuple[list[ImportStep], list[Card]]:
    """The step for each of the file's cards, and the deck's cards whose rows were removed from the file."""
    deck, by, choices = upload.deck, upload.user, upload.choices
    steps = importing.plan(
        reading=reading, deck=deck, by=by, side=choices.get("side"), revert=choices.get("revert", False)
    )
    return steps, importing.removed_rows(reading=reading, deck=deck, steps=steps, by=by) if deck else []


def new_packs(upload: Upload, reading: ImportResult) -> list[Pack]:
    """The decks to create, for an upload that goes into no existing one."""
    pack = replace(reading.pack, title=upload.choices.get("title") or reading.pack.title)
    if reading.translations:
        return [pack, *(translation_import.titled(other, pack) for other in reading.translations)]
    if not reading.is_pack and pack.language == "en":  # the default for a list that names no language
        pack = replace(pack, language=translation.get_language())
    if upload.choices.get("split"):
        return splitting.split_by_tag(pack, adult=adults.account_sees_black(upload.user))
    return [pack]


def run(*, upload: Upload, reading: ImportResult) -> None:
    """Import the upload here and now. Raises `Refused` if it has been imported or discarded."""

    def mark(decks: Sequence[Deck], added: int, updated: int = 0, deleted: int = 0) -> None:
        done = Summary(added, updated, deleted, len(reading.bad_rows), len(decks))
        if upload.choices.get("split") and not reading.translations:
            title = upload.choices.get("title") or reading.pack.title
            done = replace(done, title=title, split=[deck.pk for deck in decks])
        summary = {"summary": asdict(done)}
        waiting = Upload.objects.filter(pk=upload.pk, imported=False)
        if not waiting.update(imported=True, data=b"", choices=summary, deck=decks[0] if len(decks) == 1 else None):
            raise Refused(_("This list has already been imported."))

    if deck := upload.deck:
        steps, removed = plan(upload, reading)
        delete = {card.id for card in removed} if upload.choices.get("delete") else set()
        batch_writes.expect(2 * deck.draft_cards + len(steps))
        sheet = translation_import.SheetImport(deck, upload.user)
        confirmed = sheet.record_ahead(reading, steps)

        def in_commit(added: int, updated: int) -> None:
            translated_cards.record(deck, confirmed)
            if confirmed or reading.translations:  # which may hide or show cards that are already published
                listing.refresh(deck)
            mark([deck], added, updated, len(delete))

        importing.merge(deck=deck, steps=steps, by=upload.user, delete=delete, in_commit=in_commit)
    else:
        packs = new_packs(upload, reading)
        # Each card is written to the working copy, frozen, and given its place in the version.
        batch_writes.expect(3 * sum(len(pack.cards) for pack in packs))
        create_decks(
            upload.user, packs, lambda decks: mark(decks, len(reading.pack.cards)), linked=bool(reading.translations)
        )


def create_decks(
    owner: User, packs: Sequence[Pack], in_commit: Callable[[list[Deck]], None], *, linked: bool = False
) -> None:
    """Create and publish private decks while nobody can see them, and then reveal them all in one commit.

    If they are `linked`, the others translate the first.
    """
    splitting.check_room(owner, packs)
    decks: list[Deck] = []
    with ExitStack() as staged:
        for pack in packs:
            cover = cover_of(decks[0], decks[0]) if linked and decks else pack.cover
            decks.append(staged.enter_context(importing.staged_deck(owner=owner, pack=replace(pack, cover=cover))))
        if linked:
            translation_import.record_cards(decks, packs)
        with transaction.atomic():
            for deck, pack in zip(decks, packs, strict=True):
                authoring.reveal_deck(deck=deck, owner=owner, pack=pack)
            if linked:
                translation_import.link(decks, owner)
            in_commit(decks)


def is_long(upload: Upload, reading: ImportResult) -> bool:
    many_decks = not upload.deck and len(new_packs(upload, reading)) > MAX_DECKS_IN_REQUEST
    return many_decks or sum(len(pack.cards) for pack in (reading.pack, *reading.translations)) > MAX_CARDS_IN_REQUEST


def start(*, upload: Upload) -> str:
    """Enqueue the import, as the preview last showed it, and return the job's id."""
    return queue.enqueue(
        import_upload,
        upload=upload.pk,
        user=upload.user_id,
        deck=upload.deck and upload.deck.pk,
        revision=upload.deck and upload.deck.revision,
        language=translation.get_language(),
    )


def job_status(upload_id: int) -> queue.JobStatus | None:
    return queue.find(import_upload, upload=upload_id)


@task(queue_name=queue.INTERACTIVE)
def import_upload(*, upload: int, user: int, deck: int | None, revision: int | None, language: str) -> None:
    """Import an upload. A refusal is kept with it for the preview to show, since trying again would not help."""
    waiting = Upload.objects.filter(pk=upload, imported=False, user__is_active=True)
    if (found := waiting.select_related("user", "deck").first()) is None:
        return
    with translation.override(language):
        try:
            if found.deck_id != deck or (found.deck and not access.is_author(found.user, found.deck)):
                raise Refused(_("That deck is no longer yours to edit. Choose where the cards should go."))
            if found.deck and found.deck.revision != revision:
                raise Refused(_("The deck has been edited meanwhile. Look once more."))
            run(upload=found, reading=uploads.read(found))
        except (PackError, Refused) as error:
            waiting.update(choices=found.choices | {"problem": explain(error)})


def discard(*, upload: Upload) -> bool:
    """Delete an upload, which stops any import of it. Return False if it has been imported after all."""
    queue.cancel(upload=upload.pk)
    return bool(Upload.objects.filter(pk=upload.pk, imported=False).delete()[0])


def take_summary(upload: Upload) -> Summary | None:
    """Return what the import did, the first time that it is asked for."""
    summary = upload.choices.get("summary")
    Upload.objects.filter(pk=upload.pk).update(choices={})
    return Summary(**summary) if summary else None


def take_problem(upload: Upload) -> str:
    """Return why the upload's job refused it, the first time that it is asked for."""
    if problem := upload.choices.pop("problem", ""):
        Upload.objects.filter(pk=upload.pk, imported=False).update(choices=upload.choices)
    return str(problem)
