"""A room by turns while nobody is there: its deadlines, its closing, and what still reaches it."""

from datetime import timedelta
from unittest import mock

import pytest
from asgiref.sync import async_to_sync

from accounts import suspension
from config.server import periodic
from decks.models import Deck
from jobs import queue, running
from play import models
from play.live import live_room, move_log, turn_signals
from play.live.hub import hub
from play.rooms import by_turns, cleanup, lifecycle
from play.rules import VERSION
from play.rules.room.events import Tick


def ticks(room):
    return room.row.moves.filter(event__contains="Tick").count()


@pytest.mark.slow
def test_a_deadline_fires_once_however_often_its_job_runs(friends):
    room = friends().start()
    room.wait(hours=23)
    assert ticks(room) == 0
    room.wait(hours=2)
    by_turns.run_due.call()
    assert (ticks(room), room.state.tables[0].match.round) == (1, 2)


def test_a_deadline_fires_once_in_a_worker_and_a_server_that_both_hold_the_room(friends):
    room = friends().start()
    in_server = async_to_sync(hub.load)(room.code).live
    room.wait(hours=25)
    assert in_server.state.tables[0].match.round == 1
    async_to_sync(in_server.submit)(Tick())
    assert (ticks(room), in_server.state) == (1, room.state)


@pytest.mark.slow
def test_a_deadline_and_a_games_end_wait_for_no_job_of_another_queue(friends, time_machine):
    room, heard = friends(rounds=1), mock.Mock()
    by_turns.schedule()  # the last sweep, when only the lobby's closing was due
    room.start()
    turn_signals.game_ended.connect(heard)
    for _ in range(25):
        time_machine.shift(timedelta(hours=1, seconds=1))
        while attempt := running.claim(running.due().filter(queue_name=queue.GAMES)):
            assert running.run(attempt) is None
    assert (ticks(room), heard.call_count) == (1, 1)


def test_no_sweeper_loads_or_closes_a_lobby_that_fills_over_days_but_an_abandoned_one_closes(friends, caplog):
    room = friends(count=2)
    with mock.patch.object(hub, "load", side_effect=AssertionError):
        room.wait(days=13)
        periodic.run_sweepers()
    assert (room.row.closed_at, caplog.text) == (None, "")
    room.wait(days=2)
    assert room.row.closed_at


def test_a_waiting_games_pool_is_swept_only_once_and_goes_after_its_room(friends):
    room = friends().start()
    room.wait(hours=2)
    cleanup.sweep()
    assert models.Pool.objects.get().used_at is None
    lifecycle.close(room.code)
    room.wait(hours=2)
    cleanup.sweep()
    assert not models.Pool.objects.exists()


def test_a_room_that_fails_does_not_hold_up_the_others(friends, time_machine, caplog):
    room = friends().start()
    broken = models.Room.objects.create(due_at=1)
    broken.moves.create(number=1, at=1, rules=VERSION, event="", snapshot="{")
    room.wait(hours=25)
    assert ticks(room) == 1
    assert "will be tried again" in caplog.text


@pytest.mark.slow
def test_an_upgrade_replays_no_move_so_a_round_keeps_every_number(friends):
    room = friends(count=4).start()
    for writer in room.awaited[:2]:
        writer.move("write", "41")
    before = room.state
    with (
        mock.patch.object(move_log, "VERSION", VERSION + 1),
        mock.patch.object(live_room, "VERSION", VERSION + 1),
        mock.patch.object(move_log, "apply_entry", side_effect=AssertionError("These rules cannot replay that")),
    ):
        assert room.state == before
        assert room.awaited[0].move("write", "41") == ""
        assert [number for _, number in room.state.tables[0].game.round.numbers] == [4_100] * 3


@pytest.mark.slow
def test_a_takedown_reaches_a_waiting_game_before_anybody_sees_it_again(friends):
    room = friends().start()
    writer = room.awaited[0]
    assert "Standard question" in writer.look().says()
    Deck.objects.update(taken_down=True)
    assert "Standard question" not in writer.look().says()


@pytest.mark.slow
def test_a_suspended_account_loses_its_seat_in_a_waiting_game(friends, moderator, django_capture_on_commit_callbacks):
    room = friends(count=4).start()
    writer = room.awaited[0]
    with django_capture_on_commit_callbacks(execute=True):
        suspension.suspend(user=writer.user)
    assert writer not in room.awaited
    assert (writer.told(), room.row.summaries.count()) == ([], 3)


@pytest.mark.slow
def test_a_computer_player_moves_with_nobody_there(friends):
    room = friends(count=1)
    for _ in range(3):
        room.host.move("robot")
    room.start().wait(minutes=1)
    assert [summary.yours for summary in room.row.summaries.all()] == [True]
    assert len(room.state.tables[0].game.round.numbers) >= 2


@pytest.mark.slow
def test_the_end_is_announced_with_whether_people_still_move_and_a_job_can_start_the_next_game(friends):
    room, heard = friends(count=4).start(), mock.Mock()
    turn_signals.game_ended.connect(heard)
    try:
        room.host.move("stop:1")
        room.run_jobs()
        assert by_turns.start_next_game(room.code)
        assert not by_turns.start_next_game(room.code)
        assert all("your turn" in writer.told()[-1] for writer in room.awaited)
        room.wait(days=5)
    finally:
        turn_signals.game_ended.disconnect(heard)
    assert [(call.kwargs["code"], call.kwargs["still_moving"]) for call in heard.mock_calls] == [(room.code, False)] * 2
    assert not by_turns.start_next_game(room.code), "Those who were being skipped only watch, which leaves too few"


@pytest.mark.slow
def test_a_room_that_goes_on_from_game_to_game_does_not_keep_what_was_typed_in_earlier_ones(friends):
    room = friends(count=4, rounds=1).start()
    room.awaited[0].move("write", "31337")
    while room.awaited:
        room.awaited[0].move(room.awaited[0].look().forms()[0])
    typed = room.row.moves.filter(event__contains="31337")
    room.wait(hours=2)
    assert typed.exists()
    for game in (2, 3):
        assert by_turns.start_next_game(room.code)
        assert room.host.move(f"stop:{game}") == ""
    assert not typed.exists()
