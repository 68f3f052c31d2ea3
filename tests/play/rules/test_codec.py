"""The tags by which move logs name the classes of states and events."""

import json
import re
from dataclasses import dataclass, is_dataclass
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import get_args, get_type_hints

import pytest

from play.rules import VERSION, codec
from play.rules.games import GAMES
from play.rules.room.events import Event
from play.rules.room.state import Room


def is_record(value):
    return isinstance(value, type) and (is_dataclass(value) or hasattr(value, "_fields"))


def records_in(annotation):
    """The classes that a value of this type can be, or can hold."""
    if is_record(annotation):
        yield annotation
    for inner in get_type_hints(annotation).values() if is_record(annotation) else get_args(annotation):
        yield from records_in(inner)


def test_every_class_of_a_state_or_an_event_has_a_tag():
    modules = [import_module(rules.Options.__module__) for rules in GAMES.values()]
    roots = [Room, Event, *(module.Game for module in modules)]
    assert {kind for root in roots for kind in records_in(root)} == set(codec.classes_by_tag().values())


def test_no_tag_and_no_class_is_listed_twice():
    listed = len(codec.SHARED_TAGS) + sum(len(rules.TAGS) for rules in GAMES.values())
    assert len(set(codec.classes_by_tag().values())) == listed


def test_a_stored_log_is_written_back_with_the_same_tags():
    games = json.loads((Path(__file__).parent / "stored" / f"{VERSION}.json").read_text("utf-8"))
    texts = [text for game in games for entry in game["log"] for text in entry[3:] if text]
    assert texts
    tag = re.compile(r'"":"([\w.]+)"')
    for text in texts:
        assert tag.findall(codec.dumps(codec.loads(text))) == tag.findall(text)


def test_a_class_can_be_stored_once_its_game_lists_it(monkeypatch):
    @dataclass(frozen=True)
    class Toss:
        heads: int

    with pytest.raises(TypeError, match="Toss cannot be stored"):
        codec.dumps(Toss(2))
    monkeypatch.setitem(GAMES, "coins", SimpleNamespace(TAGS={"coins.toss": Toss}))
    assert codec.dumps(Toss(2)) == '{"":"coins.toss","heads":2}'
    assert codec.loads(codec.dumps(Toss(2))) == Toss(2)
