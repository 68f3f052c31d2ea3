"""Both games through a week, in three time zones, over Europe's change to summer time."""

import random
from datetime import datetime, timedelta
from unittest import mock
from zoneinfo import ZoneInfo

import pytest
from django.core.cache import cache
from django.utils import timezone

from config.server import periodic
from decks.caching import results
from play import models, pools
from play.live import dispatch, turn_signals
from tests.support.server import PASSWORD
from tests.support.turn_players import START, ZONES

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


def restart():
    """Forgets all that a process keeps, and does what a new worker does first."""
    cache.clear()
    results.clear()
    for digest in filter(None, list(pools.cached_pools)):
        del pools.cached_pools[digest]
    periodic.run_sweepers()


def take_turn(friend, dice, shown):
    """Follows Your turn from the home page, as far as it leads, and notes the rounds and deadlines that are shown."""
    while links := friend.home().all("#your-turn a"):
        assert links[0].get("href") == friend.room
        page = friend.look()
        (time,) = page.all("#timer time")
        local = datetime.fromtimestamp(int(time.get("data-instant")) / 1000, ZoneInfo(ZONES[friend.name]))
        assert time.text == f"{local:%A} {local.day} {local:%B, %H:%M %Z}"
        assert timedelta(0) < local - timezone.now() <= timedelta(days=1)
        shown |= {(friend.name, local.tzname()), *((friend.name, li.get("id")) for li in page.all("#missed .played"))}
        assert friend.move(dice.choice([form for form in page.forms() if form.verb not in ("replace", "refuse")])) == ""


@pytest.mark.parametrize("kind", ["number", "personal"])
def test_a_week_with_restarts_a_missed_deadline_and_a_deleted_account(friends, kind):
    room, dice, shown, heard = friends(kind, count=4, turns=1), random.Random(1), set(), mock.Mock()
    (ana, bo, cy, di), playing = room.people, list(room.people)
    turn_signals.game_ended.connect(heard)
    with mock.patch.object(dispatch.secrets, "token_hex", return_value="seed"):
        room.start()

    late = room.awaited[-1]
    for friend in room.awaited[:-1]:
        take_turn(friend, dice, shown)
    room.wait(hours=23)
    assert "nearly up" in late.told()[0]
    room.wait(hours=2)
    assert "Your time ran out" in late.look().says("#missed")

    for _ in range(100):
        if di in playing and room.state.tables[0].match.round > 1:
            di.post("/accounts/data/", {"username": "di", "password": PASSWORD})
            room.run_jobs()
            playing.remove(di)
            assert "Di" not in ana.look().says("#missed").split()
        for friend in [friend for friend in room.awaited if friend in playing]:
            take_turn(friend, dice, shown)
        if room.state.phase == "over":
            break
        room.wait(hours=22)
        restart()

    game = models.Game.objects.get()
    assert game.ended_at - START > timedelta(days=7)
    assert room.row.moves.filter(event__contains="Tick").count() == 1
    assert not room.row.moves.filter(event__contains="Presence").exists()
    assert room.row.moves.exclude(snapshot="").count() <= 10
    assert sorted(game.seats.values_list("name", flat=True)) == ["", "Ana", "Bo", "Cy"]
    assert {("Ana", "CET"), ("Ana", "CEST"), ("Bo", "EDT"), ("Cy", "JST")} <= shown
    for friend in playing:
        shown |= {(friend.name, li.get("id")) for li in friend.look().all("#missed .played")}
        assert {(friend.name, f"round-{result.number}") for result in game.rounds.all()} <= shown
    assert game.rounds.count() >= 3
    assert sum(["is over" in told for told in friend.told()] == [True] for friend in (ana, bo, cy)) == 2

    room.wait(days=6, hours=23)
    restart()
    assert heard.call_args.kwargs["still_moving"]
    assert ana.look().phase == "over"
    room.wait(hours=2)
    assert ana.client.get(room.path).status_code == 404
    assert ana.client.get(game.get_absolute_url()).status_code == 200
