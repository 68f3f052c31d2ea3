"""Save everything to one file.

The server may be running: the backup shows one moment, and holds up no game. It restores into SQLite or PostgreSQL.
It holds password hashes, sessions and the secret key, so keep it as you would the server.
"""

import argparse
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from config.cli.data_option import add_data_option
from config.exceptions import CommandError

DATABASE = False  # a backup made just before an upgrade must not be what migrates the database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="where to write it; - is standard output")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    from django.conf import settings

    from config.backups import saving
    from config.backups.archive import BackupError
    from config.database import database_ready

    piped, path = args.file == "-", Path(args.file)
    with database_ready(migrate=False):
        live = [settings.DATABASES["default"]["NAME"], settings.PARLOUR_DATA / "secret-key"]
        if os.path.realpath(path).removesuffix("-wal").removesuffix("-shm") in map(os.path.realpath, live):
            raise CommandError(f"{path} is one of the server's own files. Choose another name for the backup.")
        try:
            with nullcontext(sys.stdout.buffer) if piped else saving.atomic_write(path) as file:
                manifest = saving.save(file, secret_key=saving.generated_secret_key())
        except OSError as error:
            raise CommandError(f"No backup was written to {path}: {error.strerror}.") from error
        except BackupError as error:
            raise CommandError(f"This database cannot be backed up. {error}") from error
    saving.record_backup()
    print(f"Saved {manifest.summary()}.", file=sys.stderr if piped else sys.stdout)
