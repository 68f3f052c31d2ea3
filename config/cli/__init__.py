"""The `parlour` command."""

import argparse
import importlib
import importlib.metadata
import os
import pkgutil
import sys
from collections.abc import Sequence

from config.cli import commands, data_option
from config.exceptions import CommandError


def main(argv: Sequence[str] | None = None) -> int:
    args = parser().parse_args(argv)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    if args.data:
        os.environ["PARLOUR_DATA"] = args.data
    try:
        if args.command.DATABASE:
            from config.database import database_ready

            with database_ready():
                args.command.run(args)
        else:
            args.command.run(args)
    except CommandError as refusal:
        print(f"parlour: {refusal}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Without this, Python complains again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="parlour", description="Question decks, and the party games played with them.")
    top.add_argument("--version", action="version", version=f"parlour {importlib.metadata.version('parlour')}")
    data_option.add_data_option(top)
    top.set_defaults(data=None)
    subparsers = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        sub = subparsers.add_parser(found.name.rstrip("_"), help=summary, description=module.__doc__)
        module.add_arguments(sub)
        if module.DATABASE:
            data_option.add_data_option(sub)
        sub.set_defaults(command=module)
    return top
