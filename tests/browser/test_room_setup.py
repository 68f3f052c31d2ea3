"""The set-up page's script, and dates in the reader's time zone."""

from datetime import datetime, timedelta, timezone

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, assert_accessible, sign_up


def open_room(page, name):
    sign_up(page, name)
    page.goto("/r/new/")
    with page.expect_navigation():
        page.press("[name=name]", "Enter")
    return page.url


def test_the_keyboard_picks_a_crowd_and_the_other_games_deck_and_enter_only_searches(new_page):
    page = new_page()
    sign_up(page, "keyboard")
    page.goto("/r/new/")
    page.get_by_label("Anyone", exact=True).focus()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_label("Propose black cards")).to_have_count(0)
    page.keyboard.press("Tab")
    page.keyboard.type("numbers")
    page.keyboard.press("Enter")
    expect(page.locator("[name=listed_q]")).to_have_value("numbers")
    expect(page.get_by_label("Search decks")).to_be_focused()

    page.press("[name=deck][value=by-the-numbers-family]", "Space")

    expect(page.locator("#tally")).to_contain_text("By the Numbers")
    expect(page.locator("[name=deck]:checked")).to_have_count(1)
    assert_accessible(page)


def test_without_javascript_the_page_is_updated_by_a_button_and_refuses_two_games(new_page):
    page = new_page(PHONE, java_script_enabled=False)
    sign_up(page, "plain")
    page.goto("/r/new/")
    page.get_by_label("Work", exact=True).check()
    page.check("[name=deck][value=by-the-numbers]")
    page.get_by_role("button", name="Update the page").click()
    expect(page.locator("#tally")).to_contain_text("different games")

    page.uncheck("[name=deck][value=in-your-head]")
    page.get_by_role("button", name="Open the room").click()

    expect(page.locator("#plan")).to_contain_text("Class or work")


def test_ticking_another_games_deck_shows_its_settings_and_keeps_what_was_changed(new_page):
    page = new_page(PHONE)
    room = open_room(page, "switcher")
    page.goto(f"{room}setup/")
    expect(page.locator("[name=scores]")).to_be_hidden()
    page.select_option("[name=sides]", "extended")

    page.check("[name=deck][value=by-the-numbers]")

    expect(page.locator("[name=hand]")).to_be_hidden()
    expect(page.locator("[name=turns]")).to_have_value("1")
    page.fill("[name=scores]", "9, 1")
    assert_accessible(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()
    page.goto(f"{room}setup/")
    expect(page.locator("[name=scores]")).to_have_value("9, 1")
    expect(page.locator("[name=sides]")).to_have_value("extended")


@pytest.mark.parametrize(("zone", "hours"), [("Pacific/Kiritimati", 14), ("Pacific/Pago_Pago", -11)])
def test_a_date_is_the_readers_own_on_a_first_visit_and_after(new_page, zone, hours):
    """At any hour, one of these zones is on another day than UTC."""
    page = new_page(timezone_id=zone)
    for _ in range(2):
        page.goto("/decks/in-your-head/history/")
        day = page.locator("time[data-day]")
        moment = datetime.fromisoformat(day.get_attribute("datetime"))
        local = moment.astimezone(timezone(timedelta(hours=hours)))
        expect(day).to_contain_text(f" {local.day}, {local.year}")
    assert moment.utcoffset() == timedelta(hours=hours)
