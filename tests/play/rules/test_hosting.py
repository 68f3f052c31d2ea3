"""Who hosts, and what a host can and cannot do."""

from dataclasses import replace

import pytest

from play.rules.base import MoveRefused
from play.rules.games import GAMES
from play.rules.room.events import (
    Configure,
    Join,
    LinkAccount,
    OpenScreen,
    ScreenRefused,
    SetAddress,
    SetGroupName,
    SetHosts,
)
from play.rules.room.state import CardSupply, Identity
from tests.support.rules_driver import NAMES, TV, HeadDriver, NumbersDriver


def opened_by_ana(game=HeadDriver, phase="lobby", **settings):
    driver = game(0, begin=False, **settings)
    for name in NAMES[:4]:
        driver.join(name, cohost=name == "Ana")
    if phase != "lobby":
        driver.start()
    if phase == "over":
        driver.tap("Ana", "stop")
    return driver


def configure(driver, **changes):
    driver.send(Configure(Identity("Ana"), replace(driver.party.setup, **changes)))


@pytest.mark.parametrize("phase", ["lobby", "over"])
def test_g7_between_games_an_offline_host_keeps_the_room_until_a_player_takes_it(phase):
    driver = opened_by_ana(phase=phase)
    driver.offline("Ana")
    driver.wait(119)
    assert not driver.offers("Cy", "reclaim")
    assert "has a host" in driver.refused("Cy", "reclaim")
    driver.wait(3_600)
    assert driver.host == "Ana"

    driver.tap("Cy", "reclaim")

    assert driver.host == "Cy"
    assert "has a host" in driver.refused("Bo", "reclaim")
    driver.online("Ana")
    assert driver.host == "Ana"


def test_g7_the_offer_to_take_the_hosting_is_for_players_and_ends_when_the_host_is_back():
    driver = opened_by_ana()
    driver.join("Ed", watching=True)
    driver.offline("Ana")
    driver.wait(120)
    assert [bool(driver.offers(name, "reclaim")) for name in ("Bo", "Ed")] == [True, False]
    driver.online("Ana")
    assert not driver.offers("Bo", "reclaim")


def test_the_lobby_shows_that_its_host_is_offline():
    driver = opened_by_ana()
    assert "seat host" in driver.page("Bo")
    driver.offline("Ana")
    assert 'class="seat offline" data-name="Ana"' in driver.page("Bo")


def test_g7_hosting_lost_in_a_game_returns_however_often_it_has_changed_hands():
    driver = opened_by_ana(phase="playing", timers="off")
    driver.offline("Ana")
    driver.wait(30)
    assert driver.host == "Bo"
    driver.act("Bo", "crown:3")
    driver.act("Cy", "leave")
    driver.online("Ana")
    assert driver.host == "Ana"


def test_g7_hosting_that_was_given_away_does_not_return():
    driver = opened_by_ana()
    driver.act("Ana", "crown:2")
    driver.offline("Ana")
    driver.online("Ana")
    assert driver.host == "Bo"


@pytest.mark.parametrize("verb", ["remove", "ban", "rescue"])
def test_g7_a_stand_in_cannot_put_out_whoever_opened_the_room_or_hosts_its_group(verb):
    driver = opened_by_ana()
    driver.send(LinkAccount(Identity("Cy", 7)))
    driver.send(SetHosts((7,)))
    driver.act("Ana", "crown:2")
    for seat in (1, 3):
        assert "stand-in" in driver.refused("Bo", f"{verb}:{seat}")
        assert f"{verb}:{seat}" not in driver.offers("Bo")
    driver.act("Bo", f"{verb}:4")


def test_a_cohost_who_is_dropped_while_hosting_hands_the_room_to_one_who_is_left():
    driver = opened_by_ana()
    driver.send(LinkAccount(Identity("Cy", 7)))
    driver.send(SetHosts((7,)))
    driver.tap("Cy", "reclaim")
    driver.send(SetHosts(()))
    assert driver.host == "Ana"
    driver.refused("Cy", "reclaim")


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_g2_an_answer_counts_for_one_game(answer):
    driver = opened_by_ana(black=True, supply=CardSupply(120, 20))
    for name in NAMES[:4]:
        driver.act(name, f"consent::{answer}")
    driver.start()
    driver.send(OpenScreen(Identity(TV), consent=True))
    driver.act("Ana", "stop:1")
    driver.act("Ana", "again:1")

    for name in NAMES[:4]:
        assert driver.see(name).status.title == "Shall we play with black cards?"
        driver.act(name, "consent::yes")
    driver.start()
    assert driver.party.black
    assert driver.phase == "consent"


def test_g2_a_new_proposal_asks_everyone_again_and_another_setting_does_not():
    driver = opened_by_ana(black=True)
    driver.act("Bo", "consent::no")
    configure(driver, timers="brisk")
    assert driver.see("Bo").prompt is None
    configure(driver, black=False)
    configure(driver, black=True)
    assert driver.see("Bo").status.title == "Shall we play with black cards?"


def test_eight_who_switch_to_a_game_for_six_are_offered_two_tables():
    driver = HeadDriver(8, begin=False)
    driver.join("Gran", watching=True)
    assert not driver.offers("Ana", "split")
    configure(driver, kind="number", options=GAMES["number"].Options())
    assert "2 people have no seat." in driver.page("Ana")

    driver.tap("Ana", "split")

    assert not driver.offers("Ana", "split")
    driver.start()
    assert [len(table.match.players) for table in driver.room.tables] == [4, 4]


def test_those_who_lost_a_seat_to_a_smaller_game_get_it_back_with_the_larger():
    driver = HeadDriver(8, begin=False)
    for kind in ("number", "personal"):
        configure(driver, kind=kind, options=GAMES[kind].Options())
    assert [member.name for member in driver.party.players] == list(NAMES[:8])


def test_the_host_of_a_class_can_turn_the_writers_notes_off_and_on():
    driver = NumbersDriver(party={"classroom": True})
    writer, other = driver.others
    note = driver.tap(writer, "note", "Psst")
    driver.tap("Ana", "notes")
    assert "Psst" not in driver.page(other)
    assert not driver.offers(writer, "note")
    assert driver.refused(writer, note, "Again") == "Notes are off in this room."
    driver.tap("Ana", "notes")
    driver.tap(writer, "note", "Again")


def test_the_host_of_a_locked_room_is_asked_to_let_a_screen_in():
    driver = HeadDriver()
    driver.tap("Ana", "lock")
    with pytest.raises(MoveRefused, match="locked"):
        driver.send(OpenScreen(Identity("projector")))
    driver.send(ScreenRefused(Identity("projector")))
    assert not driver.offers("Bo", "admit")
    driver.tap("Ana", "admit")
    driver.send(OpenScreen(Identity("projector")))
    assert "projector" in dict(driver.party.screens)


def test_only_the_host_picks_the_address():
    driver = HeadDriver(begin=False)
    with pytest.raises(MoveRefused, match="Only the host"):
        driver.send(SetAddress(Identity("Bo"), "http://10.0.0.2/r/ABCD/"))
    driver.send(SetAddress(Identity("Ana"), "http://10.0.0.2/r/ABCD/"))
    assert "10.0.0.2/r/ABCD/" in driver.page(TV)


def test_a_practice_room_that_is_saved_as_a_group_lets_people_in():
    driver = NumbersDriver(party={"practice": True})
    driver.room = driver.room.with_party(replace(driver.party, locked=True))
    driver.send(SetGroupName("Fridays"))
    driver.join("Di")
    assert "Di" in [member.name for member in driver.party.players]


@pytest.mark.parametrize(("device", "host"), [("Ana", "Ana"), ("stranger", "Bo")])
def test_g7_the_openers_name_alone_gives_no_right_to_the_hosting(device, host):
    driver = opened_by_ana(phase="over")
    driver.act("Ana", "leave")
    driver.send(Join(Identity(device), "Ana"))
    for move in driver.offers("Ana", "reclaim"):
        driver.act("Ana", move)
    assert (driver.seat("Ana"), driver.host) == (1, host)


def test_an_opener_with_no_account_is_not_told_to_sign_in_for_their_seat():
    driver = opened_by_ana()
    driver.act("Ana", "crown:2")
    assert "signing in" not in driver.refused("Bo", "rescue:1")
    driver.send(LinkAccount(Identity("Ana", 7)))
    assert "signing in" in driver.refused("Bo", "rescue:1")


def test_g7_a_stand_in_is_not_offered_to_close_the_room():
    driver = opened_by_ana()
    assert "Close the room" in driver.page("Ana")
    driver.act("Ana", "crown:2")
    assert "Close the room" not in driver.page("Bo")
    driver.act("Ana", "leave")
    assert "Close the room" in driver.page("Bo")
