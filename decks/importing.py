"""Bringing a file's cards into a deck."""

from django.utils.translation import gettext

from decks import apart
from decks.formats import reading
from decks.formats.results import Adjustments, Reading
from decks.formats.source import MAX_BYTES, Note, too_big
from decks.pack import Kind


def read_upload(
    data: bytes, *, name: str = "", kind: Kind | None = None, adjustments: Adjustments = reading.AS_FOUND
) -> Reading:
    """Reads a stranger's file in a subprocess. Raises `PackError` if none of it can be read."""
    if len(data) > MAX_BYTES:
        raise too_big()
    return apart.run(reading.read, data, name=name, kind=kind, adjustments=adjustments)


def worded(note: Note) -> str:
    """A notice, in the reader's language."""
    return gettext(note.message) % note.params
