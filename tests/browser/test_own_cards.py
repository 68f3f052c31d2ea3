"""Writing, approving and keeping the players' own cards, in a browser."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.browser_players import NUMBERS, button, expect_phase, join_room, new_host, take_over
from tests.support.browsing import PHONE, assert_accessible
from tests.support.http_players import HttpPlayer

CARDS = ("How many geese could you take on?", "How many alarms do you set?", "How many plants have you outlived?")


def test_a_guest_writes_cards_that_the_host_approves_and_keeps(server, new_page):
    maya = new_host(server)
    room = maya.host(NUMBERS, own_cards="approve", timers="off")
    HttpPlayer.at(server, "Sam", room).join()
    host, guest, screen = take_over(new_page(PHONE), maya), join_room(new_page(PHONE), room, "Lea"), new_page()
    screen.goto(room + "screen/")
    box, own = guest.get_by_label("Your question"), guest.locator("#own_cards .written")

    for count, text in enumerate(CARDS, 1):
        box.fill(text)
        box.press("Enter")
        expect(own).to_have_count(count)
    expect(box).to_have_count(0)
    expect(screen.locator("#card_count")).to_have_text("3 cards of yours")

    own.last.locator("summary").click()
    own.last.get_by_role("button", name="Remove").click()
    expect(box).to_have_value("")
    own.first.locator("summary").click()
    wording = own.first.get_by_label("New wording")
    expect(wording).to_have_value(CARDS[0])
    wording.fill("How many swans could you take on?")
    host.locator("#card_review").get_by_text(CARDS[1]).tap()
    expect(button(host, "Strike this text")).to_have_count(0)
    host.locator(".written", has_text=CARDS[1]).get_by_role("button", name="Put it in").click()
    expect(own.last).to_contain_text("In the game")
    expect(wording).to_have_value("How many swans could you take on?")
    assert_accessible(guest)
    host.clock.pause_at(datetime.now(UTC) + timedelta(seconds=5))
    wording.press("Enter")
    # A card that has only just come takes no taps, which may have been meant for another.
    unread = host.locator(".written", has_text="swans").get_by_role("button", name="Put it in")
    expect(unread).to_have_css("pointer-events", "none")
    host.clock.resume()
    expect(unread).to_have_css("pointer-events", "auto")
    assert_accessible(host)

    assert not maya.move("start")
    assert not maya.move("stop")
    expect_phase(host, "over")
    button(host, "In a new deck").click()
    expect(host.get_by_text("The cards are kept in")).to_be_visible()
    assert_accessible(host)
