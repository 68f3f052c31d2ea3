"""What an iPhone does differently, imitated in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser_players import NUMBERS, button, new_host, take_over
from tests.support.browsing import PHONE
from tests.support.http_players import HttpPlayer

IPHONE = """
delete Navigator.prototype.vibrate;
navigator.audioSession = { type: "auto" };
window.locks = [];
let tapped = false;
addEventListener("touchend", () => (tapped = true), true);
navigator.wakeLock.request = async () => {
  if (!tapped) throw new DOMException("", "NotAllowedError");
  locks.push(new EventTarget());
  return locks.at(-1);
};
window.raiseKeypad = (height) => {
  Object.defineProperty(visualViewport, "height", { value: height });
  visualViewport.dispatchEvent(new Event("resize"));
};"""

SMALL_FIELDS = """() => Array.from(document.querySelectorAll("input, select, textarea"))
  .filter((field) => !["hidden", "checkbox", "radio", "file", "submit"].includes(field.type))
  .filter((field) => parseFloat(getComputedStyle(field).fontSize) < 16)
  .map((field) => field.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def host(server):
    return new_host(server)


@pytest.fixture
def iphone(new_page, host):
    page = new_page(PHONE)
    page.add_init_script(IPHONE)
    host.host(NUMBERS, timers="off")
    return take_over(page, host)


def test_a_tap_gets_one_wake_lock_and_another_once_that_is_lost(iphone):
    heading = iphone.locator("#status h1")
    assert iphone.evaluate("locks.length") == 0

    heading.tap()
    heading.tap()
    assert iphone.evaluate("locks.length") == 1

    iphone.evaluate("locks[0].dispatchEvent(new Event('release'))")
    heading.tap()
    assert iphone.evaluate("locks.length") == 2


def test_sound_ignores_the_ring_switch_only_while_chosen_and_no_buzz_is_promised(iphone):
    iphone.get_by_text("Host tools").tap()

    iphone.get_by_label("Sound on my turn").check()
    assert iphone.evaluate("navigator.audioSession.type") == "playback"

    iphone.get_by_label("Sound on my turn").uncheck()
    assert iphone.evaluate("navigator.audioSession.type") == "auto"


def test_the_button_and_a_refusal_stay_above_a_keypad_that_lies_over_the_page(iphone, host, server):
    others = [HttpPlayer.at(server, name, host.room).join() for name in ("Kofi", "Pia")]
    host.move("start")
    writer = next(person for person in others if person.look().all("input.number"))
    iphone.context.clear_cookies()
    take_over(iphone, writer).set_viewport_size({"width": 375, "height": 600})
    iphone.get_by_label("Your number").fill("lots")

    iphone.evaluate("raiseKeypad(340)")
    iphone.keyboard.press("Enter")

    expect(iphone.locator("#reply[data-refused]")).to_be_visible()
    for part in (iphone.locator("#reply"), button(iphone, "Lock it in")):
        assert 0 < part.evaluate("part => part.getBoundingClientRect().bottom") <= 340


def test_no_field_is_small_enough_to_make_the_page_zoom(iphone, host):
    deck = host.post("/decks/new/", {"title": "Road trip", "kind": "personal", "language": "en"}).headers["location"]
    iphone.goto(deck)
    iphone.fill("#lines", "Who gets the window?")
    iphone.keyboard.press("Enter")
    expect(iphone.locator("#rows [data-cell=standard]")).to_have_count(1)

    for path in (deck, host.room, "/", "/decks/", "/decks/new/", "/r/new/"):
        assert iphone.goto(path).ok
        assert iphone.evaluate(SMALL_FIELDS) == [], path
