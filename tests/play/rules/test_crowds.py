"""Rooms that are split into several tables."""

import random
from dataclasses import replace

import pytest

from play.rules.base import MoveRefused
from play.rules.room import seating
from play.rules.room.events import ClaimSeat
from play.rules.room.state import Identity, Member
from tests.support.rules_driver import NAMES, TV, HeadDriver, NumbersDriver


def crowd(game, people, size, **settings):
    driver = game(0, begin=False, table_size=size, **settings)
    driver.join("Teacher", watching=True)
    for name in NAMES[:people]:
        driver.join(name)
    return driver


def sizes(driver):
    return [len(seated) for seated in seating.split_players(driver.party)]


def table_of(driver, name):
    return driver.see(name).bar.table


def party_of(game, devices, size, absent=0):
    party = game(0, begin=False, table_size=size, absent=tuple(NAMES[-1 - n] for n in range(absent))).party
    members = (Member(seat, NAMES[seat], str(device), plays=True) for seat, device in enumerate(devices, 1))
    return replace(party, members=tuple(members))


@pytest.mark.parametrize(
    ("game", "wanted"), [(NumbersDriver, 3), (NumbersDriver, 5), (NumbersDriver, 6), (HeadDriver, 4), (HeadDriver, 18)]
)
def test_every_crowd_from_3_to_200_splits_evenly_into_legal_tables(game, wanted):
    everyone = party_of(game, range(200), wanted)
    for people in range(3, 201):
        party = replace(everyone, members=everyone.members[:people])
        seating.check_can_start(party)
        tables = seating.split_players(party)
        assert sorted(member.seat for seated in tables for member in seated) == list(range(1, people + 1))
        least, most = min(map(len, tables)), max(map(len, tables))
        assert 3 <= least <= most <= min(least + 1, party.setup.seats[1])
        assert most <= wanted or people < 3 * (len(tables) + 1), "Only a table too few to play would be worse"


def test_every_crowd_with_shared_devices_or_absent_targets_is_seated_legally_or_told_why_not():
    dice, told = random.Random(9), 0
    for people in range(3, 201):
        game, largest = dice.choice([HeadDriver, NumbersDriver]), dice.choice([1, 2, 3, 4, 7])
        devices = [device for device in range(people) for _ in range(dice.randint(1, largest))][:people]
        party = party_of(game, devices, dice.randint(3, 6), dice.choice([0, 15]) * (game is HeadDriver))
        tables = seating.split_players(party)
        assert sum(len({member.device for member in seated}) for seated in tables) == len(set(devices))
        assert sum(map(len, tables)) == people
        if all(3 <= len(seated) <= party.setup.seats[1] for seated in tables):
            seating.check_can_start(party)
            continue
        told += 1
        with pytest.raises(MoveRefused, match=r"A table seats 3 to \d, and table \d+ has \d+\."):
            seating.check_can_start(party)
    assert 0 < told < 100


@pytest.mark.parametrize(
    ("devices", "wanted", "split"), [("aaaabc", 3, [6]), ("aabbccddeeff", 3, [4, 4, 4]), ("aaaabbbbcccc", 6, [4, 4, 4])]
)
def test_shared_devices_change_the_number_of_tables_rather_than_stop_the_start(devices, wanted, split):
    assert [len(seated) for seated in seating.split_players(party_of(NumbersDriver, devices, wanted))] == split


def test_two_hundred_play_and_the_next_watches():
    driver = crowd(NumbersDriver, 201, 5)
    driver.start()
    assert [len(table.match.players) for table in driver.room.tables] == [5] * 40
    assert driver.see(NAMES[200]).status.phase == "tables"
    assert len({table.game.seed for table in driver.room.tables}) == 40


def test_the_host_moves_people_before_the_start_and_is_told_of_a_table_that_cannot_play():
    driver = crowd(NumbersDriver, 8, 4)
    driver.act("Teacher", f"table:{driver.seat('Ana')}", "2")
    assert (sizes(driver), table_of(driver, "Ana")) == ([3, 5], 2)
    driver.act("Teacher", f"table:{driver.seat('Cy')}", "2")
    assert "table 1 has 2." in driver.page("Teacher")
    with pytest.raises(MoveRefused, match="table 1 has 2"):
        driver.start()


def test_a_latecomer_goes_to_the_smallest_table_and_a_companion_to_their_devices():
    driver = crowd(NumbersDriver, 7, 4)
    driver.start()
    driver.share("Ana", "Gran")
    driver.join("Late")
    assert [[driver.name(seat) for seat in at.match.latecomers] for at in driver.room.tables] == [["Gran"], ["Late"]]


def test_a_seat_cannot_move_to_a_device_at_another_table():
    driver = crowd(NumbersDriver, 6, 3)
    driver.start()
    with pytest.raises(MoveRefused, match="another table"):
        driver.send(ClaimSeat(Identity("Bo"), driver.seat("Ana"), 0))
    driver.send(ClaimSeat(Identity("Cy"), driver.seat("Ana"), 0))


def test_a_move_counts_only_at_its_makers_table():
    driver = crowd(HeadDriver, 6, 3)
    driver.start()
    other = driver.room.tables[1]
    driver.tap("Cy", "ask")
    assert driver.room.tables[1] is other
    driver.refused("Bo", f"aloud:{driver.game.question_prompt}::{driver.seat('Ana')}")


def test_a_tables_chat_stays_at_that_table_even_after_a_reshuffle():
    driver = crowd(HeadDriver, 6, 3)
    driver.start()
    driver.act("Ana", "say", "Just between us")
    driver.act("Teacher", "say", "Five more minutes")
    assert [name for name in (*NAMES[:6], "Teacher", TV) if "between us" in driver.page(name)] == ["Ana", "Cy", "Ed"]
    assert all("Five more minutes" in driver.page(name) for name in ("Ana", "Bo", TV))
    driver.tap("Teacher", "stop")
    driver.tap("Teacher", "again")
    driver.start()
    assert not any("between us" in driver.page(name) for name in NAMES[:6])


def test_the_host_pauses_and_ends_all_tables_and_reshuffles_them_for_another_game():
    driver = crowd(NumbersDriver, 28, 5)
    driver.start()
    before = [table_of(driver, name) for name in NAMES[:28]]
    driver.tap("Teacher", "pause")
    assert driver.seconds_left is None
    driver.tap("Teacher", "pause")
    driver.tap("Teacher", "last")
    driver.wait(80)
    glances = driver.see("Teacher").story.tables
    assert [(glance.status.phase, glance.round) for glance in glances] == [("over", 1)] * 6

    driver.tap("Teacher", "again")
    assert sizes(driver) == [5, 5, 5, 5, 4, 4]
    assert [table_of(driver, name) for name in NAMES[:28]] != before
