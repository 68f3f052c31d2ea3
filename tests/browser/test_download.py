"""The download page in a browser."""

from playwright.sync_api import expect

from tests.support.browsing import PHONE, assert_accessible


def test_a_visitor_prints_chosen_cards_and_a_developer_tries_the_api(new_page, server):
    page = new_page(PHONE)
    page.goto("/decks/by-the-numbers/")
    page.get_by_role("link", name="Print or download").click()
    expect(page.locator("#preview img")).to_have_count(2)
    assert_accessible(page)
    page.get_by_label("Standard only").check()
    page.get_by_role("button", name="Choose cards one by one").click()
    expect(page.locator("#preview")).to_contain_text("No cards are left")
    page.locator("[name=card]").first.check()
    expect(page.locator("#preview")).to_contain_text("1 card · 1 sheet")
    expect(page.locator("#preview img")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download the PDF").click()
    assert saved.value.path().read_bytes().startswith(b"%PDF")

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs/#/Cards/draw")
    expect(page.get_by_role("button", name="Authorize")).to_be_visible()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"remaining"')
    assert all(url.startswith((server.url, "data:")) for url in asked)
