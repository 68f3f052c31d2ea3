"""Storing an uploaded file during its preview."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from decks.formats.import_result import Adjustments, ImportResult
from decks.formats.rows import ColumnRole
from decks.models.uploads import Upload
from decks.pack import Kind
from decks.transfer import importing
from decks.transfer.translation_import import SheetImport

RETENTION = timedelta(days=1)
MAX_UPLOADS_PER_USER = 5


def read(upload: Upload) -> ImportResult:
    """Reads the upload with the options chosen in its preview. Raises `PackError` if none of it can be read."""
    choices = upload.choices
    adjustments = Adjustments(
        layout=choices.get("layout", ""),
        encoding=choices.get("encoding", ""),
        header={"yes": True, "no": False}.get(choices.get("header", "")),
        roles={key: ColumnRole(role) for key, role in choices.get("roles", ())},
        black=frozenset((key, value) for key, value in choices.get("black", ())),
        mends={int(index): fields for index, fields in choices.get("mends", {}).items()},
        left_out=frozenset((field, text) for field, text in choices.get("left_out", ())),
        languages=not choices.get("one_language"),
        language=upload.deck.language if upload.deck else "",
    )
    kind = upload.deck.kind if upload.deck else choices.get("kind")
    name = upload.name or _("Untitled")  # the default title of the deck
    reading = importing.read_upload(
        bytes(upload.data), name=name, kind=Kind(kind) if kind else None, adjustments=adjustments
    )
    if upload.deck and reading.translations:
        return SheetImport(upload.deck, upload.user).with_ids(reading)
    return reading


@transaction.atomic
def store(upload: Upload) -> None:
    """Saves a new upload, and deletes its user's oldest ones beyond the limit."""
    upload.save()
    newest = Upload.objects.filter(user=upload.user).order_by("-pk").values_list("pk", flat=True)
    Upload.objects.filter(pk__in=list(newest[MAX_UPLOADS_PER_USER:])).delete()


def delete_expired() -> None:
    Upload.objects.filter(created_at__lt=timezone.now() - RETENTION).delete()
