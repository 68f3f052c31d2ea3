"""Write a deck's newest version, black cards included."""

import argparse
import sys

from config.cli import file_input, file_output
from config.exceptions import CommandError
from decks.formats.writers.pdf import layout
from decks.pack import PackError

DATABASE = True


def number_or_draft(text: str) -> int | str:
    return text if text == "draft" else int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the last part of the deck's address")
    file_output.add_arguments(parser)
    parser.add_argument(
        "--version", type=number_or_draft, metavar="N", help="an earlier version, or draft for the working copy"
    )
    parser.add_argument("--side", choices=["both", "standard", "extended"], default="both", help="keep one side")
    parser.add_argument("--adult", choices=["include", "exclude", "only"], default="include", help="black cards")
    parser.add_argument(
        "--tag", action="append", default=[], help="keep the cards with any such tag; --tag=-TAG leaves cards out"
    )
    group = parser.add_argument_group("for a PDF")
    group.add_argument("--paper", choices=list(layout.PAPER_SIZES_MM), default="a4")
    group.add_argument(
        "--width", type=float, default=layout.POKER_WIDTH_MM, metavar="MM", help="of a card (default: 63)"
    )
    group.add_argument("--height", type=float, default=layout.POKER_HEIGHT_MM, metavar="MM", help="(default: 88)")
    group.add_argument("--save-ink", action="store_true", help="frames in place of dark faces")
    group.add_argument("--box", action="store_true", help="add the rules, a score pad and the game's other cards")


def run(args: argparse.Namespace) -> None:
    from decks.cards.tags import TagFilter
    from decks.errors import Refused
    from decks.models import Deck, Version
    from decks.pack import tidy
    from decks.transfer.exporting import DRAFT, Export, ExportSelection

    format = file_output.format_for(args)
    deck = Deck.objects.filter(slug=tidy(args.id), binned_at=None).first()
    if deck is None:
        raise CommandError(f"There is no deck {args.id!r}.")
    version: Version | Deck | None = deck
    if args.version != DRAFT:
        version = deck.latest if args.version is None else deck.versions.filter(number=args.version).first()
    if version is None:
        raise CommandError(f"This deck has no version {'yet' if args.version is None else args.version}.")
    file_input.show_progress(f"Writing “{version.title}”")
    try:
        sheet = layout.Layout(args.paper, args.width, args.height, save_ink=args.save_ink, box=args.box)
        selection = ExportSelection(args.side, args.adult, tags=TagFilter.parse(args.tag))
        export = Export(version, format, selection, sheet)
        file = export.make()
    except (Refused, PackError) as error:
        raise CommandError(f"{error.field}: {error}" if error.field else error) from error
    if withheld := export.withheld():
        print(f"parlour: warning: cards left out by a takedown or PARLOUR_ADULT=off: {withheld}.", file=sys.stderr)
    if args.version is None and deck.latest and deck.latest.revision != deck.revision:
        print(
            "parlour: warning: the deck has been edited since this version. --version draft has the edits.",
            file=sys.stderr,
        )
    file_output.warn_of_missing_characters(file.missing)
    file_output.save(file.data, args.output)
