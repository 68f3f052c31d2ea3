import random
from dataclasses import replace

import pytest

from play.rules.base import Refused
from play.rules.room import seating
from play.rules.room.events import Claim
from play.rules.room.state import Member, Who
from tests.support.evening import NAMES, TV, Head, Numbers


def crowd(game, people, size, **settings):
    evening = game(0, begin=False, table_size=size, **settings)
    evening.join("Teacher", watching=True)
    for name in NAMES[:people]:
        evening.join(name)
    return evening


def sizes(evening):
    return [len(seated) for seated in seating.tables(evening.party)]


def table_of(evening, name):
    return evening.see(name).bar.table


def party_of(game, devices, size, absent=0):
    party = game(0, begin=False, table_size=size, absent=tuple(NAMES[-1 - n] for n in range(absent))).party
    members = (Member(seat, NAMES[seat], str(device), plays=True) for seat, device in enumerate(devices, 1))
    return replace(party, members=tuple(members))


@pytest.mark.parametrize(("game", "wanted"), [(Numbers, 3), (Numbers, 5), (Numbers, 6), (Head, 4), (Head, 18)])
def test_every_crowd_from_3_to_200_splits_evenly_into_legal_tables(game, wanted):
    everyone = party_of(game, range(200), wanted)
    for people in range(3, 201):
        party = replace(everyone, members=everyone.members[:people])
        seating.check(party)
        tables = seating.tables(party)
        assert sorted(member.seat for seated in tables for member in seated) == list(range(1, people + 1))
        least, most = min(map(len, tables)), max(map(len, tables))
        assert 3 <= least <= most <= min(least + 1, party.setup.seats[1])
        assert most <= wanted or people < 3 * (len(tables) + 1), "Only a table too few to play would be worse"


def test_every_crowd_with_shared_devices_or_absent_targets_is_seated_legally_or_told_why_not():
    dice, told = random.Random(9), 0
    for people in range(3, 201):
        game, largest = dice.choice([Head, Numbers]), dice.choice([1, 2, 3, 4, 7])
        devices = [device for device in range(people) for _ in range(dice.randint(1, largest))][:people]
        party = party_of(game, devices, dice.randint(3, 6), dice.choice([0, 15]) * (game is Head))
        tables = seating.tables(party)
        assert sum(len({member.device for member in seated}) for seated in tables) == len(set(devices))
        assert sum(map(len, tables)) == people
        if all(3 <= len(seated) <= party.setup.seats[1] for seated in tables):
            seating.check(party)
            continue
        told += 1
        with pytest.raises(Refused, match=r"A table seats 3 to \d, and table \d+ has \d+\."):
            seating.check(party)
    assert 0 < told < 100


@pytest.mark.parametrize(
    ("devices", "wanted", "split"), [("aaaabc", 3, [6]), ("aabbccddeeff", 3, [4, 4, 4]), ("aaaabbbbcccc", 6, [4, 4, 4])]
)
def test_shared_devices_change_the_number_of_tables_rather_than_stop_the_start(devices, wanted, split):
    assert [len(seated) for seated in seating.tables(party_of(Numbers, devices, wanted))] == split


def test_two_hundred_play_and_the_next_watches():
    evening = crowd(Numbers, 201, 5)
    evening.start()
    assert [len(table.match.players) for table in evening.room.tables] == [5] * 40
    assert evening.see(NAMES[200]).status.phase == "tables"
    assert len({table.game.seed for table in evening.room.tables}) == 40


def test_the_host_moves_people_before_the_start_and_is_told_of_a_table_that_cannot_play():
    evening = crowd(Numbers, 8, 4)
    evening.act("Teacher", f"table:{evening.seat('Ana')}", "2")
    assert (sizes(evening), table_of(evening, "Ana")) == ([3, 5], 2)
    evening.act("Teacher", f"table:{evening.seat('Cy')}", "2")
    assert "table 1 has 2." in evening.page("Teacher")
    with pytest.raises(Refused, match="table 1 has 2"):
        evening.start()


def test_a_latecomer_goes_to_the_smallest_table_and_a_companion_to_their_devices():
    evening = crowd(Numbers, 7, 4)
    evening.start()
    evening.share("Ana", "Gran")
    evening.join("Late")
    assert [[evening.name(seat) for seat in at.match.latecomers] for at in evening.room.tables] == [["Gran"], ["Late"]]


def test_a_seat_cannot_move_to_a_device_at_another_table():
    evening = crowd(Numbers, 6, 3)
    evening.start()
    with pytest.raises(Refused, match="another table"):
        evening.send(Claim(Who("Bo"), evening.seat("Ana"), 0))
    evening.send(Claim(Who("Cy"), evening.seat("Ana"), 0))


def test_a_move_counts_only_at_its_makers_table():
    evening = crowd(Head, 6, 3)
    evening.start()
    other = evening.room.tables[1]
    evening.tap("Cy", "ask")
    assert evening.room.tables[1] is other
    evening.refused("Bo", f"aloud:{evening.game.question_prompt}::{evening.seat('Ana')}")


def test_a_tables_chat_stays_at_that_table_even_after_a_reshuffle():
    evening = crowd(Head, 6, 3)
    evening.start()
    evening.act("Ana", "say", "Just between us")
    evening.act("Teacher", "say", "Five more minutes")
    assert [name for name in (*NAMES[:6], "Teacher", TV) if "between us" in evening.page(name)] == ["Ana", "Cy", "Ed"]
    assert all("Five more minutes" in evening.page(name) for name in ("Ana", "Bo", TV))
    evening.tap("Teacher", "stop")
    evening.tap("Teacher", "again")
    evening.start()
    assert not any("between us" in evening.page(name) for name in NAMES[:6])


def test_the_host_pauses_and_ends_all_tables_and_reshuffles_them_for_another_game():
    evening = crowd(Numbers, 28, 5)
    evening.start()
    before = [table_of(evening, name) for name in NAMES[:28]]
    evening.tap("Teacher", "pause")
    assert evening.seconds_left is None
    evening.tap("Teacher", "pause")
    evening.tap("Teacher", "last")
    evening.wait(80)
    glances = evening.see("Teacher").story.tables
    assert [(glance.status.phase, glance.round) for glance in glances] == [("over", 1)] * 6

    evening.tap("Teacher", "again")
    assert sizes(evening) == [5, 5, 5, 5, 4, 4]
    assert [table_of(evening, name) for name in NAMES[:28]] != before
