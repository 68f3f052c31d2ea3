"""A long list of questions, from a curator's file to a host's table."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser_players import button, play
from tests.support.browsing import PHONE, assert_accessible, sign_up
from tests.support.http_players import HttpPlayer

CATEGORIES = ("Food", "Cooking", "Travel", "Work", "Childhood")
ROWS = [f"What is your story number {number} about {CATEGORIES[number % 5].lower()}?" for number in range(2000)]
CSV = "Question,Category\n" + "".join(f"{row},{CATEGORIES[number % 5]}\n" for number, row in enumerate(ROWS))


def import_list(page):
    page.goto("/decks/import/")
    page.set_input_files("[type=file]", {"name": "Stories.csv", "mimeType": "text/csv", "buffer": CSV.encode()})
    page.get_by_role("button", name=re.compile("Import 2,?000 cards")).click()
    expect(page).to_have_url(re.compile("/edit/$"), timeout=60_000)


def open_tag_menu(page, tag, count, menu):
    page.get_by_role("navigation", name="Tags").get_by_role("link", name=f"{tag} {count}").click()
    expect(page.locator("#whole-tag")).to_contain_text(f"{count} cards are tagged “{tag}”")
    page.locator("#whole-tag summary", has_text=menu).click()


def merge_and_split(page):
    open_tag_menu(page, "cooking", 400, "Rename")
    page.get_by_label("New name").fill("food")
    button(page, "Rename").click()
    expect(page.locator("#whole-tag")).to_contain_text("800 cards are tagged “food”")
    for tag, count in (("travel", 400), ("food", 800)):
        open_tag_menu(page, tag, count, "Add to a deck")
        page.locator("#whole-tag").get_by_role("button", name="Move there").click()
        expect(page.locator(".toast")).to_contain_text(f"{count} cards moved to “{tag.title()}”.")


def publish_changes(page):
    page.get_by_role("link", name="Publish").click()
    with page.expect_navigation():
        button(page, "Publish").click()


def share_as_collection(page):
    page.goto("/collections/new/")
    page.get_by_label("Title").fill("Story night")
    for title in ("Stories", "Food", "Travel"):
        page.get_by_role("checkbox", name=title).check()
    button(page, "Make the collection").click()
    page.get_by_role("link", name="Edit and share").click()
    page.get_by_label("Anyone with the link").check()
    button(page, "Save").click()
    button(page, "Share them by link").click()
    expect(page.locator(".collection-head")).to_contain_text("2,000 cards")
    return page.url


@pytest.mark.timeout(600)
def test_a_long_list_is_imported_retagged_split_shared_and_played_with_two_themes(new_page, server):
    curator = new_page()
    sign_up(curator, "curator")
    import_list(curator)
    merge_and_split(curator)
    publish_changes(curator)
    collection = share_as_collection(curator)

    host = new_page(PHONE)
    sign_up(host, "host")
    host.goto(collection)
    expect(host.locator(".collection-head")).to_contain_text("3 decks")
    host.get_by_role("link", name="Choose themes").click()
    expect(host.locator("#tally")).to_contain_text("2,000 cards")
    expect(host.locator(".theme label:first-child")).to_have_text(
        ["food 800", "childhood 400", "travel 400", "work 400"]
    )
    host.get_by_role("checkbox", name="food 800", exact=True).check()
    host.get_by_role("checkbox", name="childhood 400", exact=True).check()
    expect(host.locator("#tally")).to_contain_text("1,200 cards. Enough for 18 players.")
    assert_accessible(host)
    assert host.evaluate("document.documentElement.scrollWidth") == 390
    button(host, "Open the room").click()
    expect(host.locator("#plan [data-theme]")).to_have_text(["childhood", "food"])
    expect(host.locator("#plan")).to_contain_text("1,200 cards")

    room = re.search("/r/[A-Z]+/", host.url)[0]
    guests = [HttpPlayer.at(server, name, room).join() for name in ("Bo", "Cy")]
    host.locator("#plan").get_by_role("link", name="Decks and rules").click()
    host.get_by_label("Stop after this many rounds").fill("1")
    button(host, "Save").click()
    seen = []
    play([host, *guests], watch=lambda page: seen.append(page.locator("#table").inner_text()))
    dealt = set(re.findall(r"story number (\d+) about (\w+)", " ".join(seen)))
    assert len(dealt) >= 3
    assert {category for _, category in dealt} <= {"food", "cooking", "childhood"}

    host.get_by_role("link", name="Change the game or decks").click()
    expect(host.get_by_role("checkbox", name="food 800", exact=True)).to_be_checked()
