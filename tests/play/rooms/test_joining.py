"""Joining a room, keeping or moving a seat, and being removed."""

from datetime import timedelta
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import pytest
from django.core import signing
from django.db.models import F
from django.test import Client
from django.utils import timezone

from accounts import ratelimit
from play import models
from play.live import dispatch
from play.live.rate_limit import MoveRateLimiter
from play.rooms import cleanup, lookup
from tests.support.http_players import HttpPlayer, Page

DAY = 24 * 3600 * 1000


@pytest.fixture
def people(gather, make_deck):
    return gather(make_deck(20))


@pytest.fixture
def room(people):
    return people[0].room


@pytest.fixture
def code(room):
    return room.split("/")[2]


def join_error(room, name, client=None):
    """Try to join, and return the text of the page that refuses it, or "" on success."""
    response = (client or Client()).post(room, {"name": name})
    return "" if response.status_code == 302 else Page(response.text).says("main")


def player_names(person):
    return list(person.look().scores)


def seat_link(person, seat):
    response = person.post(f"{person.room}seat/", {"seat": seat})
    return urlsplit(Page(response.text).all("#seat-link")[0].value).path if response.status_code == 200 else None


def test_a_code_is_found_however_it_is_typed_or_pasted(room, code):
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in code)
    for typed in (
        code.lower(),
        f"  {code} \n",
        " ".join(code),
        f"{code[:2]}-{code[2:]}.",
        f"\u200e{code}\u00a0",
        wide,
        f"https://parlour.example.org/r/{code}/",
        f"parlour.example.org/r/{code}?utm_source=chat",
        f"PARLOUR.EXAMPLE.ORG/R/{code}/SCREEN/",
    ):
        assert Client().get("/r/", {"code": typed})["location"] == room, typed
    for path in (f"/r/{code.lower()}/", f"/r/{code.lower()}", f"/r/{quote(' ' + code)}/"):
        assert Client().get(path, follow=True).redirect_chain[-1][0] == room


@pytest.mark.parametrize("typed", ["", "???", "\0", "AAAAA", "x" * 5_000, "new", "../accounts"])
def test_a_code_that_is_no_rooms_gets_the_box_to_try_again(db, client, typed):
    page = Page(client.get("/r/", {"code": typed}, follow=True).text)
    assert page.all("main input[name=code]")


def test_too_many_wrong_codes_shut_out_strangers_at_that_address_and_not_the_party(people, room, settings, monkeypatch):
    monkeypatch.setattr(ratelimit, "time", SimpleNamespace(time=lambda: 30))
    settings.PARLOUR_RATES = settings.PARLOUR_RATES | {"wrong_codes": "3/minute"}

    assert [Client().get("/r/AAAAA/").status_code for _ in range(4)] == [404, 404, 404, 429]

    # A right code gets the same response as a wrong one, or codes could still be guessed.
    for path in ("", "screen/", "qr.svg", "setup/", "seat/x/"):
        assert Client().get(room + path).status_code == 429
    assert people[1].look().phase == "lobby"
    assert Client(REMOTE_ADDR="192.0.2.7").get(room).status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Bo", " bO ", "Ｂｏ", "B\u200bo"])
def test_a_taken_name_gets_a_message_and_never_the_seat(people, room, name):
    newcomer = Client()
    assert "already called" in join_error(room, name, newcomer)
    assert Page(newcomer.get(room).text).phase is None
    assert player_names(people[1]) == ["Ana", "Bo", "Cy"]


def test_a_name_that_is_blank_or_too_long_is_refused_and_kept_in_the_box(room):
    assert "Type a name" in join_error(room, " \u200b\0")
    page = Page(Client().post(room, {"name": "x" * 25}).text)
    assert "24 characters" in page.says("#error")
    assert page.all("#name")[0].value == "x" * 25


def test_a_second_tab_or_a_second_tap_on_join_is_the_same_seat(people, room):
    bo = people[1]
    assert bo.post(room, {"move": "join", "name": "Other"}).status_code == 302
    assert bo.look().says("#me bdi") == "Bo"
    assert player_names(bo) == ["Ana", "Bo", "Cy"]


def test_a_guest_who_signs_in_keeps_the_seat_finds_it_on_other_devices_and_keeps_it_on_signing_out(
    people, room, stranger
):
    bo, laptop = people[1], Client()
    laptop.force_login(stranger)

    assert bo.sign_in("stranger").look().says("#me bdi") == "Bo"

    assert Page(laptop.get(room).text).says("#me bdi") == "Bo"
    assert list(lookup.open_rooms_of(stranger)) == [models.Room.objects.get()]
    bo.post("/accounts/logout/", {})
    assert bo.look().says("#me bdi") == "Bo"


@pytest.mark.slow
def test_a_seat_link_asks_first_works_once_and_the_table_is_told(people, room):
    ana, bo, _ = people
    ana.move("start")
    hand, link, tablet = bo.look().says(".hand"), seat_link(bo, 2), HttpPlayer(Client(), "Bo", room)

    assert "Play as Bo" in Page(Client().get(link).text).says("main")
    assert bo.look().phase
    assert tablet.post(link, {})["location"] == room

    assert tablet.look().says(".hand") == hand != ""
    assert bo.look().phase is None
    assert ana.look().says("#news") == "Bo has moved to another device."
    assert Client().post(link).status_code == Client().get(link).status_code == 403


@pytest.mark.slow
def test_only_the_host_can_make_a_link_to_anothers_seat(people):
    ana, bo, cy = people
    assert seat_link(bo, 3) is seat_link(HttpPlayer(Client(), "", ana.room), 3) is None
    assert [seat_link(ana, seat) for seat in ("", "9", "x", "3:3")] == [None] * 4

    link = seat_link(ana, 3)

    assert cy.look().says("#news") == "The host has made a link to Cy’s seat."
    assert Client().post(link).status_code == 302


@pytest.mark.slow
def test_a_seat_link_that_is_replaced_altered_old_or_for_another_room_does_nothing(
    people, gather, make_deck, monkeypatch
):
    bo = people[1]
    replaced, link = seat_link(bo, 2), seat_link(bo, 2)
    elsewhere = gather(make_deck(20))[1]
    seat_link(elsewhere, 2), seat_link(elsewhere, 2)

    for wrong in (replaced, link.replace("/2-", "/1-"), link[:-3] + "/", link.replace(bo.room, elsewhere.room)):
        assert Client().post(wrong).status_code == 403
    later = signing.time.time() + 16 * 60
    monkeypatch.setattr(signing, "time", SimpleNamespace(time=lambda: later))
    assert "15 minutes" in Client().post(link).text
    assert bo.look().says("#me bdi") == elsewhere.look().says("#me bdi") == "Bo"


def test_a_locked_room_keeps_out_newcomers_and_screens_until_it_is_unlocked(people, room):
    ana, bo, _ = people
    ana.move("lock::on")
    assert "locked" in join_error(room, "Di")
    assert Client().get(f"{room}screen/").status_code == 403
    assert bo.client.get(f"{room}screen/").status_code == 200
    ana.move("lock::off")
    assert not join_error(room, "Di")


def test_someone_removed_may_come_back_and_someone_banned_may_not_even_on_another_device(people, room, stranger):
    ana, bo, cy = people
    cy.sign_in("stranger").look()
    other_device = Client()
    other_device.force_login(stranger)

    assert not ana.move("remove:2") + ana.move("ban:3")

    assert player_names(ana) == ["Ana"]
    assert bo.client.get(room, headers={"HX-Request": "true"}).status_code == 205
    assert not join_error(room, "Bo", bo.client)
    for client in (cy.client, other_device):
        assert "removed you" in join_error(room, "Not Cy", client)
        assert client.get(f"{room}screen/").status_code == 403


def test_a_hidden_code_is_on_no_page_to_be_read_or_scanned(people, code):
    ana, bo, _ = people
    tv = HttpPlayer(Client(), "", ana.room)
    assert code in tv.look("screen/").says()

    ana.move("hide::on")

    for page in (ana.look(), bo.look(), tv.look("screen/")):
        assert code not in page.says("html")
        assert not page.all(".invite img")


@pytest.mark.slow
def test_the_host_reorders_seats_and_hands_over_and_nobody_else_can(people, room):
    ana, bo, cy = people
    for move in ("earlier:3", "crown:2", "lock::on", "hide::on", "remove:3", "ban:3", "start:0"):
        assert bo.move(move) == "Only the host can do that."
    for page in ("setup/", "cards/", "top-up/"):
        assert bo.client.get(room + page).status_code == bo.client.post(room + page).status_code == 403

    ana.move("earlier:3")
    ana.move("crown:2")

    assert player_names(cy) == ["Ana", "Cy", "Bo"]
    assert ana.move("start:0") == "Only the host can do that."
    assert not bo.move("start")


def test_only_the_host_closes_a_room_and_its_pages_then_say_so(people, room):
    ana, bo, _ = people
    bo.post(f"{room}close/", {})
    assert bo.look().phase == "lobby"

    ana.post(f"{room}close/", {})

    for response in (bo.client.get(room), bo.post(room, {"move": "say"}), Client().get(f"{room}screen/")):
        assert response.status_code == 404
        assert "This room has closed" in response.text
    assert "No room has that code" in Client().get("/r/AAAAA/").text
    assert not models.Move.objects.exists()


def test_the_sweep_closes_a_room_idle_for_a_day_and_forgets_it_after_a_month(gather, make_deck):
    deck = make_deck(20)
    idle = gather(deck)
    idle[0].move("start")
    models.Move.objects.update(at=F("at") - 2 * DAY // 3)
    quiet = gather(deck)
    models.Move.objects.update(at=F("at") - 2 * DAY // 3)
    models.Pool.objects.update(used_at=timezone.now() - timedelta(days=1))

    cleanup.sweep()

    assert idle[1].look().says("h1") == "This room has closed"
    assert quiet[1].look().phase == "lobby"
    assert not models.Pool.objects.exists()
    models.Room.objects.update(closed_at=F("closed_at") - timedelta(days=31))
    cleanup.sweep()
    assert idle[1].look().says("h1") == "No room has that code"


def test_a_posted_move_that_is_refused_says_why_and_keeps_what_was_typed(people):
    page = Page(people[1].post(people[1].room, {"move": "say", "text": "<b>" * 70}).text)
    assert "200 characters" in page.says("#reply")
    assert "<b>" * 70 in page.says(".typed")


@pytest.fixture
def use_up_moves(settings, monkeypatch):
    rate_limiter, spend = MoveRateLimiter(), dispatch.check_rate_limit

    def spend_as_a_server_would(live, viewer):
        live.rate_limiter = rate_limiter  # with no server running, each request reads its room afresh
        spend(live, viewer)

    def use_up(person):
        monkeypatch.setattr(dispatch, "check_rate_limit", spend_as_a_server_would)
        settings.PARLOUR_RATES = settings.PARLOUR_RATES | {"moves": "1/hour"}
        person.post(person.room, {"move": "say", "text": "One"})

    return use_up


@pytest.mark.slow
@pytest.mark.parametrize("page", ["seat/", "setup/", "cards/", "top-up/", "claim"])
def test_the_pages_beside_the_table_draw_on_the_allowance_for_moves(people, room, use_up_moves, page):
    ana, bo, _ = people
    address = seat_link(bo, 2) if page == "claim" else room + page
    use_up_moves(ana)
    before = models.Move.objects.count()

    response = ana.post(address, {"seat": 1, "keep": 0, "timers": "off"})

    assert (response.status_code, models.Move.objects.count()) == (429, before)
    assert "too many moves" in response.text
    assert ana.client.get(f"{room}setup/").status_code == 200
    assert seat_link(bo, 2)


def test_renaming_a_group_while_it_meets_draws_on_the_allowance_for_moves(people, room, use_up_moves):
    ana = people[0]
    group = ana.post(f"{room}group/", {"name": "Fridays"})["location"]
    use_up_moves(ana)
    assert "too many moves" in ana.post(f"{group}settings/", {"do": "rename", "name": "Mondays"}).text
    assert models.Group.objects.get().name == "Fridays"


@pytest.mark.slow
@pytest.mark.parametrize("playing", [False, True])
def test_someone_removed_is_told_so_and_someone_who_left_is_not(gather, make_deck, playing):
    ana, bo, cy, *_ = gather(make_deck(40), 5)
    if playing:
        ana.move("start")
    assert not ana.move("remove:2") + cy.move("leave") + ana.move("say::", '"remove:3"')

    assert bo.look().says("main .notice") == "The host has removed you from this room."
    assert cy.look().says("main .notice") == HttpPlayer(Client(), "", ana.room).look().says("main .notice") == ""

    bo.join().move("leave")
    assert bo.look().says("main .notice") == ""


def test_someone_removed_from_a_locked_room_is_told_both_and_someone_banned_is_told_once(people):
    ana, bo, cy = people
    assert not ana.move("remove:2") + ana.move("ban:3") + ana.move("lock::on")
    assert "removed you from this room. The host has locked" in bo.look().says("main .notice")
    assert cy.look().says("main .notice") == "The host has removed you from this room."


def test_a_device_whose_seat_has_moved_is_told_so(people):
    Client().post(seat_link(people[0], 2))
    assert people[1].look().says("main .notice") == "Your seat is on another device."


def room_links_on_home_page(client):
    return [link.get("href") for link in Page(client.get("/").text).all(".way-back a")]


@pytest.mark.slow
def test_the_home_page_leads_back_to_the_newest_practice_that_is_not_over(starters):
    alone = HttpPlayer(Client(), "Newcomer")
    for _ in range(3):
        earlier, alone.room = alone.room, alone.post("/practise/", {}).headers["location"]
        alone.look()
    assert room_links_on_home_page(alone.client) == [alone.room]
    assert not alone.move("stop")
    assert room_links_on_home_page(alone.client) == [earlier]


def test_the_home_page_leads_guests_and_accounts_back_for_as_long_as_they_have_a_seat(people, room, owner):
    ana, bo, cy = people
    laptop = Client()
    laptop.force_login(owner)
    assert [room_links_on_home_page(client) for client in (ana.client, laptop, bo.client, Client())] == [[room]] * 3 + [
        []
    ]

    bo.move("leave")
    assert (room_links_on_home_page(bo.client), room_links_on_home_page(cy.client)) == ([], [room])
    ana.post(f"{room}close/", {})
    assert room_links_on_home_page(cy.client) == room_links_on_home_page(laptop) == []


@pytest.mark.slow
def test_the_home_page_lists_a_guests_rooms_newest_first_and_shows_no_hidden_code(people, room, code, make_deck):
    ana, bo, _ = people
    ana.move("hide::on")
    second = HttpPlayer(bo.client, "Bo", ana.host(make_deck(20).slug)).join().room
    assert room_links_on_home_page(bo.client) == [second, room]
    assert code not in Page(bo.client.get("/").text).says("main")


@pytest.mark.slow
@pytest.mark.parametrize("cookie", ["", "-.-", "{code}-2", "{code}-x:1:1"])
def test_a_spoilt_list_of_seats_is_ignored(people, code, cookie):
    bo = people[1]
    bo.client.cookies["parlour_seats"] = cookie.format(code=code)
    assert room_links_on_home_page(bo.client) == []
    assert bo.look().phase == "lobby"
    assert room_links_on_home_page(bo.client) == [bo.room]


def test_the_join_box_takes_a_whole_message_a_groups_link_and_a_seats_link(people, room):
    ana, bo, _ = people
    group, seat = ana.post(f"{room}group/", {"name": "Fridays"})["location"], seat_link(bo, 2)
    assert Page(Client().get("/").text).all("[name=code]")[0].get("maxlength") is None
    for path in (room, group, seat):
        message = f"{'Come and play! ' * 30}https://parlour.example.org{path.rstrip('/')} at eight"
        assert Client().get("/r/", {"code": message})["location"] == path


def test_a_device_that_has_a_seat_is_warned_before_it_takes_a_second(people):
    _, bo, cy = people
    link = seat_link(bo, 2)
    assert "already has a seat here, as Cy" in Page(cy.client.get(link).text).says("main")
    assert "already has a seat" not in Client().get(link).text + bo.client.get(link).text


@pytest.mark.slow
@pytest.mark.parametrize("name", ["B\u034fo", "Bo\ufe00", "\N{CYRILLIC CAPITAL LETTER VE}o", "\u202eBo"])
def test_a_name_that_looks_like_a_players_is_offered_a_way_to_ask_for_that_seat(room, name):
    said = join_error(room, name)
    assert "already called Bo." in said
    assert "Ask for my seat" in said
