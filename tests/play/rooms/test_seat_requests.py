"""The pages for asking for a seat from another browser, for a screen at a locked room, and for a group's hosts."""

import pytest
from django.test import Client

from play.live.heartbeat import PROCESS_ID
from play.models import Group, Room
from play.rooms import gateway
from play.rules.room import host_handover
from play.rules.room.events import Presence, Tick
from play.rules.room.seat_transfers import MAX_REQUESTS
from tests.play.rooms.test_joining import seat_link
from tests.support.http_players import HttpPlayer, Page


@pytest.fixture
def people(gather, make_deck):
    return gather(make_deck(20))


def ask(room, name, client=None):
    person = HttpPlayer(client or Client(), name, room)
    person.answer = person.post(room, {"ask": name})
    return person


def offered_moves(host):
    return [form.move for form in host.look().forms("#offers")]


def test_someone_whose_name_is_taken_can_ask_for_the_seat_and_the_old_browser_loses_it(people):
    ana, old, _ = people
    new = HttpPlayer(Client(), "bo", ana.room)
    offer = Page(new.post(ana.room, {"name": "bo"}).text).all("input[type=hidden][name=ask]")[0]
    new.post(ana.room, {"ask": offer.value})
    assert "Waiting for the host" in new.look().says("main")
    assert "asking for Bo’s seat" in ana.look().says("#offers")
    assert not old.look().says("#offers")

    yes, _ = offered_moves(ana)
    assert not ana.move(yes)

    assert new.client.get(ana.room + "?asked").headers["location"] == ana.room
    assert "Bo" in new.look().says("#me")
    assert "Your seat is on another device." in old.look().says("main")
    assert "has been answered" in ana.move(yes)


def test_a_request_that_is_refused_says_so_and_moves_nothing(people):
    ana, bo, _ = people
    stranger = ask(ana.room, "Bo")
    ana.move(offered_moves(ana)[1])
    assert "did not give you that seat" in stranger.look("?asked").says("main")
    assert bo.look().phase == "lobby"


def test_a_request_ends_when_it_is_taken_back_or_the_seat_is_given_up(people):
    ana, _, cy = people
    ask(ana.room, "Bo").post(ana.room, {"ask": ""})
    ask(ana.room, "Cy")
    assert len(offered_moves(ana)) == 2
    cy.move("leave")
    assert offered_moves(ana) == []


def test_a_seat_can_be_asked_for_in_a_locked_room_but_not_by_someone_banned(people):
    ana, _, cy = people
    ana.move("ban:3")
    ana.move("lock")
    assert HttpPlayer(Client(), "Bo", ana.room).look().all("input[name=ask]")
    assert "Nobody here has that name" in Page(ask(ana.room, "Zed").answer.text).says("main")
    ask(ana.room, "Bo", cy.client)
    assert offered_moves(ana) == []
    ask(ana.room, "Bo")
    assert len(offered_moves(ana)) == 2


def test_many_requests_do_not_fill_the_hosts_page(people):
    for _ in range(MAX_REQUESTS + 2):
        ask(people[0].room, "Bo")
    assert len(people[0].look().all(".offer")) == MAX_REQUESTS


def test_a_signed_in_players_seat_is_moved_by_its_link_and_comes_back_when_they_join_again(people):
    ana = people[0]
    tablet = HttpPlayer(Client(), "Ana", ana.room)
    tablet.post(seat_link(ana, 1), {})
    assert (tablet.look().phase, ana.look().phase) == ("lobby", None)
    ana.join()
    assert (tablet.look().phase, list(ana.look().scores)) == (None, ["Ana", "Bo", "Cy"])


def test_a_screen_at_a_locked_room_waits_for_the_hosts_answer(people):
    ana = people[0]
    ana.move("lock")
    refused, admitted = (HttpPlayer(Client(), "TV", ana.room) for _ in range(2))
    for screen, answer in ((refused, 1), (admitted, 0)):
        assert "has been asked to let this screen in" in screen.look("screen/").says("main")
        ana.move(offered_moves(ana)[answer])
    assert "did not let this screen in" in refused.look("screen/?asked").says("main")
    assert admitted.look("screen/").phase == "lobby"
    assert offered_moves(ana) == []


def test_removing_takes_a_second_step_that_needs_no_script(people):
    page = people[0].look()
    assert page.all("details.confirm:not([open]) input[value='remove:2']")
    assert len(page.all("input[value='remove:2']")) == 1


@pytest.mark.slow
def test_a_cohosts_right_is_read_when_it_is_used(people, stranger):
    ana = people[0]
    ana.post(ana.room + "group/", {"name": "Fridays"})
    di = HttpPlayer(Client(), "Di", ana.room)
    di.client.force_login(stranger)
    di.join()

    Group.objects.get().cohosts.add(stranger)
    assert not di.move("reclaim")
    assert not ana.move("reclaim")

    Group.objects.get().cohosts.remove(stranger)
    assert "cannot take the hosting" in di.move("reclaim:4")


def test_g7_a_stand_in_cannot_close_the_room_while_its_opener_is_in_it(people):
    ana, bo, _ = people
    ana.move("crown:2")
    assert "stand-in" in Page(bo.post(ana.room + "close/", {}).text).says("main")
    assert ana.look().phase == "lobby"

    ana.move("leave")
    bo.post(ana.room + "close/", {})
    assert Room.objects.get().closed_at


def test_g7_someone_who_hosts_until_the_host_is_back_cannot_make_the_room_their_group(people, stranger, monkeypatch):
    monkeypatch.setattr(host_handover, "HOST_GRACE_MS", 0)
    ana, bo, _ = people
    bo.client.force_login(stranger)
    code = Room.objects.get().code
    gateway.submit(code, Presence(PROCESS_ID, left=(1,)))
    gateway.submit(code, Presence(PROCESS_ID, arrived=(2,)))
    gateway.submit(code, Tick())
    assert not bo.move("reclaim")
    assert "Save as a group" not in bo.look().says("body")

    answer = bo.post(ana.room + "group/", {"name": "Bo’s"})

    assert not Group.objects.exists()
    assert "stand-in" in Page(answer.text).says("main")
