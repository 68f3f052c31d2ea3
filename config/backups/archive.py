"""Reading and writing the backup file."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import IO, Any

FORMAT = "parlour-backup"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
# What zipfile raises depends on which byte is wrong.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError)

Row = list[Any]


class BackupError(Exception):
    """Why a backup cannot be made or restored, as a sentence."""


@dataclass
class Manifest:
    made_at: str
    migrations: list[str]
    secret_key: str | None  # none where it came from the environment
    columns: dict[str, list[str]] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)

    def summary(self) -> str:
        counts = {"account": self.rows.get("accounts_user", 0), "deck": self.rows.get("decks_deck", 0)}
        accounts, decks = (f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items())
        return f"{accounts} and {decks} ({sum(self.rows.values()):,} rows in all)"


def write(file: IO[bytes], manifest: Manifest, tables: Iterable[tuple[str, list[str], Iterator[Row]]]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, columns, rows in tables:
            manifest.columns[name], manifest.rows[name] = columns, 0
            with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
                for batch in batches(rows):
                    member.write("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in batch).encode())
                    manifest.rows[name] += len(batch)
        details = {"format": FORMAT, "format_version": FORMAT_VERSION} | asdict(manifest)
        archive.writestr(MANIFEST, json.dumps(details, indent=1))


def batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    while batch := list(islice(rows, 500)):
        yield batch


class Backup:
    """An opened backup. Opening reads all of it, so that damage is found before the database is changed."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self.archive = zipfile.ZipFile(file)
            details = json.loads(self.archive.read(MANIFEST))
            if details["format"] != FORMAT:
                raise ValueError
            if details["format_version"] > FORMAT_VERSION:
                raise BackupError("It was made by a newer Parlour. Upgrade this one first.")
            self.manifest = Manifest(**{name: details[name] for name in Manifest.__dataclass_fields__})
            for name, columns in self.manifest.columns.items():
                if sum(len(row) == len(columns) for row in self.rows(name)) != self.manifest.rows[name]:
                    raise ValueError
        except DAMAGE as error:
            raise BackupError("It is damaged, or is not a Parlour backup.") from error

    def rows(self, table: str) -> Iterator[Row]:
        with self.archive.open(f"tables/{table}.jsonl") as member:
            yield from map(json.loads, member)
