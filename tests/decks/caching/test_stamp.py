"""The write stamp between transactions that overlap, which only PostgreSQL allows."""

import pytest
from django.db import connections

from decks.caching import stamp

pytestmark = [
    pytest.mark.postgres_only,  # SQLite has one writer at a time
    pytest.mark.django_db(transaction=True),
]


def test_each_writer_takes_one_row_of_the_stamp_without_waiting_and_each_commit_changes_it(owner, stranger):
    writers = [connections.create_connection("default") for _ in range(2)]
    try:
        for round_number in range(2):  # the second finds the row that the first added
            seen = [stamp.read()]
            for writer, user in zip(writers, (owner, stranger), strict=True):
                with writer.cursor() as cursor:
                    cursor.execute("BEGIN")
                    cursor.execute("SET LOCAL lock_timeout = '2s'")
                    for _ in range(3):
                        cursor.execute("UPDATE accounts_user SET is_adult = NOT is_adult WHERE id = %s", [user.pk])
            assert stamp.read() == seen[0]
            for writer in writers if round_number else reversed(writers):
                with writer.cursor() as cursor:
                    cursor.execute("COMMIT")
                seen.append(stamp.read())
            assert len(set(seen)) == 3
        assert len(stamp.read()) == len(writers)
    finally:
        for writer in writers:
            writer.close()
