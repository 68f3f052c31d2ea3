"""Who hosts, and what a host can and cannot do."""

from dataclasses import replace

import pytest

from play.rules.base import Refused
from play.rules.games import GAMES
from play.rules.room.events import Configure, Hosts, Identify, Join, Regroup, Screen, ScreenRefused, SetAddress
from play.rules.room.state import Supply, Who
from tests.support.evening import NAMES, TV, Head, Numbers


def opened_by_ana(game=Head, phase="lobby", **settings):
    evening = game(0, begin=False, **settings)
    for name in NAMES[:4]:
        evening.join(name, cohost=name == "Ana")
    if phase != "lobby":
        evening.start()
    if phase == "over":
        evening.tap("Ana", "stop")
    return evening


def configure(evening, **changes):
    evening.send(Configure(Who("Ana"), replace(evening.party.setup, **changes)))


@pytest.mark.parametrize("phase", ["lobby", "over"])
def test_g7_between_games_an_offline_host_keeps_the_room_until_a_player_takes_it(phase):
    evening = opened_by_ana(phase=phase)
    evening.offline("Ana")
    evening.wait(119)
    assert not evening.offers("Cy", "reclaim")
    assert "has a host" in evening.refused("Cy", "reclaim")
    evening.wait(3_600)
    assert evening.host == "Ana"

    evening.tap("Cy", "reclaim")

    assert evening.host == "Cy"
    assert "has a host" in evening.refused("Bo", "reclaim")
    evening.online("Ana")
    assert evening.host == "Ana"


def test_g7_the_offer_to_take_the_hosting_is_for_players_and_ends_when_the_host_is_back():
    evening = opened_by_ana()
    evening.join("Ed", watching=True)
    evening.offline("Ana")
    evening.wait(120)
    assert [bool(evening.offers(name, "reclaim")) for name in ("Bo", "Ed")] == [True, False]
    evening.online("Ana")
    assert not evening.offers("Bo", "reclaim")


def test_the_lobby_shows_that_its_host_is_offline():
    evening = opened_by_ana()
    assert "seat host" in evening.page("Bo")
    evening.offline("Ana")
    assert 'class="seat offline" data-name="Ana"' in evening.page("Bo")


def test_g7_hosting_lost_in_a_game_returns_however_often_it_has_changed_hands():
    evening = opened_by_ana(phase="playing", timers="off")
    evening.offline("Ana")
    evening.wait(30)
    assert evening.host == "Bo"
    evening.act("Bo", "crown:3")
    evening.act("Cy", "leave")
    evening.online("Ana")
    assert evening.host == "Ana"


def test_g7_hosting_that_was_given_away_does_not_return():
    evening = opened_by_ana()
    evening.act("Ana", "crown:2")
    evening.offline("Ana")
    evening.online("Ana")
    assert evening.host == "Bo"


@pytest.mark.parametrize("verb", ["remove", "ban", "rescue"])
def test_g7_a_stand_in_cannot_put_out_whoever_opened_the_room_or_hosts_its_group(verb):
    evening = opened_by_ana()
    evening.send(Identify(Who("Cy", 7)))
    evening.send(Hosts((7,)))
    evening.act("Ana", "crown:2")
    for seat in (1, 3):
        assert "stand-in" in evening.refused("Bo", f"{verb}:{seat}")
        assert f"{verb}:{seat}" not in evening.offers("Bo")
    evening.act("Bo", f"{verb}:4")


def test_a_cohost_who_is_dropped_while_hosting_hands_the_room_to_one_who_is_left():
    evening = opened_by_ana()
    evening.send(Identify(Who("Cy", 7)))
    evening.send(Hosts((7,)))
    evening.tap("Cy", "reclaim")
    evening.send(Hosts(()))
    assert evening.host == "Ana"
    evening.refused("Cy", "reclaim")


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_g2_an_answer_counts_for_one_game(answer):
    evening = opened_by_ana(black=True, supply=Supply(120, 20))
    for name in NAMES[:4]:
        evening.act(name, f"consent::{answer}")
    evening.start()
    evening.send(Screen(Who(TV), consent=True))
    evening.act("Ana", "stop:1")
    evening.act("Ana", "again:1")

    for name in NAMES[:4]:
        assert evening.see(name).status.title == "Shall we play with black cards?"
        evening.act(name, "consent::yes")
    evening.start()
    assert evening.party.black
    assert evening.phase == "consent"


def test_g2_a_new_proposal_asks_everyone_again_and_another_setting_does_not():
    evening = opened_by_ana(black=True)
    evening.act("Bo", "consent::no")
    configure(evening, timers="brisk")
    assert evening.see("Bo").prompt is None
    configure(evening, black=False)
    configure(evening, black=True)
    assert evening.see("Bo").status.title == "Shall we play with black cards?"


def test_eight_who_switch_to_a_game_for_six_are_offered_two_tables():
    evening = Head(8, begin=False)
    evening.join("Gran", watching=True)
    assert not evening.offers("Ana", "split")
    configure(evening, kind="number", options=GAMES["number"].Options())
    assert "2 people have no seat." in evening.page("Ana")

    evening.tap("Ana", "split")

    assert not evening.offers("Ana", "split")
    evening.start()
    assert [len(table.match.players) for table in evening.room.tables] == [4, 4]


def test_those_who_lost_a_seat_to_a_smaller_game_get_it_back_with_the_larger():
    evening = Head(8, begin=False)
    for kind in ("number", "personal"):
        configure(evening, kind=kind, options=GAMES[kind].Options())
    assert [member.name for member in evening.party.players] == list(NAMES[:8])


def test_the_host_of_a_class_can_turn_the_writers_notes_off_and_on():
    evening = Numbers(party={"classroom": True})
    writer, other = evening.others
    note = evening.tap(writer, "note", "Psst")
    evening.tap("Ana", "notes")
    assert "Psst" not in evening.page(other)
    assert not evening.offers(writer, "note")
    assert evening.refused(writer, note, "Again") == "Notes are off in this room."
    evening.tap("Ana", "notes")
    evening.tap(writer, "note", "Again")


def test_the_host_of_a_locked_room_is_asked_to_let_a_screen_in():
    evening = Head()
    evening.tap("Ana", "lock")
    with pytest.raises(Refused, match="locked"):
        evening.send(Screen(Who("projector")))
    evening.send(ScreenRefused(Who("projector")))
    assert not evening.offers("Bo", "admit")
    evening.tap("Ana", "admit")
    evening.send(Screen(Who("projector")))
    assert "projector" in dict(evening.party.screens)


def test_only_the_host_picks_the_address():
    evening = Head(begin=False)
    with pytest.raises(Refused, match="Only the host"):
        evening.send(SetAddress(Who("Bo"), "http://10.0.0.2/r/ABCD/"))
    evening.send(SetAddress(Who("Ana"), "http://10.0.0.2/r/ABCD/"))
    assert "10.0.0.2/r/ABCD/" in evening.page(TV)


def test_a_practice_room_that_is_saved_as_a_group_lets_people_in():
    evening = Numbers(party={"practice": True})
    evening.room = evening.room.with_party(replace(evening.party, locked=True))
    evening.send(Regroup("Fridays"))
    evening.join("Di")
    assert "Di" in [member.name for member in evening.party.players]


@pytest.mark.parametrize(("device", "host"), [("Ana", "Ana"), ("stranger", "Bo")])
def test_g7_the_openers_name_alone_gives_no_right_to_the_hosting(device, host):
    evening = opened_by_ana(phase="over")
    evening.act("Ana", "leave")
    evening.send(Join(Who(device), "Ana"))
    for move in evening.offers("Ana", "reclaim"):
        evening.act("Ana", move)
    assert (evening.seat("Ana"), evening.host) == (1, host)


def test_an_opener_with_no_account_is_not_told_to_sign_in_for_their_seat():
    evening = opened_by_ana()
    evening.act("Ana", "crown:2")
    assert "signing in" not in evening.refused("Bo", "rescue:1")
    evening.send(Identify(Who("Ana", 7)))
    assert "signing in" in evening.refused("Bo", "rescue:1")


def test_g7_a_stand_in_is_not_offered_to_close_the_room():
    evening = opened_by_ana()
    assert "Close the room" in evening.page("Ana")
    evening.act("Ana", "crown:2")
    assert "Close the room" not in evening.page("Bo")
    evening.act("Ana", "leave")
    assert "Close the room" in evening.page("Bo")
