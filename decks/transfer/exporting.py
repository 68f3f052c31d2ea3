"""Exporting a version or a working copy as a file, for the API, the download page and `parlour export`."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from importlib import metadata
from typing import Any, Literal

from django.db.models import Q, QuerySet
from django.utils.text import slugify
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts import adult as adults
from decks import access
from decks.cards.tags import TagFilter
from decks.core import batch_writes, connections, licensing, subprocesses
from decks.errors import Refused
from decks.formats import writers
from decks.formats.writers import pack_json, pdf
from decks.formats.writers.pdf.layout import Layout
from decks.models import Deck, Version
from decks.pack import OPTIONAL_FIELDS, Card, Pack
from decks.transfer.file_cache import ExportFile

RELEASE = metadata.version("parlour")
PRINT_TIMEOUT_SECONDS = 180
# Long prints run one at a time, so that they cannot take every subprocess from uploads and short prints.
LONG_PRINT_LOCK = threading.Lock()
# A longer workbook is written in a subprocess, since it would hold the GIL long enough to delay games.
MAX_IN_PROCESS_XLSX_CARDS = 500

DRAFT = "draft"  # in place of a version's number

SideChoice = Literal["both", "standard", "extended"]
AdultChoice = Literal["exclude", "include", "only"]


@dataclass(frozen=True, slots=True)
class ExportSelection:
    """Which cards and sides to export. It checks no rights: its caller decides who may ask for black cards."""

    side: SideChoice = "both"
    adult: AdultChoice = "exclude"
    ids: tuple[str, ...] = ()  # empty for all cards
    tags: TagFilter = field(default_factory=TagFilter)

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
        rows = access.with_tags(rows, self.tags)
        return rows.filter(uid__in=self.ids) if self.ids else rows

    def cut(self, card: Card) -> Card:
        """The card with only the selected side.

        That side becomes `standard`, so that the file is still a valid pack.
        """
        if self.side == "both":
            return card
        return replace(card, standard=card.sides[-1 if self.side == "extended" else 0], extended=None)

    def values(self, rows: QuerySet[Any]) -> Iterator[pack_json.JSONObject]:
        """Yields the JSON value of each row, with only the selected side.

        It builds no `Card`, which would normalize the stored text again.
        """
        names = ("standard", "extended") if self.side == "both" else (self.side,)
        columns = [f"{name}{part}" for name in names for part in ("", "_choices", "_range")]
        for uid, black, *cells in rows.values_list(*["uid", "black", *columns, *OPTIONAL_FIELDS]):
            front, back, optional = cells[:3], cells[3 : len(columns)], cells[len(columns) :]
            sides = [pack_json.side_value(*side) for side in (front, back) if any(side)]
            filled = {name: value for name, value in zip(OPTIONAL_FIELDS, optional, strict=True) if value}
            yield pack_json.card_value(uid, black, *sides) | filled


@dataclass(frozen=True, slots=True)
class Export:
    """One export: what is exported, in which format, and with which options."""

    version: Version | Deck  # a deck stands for its working copy, which only its authors may have
    format: str = "json"
    selection: ExportSelection = field(default_factory=ExportSelection)
    layout: Layout = field(default_factory=Layout)

    @property
    def deck(self) -> Deck:
        return self.version if isinstance(self.version, Deck) else self.version.deck

    @property
    def number(self) -> int | None:
        return None if isinstance(self.version, Deck) else self.version.number

    def authors(self) -> tuple[str, ...]:
        if isinstance(self.version, Deck):
            return tuple(dict.fromkeys([*licensing.author_names(self.version), *self.version.credits]))
        return tuple(self.version.authors)

    def content_key(self) -> str:
        """A key that changes whenever the cards or details could have changed."""
        if isinstance(self.version, Version):
            return access.version_cache_key(self.version)
        deck = self.version
        # Includes the time of the last edit, since revision numbers repeat after a backup is restored.
        return f"{DRAFT}:{deck.pk}:{deck.revision}:{deck.edited_at.timestamp()}:{access.deck_stamp(deck.pk)}"

    def tag(self) -> str:
        """The ETag, computed without rendering the file.

        It covers the authors, since deleting an account removes its name from them.
        """
        printing = (self.layout, get_language()) if self.format == "pdf" else ()
        parts = (RELEASE, self.content_key(), self.authors(), self.format, self.selection, printing)
        return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()

    @property
    def filename(self) -> str:
        title = slugify(self.version.title, allow_unicode=True)[:60] or "deck"
        return f"{title}-v{self.number}.{self.format}" if self.number else f"{title}-{DRAFT}.{self.format}"

    def pack(self, cards: tuple[Card, ...] = ()) -> Pack:
        return self.version.as_pack(cards, authors=self.authors(), version=self.number)

    def make(self) -> ExportFile:
        """Renders the file. Raises `Refused` if a selected id is not among the cards."""
        rows = self.selection.rows(self.version)
        if self.selection.ids and (absent := set(self.selection.ids) - set(rows.values_list("uid", flat=True))):
            message = _("These are not among the cards to export: %(ids)s.")
            raise Refused(message % {"ids": ", ".join(sorted(absent)[:10])}, field="cards")
        if self.format == "json":
            omitted = self.omitted() if self.selection.adult == "exclude" and adults.is_enabled() else None
            side = None if self.selection.side == "both" else self.selection.side
            return ExportFile(
                pack_json.write_values(self.pack(), self.selection.values(rows), omitted_adult=omitted, side=side)
            )
        cards = access.as_cards(batch_writes.read_with_pauses(rows))
        if self.format == "pdf":
            return self.typeset(cards)
        pack = self.pack(tuple(map(self.selection.cut, cards)))
        connections.release()
        if self.format == "xlsx" and len(cards) > MAX_IN_PROCESS_XLSX_CARDS:
            return ExportFile(subprocesses.run(writers.write, pack, "xlsx"))
        return ExportFile(writers.write(pack, self.format))

    def typeset(self, cards: tuple[Card, ...]) -> ExportFile:
        if not (cards or self.layout.box):
            raise Refused(_("There are no such cards to print."))
        job = self.job(cards)
        connections.release()
        with LONG_PRINT_LOCK if len(cards) > pdf.MAX_UNSPLIT_CARDS else nullcontext():
            printed = subprocesses.run(pdf.typeset, job, seconds=PRINT_TIMEOUT_SECONDS)
        return ExportFile(printed.data, printed.missing)

    def preview(self) -> pdf.Preview:
        job = self.job(access.as_cards(self.selection.rows(self.version)))
        connections.release()
        return subprocesses.run(pdf.preview, job)

    def omitted(self) -> int:
        """How many black cards the selection would have if it included them.

        It ignores the tag filter, or else the count would tell which tags the black cards carry.
        """
        return replace(self.selection, adult="only", tags=TagFilter()).rows(self.version).count()

    def withheld(self) -> int:
        """How many cards cannot be exported at all, because they are taken down or the site has black cards off."""
        every = self.version.draft_cards if isinstance(self.version, Deck) else self.version.places.count()
        return every - ExportSelection(adult="include").rows(self.version).count()

    def job(self, cards: tuple[Card, ...]) -> pdf.Job:
        layout = replace(self.layout, side=self.selection.side)
        return pdf.prepare_job(self.pack(cards), layout, translate=_, language=get_language() or "en")
