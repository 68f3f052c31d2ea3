"""Shared devices and saved groups, in a browser."""

from playwright.sync_api import expect

from tests.support.browser_players import (
    HEAD,
    NUMBERS,
    button,
    expect_phase,
    join_room,
    move_button,
    new_host,
    play,
    scores,
    take_over,
)
from tests.support.browsing import PHONE, assert_accessible
from tests.support.http_players import HttpPlayer


def test_a_team_meets_again_by_its_lasting_link(new_page, server):
    host = new_host(server)
    host.host(NUMBERS, rounds=1, timers="off")
    maya = take_over(new_page(), host)
    maya.on("dialog", lambda dialog: dialog.accept())
    maya.get_by_text("Host tools").click()
    maya.get_by_role("link", name="Save as a group").click()
    maya.get_by_label("The group’s name").fill("Fridays")
    button(maya, "Save the group").click()
    link = maya.locator(".link-text").inner_text()
    maya.get_by_role("link", name="Go to the room").click()
    kofi, totals = new_page(PHONE), {"Maya": 0, "Kofi": 0, "Pia": 0}
    kofi.goto(link)

    for week in (1, 2):
        room = kofi.get_by_role("link", name="Go to the room").get_attribute("href")
        play([maya, join_room(kofi, room, "Kofi"), HttpPlayer.at(server, "Pia", room).join()])
        totals = {name: totals[name] + score for name, score in scores(maya).items()}
        maya.get_by_text("Host tools").click()
        button(maya, "Close the room").click()
        expect(kofi.locator("#table")).to_have_count(0)

        kofi.goto(link)
        expect(kofi.locator("#meeting")).to_contain_text("No host has opened the room yet")
        maya.goto(link)
        maya.get_by_role("button", name="Open the room").click()
        expect(maya.locator("#plan")).to_contain_text("No timers")
        expect(maya.locator("[data-fresh]")).to_have_text(f"{108 - week} fresh questions")

    rows = [row.split() for row in kofi.locator(".standings tbody tr").all_inner_texts()]
    assert {name: (int(games), int(points)) for name, _, games, points in rows} == {n: (2, totals[n]) for n in totals}
    assert_accessible(kofi)
    maya.goto(link + "settings/")
    assert_accessible(maya)


def share(page, *names):
    button(page, "Seat someone with no phone").tap()
    for name in names:
        expect(page.locator("#companion")).to_have_value("")
        page.keyboard.type(name)
        page.keyboard.press("Enter")
        expect(page.locator(f"#pad [data-name={name}]")).to_be_visible()
    page.keyboard.press("Escape")


def expect_cover(page, name, *secrets):
    expect(page.locator("#status h1")).to_have_text(f"Pass to {name}")
    expect(page.locator(".hand, .target, #secret *, #notes *")).to_have_count(0)
    text = page.locator("body").text_content()
    assert [secret for secret in secrets if secret in text] == []


def test_one_device_for_three_and_a_phone_play_in_your_head(new_page, server):
    host = new_host(server)
    room = host.host(HEAD)
    tablet = take_over(new_page(PHONE), host)
    share(tablet, "Gran", "Tom")
    kofi = join_room(new_page(PHONE), room, "Kofi")
    button(tablet, "Start the game").tap()

    expect_cover(tablet, "Gran")
    assert int(tablet.locator(".timer").get_attribute("data-total")) > 60_000
    button(tablet, "I am Gran").tap()
    expect(move_button(tablet, "ask")).to_have_count(6)
    _, *kept = move_button(tablet, "ask").locator("span").all_inner_texts()
    tablet.reload()  # so that the browser's history has a page that was loaded with the hand in it
    move_button(tablet, "ask").first.tap()
    expect_cover(tablet, "Maya", *kept)
    tablet.goto("/how-to-play/")
    tablet.go_back()
    expect_cover(tablet, "Maya", *kept)

    button(tablet, "I am Maya").tap()
    tablet.get_by_text("Tap to see your Target").tap()
    target = tablet.locator(".target b").inner_text()
    button(tablet, "I said it aloud").tap()
    expect_cover(tablet, "Tom", *kept)
    tablet.get_by_text("I know who!").tap()
    expect(tablet.get_by_role("heading", name="Who took the pawn?")).to_be_visible()
    expect(move_button(tablet, "grab").locator("bdi")).to_have_text(["Gran", "Tom"])
    move_button(tablet, "grab").filter(has_text="Gran").tap()
    expect(kofi.locator("#status h1")).to_have_text("Gran has the pawn!")
    move_button(tablet, "name").filter(has_text=target).tap()

    expect_phase(kofi, "reveal")
    assert scores(kofi) == {"Maya": 1, "Gran": 1, "Tom": 0, "Kofi": 0}


def test_one_device_for_two_and_a_phone_play_by_the_numbers(new_page, server):
    host = new_host(server)
    room = host.host(NUMBERS, rounds=2)
    tablet, covers = take_over(new_page(PHONE), host), []
    share(tablet, "Gran")
    kofi = join_room(new_page(PHONE), room, "Kofi")

    def look_under_covers(page):
        if page is tablet and page.locator(".cover").count():
            covers.append(page.locator(".cover bdi").inner_text())
            expect_cover(page, covers[-1], *kofi.locator("#secret .card span").all_inner_texts())
            expect(page.locator(".slate:not(:has(.scribble:empty))")).to_have_count(0)

    play([tablet, kofi], watch=look_under_covers)

    # Whoever writes in a round is covered for a number and for a dummy.
    assert covers.count("Gran") in (2, 4)
    assert covers.count("Maya") in (2, 4)
