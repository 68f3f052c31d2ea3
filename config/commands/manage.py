"""Run any Django command."""

import argparse

from config.commands import Refusal

DATABASE = False


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the data folder; give it before the Django command")
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="...", help="the command and its arguments")


def run(args: argparse.Namespace) -> None:
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(["parlour manage", *args.words])
    except ImproperlyConfigured as error:
        raise Refusal(str(error)) from error
