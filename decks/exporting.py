"""A version or a working copy as a file, for the API, the download page and `parlour export`."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from importlib import metadata
from typing import Any, Literal

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts import adult as adults
from accounts import limits
from accounts.requests import Visitor
from decks import access, apart, connections, downloads, licensing, listing
from decks.errors import Refused
from decks.formats import writers
from decks.formats.writers import pack_json, pdf
from decks.formats.writers.pdf.layout import Layout
from decks.models import Deck, Version
from decks.pack import Card, Pack

RELEASE = metadata.version("parlour")
CACHE_BYTES = 64 << 20
PRINT_SECONDS = 180
# One at a time, so that large decks cannot take every subprocess from uploads and small prints.
LONG_PRINT = threading.Lock()
# A longer workbook would keep the interpreter from the games for a noticeable time.
XLSX_IN_PROCESS = 500

DRAFT = "draft"  # in place of a version's number
# Those that keep the cards' ids.
EDITABLE_FORMATS = ("json", "csv", "tsv", "xlsx")

Sides = Literal["both", "standard", "extended"]
Adult = Literal["exclude", "include", "only"]


@dataclass(frozen=True, slots=True)
class Selection:
    """Which of a version's cards. The caller has checked that whoever asks for black cards may see them."""

    side: Sides = "both"
    adult: Adult = "exclude"
    ids: tuple[str, ...] = ()  # none: all

    def rows(self, version: Version | Deck) -> QuerySet[Any]:
        adult = self.adult != "exclude"
        rows: QuerySet[Any] = (
            access.playtest_cards(version, adult=adult)
            if isinstance(version, Deck)
            else access.version_cards(version, adult=adult)
        )
        if self.adult == "only":
            rows = rows.filter(Q(black=True))
        if self.side == "extended":
            rows = rows.exclude(extended="")
        return rows.filter(uid__in=self.ids) if self.ids else rows

    def cut(self, card: Card) -> Card:
        """A card with one side has it as `standard`, so that the file is still a pack."""
        if self.side == "both":
            return card
        return Card(card.sides[-1 if self.side == "extended" else 0], None, card.adult, card.id)

    def values(self, rows: QuerySet[Any]) -> Iterator[pack_json.Value]:
        """Some of `rows()`, cut likewise, as JSON has them. Making a `Card` of each would only tidy it again."""
        names = ("standard", "extended") if self.side == "both" else (self.side,)
        columns = [f"{name}{part}" for name in names for part in ("", "_choices", "_range")]
        for uid, black, *cells in rows.values_list(*["uid", "black", *columns]):
            back = pack_json.side_value(*cells[3:]) if any(cells[3:]) else None
            yield pack_json.card_value(uid, black, pack_json.side_value(*cells[:3]), back)


@dataclass(frozen=True, slots=True)
class File:
    data: bytes
    missing: str = ""  # characters that a PDF could not print


class TooManyPrints(Exception):
    def __init__(self, seconds: int) -> None:
        super().__init__(seconds)
        self.seconds = seconds


@dataclass(frozen=True, slots=True)
class Export:
    version: Version | Deck  # a deck stands for its working copy, which only its authors may have
    format: str = "json"
    selection: Selection = field(default_factory=Selection)
    layout: Layout = field(default_factory=Layout)

    @property
    def deck(self) -> Deck:
        return self.version if isinstance(self.version, Deck) else self.version.deck

    @property
    def number(self) -> int | None:
        return None if isinstance(self.version, Deck) else self.version.number

    def authors(self) -> tuple[str, ...]:
        if isinstance(self.version, Deck):
            return tuple(dict.fromkeys([*licensing.writers(self.version), *self.version.credits]))
        return tuple(self.version.authors)

    def stamp(self) -> str:
        """Changes whenever the cards or details could."""
        if isinstance(self.version, Version):
            return listing.stamp(self.version)
        deck = self.version
        # With the time, since restoring a backup uses revisions again.
        return f"{DRAFT}:{deck.pk}:{deck.revision}:{deck.edited_at.timestamp()}:{access.rulings_stamp()}"

    def tag(self) -> str:
        """The ETag, computed without making the file. Deleting an account takes its name out of the authors."""
        printing = (self.layout, get_language()) if self.format == "pdf" else ()
        parts = (RELEASE, self.stamp(), self.authors(), self.format, self.selection, printing)
        return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()

    @property
    def filename(self) -> str:
        title = slugify(self.version.title, allow_unicode=True)[:60] or "deck"
        return f"{title}-v{self.number}.{self.format}" if self.number else f"{title}-{DRAFT}.{self.format}"

    def pack(self, cards: tuple[Card, ...] = ()) -> Pack:
        return self.version.as_pack(cards, authors=self.authors(), version=self.number)

    def make(self) -> File:
        rows = self.selection.rows(self.version)
        if self.selection.ids and (absent := set(self.selection.ids) - set(rows.values_list("uid", flat=True))):
            message = _("These are not among the cards to export: %(ids)s.")
            raise Refused(message % {"ids": ", ".join(sorted(absent)[:10])}, field="cards")
        if self.format == "json":
            omitted = self.omitted() if self.selection.adult == "exclude" and adults.offered() else None
            side = None if self.selection.side == "both" else self.selection.side
            return File(
                pack_json.write_values(self.pack(), self.selection.values(rows), omitted_adult=omitted, side=side)
            )
        cards = access.as_cards(rows)
        if self.format == "pdf":
            return self.typeset(cards)
        pack = self.pack(tuple(map(self.selection.cut, cards)))
        connections.release()
        if self.format == "xlsx" and len(cards) > XLSX_IN_PROCESS:
            return File(apart.run(writers.write, pack, "xlsx"))
        return File(writers.write(pack, self.format))

    def typeset(self, cards: tuple[Card, ...]) -> File:
        if not (cards or self.layout.box):
            raise Refused(_("There are no such cards to print."))
        job = self.job(cards)
        connections.release()
        with LONG_PRINT if len(cards) > pdf.AT_ONCE else nullcontext():
            printed = apart.run(pdf.typeset, job, seconds=PRINT_SECONDS)
        return File(printed.data, printed.missing)

    def preview(self) -> pdf.Preview:
        job = self.job(access.as_cards(self.selection.rows(self.version)))
        connections.release()
        return apart.run(pdf.preview, job)

    def omitted(self) -> int:
        return replace(self.selection, adult="only").rows(self.version).count()

    def withheld(self) -> int:
        """How many cards no selection gives, since they are taken down or the site has black cards off."""
        every = self.version.draft_cards if isinstance(self.version, Deck) else self.version.places.count()
        return every - Selection(adult="include").rows(self.version).count()

    def job(self, cards: tuple[Card, ...]) -> pdf.Job:
        layout = replace(self.layout, side=self.selection.side)
        return pdf.prepare(self.pack(cards), layout, translate=_, language=get_language() or "en")


class Recent:
    """The files last asked for. Django's caches count entries, and one of ours may be a few bytes or 16 MB."""

    def __init__(self, room: int) -> None:
        self.room, self.used = room, 0
        self.files: OrderedDict[str, File] = OrderedDict()
        self.making: dict[str, threading.Lock] = {}
        self.lock = threading.Lock()

    def get(self, key: str, make: Callable[[], File]) -> File:
        """Those who ask for one file at once wait for the first of them to make it."""
        with self.lock:
            turn = self.making.setdefault(key, threading.Lock())
        if turn.locked():
            connections.release()
        try:
            with turn:
                file = self.files.get(key) or make()
                self.keep(key, file)
                return file
        finally:
            with self.lock:
                self.making.pop(key, None)

    def keep(self, key: str, file: File) -> None:
        with self.lock:
            if key not in self.files:
                self.files[key] = file
                self.used += self.cost(file)
            self.files.move_to_end(key)
            while self.used > self.room:
                self.used -= self.cost(self.files.popitem(last=False)[1])

    @staticmethod
    def cost(file: File) -> int:
        return len(file.data) + 512  # with its key and its wrapping


recent = Recent(CACHE_BYTES)


def remember(user: Visitor, export: Export, tag: str) -> None:
    """Record a download that its author may edit and import back."""
    if export.format in EDITABLE_FORMATS and user.is_authenticated and access.is_author(user, export.deck):
        rows = export.selection.rows(export.version)
        downloads.remember(deck=export.deck, user=user, etag=tag, side=export.selection.side, rows=rows)


def respond(request: HttpRequest, export: Export, *, attachment: bool) -> HttpResponseBase:
    """The file, or 304. Only a PDF that has to be typeset counts towards the limit on prints."""

    def make() -> File:
        if export.format == "pdf" and (seconds := limits.wait("prints", limits.address(request))):
            raise TooManyPrints(seconds)
        return export.make()

    tag = export.tag()
    response = get_conditional_response(request, etag=f'"{tag}"')
    if response is None:
        file = recent.get(tag, make)
        response = HttpResponse(file.data, content_type=writers.FORMATS[export.format].media_type)
        response["Content-Disposition"] = content_disposition_header(attachment, export.filename) or ""
        if file.missing:
            response["Parlour-Missing-Characters"] = ", ".join(f"U+{ord(c):04X}" for c in file.missing[:100])
        remember(request.user, export, tag)
    response["ETag"] = f'"{tag}"'
    # A takedown must hold at once, so every use of a stored copy is checked with us.
    response["Cache-Control"] = "private, no-cache"
    return response
