"""Turn a list of questions into a pack, or one pack format into another."""

import argparse

from config import filereading, filewriting
from config.commands import Refusal
from decks.formats import writers
from decks.formats.writers import pdf
from decks.formats.writers.pdf.layout import Layout
from decks.pack import PackError

DATABASE = False


def add_arguments(parser: argparse.ArgumentParser) -> None:
    filereading.add_arguments(parser)
    filewriting.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    format = filewriting.format_for(args)
    pack = filereading.pack_from(args)
    filereading.progress(f"Writing {len(pack.cards):,} cards")
    try:
        if format == "pdf":
            printed = pdf.typeset(pdf.prepare(pack, Layout()))
            filewriting.warn_of(printed.missing)
            data = printed.data
        else:
            data = writers.write(pack, format)
    except PackError as error:
        raise Refusal(error) from error
    filewriting.save(data, args.output)
