"""Turn a list of questions into a pack, or one pack format into another."""

import argparse

from config.cli import file_input, file_output
from config.exceptions import CommandError
from decks.formats import writers
from decks.formats.writers import pdf
from decks.formats.writers.pdf.layout import Layout
from decks.pack import PackError

DATABASE = False


def add_arguments(parser: argparse.ArgumentParser) -> None:
    file_input.add_arguments(parser)
    file_output.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    format = file_output.format_for(args)
    pack = file_input.read_pack(args)
    file_input.show_progress(f"Writing {len(pack.cards):,} cards")
    try:
        if format == "pdf":
            printed = pdf.typeset(pdf.prepare_job(pack, Layout()))
            file_output.warn_of_missing_characters(printed.missing)
            data = printed.data
        else:
            data = writers.write(pack, format)
    except PackError as error:
        raise CommandError(error) from error
    file_output.save(data, args.output)
