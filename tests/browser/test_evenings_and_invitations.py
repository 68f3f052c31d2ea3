"""A group's evening and an invitation, in browsers in different time zones."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.support.browser_players import button
from tests.support.browsing import PHONE, assert_accessible, sign_up

NEXT_YEAR = datetime.now(UTC).year + 1


def test_a_new_group_plans_an_evening_and_is_called_to_a_room(new_page):
    maya = new_page(timezone_id="Europe/Paris")
    kofi = new_page(PHONE, timezone_id="Asia/Tokyo", color_scheme="dark")
    sign_up(maya, "maya")
    maya.goto("/groups/")
    maya.get_by_role("link", name="Start a group").click()
    maya.get_by_label("The group’s name").fill("Fridays")
    button(maya, "Start the group").click()
    maya.get_by_role("link", name="Plan an evening").click()
    expect(maya.get_by_label("Time zone")).to_have_value("Europe/Paris")
    maya.get_by_label("Date").fill(f"{NEXT_YEAR}-07-10")
    maya.get_by_label("Every week").check()
    assert_accessible(maya)
    button(maya, "Save and tell the members").click()
    expect(maya.locator(".when")).to_contain_text("10 July, 20:00 CEST")

    kofi.goto(link := maya.url)  # a first visit, so the server does not know the zone yet
    expect(kofi.locator(".when")).to_contain_text("July 11 at 3:00")
    sign_up(kofi, "kofi")
    kofi.goto(link)
    button(kofi, "Join the group").tap()
    kofi.get_by_role("button", name="Coming", exact=True).tap()
    expect(kofi.locator(".evening")).to_contain_text("11 July, 03:00 JST 1 person is coming.")
    assert_accessible(kofi)

    maya.goto("/r/new/")
    button(maya, "Open the room").click()
    maya.get_by_role("link", name="Invite people").click()
    maya.get_by_label("Fridays").check()
    button(maya, "Send the invitations").click()
    expect(maya.get_by_role("status")).to_have_text("The invitations are sent.")
    kofi.goto("/")
    kofi.get_by_role("link", name="Go to the room").tap()
    expect(kofi.locator("[name=name]")).to_have_value("kofi")
