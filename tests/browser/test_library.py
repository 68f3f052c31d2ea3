"""Searching, reading and drawing from decks in a browser."""

import re

from playwright.sync_api import expect

from tests.support.browsing import PHONE, assert_accessible, sign_in


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_visitor_searches_goes_back_and_turns_cards_over(new_page):
    page = new_page()
    page.goto("/")
    assert_accessible(page)
    page.get_by_role("link", name="Decks", exact=True).click()
    titles, box = page.locator(".tile h2"), page.get_by_role("searchbox")
    box.fill("自転車")
    expect(titles).to_have_text(["数字でいうと"])
    expect(box).to_be_focused()
    box.fill("crepe")
    expect(titles).to_have_text(["En chiffres"])
    expect(page.locator(".tile .sample")).to_contain_text("Combien de crêpes")
    expect(page.locator("#found")).to_have_text("1 deck found.")
    assert_accessible(page)
    page.get_by_role("combobox", name="Game").select_option(label="In Your Head")
    expect(page.get_by_text("No deck matches")).to_be_visible()
    expect(page).to_have_url(re.compile(r"\?q=crepe&kind=personal$"))

    page.go_back()
    expect(titles).to_have_text(["En chiffres"])
    expect(page.get_by_role("combobox", name="Game")).to_have_value("")
    page.go_back()
    expect(titles).to_have_text(["数字でいうと"])
    expect(box).to_have_value("自転車")

    page.goto("/decks/in-your-head/")
    first = page.locator(".turnable").first
    first.click()
    expect(first.locator(".back")).to_have_css("transform", "matrix(1, 0, 0, 1, 0, 0)")
    page.get_by_role("button", name="Turn all over").click()
    expect(page.locator(".turnable > :checked")).to_have_count(24)
    expect(page.locator(".card.black")).to_have_count(0)
    page.get_by_role("button", name="I am 18 or over").click()
    expect(page.locator(".card.black").first).to_be_attached()
    assert_accessible(page)


def test_a_member_keeps_a_favourite_on_a_phone_in_the_dark(new_page, server):
    name = server.add_user()
    page = new_page(PHONE, color_scheme="dark")
    sign_in(page, name)
    page.goto("/decks/by-the-numbers-ja/?page=2")
    heart = page.get_by_role("button", name="Favourite")
    heart.click()
    expect(heart).to_have_attribute("aria-pressed", "true")
    for address in ("", f"/people/{name}/", "/", "/decks/?tag=party", "/decks/?show=cards", "/decks/favourites/"):
        if address:
            page.goto(address)
        assert fits(page), address
        assert_accessible(page)
    expect(page.locator(".tile h2")).to_have_text(["数字でいうと"])
    page.goto("/")
    page.get_by_role("link", name="See all decks").tap()
    expect(page.get_by_role("link", name="Go way back")).to_be_visible()


def test_a_table_with_a_boxed_game_draws_cards_from_one_phone(new_page):
    page = new_page(PHONE)
    page.goto("/decks/in-your-head/")
    page.get_by_role("link", name="Draw cards").click()
    question, progress = page.locator(".front > p"), page.locator("#progress")
    turner, draw = page.get_by_role("checkbox", name="Turn over"), page.get_by_role("button", name="Next card")
    expect(progress).to_have_text("1 of 100")
    assert page.locator(".turnable").bounding_box()["height"] > 0.6 * PHONE["viewport"]["height"]
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    turner.tap()
    expect(turner).to_be_checked()
    expect(page.locator("#spoken")).to_contain_text(page.locator(".back > p").inner_text())
    assert_accessible(page)

    seen = [question.inner_text()]
    for number, move_on in enumerate([draw.tap, lambda: page.keyboard.press("ArrowRight"), draw.tap], start=2):
        move_on()
        expect(progress).to_have_text(f"{number} of 100")
        expect(turner).not_to_be_checked()
        seen.append(question.inner_text())
    assert len(set(seen)) == 4

    page.context.set_offline(True)
    draw.tap()
    expect(page.get_by_role("alert")).to_be_visible()
    page.context.set_offline(False)
    page.get_by_role("button", name="Extended").tap()
    expect(turner).to_be_checked()
    expect(page.get_by_role("alert")).to_be_hidden()

    page.goto("/decks/by-the-numbers/draw/")
    expect(progress).to_have_text("1 of 108")
    page.goto("/decks/in-your-head/draw/")
    expect(question).to_have_text(seen[-1])
    page.get_by_text("Options", exact=True).tap()
    assert_accessible(page)
    page.get_by_role("button", name="I am 18 or over").tap()
    expect(progress).to_have_text("4 of 120")


def test_searching_and_drawing_need_no_script(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/")
    page.get_by_role("searchbox").fill("croisière")
    page.get_by_role("searchbox").press("Enter")
    page.get_by_role("link", name="En chiffres").click()
    page.get_by_role("link", name="Draw cards").click()
    page.get_by_text("Turn over").click()
    expect(page.get_by_role("checkbox")).to_be_checked()
    page.get_by_role("button", name="Next card").click()
    expect(page.locator("#progress")).to_have_text("2 of 108")
