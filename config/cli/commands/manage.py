"""Run any Django command."""

import argparse
import os

from config.cli.data_option import add_data_option
from config.exceptions import CommandError

DATABASE = False


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="...", help="the command and its arguments")


def run(args: argparse.Namespace) -> None:
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    # Remove --data, which Django would read as short for --database.
    ours = argparse.ArgumentParser(prog="parlour manage", add_help=False, allow_abbrev=False)
    ours.add_argument("--data")
    late, words = ours.parse_known_args(args.words)
    if late.data:
        os.environ["PARLOUR_DATA"] = late.data
    try:
        execute_from_command_line(["parlour manage", *words])
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from error
