"""The cards in a request: a pack as its body, or an uploaded file."""

from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.request import Request

from decks import apart, connections, importing
from decks.api import queries
from decks.api.base import checked
from decks.api.errors import Failure, Problem, problem
from decks.errors import explain
from decks.formats import bodies
from decks.formats.results import Reading
from decks.formats.source import MAX_BYTES
from decks.pack import Kind, Pack

# Up to here, parsing a body costs less than starting a process for it.
IN_PROCESS = 128 * 1024
MAX_PROBLEMS = 100


@dataclass(frozen=True, slots=True)
class Received:
    reading: Reading
    skipped: list[Problem]
    warnings: list[str]
    without_black: bool = False

    @property
    def pack(self) -> Pack:
        return self.reading.pack

    def report(self) -> dict[str, Any]:
        return {"skipped": self.skipped, "warnings": self.warnings}


def accept(reading: Reading, *, skip_bad: bool) -> Received:
    bad = [problem(explain(row.error), field=row.error.field, row=row.number) for row in reading.bad_rows]
    if bad and not skip_bad:
        message = _("Nothing was saved. Rows that cannot be cards: %(count)d. Mend them, or add skip_bad=true.")
        raise Failure(400, message % {"count": len(bad)}, bad[:MAX_PROBLEMS])
    return Received(reading, bad, [importing.worded(note) for note in reading.notices])


def media_type(request: Request) -> str:
    return request.content_type.partition(";")[0].strip().lower()


def pack_in(request: Request) -> Received:
    skip_bad = checked(queries.ReadingQuery, request.query_params)["skip_bad"]
    if media_type(request) != "application/json":
        raise UnsupportedMediaType(media_type(request), _("Send the pack with “Content-Type: application/json”."))
    body = request.body
    if len(body) <= IN_PROCESS:
        sent = bodies.read_pack(body)
    else:
        connections.release()
        sent = apart.run(bodies.read_pack, body)
    return replace(accept(sent.reading, skip_bad=skip_bad), without_black=sent.without_black)


def pack_or_file_in(request: Request) -> Received:
    if media_type(request) != "multipart/form-data":
        return pack_in(request)
    form = checked(queries.Upload, request.query_params.dict() | request.data.dict())  # type: ignore[attr-defined]
    if form["file"].size > MAX_BYTES:
        raise Failure(413, _("The request is larger than 16 MB, so nothing was saved."))
    kind = Kind(form["kind"]) if "kind" in form else None
    reading = importing.read_upload(form["file"].read(), name=form["file"].name, kind=kind)
    titled = replace(reading.pack, title=form.get("title", reading.pack.title))
    return accept(replace(reading, pack=titled), skip_bad=form["skip_bad"])
