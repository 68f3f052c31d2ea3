"""Long reads pause, so that the games in the same process get the GIL."""

import time

import pytest
from django.db import transaction

from decks.core import batch_writes, subprocesses


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


def test_a_large_result_of_a_subprocess_is_loaded_with_pauses_and_a_small_one_without(pauses):
    assert subprocesses.run(list, range(10)) == list(range(10))
    assert subprocesses.PAUSE_SECONDS not in pauses
    assert subprocesses.run(list, range(100_000)) == list(range(100_000))
    assert pauses.count(subprocesses.PAUSE_SECONDS) > 2


@pytest.mark.django_db(transaction=True)
def test_rows_are_read_with_pauses_unless_that_would_hold_a_lock(make_deck, monkeypatch, pauses):
    rows = make_deck(5).cards.values_list("uid")
    monkeypatch.setattr(batch_writes, "BATCH_SIZE", 2)
    pauses.clear()
    with transaction.atomic():
        assert (len(list(batch_writes.read_with_pauses(rows))), len(pauses)) == (5, 0)
    assert (len(list(batch_writes.read_with_pauses(rows))), len(pauses)) == (5, 2)
