"""A game survives faults of the phone, its browser and its network."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.browser_players import (
    HEAD,
    NUMBERS,
    button,
    expect_phase,
    join_room,
    move_button,
    new_host,
    next_move,
    play,
    scores,
    wait_until_up_to_date,
)
from tests.support.browsing import PHONE
from tests.support.http_players import HttpPlayer


@pytest.fixture(scope="module")
def host(server):
    return new_host(server)


@pytest.fixture
def gather(server, host):
    """Maya hosts, Kofi has the browser, and Pia sits to his left."""

    def make(page, deck=HEAD, **settings):
        room = host.host(deck, **settings)
        join_room(page, room, "Kofi")
        pia = HttpPlayer.at(server, "Pia", room).join()
        assert host.move("start") == ""
        return pia

    return make


def hand(page):
    expect(move_button(page, "ask").first).to_be_visible()
    return move_button(page, "ask").all_inner_texts()


def test_a_reload_and_a_second_tab_keep_the_seat_and_the_hand(new_page, gather):
    page = new_page(PHONE)
    gather(page)
    dealt = hand(page)

    page.reload()
    tab = page.context.new_page()
    tab.goto(page.url)

    assert hand(page) == hand(tab) == dealt
    move_button(tab, "ask").first.tap()
    expect_phase(page, "answering")


def test_a_move_made_offline_counts_once_or_is_visibly_refused(new_page, gather, host):
    page = new_page(PHONE)
    pia = gather(page, timers="off")
    hand(page)

    page.context.set_offline(True)
    expect(page.locator("#offline")).to_contain_text("You are offline")
    move_button(page, "ask").first.tap()
    page.get_by_label("Say something").fill("In a tunnel")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    assert host.look().phase == "asking"
    page.context.set_offline(False)
    expect_phase(page, "answering")
    expect(page.get_by_label("Say something")).to_have_value("")
    expect(page.locator("#offline")).to_be_hidden()
    assert len(host.look().all("#chat li")) == 1

    host.move("aloud")
    expect(button(page, "I know who!")).to_be_visible()
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    button(page, "I know who!").tap()
    assert pia.move("grab") == ""
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_contain_text("Someone was quicker to the pawn")
    wait_until_up_to_date(page)


def test_a_move_whose_answer_is_lost_with_the_socket_is_not_made_twice(new_page, gather, host):
    page, cut = new_page(PHONE), []

    def relay(socket):
        server = socket.connect_to_server()

        def forward(message):
            if "Only once" in message and not cut:
                cut.append(socket)
            if socket not in cut:
                socket.send(message)

        server.on_message(forward)

    page.route_web_socket("**/socket", relay)
    gather(page)
    hand(page)
    page.get_by_label("Say something").fill("Only once")
    page.keyboard.press("Enter")

    expect(page.get_by_label("Say something")).to_have_value("")
    assert cut
    expect(page.locator("#chat li")).to_have_count(1)
    assert len(host.look().all("#chat li")) == 1


def test_where_sockets_are_blocked_a_round_is_played_by_posting_and_polling(new_page, gather, host):
    page = new_page(PHONE)
    page.route_web_socket("**/socket", lambda socket: socket.close())
    pia = gather(page, NUMBERS, rounds=1)

    play([page, host, pia])

    assert scores(page) == host.look().scores
    expect(page.locator("#offline")).to_be_hidden()


@pytest.mark.parametrize("script", ["", "delete Element.prototype.moveBefore"], ids=["as-it-is", "without-moveBefore"])
def test_updates_take_away_neither_focus_nor_half_typed_text(new_page, gather, host, server, script):
    page = new_page(PHONE)
    page.add_init_script(script)
    pia = gather(page, timers="off")
    play([page, host, pia], until="reveal")
    host.move("skip")  # to the second round, in which Kofi is questioned
    pia.move("ask")
    button(page, "I said it aloud").tap()
    expect_phase(page, "asking")
    host.move("ask")
    field = page.get_by_label("Your answer")
    field.tap()
    page.keyboard.type("Hlf")
    for _ in range(2):
        page.keyboard.press("ArrowLeft")

    updates = (
        lambda: pia.move("say:", "Hurry up"),
        lambda: HttpPlayer.at(server, "Sam", host.room).join(),
        lambda: host.move("pause::on"),
        lambda: host.move("pause::off"),
        lambda: pia.move("grab"),
    )
    for update, letter in zip(updates, "abcde", strict=True):
        update()
        wait_until_up_to_date(page)
        page.keyboard.type(letter)

    expect_phase(page, "naming")
    expect(field).to_be_focused()
    expect(field).to_have_value("Habcdelf")


def test_a_round_is_played_without_javascript(new_page, gather, host):
    page = new_page(PHONE, java_script_enabled=False)
    pia = gather(page, NUMBERS, rounds=1)
    expect_phase(page, "preparing|writing")  # it has refreshed by itself

    for _ in range(12):
        for person in (host, pia):
            forms = {form.move: form for form in person.look().forms()}
            if move := next_move(forms, ""):
                person.move(forms[move])
        page.goto(host.room + "?still")
        if page.locator("#status[data-phase=over]").count():
            break
        if (number := page.get_by_label("Your number")).count():
            number.fill("12")
        if page.locator("#turn form").count():
            with page.expect_navigation():
                page.locator("#turn button").first.click()

    expect(page.locator(".podium .place")).to_have_count(3)
    expect(page.locator("meta[http-equiv=refresh]")).to_have_count(0)
    page.get_by_role("link", name="Follow the game again").click()
    expect(page.get_by_role("link", name="Stop refreshing")).to_have_attribute("href", "?still")


def by_keyboard(form, text):
    page, wanted = form.page, form.locator("button" if text is None else "input:not([type=hidden])")
    for _ in range(40):
        if wanted.evaluate("control => control === document.activeElement"):
            page.keyboard.type(text or "")
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError("Tab never comes to it")


@pytest.mark.parametrize(("deck", "settings"), [(HEAD, {"questions": 1, "share_ties": "on"}), (NUMBERS, {})])
def test_a_whole_game_by_keyboard_alone_with_a_screen_reader_told(new_page, gather, host, deck, settings):
    page, told = new_page(), set()
    pia = gather(page, deck, turns=1, **settings)

    play([page, host, pia], press=by_keyboard, watch=lambda page: told.add(page.locator("#announcer").text_content()))

    turns = ("Your turn: ask", "The Target was") if deck == HEAD else ("Your number", "Which question did they answer?")
    for turn in turns:
        assert turn.lower() in " ".join(told).lower()


def test_the_countdown_is_right_on_a_phone_whose_clock_is_wrong(new_page, gather):
    page = new_page(PHONE)
    page.clock.set_system_time(datetime.now(UTC) + timedelta(hours=3))
    gather(page)
    timer = page.locator(".timer[data-seconds]")

    first = int(timer.get_attribute("data-seconds"))

    assert 40 < first <= 60
    expect(timer).not_to_have_attribute("data-seconds", str(first))
    assert 40 < int(timer.get_attribute("data-seconds")) < first


def test_a_guest_finds_the_way_back_from_the_home_page_and_is_told_on_being_removed(new_page, host):
    page = join_room(new_page(PHONE), host.host(HEAD), "Kofi")
    page.goto("/")
    page.get_by_role("link", name="Back to your game").tap()
    expect_phase(page, "lobby")

    assert host.move("remove:2") == ""

    expect(page.get_by_text("The host has removed you from this room.")).to_be_visible()
