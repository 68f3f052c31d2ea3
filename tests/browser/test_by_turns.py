"""Three friends play a round by turns on their phones, each in their own time zone."""

from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.support import browsing
from tests.support.browser_players import NUMBERS, button, join_room, make_move, moves_on, next_move


def test_three_friends_play_a_round_by_turns(new_page):
    zones = ("Europe/Paris", "America/New_York", "Asia/Tokyo")
    ana, bo, cy = phones = [new_page(browsing.PHONE, timezone_id=zone) for zone in zones]
    browsing.sign_up(ana, "ana")
    ana.goto(f"/r/new/?deck={NUMBERS}")
    expect(ana.get_by_label("Pace")).to_be_in_viewport()
    ana.get_by_label("Pace").select_option("1d")
    expect(ana.get_by_label("Timers")).to_be_hidden()
    button(ana, "Open the room").click()
    ana.wait_for_selector("#table")
    room = ana.url
    join_room(bo, room, "Bo")
    join_room(cy, room, "Cy")
    expect(bo.get_by_role("heading", name="Keep your seat")).to_be_visible()
    button(ana, "Start the game").click()
    for phone in phones:
        phone.wait_for_selector(".deadline")
    quick, slow = writers = [phone for phone in phones if phone.locator("#timer time").count()]
    (answerer,) = set(phones) - set(writers)
    for phone in writers:
        due = int(phone.locator("#timer time").get_attribute("data-instant")) / 1000
        local = datetime.fromtimestamp(due, ZoneInfo(zones[phones.index(phone)]))
        expect(phone.locator("#timer time")).to_contain_text(f"{local.hour % 12 or 12}:{local:%M}")

    slow.goto("/decks/")
    make_move(quick, next_move(moves_on(quick), ""))
    button(quick, "Send a nudge").click()
    expect(quick.locator("#nudge")).to_have_text("A nudge has been sent.")
    slow.get_by_role("link", name="Your turn: 1").click()
    expect(slow.locator("#your-turn")).to_contain_text("Nudged")
    browsing.assert_accessible(slow)
    slow.get_by_role("link", name="Take your turn").click()
    for phone, verb in ((slow, "write"), (quick, "dummy"), (slow, "dummy")):
        phone.wait_for_selector(f"#turn [value^={verb}]", state="attached")
        make_move(phone, next_move(moves_on(phone), ""))

    slow.goto("/")
    answerer.wait_for_selector("#turn [value^=pick]", state="attached")
    while "Round 1" in answerer.locator("#bar").inner_text():
        make_move(answerer, moves_on(answerer)[0])
    expect(answerer.locator("#missed #round-1")).to_be_in_viewport()
    slow.goto(room)
    expect(slow.locator("#missed #round-1")).to_be_in_viewport()
    browsing.assert_accessible(slow)
    button(slow, "Back to the game").click()
    expect(slow.locator("#missed")).to_be_empty()
