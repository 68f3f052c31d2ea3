from pathlib import Path

import pytest

from play.rules import characters
from play.rules.base import MoveRefused
from play.rules.room import character_picking
from play.rules.room.events import Join
from play.rules.room.state import Identity
from tests.support.table_scenes import TYPICAL_TEXTS, SceneBuilder

STATIC = Path(__file__).parents[3] / "static"


def lobby(players, kind="personal", **settings):
    stage = SceneBuilder(kind, TYPICAL_TEXTS, **settings)
    stage.join(players)
    return stage


def join(stage, character="", **how):
    seat = stage.room.party.seats_given + 1
    stage.send(Join(Identity(f"d{seat}"), next(stage.names), character=character, **how))
    return seat


def of(stage, seat):
    return character_picking.character_of(stage.room.party.member(seat))


def has_no_twins(stage):
    tables = character_picking.tables_of(stage.room)
    return all(len({of(stage, member.seat) for member in table}) == len(table) for table in tables)


def test_every_character_has_a_small_drawing_that_the_stylesheet_uses():
    sheet = (STATIC / "css/characters.css").read_text("utf-8")
    drawings = {path.stem: path.stat().st_size for path in (STATIC / "img/characters").iterdir()}

    assert drawings.keys() == {*characters.KEYS, characters.COMPUTER, characters.ABSENT, characters.ANONYMOUS}
    assert max(drawings.values()) < 2_000
    assert [key for key in drawings if f".is-{key} " not in sheet or f"/{key}.svg" not in sheet] == []


def test_of_two_who_tap_the_same_character_the_second_is_told():
    stage = lobby(3)
    stage.act(2, "character:2:crab")
    stage.act(2, "character:2:crab")

    with pytest.raises(MoveRefused, match="just taken"):
        stage.act(3, "character:3:crab")
    assert [of(stage, seat) for seat in (2, 3)] == ["crab", "owl"]


@pytest.mark.parametrize("move", ["character:1:crab", "character:2:robot", "character:2:"])
def test_nobody_picks_for_another_or_off_the_list(move):
    with pytest.raises(MoveRefused):
        lobby(3).act(2, move)


def test_a_newcomer_never_takes_a_character_from_anyone_and_gets_theirs_once_it_is_free():
    stage = lobby(2)
    seat = join(stage, "fox")
    assert (of(stage, 1), has_no_twins(stage)) == ("fox", True)

    stage.act(1, "character:1:bee")

    assert of(stage, seat) == "fox"


def test_in_a_game_characters_stay_put_even_for_those_who_leave_and_return():
    stage = lobby(4)
    stage.act(2, "character:2:crab")
    stage.start()
    stage.act(2, "leave:2")
    late, watcher = join(stage, "crab"), join(stage, "fox", watching=True)
    stage.act(watcher, f"sit:{watcher}")
    stage.send(Join(Identity("d2"), "Kofi"))

    assert [of(stage, seat) for seat in (1, 2)] == ["fox", "crab"]
    assert has_no_twins(stage)
    with pytest.raises(MoveRefused, match="only in the lobby"):
        stage.act(late, f"character:{late}:bee")


def test_a_crowd_who_all_want_the_fox_has_one_at_each_table():
    stage = lobby(0, table_size=18)
    for _ in range(200):
        join(stage, "fox")
        assert has_no_twins(stage)
    stage.start()

    assert has_no_twins(stage)
    assert sum(of(stage, seat) == "fox" for seat in range(1, 201)) == len(stage.room.tables) == 12


def test_computer_players_use_up_no_character():
    stage = lobby(1, "number")
    stage.act(1, "robot")
    stage.act(1, "robot")
    stage.act(1, "character:1:frog")

    assert [of(stage, seat) for seat in (1, 2, 3)] == ["frog", "robot", "robot"]
