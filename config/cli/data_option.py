"""The `--data` option, which may stand before a command or after it."""

import argparse


def add_data_option(parser: argparse.ArgumentParser) -> None:
    # A command's default would replace a folder that was named before the command.
    parser.add_argument(
        "--data", metavar="DIR", default=argparse.SUPPRESS, help="the data folder (default: PARLOUR_DATA, or your own)"
    )
