"""Leaving, arriving late, going offline, and what the end of a game then says."""

import pytest

from play.live import move_log
from play.rules import codec
from play.rules.base import MoveRefused
from play.rules.room.events import (
    Act,
    ClaimSeat,
    ExpelAccount,
    Join,
    LinkAccount,
    Outage,
    Presence,
    ProcessDied,
    Tick,
    Withdraw,
)
from play.rules.room.state import Identity
from tests.support.rules_driver import PROCESS, SECOND_MS, TV, HeadDriver, NumbersDriver


def at_reveal(**settings):
    driver = NumbersDriver(4, **settings)
    driver.line_up()
    driver.pick("correct")
    return driver


def with_a_point_for_bo_who_then_leaves(how="leave"):
    """Bo scores in round one, is questioned in round two, and is gone in round three of five."""
    driver = HeadDriver(5, turns=1)
    driver.round_won_by("Bo")
    driver.question()
    driver.guess("Cy", right=True)
    driver.act(*(("Bo", "leave") if how == "leave" else ("Ana", "remove:2")))
    driver.next_round()
    return driver


@pytest.mark.parametrize("how", ["leave", "remove"])
@pytest.mark.parametrize(("device", "name"), [("Bo", "Bo"), ("Bo", "Robert"), ("laptop", "bo")])
def test_g8_someone_who_comes_back_has_their_score_and_gets_no_extra_turn(how, device, name):
    driver = with_a_point_for_bo_who_then_leaves(how)
    driver.send(Join(Identity(device), name))
    driver.online(name)
    chairs = []
    while driver.phase != "over":
        chairs.append(driver.chair)
        driver.round_won_by(None)
    assert chairs == ["Cy", "Di", "Ed"]
    assert driver.scores[name] == 2


def test_g8_someone_who_is_back_only_for_the_last_round_can_still_win():
    driver = with_a_point_for_bo_who_then_leaves()
    driver.round_won_by(None)
    driver.round_won_by(None)
    driver.join("Bo")
    assert "Your score still counts." in driver.page("Bo")
    driver.round_won_by(None)
    assert driver.winners == ["Bo"]


def test_g8_a_name_alone_does_not_open_a_seat_that_holds_a_secret_of_the_round():
    driver = NumbersDriver(5)
    writer = driver.others[0]
    driver.act(writer, "leave")
    with pytest.raises(MoveRefused, match="already called"):
        driver.send(Join(Identity("another browser"), writer))


def test_g8_a_latecomer_in_the_last_round_is_promised_no_seat():
    driver = NumbersDriver()
    driver.join("Di")
    assert "will take a free seat" in driver.page("Di")
    driver.tap("Ana", "last")
    assert "You can play in the next game." in driver.page("Di")


def test_a_crowds_overview_has_its_latecomers_and_at_the_end_its_recaps():
    driver = NumbersDriver(8, table_size=4)
    driver.join("Zed")
    assert driver.see(TV).story.people == 9
    assert "<bdi>Zed</bdi>" in driver.page(TV).partition('class="overview')[2].partition("</div>")[0]
    assert "/games/" not in driver.page(TV)
    driver.tap("Ana", "stop")
    assert all(f'href="/games/{table.key}/"' in driver.page(TV) for table in driver.room.tables)


def test_g6_a_reveal_waits_thirty_seconds_for_someone_who_has_just_gone_offline():
    driver = at_reveal(timers="off")
    driver.offline("Di")
    driver.wait(5)
    for name in ("Ana", "Bo", "Cy"):
        driver.tap(name, "ready")
    assert (driver.see("Ana").awaited.names, driver.seconds_left) == (("Di",), 25)
    driver.run_out()
    assert driver.see(TV).bar.round == 2


def test_g6_a_reveal_does_not_wait_for_someone_who_has_long_been_offline():
    driver = at_reveal(timers="off")
    driver.offline("Di")
    driver.wait(30)
    for name in ("Ana", "Bo", "Cy"):
        driver.tap(name, "ready")
    assert driver.see(TV).bar.round == 2


@pytest.mark.parametrize("cause", ["restart", "locked phones"])
def test_g6_the_first_player_back_at_a_reveal_cannot_skip_it_for_the_others(cause):
    driver = at_reveal()
    driver.join("Gran", watching=True)
    driver.tap("Bo", "ready")
    since = driver.now
    if cause == "restart":
        driver.now += 600 * SECOND_MS
        driver.send(ProcessDied(PROCESS, since))
        driver.send(Outage(since, driver.now))
    else:
        driver.offline(*driver.players)
        driver.wait(600)
    driver.online("Bo")
    driver.wait(15)
    assert driver.phase == "reveal"


def test_a_lifted_cover_can_be_put_back():
    driver = HeadDriver(1, begin=False)
    driver.share("Ana", "Bo", "Cy")
    driver.start()
    covered = driver.page("Ana")
    assert not driver.offers("Ana", "cover")
    driver.tap("Ana", "uncover")
    assert driver.offers("Ana", "ask")
    driver.tap("Ana", "cover")
    assert driver.page("Ana") == covered


def test_a_game_that_ends_before_its_first_round_does_has_no_winner():
    driver = NumbersDriver(4)
    driver.line_up()
    driver.pick(driver.others[0])
    assert max(driver.scores.values()) == 2
    driver.tap("Ana", "stop")
    assert driver.winners == []

    driver = at_reveal()
    driver.tap("Ana", "stop")
    assert driver.winners == [driver.chair]


@pytest.mark.parametrize("how", ["withdrawn", "account deleted"])
def test_a_name_that_is_taken_out_leaves_the_podium(how):
    driver = at_reveal()
    winner = driver.chair
    driver.tap("Ana", "stop")
    driver.send(LinkAccount(Identity(winner, 7)))
    driver.send(Withdraw(driver.table.key, driver.seat(winner)) if how == "withdrawn" else ExpelAccount(7))
    play = driver.see(TV)
    assert repr(winner) not in repr((play.status, play.story, play.pad))
    assert f"<bdi>Player {driver.seat(winner)}</bdi>" in driver.page(TV)


@pytest.mark.parametrize("name", ["Ana\u034f", "Ana\ufe0e", "\u0410na", "\u115f", "\u202eAna"])
def test_a_name_that_is_blank_or_looks_like_another_is_refused(name):
    with pytest.raises(MoveRefused, match=r"already called|Type a name"):
        HeadDriver(begin=False).send(Join(Identity("stranger"), name))


def replayed_as_version_1(driver, *events):
    first = move_log.LogEntry(1, driver.now, 1, codec.dumps(Tick()), codec.dumps(driver.room))
    rest = [
        move_log.LogEntry(n, driver.now + seconds * SECOND_MS, 1, codec.dumps(e))
        for n, (seconds, e) in enumerate(events, 2)
    ]
    driver.room = move_log.replay(None, [first, *rest])


def test_an_upgrade_keeps_a_name_that_would_now_be_refused():
    driver = HeadDriver(begin=False)
    replayed_as_version_1(driver, (0, Join(Identity("a"), "\u0410na")), (0, Join(Identity("b"), "Ed")))
    assert [(member.seat, member.name) for member in driver.party.members[3:]] == [(4, "\u0410na"), (5, "Ed")]


def test_an_upgrade_keeps_what_a_guest_did_after_the_hosting_passed_in_the_lobby():
    driver = HeadDriver(begin=False)
    replayed_as_version_1(
        driver, (0, Presence(PROCESS, left=(1,))), (30, Tick()), (31, Act(Identity("Bo"), "lock::on"))
    )
    assert (driver.host, driver.party.locked) == ("Bo", True)


def test_an_upgrade_does_not_go_back_to_a_reveal_that_was_left_without_someone_offline():
    driver = at_reveal()
    ready = [(1, Act(Identity(name), driver.offers(name, "ready")[0])) for name in ("Ana", "Bo", "Cy")]
    replayed_as_version_1(driver, (0, Presence(PROCESS, left=(4,))), *ready)
    assert driver.see(TV).bar.round == 2


def test_an_upgrade_keeps_the_seat_numbers_that_later_moves_name():
    driver = with_a_point_for_bo_who_then_leaves()
    joins = [(0, Join(Identity("Bo"), "Robert")), (0, Join(Identity("Flo"), "Flo"))]
    replayed_as_version_1(driver, *joins, (1, Act(Identity("Ana"), "ban:6")))
    assert [member.name for member in driver.party.players] == ["Ana", "Cy", "Di", "Ed", "Flo"]


def test_an_upgrade_keeps_what_an_account_did_after_its_seat_was_copied_by_a_link():
    driver = HeadDriver(begin=False)
    driver.send(LinkAccount(Identity("Ana", 7)))
    replayed_as_version_1(driver, (0, ClaimSeat(Identity("laptop"), 1, 0)), (1, Act(Identity("Ana", 7), "lock::on")))
    assert driver.party.locked
