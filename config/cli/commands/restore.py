"""Replace everything with a backup.

Stop the server first. The backup may come from SQLite or PostgreSQL, and from this release or an earlier one.
If it is damaged or cannot be loaded, nothing changes.
"""

import argparse
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from config.backups.archive import Backup, BackupError
from config.cli.data_option import add_data_option
from config.exceptions import CommandError

DATABASE = False  # the file is checked before the database is created


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="what `parlour backup` wrote; - is standard input")
    parser.add_argument("--force", action="store_true", help="delete the accounts, decks and games that are there now")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    from config.database import database_ready

    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if args.file == "-" else stack.enter_context(Path(args.file).open("rb"))
            if not file.seekable():
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
            backup = Backup(file)
            with database_ready():
                restore_checked(backup, force=args.force)
    except OSError as error:
        raise CommandError(f"{args.file} was not restored: {error.strerror}.") from error
    except BackupError as error:
        raise CommandError(f"{args.file} was not restored, and nothing has changed. {error}") from error
    print(f"Restored {backup.manifest.summary()}, as of {backup.manifest.made_at}.")


def restore_checked(backup: Backup, *, force: bool) -> None:
    from django.conf import settings
    from django.core.cache import cache
    from redis import RedisError

    from config import database
    from config.backups import restoring, saving

    if not force and restoring.has_user_data():
        raise BackupError("This server has data of its own, which --force would delete and replace.")
    if database.is_server_running():
        raise BackupError("A server is running on this database. Stop it first.")
    key = backup.manifest.secret_key
    with database.setup_lock(), ExitStack() as stack:
        if key and not os.environ.get("SECRET_KEY"):
            # The key's file is written first and renamed last, so that the key changes only if the rows do.
            file = stack.enter_context(saving.atomic_write(settings.PARLOUR_DATA / "secret-key"))
            file.write(key.encode())
            file.flush()
        elif key != settings.SECRET_KEY and (key or not os.environ.get("SECRET_KEY")):
            warn("The backup was made with another SECRET_KEY, so everybody will have to sign in or join again.")
        restoring.restore(backup)
    try:
        cache.clear()
    except RedisError:
        warn("Redis did not answer. Empty it before starting the server, since it may remember the old data.")


def warn(text: str) -> None:
    print(f"parlour: warning: {text}", file=sys.stderr)
