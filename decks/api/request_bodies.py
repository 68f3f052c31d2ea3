"""Reading the cards in a request, from a JSON pack in its body or from an uploaded file."""

from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.request import Request

from decks.api import request_serializers
from decks.api.base import validate
from decks.api.error_body import Problem, make_problem
from decks.api.exceptions import APIError
from decks.core import connections, subprocesses
from decks.errors import Refused, explain
from decks.formats import reading as formats
from decks.formats import request_json
from decks.formats.import_result import ImportResult
from decks.formats.rows import MAX_FILE_BYTES
from decks.pack import Card, Kind, Pack
from decks.transfer import importing

# Up to this size, parsing a body costs less than starting a subprocess for it.
MAX_IN_PROCESS_BYTES = 128 * 1024
MAX_PROBLEMS = 100


@dataclass(frozen=True, slots=True)
class ReceivedPack:
    reading: ImportResult
    skipped: list[Problem]
    warnings: list[str]
    without_black: bool = False

    @property
    def pack(self) -> Pack:
        return self.reading.pack

    def report(self) -> dict[str, Any]:
        return {"skipped": self.skipped, "warnings": self.warnings}


def check_bad_rows(reading: ImportResult, *, skip_bad: bool) -> ReceivedPack:
    bad = [make_problem(explain(row.error), field=row.error.field, row=row.number) for row in reading.bad_rows]
    if bad and not skip_bad:
        message = _("Nothing was saved. Rows that cannot be cards: %(count)d. Mend them, or add skip_bad=true.")
        raise APIError(400, message % {"count": len(bad)}, bad[:MAX_PROBLEMS])
    return ReceivedPack(reading, bad, [importing.translate_notice(note) for note in reading.notices])


def media_type(request: Request) -> str:
    return request.content_type.partition(";")[0].strip().lower()


def read_pack(request: Request) -> ReceivedPack:
    skip_bad = validate(request_serializers.ImportQuery, request.query_params)["skip_bad"]
    if media_type(request) != "application/json":
        raise UnsupportedMediaType(media_type(request), _("Send the pack with “Content-Type: application/json”."))
    body = request.body
    if len(body) <= MAX_IN_PROCESS_BYTES:
        sent = request_json.read_pack(body)
    else:
        connections.release()
        sent = subprocesses.run(request_json.read_pack, body)
    return replace(check_bad_rows(sent.reading, skip_bad=skip_bad), without_black=sent.without_black)


def read_card(value: object, kind: str) -> tuple[Card, list[str]]:
    """Read one card as a pack's would be, and return it with any warnings."""
    reading = formats.read_pack({"title": "Card", "kind": kind, "cards": [value]})
    if reading.bad_rows:
        raise reading.bad_rows[0].error
    if not reading.pack.cards:
        raise Refused(_("There is no question here."), field="standard.text")
    return reading.pack.cards[0], [importing.translate_notice(note) for note in reading.notices]


def read_pack_or_file(request: Request) -> ReceivedPack:
    if media_type(request) != "multipart/form-data":
        return read_pack(request)
    form = validate(request_serializers.UploadSerializer, request.query_params.dict() | request.data.dict())  # type: ignore[attr-defined]
    if form["file"].size > MAX_FILE_BYTES:
        raise APIError(413, _("The request is larger than 16 MB, so nothing was saved."))
    kind = Kind(form["kind"]) if "kind" in form else None
    reading = importing.read_upload(form["file"].read(), name=form["file"].name, kind=kind)
    titled = replace(reading.pack, title=form.get("title", reading.pack.title))
    return check_bad_rows(replace(reading, pack=titled), skip_bad=form["skip_bad"])
