"""Rooms that earlier rules stored. A file in `stored/` is never changed once its version has been released."""

import json
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from play import models
from play.live import move_log
from play.models.groups import serialize_setup
from play.rendering import region_html
from play.rules import VERSION, codec
from play.rules.room.view import RoomViews
from tests.support.random_games import RandomGame
from tests.support.rules_driver import TV, make_pool, viewer_of

FOLDER = Path(__file__).parent / "stored"
GAMES = (("personal", 64), ("number", 3))


def record(kind, seed):
    """A game's log, with a snapshot wherever the state first holds a new kind of value, and at the end."""
    driver, entries, kinds = RandomGame(kind, seed).play(), [], set()
    for number, step in enumerate(driver.steps, 1):
        snapshot = codec.dumps(step.room)
        new = set(re.findall(r'"":"([\w.]+)"', snapshot)) - kinds
        kinds |= new
        worth_it = new or step is driver.steps[-1]
        entries.append([number, step.at, VERSION, codec.dumps(step.event), snapshot if worth_it else ""])
    return {"group": serialize_setup(driver.party.setup), "log": entries}


def games_in(path):
    return [
        (game["group"], list(map(move_log.LogEntry._make, game["log"]))) for game in json.loads(path.read_text("utf-8"))
    ]


def spans(entries):
    """From each snapshot up to the next, both included."""
    starts = [at for at, entry in enumerate(entries) if entry.snapshot]
    return [entries[start : end + 1] for start, end in pairwise(starts)]


def test_these_rules_replay_what_their_version_stored():
    path = FOLDER / f"{VERSION}.json"
    if not path.exists():
        path.write_text(json.dumps([record(*game) for game in GAMES], separators=(",", ":")) + "\n", "utf-8")
        pytest.fail(f"Wrote {path.name} for the new version. Commit it.")
    for _, entries in games_in(path):
        for *moves, last in spans(entries):
            replayed = move_log.replay(None, [*moves, last._replace(snapshot="")])
            assert replayed == codec.loads(last.snapshot), "The rules have changed, so raise play.rules.VERSION."


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.json")), ids=lambda path: path.stem)
def test_the_rooms_and_groups_of_every_version_still_open(path):
    for group, entries in games_in(path):
        assert models.Group(setup=group).as_setup().sources[0].title == "Deck"
        for span in spans(entries):
            room = move_log.replay(None, span[:-1])
            shape = room.tables[0].game.pool if room.tables else make_pool(0).shape
            for device in (TV, *(member.device for member in room.party.players)):
                page_parts = RoomViews(room).of(viewer_of(device))
                assert "<h1>" in region_html.render_all(page_parts, "en", make_pool(shape.size, shape.double))["status"]


@pytest.mark.parametrize("path", [FOLDER / f"{older}.json" for older in range(1, VERSION)], ids=lambda path: path.stem)
def test_a_game_stored_by_earlier_rules_loses_no_move(path):
    def games(room):
        return [replace(at.game, match=replace(at.match, left=())) for at in room.tables]

    for _, entries in games_in(path):
        for *moves, last in spans(entries):
            replayed = move_log.replay(None, [*moves, last._replace(snapshot="")])
            assert games(replayed) == games(codec.loads(last.snapshot))
