"""Files past a limit. `bench/limits.py` gives each a process of its own, and times the refusal."""

import pytest

from decks.core import subprocesses
from decks.formats import reading
from decks.pack import PackError
from tests.support.import_files import cards, read
from tests.support.oversized_files import FILES, questions

pytestmark = pytest.mark.slow

BOMBS = ["alias-bomb.yaml", "zip-bomb.xlsx", "far-corner.xlsx", "one-string-many-times.xlsx"]


@pytest.mark.parametrize("name", BOMBS)
def test_a_small_file_that_would_fill_the_memory_is_refused_within_512_mb(name):
    make, reason = FILES[name]
    with pytest.raises(PackError, match=reason):
        subprocesses.run(reading.read, make(), name=name, megabytes=512)


@pytest.mark.parametrize("name", [name for name in FILES if name not in BOMBS])
def test_a_file_past_a_limit_is_refused_for_that_reason(name):
    make, reason = FILES[name]
    with pytest.raises(PackError, match=reason):
        read(make(), name)


def test_a_file_at_the_limits_is_read():
    assert len(read(questions(10_000) + questions(50)).pack.cards) == 10_000
    assert cards("[" * 20 + '"Who?"' + "]" * 20) == ["Who?"]
    assert cards("question\n" + "x" * 300) == ["x" * 300]
