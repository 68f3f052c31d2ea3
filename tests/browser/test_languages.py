"""Choosing a language in a browser."""

from playwright.sync_api import expect

from tests.support.browsing import PHONE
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
