import tomllib
from pathlib import Path

from django.db.migrations.loader import MigrationLoader

from config.backups.archive import Backup
from tests.support.server import ROOT


def numbers(version):
    return tuple(map(int, version.split(".")))


def test_the_version_has_risen_if_the_database_differs_from_the_last_releases():
    version = numbers(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"])
    last = max((path.parent for path in Path(__file__).parent.glob("*/backup.zip")), key=lambda it: numbers(it.name))
    with (last / "backup.zip").open("rb") as file:
        released = set(Backup(file).manifest.migrations)
    added = {".".join(key) for key in MigrationLoader(None).graph.nodes} - released

    assert version > numbers(last.name) if added else version >= numbers(last.name)
