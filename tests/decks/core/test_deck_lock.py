"""Functions that need a deck's lock refuse to run without it, even inside another transaction."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from decks.core import working_copy
from decks.drafts import authoring, black_marks
from decks.errors import Stale

NEED_THE_LOCK = {
    "record_edit": working_copy.record_edit,
    "next_position": working_copy.next_position,
    "save_rows": lambda deck: authoring.save_rows(deck, []),
    "save_columns": lambda deck: authoring.save_columns(deck, {"title": "New"}),
    "update_on_publish": lambda deck: black_marks.update_on_publish(deck.latest),
}


@pytest.mark.parametrize("function", NEED_THE_LOCK.values(), ids=NEED_THE_LOCK)
def test_a_write_needs_the_lock_of_its_own_deck(function, deck, make_deck):
    with working_copy.locked(make_deck(1)), pytest.raises(AssertionError, match="not locked"):
        function(deck)
    with working_copy.locked(deck):
        function(deck)


def test_the_lock_is_held_until_the_outermost_block_ends_even_by_an_error(deck):
    with suppress(Stale), working_copy.locked(deck):
        with working_copy.locked(deck):
            pass
        working_copy.assert_locked(deck)
        raise Stale
    with pytest.raises(AssertionError, match="not locked"):
        working_copy.assert_locked(deck)


def test_another_thread_does_not_hold_the_lock(deck):
    with working_copy.locked(deck), ThreadPoolExecutor() as pool, pytest.raises(AssertionError, match="not locked"):
        pool.submit(working_copy.assert_locked, deck).result()
