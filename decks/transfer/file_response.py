"""Serving an export over HTTP, for the download page and the API."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header

from accounts import ratelimit
from accounts.request_types import Visitor
from accounts.storage_faults import skipped_if_disk_is_full
from decks import access
from decks.caching.results import cached
from decks.formats import writers
from decks.transfer import download_records, file_cache
from decks.transfer.exporting import Export
from decks.transfer.file_cache import ExportFile

# The formats that keep card ids, so that an edited file can be merged back into its deck.
EDITABLE_FORMATS = ("json", "csv", "tsv", "xlsx")

cached_tag = cached(Export.tag)


class TooManyPrints(Exception):
    def __init__(self, seconds: int) -> None:
        super().__init__(seconds)
        self.seconds = seconds


def record_author_download(user: Visitor, export: Export, tag: str) -> None:
    """Records the download if it is by one of the deck's authors, in a format that can be imported back."""
    if export.format in EDITABLE_FORMATS and user.is_authenticated and access.is_author(user, export.deck):
        rows = export.selection.rows(export.version)
        download_records.record_download(deck=export.deck, user=user, etag=tag, side=export.selection.side, rows=rows)


def serve_export(request: HttpRequest, export: Export, *, attachment: bool) -> HttpResponseBase:
    """Responds with the file, or with 304. Only a PDF that is not cached counts towards the rate limit on prints."""

    def make() -> ExportFile:
        if export.format == "pdf" and (seconds := ratelimit.hit("prints", ratelimit.client_address(request))):
            raise TooManyPrints(seconds)
        return export.make()

    tag = cached_tag(export)
    response = get_conditional_response(request, etag=f'"{tag}"')
    if response is None:
        file = file_cache.export_cache.get(tag, make)
        response = HttpResponse(file.data, content_type=writers.FORMATS[export.format].media_type)
        response["Content-Disposition"] = content_disposition_header(attachment, export.filename) or ""
        if file.missing:
            response["Parlour-Missing-Characters"] = ", ".join(f"U+{ord(c):04X}" for c in file.missing[:100])
        with skipped_if_disk_is_full():
            record_author_download(request.user, export, tag)
    response["ETag"] = f'"{tag}"'
    # A takedown must apply at once, so clients revalidate their copy on every use.
    response["Cache-Control"] = "private, no-cache"
    return response
