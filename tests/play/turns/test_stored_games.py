"""Games by turns that were stored in the middle of a round. Once released, `waiting.json` is only ever added to."""

import json
from pathlib import Path

import pytest

from play.rules import codec
from play.rules.room.turns_view import summaries
from tests.support.rules_driver import RulesDriver

STORED = Path(__file__).with_name("waiting.json")
VERBS = ("side", "write", "dummy", "pick", "ask", "answer", "pass")


def move(table):
    name = table.awaited[0]
    table.act(name, next(offer for offer in table.offers(name) if offer.startswith(VERBS)), "7")


def record():
    """Two states from each step of both games: as it begins, and after its first move."""
    for kind in ("number", "personal"):
        table, steps = RulesDriver(kind, pace="1d", double=120), []
        while table.game.match.round == 1:
            steps.append(table.phase + type(table.game.round.phase).__name__)
            if steps.count(steps[-1]) <= 2:
                yield codec.to_json(table.room)
            move(table)


def keeps(loaded, stored):
    """Whether all that was stored is still there. Later rules may add fields."""
    if isinstance(stored, dict):
        return all(name in loaded and keeps(loaded[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return len(loaded) == len(stored) and all(map(keeps, loaded, stored))
    return loaded == stored


@pytest.mark.parametrize("kind", ["number", "personal"])
def test_a_stored_round_loads_whole_and_is_played_on_from_where_it_stood(kind):
    states = [state for state in json.loads(STORED.read_text()) if state["party"]["setup"]["kind"] == kind]
    assert len(states) >= 6
    table = RulesDriver(kind, pace="1d", double=120)
    for stored in states:
        table.room = codec.loads(json.dumps(stored))
        assert keeps(codec.to_json(table.room), stored)
        assert {device for device, summary in summaries(table.room).items() if summary.task} == set(table.awaited)
        before = table.game
        move(table)
        assert table.game != before
