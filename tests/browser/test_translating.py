"""A deck is imported in two languages, translated into a third, and kept in step."""

import re

from playwright.sync_api import expect

from tests.support.browser_players import button
from tests.support.browsing import assert_accessible, sign_up

CSV = """question_en,question_ja,choices_en,choices_ja,extended_en,extended_ja
Tea or coffee?,紅茶とコーヒー、どっち？,Tea|Coffee,紅茶|コーヒー,What was your first job?,初めての仕事は？
What is your dream pet?,飼ってみたい動物は？,,,,
Which song do you know by heart?,そらで歌える歌は？,,,,
"""


def publish(page, address):
    page.goto(f"{address}publish/")
    with page.expect_navigation():
        button(page, "Publish").click()


def test_a_translator_types_offline_and_is_shown_what_changed_in_the_original(new_page):
    page = new_page()
    sign_up(page, "author")
    page.goto("/decks/import/")
    page.set_input_files("[type=file]", {"name": "Small talk.csv", "mimeType": "text/csv", "buffer": CSV.encode()})
    expect(page.locator("#languages")).to_contain_text("紅茶とコーヒー、どっち？")
    button(page, "Import in 2 languages").click()
    page.wait_for_url("**/mine/")
    page.goto(page.locator(".own-deck > a").last.get_attribute("href").removesuffix("edit/"))
    page.get_by_role("navigation", name="Language of the cards").get_by_role("link", name="English").click()
    original = page.url
    page.get_by_role("link", name="Translate this deck").click()
    page.get_by_label("Translate into").select_option("fr")
    button(page, "Start translating").click()
    page.wait_for_url("**/translation/")
    translation = page.url

    page.locator("textarea").first.focus()
    page.context.set_offline(True)
    page.keyboard.type("Thé ou café ?\nThé | Café\nTon premier boulot ?\nTon animal idéal ?\n")
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    expect(page.locator("#done")).to_have_text("Translated: 2 of 3")
    expect(page.locator("#save-state")).to_have_text("saved")

    page.goto(f"{original}edit/")
    page.locator("textarea", has_text="dream pet").fill("What is your ideal pet?")
    expect(page.locator("#save-state")).to_have_text("saved")
    publish(page, original)
    page.goto(translation)
    expect(page.locator("[data-state=changed] .original")).to_have_text(re.compile("dream ?ideal pet"))
    assert_accessible(page)
    button(page, "Still right").click()
    expect(page.locator("#done")).to_have_text("Translated: 2 of 3")
    page.get_by_role("link", name="To do", exact=True).click()
    expect(page.locator("#rows .original")).to_have_text(["Which song do you know by heart?"])
