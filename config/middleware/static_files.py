"""Serves static files from memory, each compressed once, at addresses that change when any of them does.

The version is a folder in the address, not a part of each name. So the modules' relative imports need no rewriting, and
there is no `collectstatic` to run.
"""

import gzip
import hashlib
import mimetypes
import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed, HttpResponseNotFound
from django.utils.cache import get_conditional_response

from config.middleware.compression import accepts_gzip

VERSION_AND_NAME = re.compile(r"(?:([0-9a-f]{12})/)?(.*)", re.DOTALL)
# Windows takes its table from the registry, where a script is often plain text, which browsers refuse to run.
TEXT_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
SERVICE_WORKER = "js/service-worker.js"


class StaticFile(NamedTuple):
    content_type: str
    etag: str
    data: bytes
    compressed: bytes


def find_paths() -> dict[str, Path]:
    """Return each static file's path by its name. Where two apps have one name, the first counts."""
    listed = [found for finder in finders.get_finders() for found in finder.list([])]
    return {Path(name).as_posix(): Path(storage.path(name)) for name, storage in reversed(listed)}


def read_file(path: Path) -> StaticFile:
    data = path.read_bytes()
    content_type = mimetypes.guess_type(path)[0] or "application/octet-stream"
    if path.suffix in TEXT_TYPES:
        content_type = f"{TEXT_TYPES[path.suffix]}; charset=utf-8"
    return StaticFile(content_type, f'W/"{hashlib.sha256(data).hexdigest()[:24]}"', data, gzip.compress(data, mtime=0))


known_paths, cached_file = cache(find_paths), cache(read_file)


@cache
def version() -> str:
    """Return a hash of all the files, which is the same on every machine that runs this release."""
    digest = hashlib.sha256()
    for name, path in sorted(known_paths().items()):
        digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()[:12]


@lru_cache(maxsize=1000)
def versioned_url(name: str) -> str:
    return StaticFilesStorage().url(f"{version()}/{name}")


class VersionedStorage(StaticFilesStorage):
    """Puts the version in the addresses that `{% static %}` gives, except while debugging, when files change."""

    def url(self, name: str | None) -> str:
        return super().url(name) if settings.DEBUG or not name else versioned_url(name)


class StaticFilesMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path.startswith(settings.STATIC_URL):
            return self.get_response(request)
        if request.method not in ("GET", "HEAD"):
            return HttpResponseNotAllowed(["GET", "HEAD"])
        parts = VERSION_AND_NAME.match(request.path, len(settings.STATIC_URL))
        paths, load = (find_paths(), read_file) if settings.DEBUG else (known_paths(), cached_file)
        if not parts or parts[2] not in paths:
            return HttpResponseNotFound(content_type="text/plain")
        response = file_response(request, load(paths[parts[2]]))
        # A page from before an upgrade still gets a file, which must not be kept as that version's.
        response["Cache-Control"] = "public, max-age=31536000, immutable" if parts[1] == version() else "no-cache"
        if parts[2] == SERVICE_WORKER:
            response["Service-Worker-Allowed"] = "/"
        return response


def file_response(request: HttpRequest, file: StaticFile) -> HttpResponseBase:
    response = get_conditional_response(request, etag=file.etag)
    if response is None:
        compress = accepts_gzip(request) and len(file.compressed) < len(file.data)
        response = HttpResponse(file.compressed if compress else file.data, content_type=file.content_type)
        response["Content-Length"] = len(response.content)
        if compress:
            response["Content-Encoding"] = "gzip"
    response["ETag"] = file.etag
    response["Vary"] = "Accept-Encoding"
    response["Access-Control-Allow-Origin"] = "*"
    return response
