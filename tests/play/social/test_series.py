"""A group's games by turns, each of which starts when the last one ends."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts import suspension
from play.live import turn_signals
from play.models import Game, Group, Room, Series
from play.rooms import by_turns, gateway, moderation
from play.social import series
from tests.support.http_players import play

pytestmark = pytest.mark.slow

START = {"pace": "12h"}


@pytest.fixture
def group(ana, bo, deck):
    """Ana's group, with a deck and games of one round."""
    link = ana.post("/groups/new/", {"group_name": "Fridays", "deck": deck.slug, "rounds": 1})["location"]
    bo.post(link + "join/", {})
    return Group.objects.get()


@pytest.fixture
def people(ana, bo, cy, link):
    """Three members, whose first game by turns has started."""
    cy.post(link + "join/", {})
    for _ in range(2):
        ana.post(link + "turns/", START)
    for person in (ana, bo, cy):
        person.room = Room.objects.get().get_absolute_url()
    return [ana, bo, cy]


def open_room():
    return gateway.get_state(Room.objects.get(closed_at=None).code)


def players():
    return [member.name for member in open_room().party.players]


def answerer():
    room = open_room()
    return room.party.member(room.tables[0].match.chair).name


@pytest.fixture
def finish(people, run_jobs):
    """Returns a function that plays the game out, and lets the podium's time pass."""

    def play_out():
        play(people, avoid=("replace",))
        run_jobs()
        assert people[0].look().phase == "over"
        assert "Stay at the table" not in people[1].look().says("#status")
        with time_machine.travel(timezone.now() + turn_signals.PODIUM_TIME):
            run_jobs()

    return play_out


def test_it_takes_three_members_and_no_planned_evening(ana, cy, link):
    assert "needs 3 members" in ana.send(link + "turns/", **START)
    cy.post(link + "join/", {})
    ana.post(link + "evening/", {"day": timezone.localdate() + timedelta(2), "at": "20:00", "zone": "UTC"})
    assert "Cancel that first" in ana.send(link + "turns/", **START)
    assert not Room.objects.exists()


def test_the_next_game_starts_once_with_the_members_of_the_day(people, account, link, finish):
    namesake, absent = account("Ana2"), account("Ed")
    namesake.user.display_name = "ana"
    namesake.user.save()
    for person in (namesake, absent):
        person.post(link + "join/", {})
    absent.post(link + "take-part/", {"plays": "off"})
    assert players() == ["Ana", "Bo", "Cy"]
    first = Game.objects.get()

    finish()
    turn_signals.announce.call(room=first.room_id, game=first.pk, still_moving=True)

    assert (Game.objects.count(), Game.objects.filter(ended_at=None).count()) == (2, 1)
    assert players() == ["Ana", "Bo", "Cy", "ana 2"]
    assert "under way" in absent.page(link).says("#meeting")


def test_the_next_games_table_leads_to_the_last_ones_recap(people, finish):
    first = Game.objects.get()
    assert not people[0].look().all(".last-game")
    finish()
    assert [link.get("href") for link in people[0].look().all(".last-game a")] == [first.get_absolute_url()]


def test_a_host_stops_it_after_this_game(people, link, finish):
    assert people[1].post(link + "turns/", {"do": "stop"}).status_code == 403
    people[0].post(link + "turns/", {"do": "stop"})
    finish()
    assert Game.objects.count() == 1
    assert "A host stopped" in people[1].page(link).says("#meeting")


def test_a_host_can_take_back_a_stop_while_the_game_is_under_way(people, link, run_jobs):
    for fields in ({"do": "stop"}, {}):
        people[0].post(link + "turns/", fields)
    run_jobs()
    assert "under way" in people[1].page(link).says("#meeting")
    assert [notice for notice in people[1].notices if "Fridays”" in notice and "by turns" in notice] == [
        "“Fridays” goes on playing by turns."
    ]
    assert Room.objects.count() == 1


def test_it_stops_when_nobody_moves_and_can_be_started_again(people, link, run_jobs):
    ana, bo, _ = people
    with time_machine.travel(timezone.now()) as clock:
        for _ in range(12):
            clock.shift(timedelta(hours=13))
            by_turns.schedule()
            run_jobs()
            if Series.objects.get().stopped:
                break
        assert Game.objects.count() == 1
        assert "not played to its end" in bo.page(link).says("#meeting")
        assert any("no more games by turns" in notice for notice in bo.notices)

        assert "under way" in ana.send(link + "turns/", **START)
        run_jobs()
        assert players() == ["Ana", "Bo", "Cy"]
        assert not any("no more games by turns" in notice for notice in bo.notices)


def test_somebody_who_sat_out_can_ask_for_a_seat_once_it_has_stopped(people, link):
    ana, bo, cy = people
    # The Answerer is drawn by chance, and their leaving would end a game of one round before the host could.
    writer, other = (cy, bo) if answerer() == "Bo" else (bo, cy)
    writer.post(link + "take-part/", {"plays": "off"})
    assert players() == ["Ana", other.name]
    ana.post(link + "turns/", {"do": "stop"})
    assert not ana.move("stop:1")
    assert "needs 3 members" in ana.send(link + "turns/", **START)

    assert "Seat me in the next game" in writer.page(link).says("main")
    writer.post(link + "take-part/", {"plays": "on"})
    ana.post(link + "turns/", START)
    assert players() == ["Ana", "Bo", "Cy"]


def test_somebody_who_sits_out_and_comes_back_keeps_their_name(ana, bo, cy, account, link, run_jobs):
    di = account("Di")
    for person in (cy, di):
        person.post(link + "join/", {})
    ana.post(link + "turns/", START)
    for plays in ("off", "on"):
        di.post(link + "take-part/", {"plays": plays})
    for person in (ana, bo, cy):
        person.room = Room.objects.get().get_absolute_url()
    play([ana, bo, cy], avoid=("replace",))
    with time_machine.travel(timezone.now() + turn_signals.PODIUM_TIME):
        run_jobs()
    assert sorted(players()) == ["Ana", "Bo", "Cy", "Di"]


def test_the_next_game_waits_while_the_owner_is_suspended(people, link, run_jobs):
    play(people, avoid=("replace",))
    assert "the next starts shortly" in people[1].page(link).says("#meeting")
    owner = people[0].user
    suspension.suspend(user=owner)
    moderation.drop_sockets(owner)
    assert players() == ["Bo", "Cy"]
    with time_machine.travel(timezone.now() + turn_signals.PODIUM_TIME) as clock:
        run_jobs()
        assert Game.objects.count() == 1
        suspension.reinstate(user=owner)
        clock.shift(series.SUSPENSION_RETRY)
        run_jobs()
    assert (Game.objects.count(), sorted(players())) == (2, ["Ana", "Bo", "Cy"])


def test_leaving_the_group_gives_up_the_seat(people, link, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        people[1].post(link + "leave/", {})
    assert players() == ["Ana", "Cy"]


def test_a_group_that_goes_back_to_evenings_opens_a_live_room(people, link):
    ana, evening = people[0], {"day": timezone.localdate() + timedelta(2), "at": "20:00", "zone": "UTC"}
    assert "Stop that first" in ana.send(link + "evening/", **evening)
    ana.post(link + "turns/", {"do": "stop"})
    ana.move("stop")
    ana.post(link + "evening/", evening)

    room = ana.post(link + "meet/", {})["location"]

    assert room != ana.room
    assert not gateway.get_state(room.split("/")[2]).party.setup.by_turns


def test_a_group_too_large_for_one_table_plays_at_two(ana, account, link):
    for name in ("Cy", "Di", "Ed", "Flo", "Gus"):
        account(name).post(link + "join/", {})
    ana.post(link + "turns/", START)
    assert (len(players()), Game.objects.count()) == (7, 2)


def test_a_group_that_outgrows_its_table_seats_everybody_in_the_next_game(people, account, link, finish):
    for name in ("Di", "Ed", "Flo", "Gus"):
        account(name).post(link + "join/", {})
    finish()
    assert (len(players()), Game.objects.filter(ended_at=None).count()) == (7, 2)
