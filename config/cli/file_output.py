"""What `parlour convert` and `parlour export` share: where a file goes, and in which format."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from config.exceptions import CommandError
from decks.formats.writers import FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", choices=list(FORMATS), help="the format (default: OUT's extension, or json)")
    parser.add_argument("-o", "--output", metavar="OUT", default="-", help="the file (default: standard output)")


def format_for(args: argparse.Namespace) -> str:
    suffix = Path(args.output).suffix.lower().removeprefix(".")
    format: str = args.to or (suffix if suffix in FORMATS else "json")
    if args.output == "-" and sys.stdout.isatty() and format in ("xlsx", "pdf"):
        raise CommandError(f"A terminal cannot show {format}. Name a file with -o.")
    return format


def warn_of_missing_characters(missing: str) -> None:
    if missing:
        points = ", ".join(f"U+{ord(character):04X}" for character in missing[:20]) + ", …" * (len(missing) > 20)
        print(f"parlour: warning: no font here has {points}. See the PDF's first page.", file=sys.stderr)


def save(data: bytes, output: str) -> None:
    if output == "-":
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    path = Path(output)
    try:
        if path.is_file() and not path.is_symlink():
            replace_file(path, data)
        else:
            path.write_bytes(data)
    except OSError as error:
        raise CommandError(f"Cannot write {output}: {error.strerror}.") from error


def replace_file(path: Path, data: bytes) -> None:
    """Write through a temporary file, so that a full disk does not destroy the existing one."""
    beside = path.with_name(f".parlour-{os.getpid()}")
    try:
        beside.write_bytes(data)
        shutil.copymode(path, beside)
        beside.replace(path)
    finally:
        beside.unlink(missing_ok=True)
