"""Deleting an account with 200 versions of 1,000 cards against one with 20, on SQLite and on PostgreSQL.

Times are wall time, since PostgreSQL works in another process, with the pauses between batches left out.
"""

import os
import subprocess
import sys
import tempfile
import time

from bench.importing import sample
from bench.load import servers

TARGET = 12
VERSIONS = (20, 200)
CARDS = 1_000


def measure(versions: int) -> float:
    from django.db import connection, transaction

    from accounts import personal_data
    from accounts.models import User
    from decks.models import Version, VersionCard, Visibility
    from decks.transfer import importing

    owner = User.objects.create_user("owner")
    deck = importing.create_and_publish(owner=owner, pack=sample(CARDS), visibility=Visibility.PRIVATE)
    # The rows that publishing it again and again would leave, made faster.
    with transaction.atomic(), connection.cursor() as cursor:
        for number in range(2, versions + 1):
            version = Version.objects.create(deck=deck, number=number, kind=deck.kind, title=deck.title)
            cursor.execute(
                "INSERT INTO decks_versioncard (version_id, card_id, position) "
                "SELECT %s, card_id, position FROM decks_versioncard WHERE version_id = %s",
                [version.pk, deck.latest_id],
            )
    assert VersionCard.objects.count() == versions * CARDS
    start = time.perf_counter()
    personal_data.delete_account(user=owner)
    seconds = time.perf_counter() - start
    assert not VersionCard.objects.exists()
    return seconds


def compare() -> bool:
    from config.database import database_ready

    with database_ready():
        from django.db import connection

        from decks.core import batch_writes

        batch_writes.PAUSE_SECONDS = 0  # they grow in proportion by design, and would flatter the ratio
        measure(1)
        small, large = map(measure, VERSIONS)
        print(
            f"{connection.display_name:10} {small:6.2f} s {large:6.2f} s {large / small:5.1f}x; the target is {TARGET}."
        )
    return large / small <= TARGET


def run_on(database: dict[str, str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        own = {"DJANGO_SETTINGS_MODULE": "config.settings", "PARLOUR_DATA": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        return subprocess.call([sys.executable, "-m", __name__], env=os.environ | own | database) == 0


def main() -> bool:
    with servers.postgres_and_redis() as postgres:
        return all([run_on({}), run_on(postgres)])


if __name__ == "__main__":
    raise SystemExit(not compare())
