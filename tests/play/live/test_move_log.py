"""What a room's log keeps, and what cannot stop it from being written."""

import pytest
from django.db.models import F

from play import models
from play.live import move_log
from play.results import recording
from play.rooms import cleanup, gateway, lifecycle
from tests.support.http_players import play


@pytest.mark.slow
def test_a_long_log_loses_only_what_comes_before_an_old_snapshot(gather, make_deck, monkeypatch):
    people = gather(make_deck(20, kind="number"))
    play(people, until=lambda page: "Round 2" in page.says("#bar"))
    second_round = models.Move.objects.exclude(snapshot="").latest("number").number
    models.Move.objects.update(at=F("at") - 2 * cleanup.LOG_RETENTION_MS)
    play(people, until=lambda page: "Round 3" in page.says("#bar"))
    seen = people[0].look().says()

    cleanup.sweep()
    assert models.Move.objects.earliest("number").number == 1
    monkeypatch.setattr(cleanup, "TRIM_ABOVE_MOVES", 5)
    cleanup.sweep()

    assert models.Move.objects.earliest("number").number == second_round
    assert people[0].look().says() == seen


@pytest.mark.django_db(transaction=True)
def test_a_result_that_fails_only_at_the_commit_holds_up_no_move_and_no_other_result(caplog):
    orphan, healthy = (models.Room.objects.create().pk for _ in range(2))
    entry = move_log.LogEntry(1, 0, 1, "")

    won = move_log.append(
        [
            move_log.PendingMove(orphan, entry, [lambda: models.RoundResult.objects.create(game_id="gone", number=1)]),
            move_log.PendingMove(healthy, entry, [lambda: models.Game.objects.create(key="kept")]),
        ]
    )

    assert won == [True, True]
    assert (models.Move.objects.count(), models.Game.objects.count(), models.RoundResult.objects.count()) == (2, 1, 0)
    assert "could not be kept" in caplog.text


def test_a_game_that_ends_as_its_room_closes_leaves_no_empty_recap(gather, make_deck):
    host, *_ = gather(make_deck(12))
    host.move("start")
    code = host.room.split("/")[2]
    state = gateway.get_state(code)
    lifecycle.close(code)

    recording.end_game(state.party, state.tables[0], 1)

    assert models.Game.objects.get().ended_at is None
