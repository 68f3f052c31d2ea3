"""Turn a list of questions into a pack, or one pack format into another."""

import argparse
import sys
from pathlib import Path

from config import filereading
from config.commands import Refusal
from decks.formats import writers
from decks.pack import PackError

DATABASE = False


def add_arguments(parser: argparse.ArgumentParser) -> None:
    filereading.add_arguments(parser)
    parser.add_argument("--to", choices=list(writers.FORMATS), help="the format (default: OUT's extension, or json)")
    parser.add_argument(
        "-o", "--output", metavar="OUT", default="-", help="the file to write (default: standard output)"
    )


def run(args: argparse.Namespace) -> None:
    suffix = Path(args.output).suffix.lower().removeprefix(".")
    format = args.to or (suffix if suffix in writers.FORMATS else "json")
    if args.output == "-" and sys.stdout.isatty() and format in ("xlsx", "pdf"):
        raise Refusal(f"A terminal cannot show {format}. Name a file with -o.")
    pack = filereading.pack_from(args)
    filereading.progress(f"Writing {len(pack.cards):,} cards")
    try:
        data = writers.write(pack, format)
    except PackError as error:
        raise Refusal(error) from error
    if args.output == "-":
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        Path(args.output).write_bytes(data)
    except OSError as error:
        raise Refusal(f"Cannot write {args.output}: {error.strerror}.") from error
