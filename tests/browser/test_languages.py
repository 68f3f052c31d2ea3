"""Choosing a language in a browser."""

import re

from playwright.sync_api import expect

from tests.support.browser_players import move_button, new_host, play, take_over
from tests.support.browsing import DESKTOP, PHONE
from tests.support.http_players import HttpPlayer


def test_each_player_in_a_room_reads_their_own_language(server, new_page):
    host = HttpPlayer.at(server, "Ana").sign_in(server.add_user())
    room = host.host("by-the-numbers")
    french, english = new_page(PHONE, locale="fr-FR"), new_page(PHONE, locale="ja-JP")
    french.goto(room)
    english.goto(room)
    expect(english.locator("html")).to_have_attribute("lang", "ja")
    with english.expect_navigation():
        english.get_by_role("button", name="English").click()
    for page, name in ((french, "Zoé"), (english, "Kofi")):
        page.fill("[name=name]", name)
        with page.expect_navigation():
            page.press("[name=name]", "Enter")

    # Neither page loads again, so all of this comes over their sockets.
    HttpPlayer.at(server, "Bo", room).join()
    expect(french.locator("#news")).to_contain_text("Bo nous rejoint.")
    expect(english.locator("#news")).to_contain_text("Bo has joined.")
    assert host.move("start") == ""
    expect(french.locator("#bar")).to_contain_text("Manche 1 sur 4")
    expect(english.locator("#bar")).to_contain_text("Round 1 of 4")

    english.click("#menu > summary")
    with english.expect_navigation():
        english.get_by_role("button", name="Français").click()
    expect(english.locator("#bar")).to_contain_text("Manche 1 sur 4")
    assert host.move("pause") == ""
    expect(english.locator("#status")).to_contain_text("En pause")
    assert "Paused" in host.look().says("#status")


def seat_three(server, new_page, kind, **translated):
    """Starts a game of a translated deck. Returns a phone for each language, and a shared screen in French."""
    slug = server.python(
        f"from tests.support.translated_decks import make_shared; print(make_shared({kind!r}, **{translated!r}))"
    )
    host = new_host(server)
    room = host.host(slug, turns=1, share_ties="on")
    guests = [HttpPlayer.at(server, name, room).join() for name in ("Zoé", "Yui")]
    phones = {
        locale[:2]: take_over(new_page(PHONE, locale=locale), person)
        for locale, person in zip(("en-GB", "fr-FR", "ja-JP"), (host, *guests), strict=True)
    }
    screen = new_page(DESKTOP, locale="fr-FR")
    screen.goto(f"{room}screen/")
    assert host.move("start") == ""
    return phones, screen


def expect_cards(page, selector, language):
    cards = page.locator(f"{selector} [lang]")
    expect(cards.first).to_have_attribute("lang", language)
    shown = cards.evaluate_all("cards => cards.map(card => card.lang + card.textContent)")
    assert all(re.fullmatch(rf"{language}{language}\d+\?", card) for card in shown), shown


def test_three_players_read_one_tables_cards_in_three_languages(server, new_page):
    phones, screen = seat_three(server, new_page, "personal", fr=range(12), ja=range(12))
    play(list(phones.values()), until="answering")
    for language, page in (*phones.items(), ("fr", screen)):
        expect_cards(page, ".on-the-table", language)

    chair = next(page for page in phones.values() if move_button(page, "answer").count())
    chair.locator(".choices button").last.click()
    for page, answer in zip((*phones.values(), screen), ("Coffee", "Café", "コーヒー", "Café"), strict=True):
        expect(page.locator(".so-far q")).to_have_text(answer)

    phones["ja"].click("#menu > summary")
    with phones["ja"].expect_navigation():
        phones["ja"].get_by_role("button", name="Français").click()
    expect_cards(phones["ja"], ".so-far", "fr")
    expect(phones["ja"].locator(".so-far q")).to_have_text("Café")


def test_a_line_up_is_in_the_original_for_a_reader_whose_language_lacks_some_of_it(server, new_page):
    phones, screen = seat_three(server, new_page, "number", fr=range(12), ja=range(3))
    play(list(phones.values()), until="guessing")
    for page, language in zip((*phones.values(), screen), ("en", "fr", "en", "fr"), strict=True):
        expect_cards(page, ".line-up", language)
