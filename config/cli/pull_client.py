"""The HTTP client of `parlour pull`. It trusts nothing in a reply, and follows no link to another host."""

import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from config.exceptions import CommandError
from decks.core import subprocesses
from decks.formats import request_json
from decks.formats.rows import MAX_FILE_BYTES
from decks.pack import PackError, tidy

ID = r"[A-Za-z0-9_-]{1,40}"
DECK = re.compile(rf"(?:/api/v1)?/decks/({ID})(?:/.*)?")
LIST = "/api/v1/decks/"
READ_TIMEOUT_SECONDS, MAX_REPLY_SECONDS, MAX_RETRY_WAIT_SECONDS = 15, 120, 120  # seconds
ATTEMPTS = 6
MAX_PAGE_BYTES = 4 * 1024 * 1024
MAX_DECKS = 10_000


class Unreachable(CommandError):
    """The server cannot be reached, so the remaining decks are not tried."""


class ErrorResponse(CommandError):
    """The server answered, with an error."""

    def __init__(self, status: int, body: bytes) -> None:
        detail = ""
        with suppress(PackError, KeyError, TypeError):
            detail = tidy(str(request_json.parse_json(body)["detail"]))[:300]
        super().__init__(f"The server answered {status} {httpx.codes.get_reason_phrase(status)}. {detail}".strip())
        self.status = status


class Remote:
    def __init__(self, address: str, token: str = "", *, sleep: Callable[[float], None] = time.sleep) -> None:
        try:
            self.url = httpx.URL(address.strip())
        except (httpx.InvalidURL, UnicodeError) as error:
            raise CommandError(f"{address!r} is not an address.") from error
        found = DECK.fullmatch(self.url.path)
        known = found or self.url.path.rstrip("/") == LIST.rstrip("/")
        if self.url.scheme not in ("http", "https") or not self.url.raw_host or not known:
            raise CommandError(
                f"Give a deck's address, like https://parlour.example.org/decks/ID/, or a list's, at {LIST}."
            )
        if not re.fullmatch(r"[!-~]*", token := token.strip()):
            raise CommandError("A token has only plain letters, digits and signs.")
        self.deck_id = found[1] if found else None
        self.origin = f"{self.url.scheme}://{self.url.netloc.decode()}"
        self.with_black, self.sleep = bool(token), sleep
        # A compressed reply could be far larger than the limit by the time that its size is known.
        headers = {"Accept": "application/json", "Accept-Encoding": "identity", "User-Agent": "parlour-pull"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        self.client = httpx.Client(headers=headers, timeout=READ_TIMEOUT_SECONDS)

    def page_of(self, deck_id: str) -> str:
        return f"{self.origin}/decks/{deck_id}/"

    def deck_ids(self) -> list[str]:
        if self.deck_id:
            return [self.deck_id]
        ids: dict[str, None] = {}
        url = self.url.copy_with(path=LIST)
        while True:
            listed, following = read_page(self.get(url, MAX_PAGE_BYTES))
            before = len(ids)
            ids |= dict.fromkeys(listed)
            if len(ids) > MAX_DECKS:
                raise CommandError(f"This list has more than {MAX_DECKS:,} decks. Narrow it with a filter.")
            if following is None:
                return list(ids)
            if len(ids) == before:
                raise CommandError("The server's list goes round in a circle.")
            url = self.url.copy_with(raw_path=following.raw_path)

    def pack(self, deck_id: str) -> request_json.ParsedPack:
        url = self.url.copy_with(path=f"{LIST}{deck_id}/export.json", query=None)
        if self.deck_id and (version := self.url.params.get("version")):
            url = url.copy_set_param("version", version)
        try:
            data = self.get(url.copy_set_param("adult", "include") if self.with_black else url, MAX_FILE_BYTES)
        except ErrorResponse as declined:
            if declined.status != 403 or not self.with_black:
                raise
            self.with_black = False
            return self.pack(deck_id)
        try:
            sent = subprocesses.run(request_json.read_pack, data)
        except PackError as error:
            raise CommandError(f"The server did not send a pack. {tidy(str(error))}") from error
        if bad := sent.reading.bad_rows:
            raise CommandError(f"The server sent a pack that has bad cards. {tidy(str(bad[0]))}")
        return sent

    def get(self, url: httpx.URL, limit: int) -> bytes:
        for attempt in range(1, ATTEMPTS + 1):
            response, body = self.fetch(url, limit)
            if response.status_code == 200:
                return body
            if response.next_request:
                url = checked_redirect(url, response.next_request.url)
            elif response.status_code in (429, 503) and attempt < ATTEMPTS:
                seconds = retry_after(response.headers.get("Retry-After", ""), default=attempt)
                if seconds > MAX_RETRY_WAIT_SECONDS:
                    raise Unreachable(f"The server asks for a wait of {seconds:.0f} seconds. Try again then.")
                print(f"The server is busy. Waiting {seconds:.0f} s.", file=sys.stderr, flush=True)
                self.sleep(seconds)
            else:
                raise ErrorResponse(response.status_code, body[:10_000])
        raise CommandError("The server keeps redirecting.")

    def fetch(self, url: httpx.URL, limit: int) -> tuple[httpx.Response, bytes]:
        deadline, body = time.monotonic() + MAX_REPLY_SECONDS, bytearray()
        too_large = CommandError(f"The server's reply is larger than {limit >> 20} MB.")
        try:
            with self.client.stream("GET", url) as response:
                if int(response.headers.get("Content-Length", 0)) > limit:
                    raise too_large
                for chunk in response.iter_raw():
                    body += chunk
                    if len(body) > limit:
                        raise too_large
                    if time.monotonic() > deadline:
                        raise CommandError(f"The server's reply took more than {MAX_REPLY_SECONDS} seconds.")
        except httpx.TimeoutException as error:
            raise Unreachable(f"{self.origin} was silent for {READ_TIMEOUT_SECONDS} seconds.") from error
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, OverflowError) as error:
            raise Unreachable(f"Cannot read from {self.origin}: {tidy(str(error))}") from error
        return response, bytes(body)


def checked_redirect(old: httpx.URL, new: httpx.URL) -> httpx.URL:
    """Return a redirect's target if it is on the same server, or goes from its http to its https."""
    same = (new.scheme, new.netloc) == (old.scheme, old.netloc)
    if not (same or (old.scheme, new.scheme, new.raw_host, new.port) == ("http", "https", old.raw_host, None)):
        raise CommandError(f"The server points to {str(new)[:300]}. If you trust that address, pull from it.")
    return new


def retry_after(value: str, *, default: float) -> float:
    if value.isascii() and value.isdigit():
        return float(value)
    try:
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    except (ValueError, OverflowError):
        return default


def read_page(data: bytes) -> tuple[list[str], httpx.URL | None]:
    with suppress(PackError, KeyError, TypeError, httpx.InvalidURL, UnicodeError):
        page: Any = request_json.parse_json(data)
        ids = [deck["id"] for deck in page["results"]]
        if all(re.fullmatch(ID, deck_id) for deck_id in ids):
            return ids, httpx.URL(page["next"]) if page["next"] else None
    raise CommandError("The server did not send a list of decks.")
