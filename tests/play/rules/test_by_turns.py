"""G12: what a room does differently in a game by turns."""

from dataclasses import replace

import pytest

from play.rules.room.events import Configure, ExpelAccount, LinkAccount, Outage, ProcessDied, Tick
from play.rules.room.state import HOUR_MS, Identity
from play.rules.room.turns_view import Deadline, StepLength, summaries
from tests.support.rules_driver import PROCESS, TV, HeadDriver, NumbersDriver

HOUR, DAY = 3_600, 86_400
both_games = pytest.mark.parametrize("driver", [HeadDriver, NumbersDriver])


def tasks(table):
    return {device: summary.task for device, summary in summaries(table.room).items() if summary.task}


def finish_round(table):
    table.line_up()
    table.pick("correct")


@both_games
@pytest.mark.parametrize(("pace", "seconds"), [("12h", 12 * HOUR), ("1d", DAY), ("3d", 3 * DAY)])
def test_g12_a_step_lasts_its_pace_whatever_the_timers_and_the_limit_in_minutes(driver, pace, seconds):
    table = driver(pace=pace, timers="off", minutes=5)
    assert (table.seconds_left, table.table.ends) == (seconds, 0)
    assert not table.offers("Ana", "skip")


@both_games
def test_g12_being_offline_means_nothing_and_is_never_logged(driver):
    table = driver(pace="1d")
    before = table.room
    table.offline("Ana", "Bo", "Cy")
    table.send(ProcessDied(PROCESS, table.now))
    table.send(Outage(table.now, table.now + 1))
    table.wait(DAY - 1)
    assert table.room is before
    assert (table.host, table.marks) == ("Ana", {})


def test_g12_a_lobby_that_changes_its_pace_forgets_who_is_offline():
    table = NumbersDriver(begin=False)
    table.offline("Ana")
    table.send(Configure(Identity("Ana"), replace(table.party.setup, pace="1d")))
    table.wait(DAY)
    assert table.marks == {"Ana": "host"}
    assert not table.offers("Bo", "reclaim")


def test_g12_the_default_applies_at_the_deadline_and_its_player_is_told():
    table = NumbersDriver(4, pace="1d")
    *prompt, late = table.awaited
    for name in prompt:
        table.tap(name, "write", "3")
    table.run_out()
    assert dict(table.game.round.numbers)[table.seat(late)] is None
    assert (table.awaited, table.seconds_left) == (prompt, DAY)
    assert table.see(late).missed.timed_out


def test_g12_nobody_has_to_be_ready_and_a_reveal_is_shown_until_it_is_seen_or_one_moves():
    table = NumbersDriver(4, pace="1d")
    finish_round(table)
    assert table.game.match.round == 2
    assert all(table.see(name).missed[:2] == (1, 1) for name in table.players)
    mover, reader, _ = table.awaited
    table.tap(mover, "write", "3")
    table.act(reader, table.see(reader).missed.move)
    assert {name for name in table.players if not table.see(name).missed} == {mover, reader}
    assert "moved on" in table.refused(table.chair, "seen:1:2")


def test_g12_somebody_who_missed_two_reveals_is_shown_both():
    table = NumbersDriver(pace="1d")
    table.join("Di", watching=True)
    finish_round(table)
    finish_round(table)
    assert table.see("Di").missed[:2] == (1, 2)


def test_g12_below_three_players_the_game_waits_a_step_for_a_latecomer():
    table = NumbersDriver(pace="1d")
    table.act(table.awaited[0], "leave")
    assert (table.phase, table.seconds_left, tasks(table)) == ("waiting", DAY, {})
    assert "two minutes" not in table.page(TV)
    table.wait(DAY - HOUR)
    table.join("Di")
    assert table.phase != "waiting"
    assert table.seconds_left >= 6 * HOUR


@both_games
def test_g12_a_game_in_which_everyone_has_stopped_moving_ends_within_a_few_steps(driver):
    table = driver(5, pace="1d", turns=2)
    table.wait(7 * DAY)
    assert table.room.phase == "over"
    assert not table.game.match.has_quorum


def test_g12_whoever_is_being_skipped_is_asked_to_come_back():
    table = NumbersDriver(pace="1d", turns=2)
    table.wait(2 * DAY)
    away = next(name for name, mark in table.marks.items() if mark == "away")
    assert tasks(table) == {away: "return"}
    table.tap(away, "return")
    assert table.phase != "waiting"


def test_g12_a_pause_stops_the_clock_and_ends_by_itself_after_two_weeks():
    table = NumbersDriver(pace="1d")
    table.wait(DAY - 60)
    table.act("Ana", "pause::on")
    table.wait(14 * DAY - 1)
    assert (table.phase, tasks(table)) == ("paused", {})
    table.wait(1)
    assert (table.party.paused, table.seconds_left) == (False, 6 * HOUR)


def test_g12_a_deadline_that_passed_in_an_outage_is_put_back_once():
    table = NumbersDriver(pace="1d")
    awaited = table.awaited
    table.now += 30 * HOUR_MS
    table.send(Tick())
    assert (table.game.match.round, table.awaited, table.seconds_left) == (1, awaited, 6 * HOUR)
    table.now += 30 * HOUR_MS
    table.send(Tick())
    assert (table.game.match.round, table.seconds_left) == (2, DAY)


def test_g12_hosting_passes_to_a_player_when_the_host_deletes_their_account():
    table = NumbersDriver(1, pace="1d", begin=False)
    table.join("Watcher", watching=True)
    table.join("Bo")
    table.send(LinkAccount(Identity("Ana", 7)))
    table.send(ExpelAccount(7))
    assert table.host == "Bo"


def test_g2_an_unanswered_proposal_of_black_cards_is_that_players_turn():
    table = NumbersDriver(pace="1d", black=True, begin=False)
    table.tap("Bo", "consent", at=1)
    assert tasks(table) == {"Ana": "consent", "Cy": "consent"}


def test_it_is_the_hosts_turn_once_enough_have_joined():
    table = NumbersDriver(2, pace="1d", begin=False)
    assert tasks(table) == {}
    table.join("Cy")
    assert tasks(table) == {"Ana": "start"}


def test_a_step_has_one_nudge_which_only_somebody_who_is_waiting_may_send():
    table = NumbersDriver(4, pace="1d")
    done, other, late = table.awaited
    assert not table.offers(done, "nudge")
    table.tap(done, "write", "3")
    table.tap(other, "write", "3")
    move = table.tap(done, "nudge")
    assert table.refused(other, move) == "They have been nudged already."
    assert [device for device, summary in summaries(table.room).items() if summary.nudged] == [late]
    table.tap(late, "write", "3")
    table.tap(done, "dummy")
    assert "moved on" in table.refused(done, move)
    assert table.offers(done, "nudge")


def test_b18_the_answerer_learns_no_step_deadline_or_name_from_the_page_the_summary_or_a_nudge():
    table = NumbersDriver(4, pace="1d")
    answerer, (first, *rest) = table.chair, table.awaited
    table.tap(answerer, "nudge")
    before = table.page(answerer), summaries(table.room)[answerer]
    assert (type(table.see(answerer).timer), type(table.see(first).timer)) == (StepLength, Deadline)
    moves = [(name, "write") for name in (first, *rest)] + [(first, "dummy"), (first, "nudge"), (rest[0], "dummy")]
    for name, verb in moves:
        table.wait(HOUR)
        table.tap(name, verb, "3")
        assert (table.page(answerer), summaries(table.room)[answerer]) == before
    assert summaries(table.room)[first].awaited == (rest[1],)


def test_a_live_game_has_no_nudge_and_no_summaries():
    table = NumbersDriver()
    assert "moved on" in table.refused(table.chair, "nudge:1.1.any")
    assert summaries(table.room) == {}
