"""Whole games, played in real browsers as people play them."""

import re

import httpx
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
from tests.support.browsing import PHONE, assert_accessible, sign_up
from tests.support.http_players import HttpPlayer


def write_and_publish(page):
    page.goto("/decks/new/")
    page.get_by_label("Title").fill("Road trip")
    button(page, "Start writing").click()
    page.fill("#lines", "What did you hide in the boot?\nWho gets the window?")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("#rows [data-cell=standard]")).to_have_count(2)
    page.locator("#rows [data-cell=extended]").first.fill("Who would you leave at the services?")
    page.locator("#rows [data-cell=adult]").last.check()
    expect(page.locator("#save-state")).to_have_attribute("data-state", "saved")
    page.get_by_role("link", name="Publish").click()
    page.get_by_label("Anyone with the link").check()
    deck = page.url.split("/")[-3]
    with page.expect_navigation():
        button(page, "Publish").click()
    return deck


def a_round_that_is_found(pages, *, questioned, asker, guesser):
    pages[questioned].get_by_text("Tap to see your Target").click()
    target = pages[questioned].locator(".target b").inner_text()
    move_button(pages[asker], "ask").first.click()
    pages[questioned].get_by_label("Your answer").fill("Only on <b>Sundays")
    pages[questioned].keyboard.press("Enter")
    for page in pages.values():
        expect(page.locator(".so-far q")).to_have_text("Only on <b>Sundays")
    button(pages[guesser], "I know who!").click()
    move_button(pages[guesser], "name").filter(has_text=target).click()
    for page in pages.values():
        expect(page.locator(".unmasked b")).to_have_text(target)
        move_button(page, "ready").click()


def test_from_signing_up_to_a_winner_and_the_deck_from_the_api(new_page, server):
    maya = new_page()
    sign_up(maya, "firstgame")
    deck = write_and_publish(maya)

    maya.goto("/")
    maya.get_by_role("link", name="Host a game").click()
    maya.get_by_role("checkbox", name="Road trip").check()
    maya.get_by_role("checkbox", name="In Your Head").check()
    maya.get_by_label("Your name at the table").fill("Maya")
    maya.get_by_label("Propose black cards").check()
    assert_accessible(maya)
    button(maya, "Open the room").click()
    maya.locator("#plan").get_by_role("link", name="Decks and rules").click()
    maya.fill("[name=turns]", "1")
    assert_accessible(maya)
    button(maya, "Save").click()
    expect(maya.locator("#plan h2")).to_have_text("In Your Head + Road trip")
    expect(maya.locator("#plan")).to_contain_text("101 cards")

    pages, code = {"Maya": maya}, maya.locator(".invite .code").inner_text()
    for name in ("Kofi", "Pia"):
        pages[name] = phone = new_page(PHONE)
        phone.goto("/")
        phone.get_by_label("Room code").fill(f" {code.lower()} ")
        button(phone, "Join").tap()
        phone.get_by_label("What do your friends call you?").fill(name)
        button(phone, "Join").tap()
    expect(pages["Pia"].locator("#pad [data-name]")).to_have_count(3)
    button(maya, "I am 18 or over").click()
    expect(maya.locator("#status")).to_contain_text("If you start now, they stay out")
    for name in ("Kofi", "Pia"):
        button(pages[name], "I am 18 or over").tap()
    expect(maya.locator("#plan")).to_contain_text("3 of 3")
    button(maya, "Start the game").click()
    expect(maya.locator("#news")).to_have_text("Black cards are in this game.")

    a_round_that_is_found(pages, questioned="Maya", asker="Kofi", guesser="Kofi")
    a_round_that_is_found(pages, questioned="Kofi", asker="Pia", guesser="Pia")
    a_round_that_is_found(pages, questioned="Pia", asker="Maya", guesser="Kofi")
    for page in pages.values():
        expect(page.locator("#status h1")).to_have_text("Kofi wins!")
        assert scores(page) == {"Maya": 1, "Kofi": 3, "Pia": 2}

    pack = httpx.get(f"{server.url}/api/v1/decks/{deck}/export.json").json()
    sides = [(card["standard"]["text"], card["extended"]["text"]) for card in pack["cards"]]
    assert sides == [("Who gets the window?", "Who would you leave at the services?")]
    assert pack["omitted_adult"] == 1


def test_a_whole_mixed_game_of_by_the_numbers(new_page, server):
    host = new_host(server)
    room = host.host(NUMBERS, sides="mixed")
    pages = {"Maya": take_over(new_page(), host)} | {
        name: join_room(new_page(PHONE), room, name) for name in ("Kofi", "Pia")
    }
    tv = new_page()
    tv.goto(room + "screen/")
    button(pages["Maya"], "Start the game").click()
    expect_phase(tv, "preparing")
    order = list(pages) * 2
    first = order.index(tv.locator(".chair").get_attribute("data-name"))
    answerer, left, right = (pages[name] for name in order[first : first + 3])

    extended = move_button(left, "side").filter(has_text="Extended")
    question = extended.locator("span").inner_text()
    extended.click()
    expect(right.locator("#secret .card.extended")).to_contain_text(question)
    expect(right.locator("#awaited")).to_have_text(f"Waiting for you and {order[first + 1]}")
    expect(right.get_by_label("Your number")).to_have_attribute("inputmode", "decimal")
    right.get_by_label("A note to the other writers").fill("Roughly will do")
    right.keyboard.press("Enter")
    expect(left.locator("#notes")).to_contain_text("Roughly will do")
    for page, number in ((left, "1 500"), (right, "１２")):
        page.get_by_label("Your number").fill(number)
        button(page, "Lock it in").click()
    dummy = move_button(left, "dummy").last.locator("span").inner_text()
    move_button(left, "dummy").last.click()
    for page in (answerer, tv):
        expect_phase(page, "preparing")
        assert not re.search(f"{re.escape(question)}|Roughly|1,500", page.content())
    move_button(right, "dummy").first.click()

    expect(tv.locator(".slate b")).to_have_text(["1,500", "12"])
    move_button(answerer, "pick").filter(has_text=dummy).click()
    expect(tv.locator(".turned")).to_have_text(f"{order[first + 1]}’s dummy {dummy} +2")
    move_button(answerer, "pick").filter(has_text=question).click()
    expect(tv.locator(".solution .card")).to_have_text(question)
    assert scores(tv) == dict(zip(order[first : first + 3], (3, 2, 0), strict=True))

    play(list(pages.values()))
    expect(tv.locator(".podium .place")).to_have_count(3)
    assert scores(tv) == scores(pages["Pia"])
    button(pages["Maya"], "Play again").click()
    expect(pages["Pia"].locator("#status h1")).to_have_text("You’re in")


def test_one_tap_puts_a_visitor_in_a_practice_game_with_something_to_do(new_page):
    page = new_page(PHONE)
    page.goto("/")
    button(page, "Practise").tap()

    expect(page.get_by_label("Your number")).to_be_focused()
    expect(page.locator("#pad small")).to_have_text(["Computer"] * 3)
    assert_accessible(page)
    page.evaluate("""() => {
      window.hints = {};
      const note = () => (hints[document.getElementById("status").dataset.phase] ||= tip.textContent.trim());
      new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
      note();
    }""")
    page.keyboard.type("4")
    button(page, "Lock it in").tap()
    move_button(page, "dummy").first.tap()
    expect(page.locator(".solution")).to_be_visible(timeout=40_000)
    hints = page.evaluate("hints")
    assert [phase for phase, hint in hints.items() if hint] == ["writing", "choosing", "guessing", "reveal"]

    page.get_by_text("Host tools").tap()
    button(page, "Make this the last round").tap()
    button(page, "See who won").tap()
    expect(page.get_by_role("link", name="Now host one for your friends")).to_be_visible()


def tie_for_first(server):
    """A game in which Maya and Kofi are tied, at its last reveal. Only Maya has yet to go on."""
    host = new_host(server)
    room = host.host(HEAD, rounds=1, timers="off")
    kofi, pia = (HttpPlayer.at(server, name, room).join() for name in ("Kofi", "Pia"))
    host.move("start")
    target = host.look().says(".target b")
    kofi.move("ask")
    host.move("aloud")
    kofi.move("grab")
    kofi.move(next(form for form in kofi.look().forms() if form.label.endswith(target)))
    for person in (kofi, pia):
        person.move("ready")
    return host, kofi, pia


def test_a_duel_in_which_both_are_too_early_twice_ends_in_a_shared_win(new_page, server):
    host, kofi, pia = tie_for_first(server)
    page, titles = take_over(new_page(PHONE), host), []

    play([page, kofi, pia], watch=lambda page: titles.append(page.locator("#status h1").inner_text()))

    assert titles[1:3] == ["A tie! It takes a duel", "Nobody won. Once more"]
    expect(page.locator("#status h1")).to_have_text("Maya and Kofi share the win!")


def test_a_duel_is_won_on_three_and_no_stray_tap_decides_it_or_clears_the_podium(new_page, server):
    host, _, pia = tie_for_first(server)
    page = take_over(new_page(PHONE, reduced_motion="no-preference"), host)
    # A second tap that lands just as the button gives way to the pawn.
    page.evaluate("""() => new MutationObserver((_, observer) => {
      const box = document.querySelector(".pawn")?.getBoundingClientRect();
      if (!box) return;
      observer.disconnect();
      document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).click();
    }).observe(document.getElementById("turn"), { childList: true })""")

    button(page, "See who won").tap()
    expect_phase(page, "duel")
    pia.move("count")
    expect(page.locator("#status h1")).to_have_text("Three!")
    button(page, "Take it on three").tap()

    expect(page.locator(".confetti").first).to_be_attached()
    expect(page.locator("#status h1")).to_have_text("Maya wins!")


def test_a_host_finds_the_tools_and_uses_them(new_page, server):
    host = new_host(server)
    room = host.host(HEAD)
    page, kofi = take_over(new_page(PHONE), host), join_room(new_page(PHONE), room, "Kofi")
    page.on("dialog", lambda dialog: dialog.accept())
    for name in ("Pia", "Troll"):
        HttpPlayer.at(server, name, room).join()
    page.get_by_label("Add an absent Target").fill("Gandalf")
    page.keyboard.press("Enter")
    expect(kofi.locator("#pad .absent")).to_contain_text("Gandalf")
    expect(kofi.locator("#menu > summary")).to_contain_text("Menu")
    expect(kofi.locator("#pad .own")).to_have_attribute("data-name", "Kofi")

    page.get_by_text("Host tools").tap()
    page.locator("#roster summary", has_text="Troll").tap()
    page.locator("#roster details[open] summary", has_text="Remove…").tap()
    button(page, "Remove and keep out").tap()
    expect(kofi.locator("#pad [data-name]")).to_have_count(3)
    button(page, "Hide the code").tap()
    expect(kofi.locator("#table")).not_to_contain_text(room.split("/")[2])
    page.get_by_text("Host tools").tap()
    button(page, "Start the game").tap()
    expect(kofi.locator("#status h1")).to_have_text("Your turn: ask Maya")
    expect(page.locator("#awaited")).to_have_text("Waiting for Kofi")

    page.get_by_text("Host tools").tap()
    button(page, "Pause").tap()
    expect_phase(kofi, "paused")
    button(page, "Go on with the game").tap()
    expect_phase(kofi, "asking")
    page.get_by_text("Host tools").tap()
    page.locator("#roster summary", has_text="Kofi").tap()
    page.locator("#roster details[open] summary", has_text="Remove…").tap()
    button(page, "Yes, remove").tap()
    expect(kofi.get_by_label("What do your friends call you?")).to_be_visible()
