"""The one reader, for the page, the API and the commands."""

import json

from decks.formats import packs
from decks.formats.cards import assemble
from decks.formats.results import Adjustments, Reading
from decks.formats.source import MAX_BYTES, too_big
from decks.pack import Kind, PackError, gettext_noop

AS_FOUND = Adjustments()


def read(data: bytes, *, name: str = "", kind: Kind | None = None, adjustments: Adjustments = AS_FOUND) -> Reading:
    """The cards in a file. Raises `PackError` if none of it can be read; bad rows are in the result."""
    if len(data) > MAX_BYTES:
        raise too_big()
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise PackError(gettext_noop("This is not valid JSON.")) from error
    return assemble(packs.source_of(value), title=name or "Untitled", kind=kind, adjustments=adjustments)


def read_pack(value: object) -> Reading:
    """A pack that is already parsed. Unlike a file, it must give its title and kind."""
    source = packs.source_of(value)
    if "kind" not in source.details:
        raise PackError(gettext_noop("A pack needs a kind: personal or number."), field="kind")
    return assemble(source, title="", kind=None, adjustments=AS_FOUND)
