"""The home page, the menu, the notices and the table's page, for a game by turns."""

import io
import json
import zipfile
from unittest import mock

import pytest
from django.test import Client

from accounts import personal_data
from decks.caching import stamp
from play.live.hub import hub
from play.rooms import by_turns
from tests.support.http_players import HttpPlayer, Page
from tests.support.server import PASSWORD
from tests.support.turn_players import Friends


@pytest.mark.slow
def test_your_turn_heads_the_home_page_of_those_awaited_guests_too_and_loads_no_room(friends):
    room = friends(guests=("Bo", "Cy")).start()
    writers, answerer = room.awaited, room.chair
    with mock.patch.object(hub, "load", side_effect=AssertionError):
        for writer in writers:
            first = writer.home().all("main > section")[0]
            assert (first.get("id"), first.cssselect("a")[0].get("href")) == ("your-turn", room.path)
        home = answerer.home()
    assert not home.all("#your-turn, #their-turn time")
    assert "Waiting for the others" in home.says("#their-turn")


@pytest.mark.slow
def test_the_count_on_a_cached_page_is_never_stale_and_a_move_leaves_the_cache_alone(friends):
    room = friends().start()
    first, second = room.awaited
    assert [first.count_in_menu(), first.count_in_menu(), room.chair.count_in_menu()] == [1, 1, 0]
    before = stamp.read()
    first.move("write")
    assert first.count_in_menu() == 0
    second.move("write")
    assert first.count_in_menu() == 1
    assert stamp.read() == before


@pytest.mark.slow
def test_a_player_is_told_of_a_turn_a_nudge_and_a_near_deadline_until_they_move(friends):
    room = friends().start()
    quick, slow = room.awaited
    assert [told.split(" in ")[0] for told in slow.told()] == ["It is your turn"]
    quick.move("write")
    quick.move("nudge")
    assert [told.split(":")[0] for told in slow.told()] == ["A nudge"]
    room.wait(hours=21)
    assert ["nearly up" in told for told in slow.told()] == [True]
    assert quick.told() == room.chair.told() == []
    slow.move("write")
    assert (slow.told(), len(quick.told())) == ([], 1)
    room.host.post(room.path + "close/", {})
    assert (quick.told(), quick.count_in_menu()) == ([], 0)


@pytest.mark.slow
def test_a_table_leads_to_the_most_urgent_of_the_readers_other_turns(friends, make_deck):
    here = friends(kind="personal").start()
    assert not any(friend.look().all(".next-game") for friend in here.people)
    deck = make_deck(30, kind="number").slug
    _slow, urgent = (Friends(here.people, deck, here.time, here.run_jobs, pace=pace).start() for pace in ("3d", "12h"))
    (link,) = Page(urgent.awaited[0].client.get(here.path).text).all(".next-game")
    assert link.get("href") == urgent.path


def test_a_guest_who_signs_up_keeps_their_seat_on_any_device(friends, django_capture_on_commit_callbacks, client):
    room = friends(guests=("Bo",))
    guest = room.people[1]
    assert guest.look().all(".keep-seat a")[0].get("href") == f"/accounts/signup/?next={room.path}"
    with django_capture_on_commit_callbacks(execute=True):
        guest.post("/accounts/signup/", {"username": "bo", "password1": PASSWORD})
    client.login(username="bo", password=PASSWORD)
    assert Page(client.get("/").text).all(f"[data-room={room.code}]")
    page = Page(client.get(room.path).text)
    assert page.says("#me bdi") == "Bo"
    assert not page.all(".keep-seat")


@pytest.mark.slow
def test_a_missed_reveal_comes_before_the_move_and_only_for_members(friends, client):
    room = friends().start()
    while room.state.tables[0].match.round == 1:
        mover = room.awaited[0]
        mover.move(mover.look().forms()[0])
    writer = room.awaited[0]
    page = writer.look()
    assert "Standard question" in page.says("#missed #round-1")
    assert page.text.index('id="missed"') < page.text.index('id="turn"')
    assert {form.verb for form in page.forms()} == {"write", "replace"}
    fetched = {"path": room.path + "missed/", "headers": {"HX-Request": "true"}}
    assert Page(writer.client.get(**fetched).text).says("#round-1") == page.says("#round-1")
    assert client.get(**fetched).text == ""
    writer.move("seen")
    assert writer.look().says("#missed") == ""


def test_an_unknown_pace_is_refused_by_name_and_the_lobby_can_change_it(friends):
    room = friends(count=1, pace="3d")
    assert "three days" in room.host.look().says("#plan")
    assert "2w is not one of" in room.host.post(room.path + "setup/", {"keep": "0", "pace": "2w"}).text
    room.host.post(room.path + "setup/", {"keep": "0", "pace": "live"})
    assert (room.row.due_at, room.row.summaries.count()) == (None, 0)


def test_a_name_is_only_text_on_the_home_page(friends):
    room = friends(count=2)
    HttpPlayer(Client(), "<img src=x>", room.path).join()
    home = room.host.home()
    assert "<img src=x>" in home.says("#your-turn")
    assert not home.all("#your-turn img")


@pytest.mark.slow
def test_a_game_that_is_under_way_is_in_its_players_download(friends):
    room = friends().start()
    with zipfile.ZipFile(io.BytesIO(personal_data.build_archive(room.awaited[0].user))) as archive:
        listed = json.loads(archive.read("games_by_turns.json"))
    assert listed == [{"link": room.path, "kind": "number", "phase": "playing", "yours": True}]


@pytest.mark.slow
def test_a_games_end_stays_unread_at_the_table_of_the_next_one(friends):
    room = friends().start()
    absent = room.people[1]
    room.host.move("stop:1")
    assert by_turns.start_next_game(room.code)
    absent.look()
    assert ["is over" in str(notice) for notice in absent.user.notices.filter(read_at=None)] == [True]
    room.host.move("stop:2")
    absent.look()
    assert not absent.user.notices.filter(read_at=None).exists()
