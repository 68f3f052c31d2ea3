"""What `parlour convert` and `parlour import` share: the options for reading a file, and the report on it."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from config.exceptions import CommandError
from decks.core import subprocesses
from decks.formats.import_result import Adjustments
from decks.formats.reading import LAYOUTS, read
from decks.formats.rows import MAX_FILE_BYTES, ColumnRole, file_too_big_error
from decks.kinds import DECK_KINDS
from decks.pack import Kind, Pack, PackError

MAX_LISTED_ROWS = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a list of questions in any format, or - for standard input")
    parser.add_argument("--kind", choices=list(DECK_KINDS), help="the game (default: worked out)")
    parser.add_argument("--title", help="the deck's title (default: the file's own, or its name)")
    parser.add_argument("--language", metavar="CODE", help="the cards' language (default: the file's own, or en)")
    parser.add_argument("--skip-bad", action="store_true", help="go on without the rows that cannot be read")
    group = parser.add_argument_group("when a file is misread")
    group.add_argument("--from", dest="layout", choices=LAYOUTS, default="", help="how the text is laid out")
    group.add_argument("--encoding", default="", help="the text's encoding, such as cp1250")
    group.add_argument("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    group.add_argument(
        "--column",
        action="append",
        default=[],
        type=parse_column,
        metavar="NAME=ROLE",
        help=f"what a column becomes: {', '.join(ColumnRole)}",
    )
    group.add_argument(
        "--black",
        action="append",
        default=[],
        type=parse_pair,
        metavar="COLUMN=VALUE",
        help="make the rows with this value black cards; group=NAME for a heading, sheet or list",
    )


def parse_pair(text: str) -> tuple[str, str]:
    name, sign, value = text.rpartition("=")
    if not (name and sign and value):
        raise argparse.ArgumentTypeError(f"{text!r} needs a name, = and a value")
    return name, value


def parse_column(text: str) -> tuple[str, ColumnRole]:
    name, role = parse_pair(text)
    if role not in list(ColumnRole):
        raise argparse.ArgumentTypeError(f"{role!r} is not one of {', '.join(ColumnRole)}")
    return name, ColumnRole(role)


def read_bytes(file: str) -> bytes:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise CommandError(str(file_too_big_error()))
    return data


def show_progress(step: str) -> None:
    if sys.stderr.isatty():
        print(f"{step}…", file=sys.stderr, flush=True)


def read_pack(args: argparse.Namespace) -> Pack:
    """Read the file as a pack, printing notices and bad rows to standard error."""
    data = read_bytes(args.file)
    adjustments = Adjustments(args.layout, args.encoding, args.header, dict(args.column), frozenset(args.black))
    name, kind = "" if args.file == "-" else args.file, Kind(args.kind) if args.kind else None
    show_progress(f"Reading {len(data):,} bytes")
    try:
        reading = subprocesses.run(read, data, name=name, kind=kind, adjustments=adjustments)
        details = {key: value for key in ("title", "language") if (value := getattr(args, key)) is not None}
        pack = replace(reading.pack, **details)
    except PackError as error:
        # The message for a text that is too long does not name the field.
        raise CommandError(f"{error.field}: {error}" if "length" in error.params else error) from error
    report = [*map(str, reading.notices), *map(str, reading.bad_rows[:MAX_LISTED_ROWS])]
    if rest := reading.bad_rows[MAX_LISTED_ROWS:]:
        report.append(f"More bad rows: {', '.join(str(row.number) for row in rest)}.")
    if reading.suggested_kind:
        report.append("Most cards ask how many. For By the Numbers, add --kind number.")
    for line in report:
        print(line, file=sys.stderr)
    if reading.bad_rows and not args.skip_bad:
        raise CommandError("Nothing was written. Mend the rows above, or go on without them with --skip-bad.")
    if not pack.cards and (reading.bad_rows or not reading.is_pack):
        raise CommandError("No row of this file makes a card.")
    return pack
