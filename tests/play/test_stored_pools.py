"""A pool that the release stored loads with its digest unchanged, even once a side has more fields."""

import lzma
import sqlite3
from collections import namedtuple
from contextlib import closing
from pathlib import Path

import pytest

from play import models, pools

RELEASE = Path(__file__).parents[1] / "releases/0.1.0/database.sqlite3.xz"


@pytest.fixture(scope="module")
def released_rows():
    with closing(sqlite3.connect(":memory:")) as database:
        image = bytearray(lzma.decompress(RELEASE.read_bytes()))
        image[18:20] = b"\1\1"  # the header's mark of a write-ahead log, which a database in memory cannot have
        database.deserialize(bytes(image))
        rows = database.execute("SELECT digest, cards FROM play_pool").fetchall()
    assert rows
    return rows


@pytest.fixture(autouse=True)
def no_cached_pools(db, monkeypatch):
    monkeypatch.setattr(pools, "cached_pools", {})


@pytest.fixture
def new_field(monkeypatch):
    fields, defaults = pools.PoolSide._fields, pools.PoolSide._field_defaults.values()
    monkeypatch.setattr(pools, "PoolSide", namedtuple("PoolSide", (*fields, "hints"), defaults=(*defaults, ())))


def assert_unchanged(rows):
    for digest, text in rows:
        models.Pool.objects.create(digest=digest, cards=text)
        cards = pools.load(digest).cards
        models.Pool.objects.all().delete()

        assert pools.save(cards).digest == digest
        assert models.Pool.objects.get().cards == text


def test_released_pools_load_and_keep_their_digests(released_rows):
    assert_unchanged(released_rows)


def test_a_new_field_leaves_released_pools_and_their_digests_alone(released_rows, new_field):
    assert_unchanged(released_rows)
    assert {side.hints for digest, _ in released_rows for card in pools.load(digest).cards for side in card} == {()}


def test_a_new_field_is_stored_where_it_has_a_value(new_field):
    plain = pools.PoolSide("Tea?", "key", None, None, False, False, 1)
    hinted = plain._replace(hints=["Hot"])

    digest = pools.save([(plain, hinted)]).digest
    pools.cached_pools.clear()

    assert pools.load(digest).cards == ((plain, hinted),)
    assert digest != pools.save([(plain, plain)]).digest


@pytest.mark.parametrize("ending", [True, {"asked": True}])
def test_an_asked_side_loads_whether_that_is_stored_by_position_or_by_name(ending):
    assert pools.decode_side(["Tea?", "key", None, None, False, False, 1, ending]).asked is True


def test_every_later_field_has_an_empty_default():
    later = set(pools.PoolSide._fields) - set(pools.POSITIONAL_FIELDS)
    assert later <= {name for name, default in pools.PoolSide._field_defaults.items() if not default}
