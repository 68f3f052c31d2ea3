"""Verdicts, laughs and side bets in a browser, and how they and the laps of a game by turns are laid out."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.test_table_layout import AXE, CLIPPED, TOO_WIDE
from tests.support.browser_players import HEAD, button, new_host, take_over
from tests.support.browsing import PHONE
from tests.support.http_players import HttpPlayer
from tests.support.scene_pages import tour_scenes
from tests.support.side_scenes import side_scenes
from tests.support.table_scenes import EXTREME_TEXTS, TYPICAL_TEXTS


def answered_for_somebody_else(server):
    """Plays up to the first answer of a round whose Target is an asker. Returns them, the other asker and the room."""
    host = new_host(server)
    room = host.host(HEAD, timers="off", turns=5)
    people = [host, *(HttpPlayer.at(server, name, room).join() for name in ("Bo", "Cy"))]
    host.move("start")
    for number in range(15):
        chair, *askers = people[number % 3 :] + people[: number % 3]
        askers[0].move("ask")
        assert chair.move(next(form for form in chair.look().forms() if form.typed), "Cold peas") == ""
        name = chair.look().says("#secret .target b")
        if name != chair.name:
            return *sorted(askers, key=lambda asker: asker.name != name), room
        name_target(askers[0], name)
        for person in people:
            person.move("ready")
    raise AssertionError("Everybody drew themselves fifteen times")


def name_target(guesser, name):
    guesser.move("grab")
    assert guesser.move(next(form for form in guesser.look().forms() if name in form.label)) == ""


@pytest.mark.parametrize("scripts", [True, False], ids=["with JavaScript", "without"])
def test_a_watcher_bets_and_laughs_and_the_target_gives_their_verdict(server, new_page, scripts):
    target, guesser, room = answered_for_somebody_else(server)
    watcher = HttpPlayer.at(server, "Wes", room).join(watch="on")
    watcher.room += "?still"
    watching = take_over(new_page(PHONE, java_script_enabled=scripts), watcher)
    watching.locator("#bets").get_by_role("button", name=target.name).press("Enter")
    expect(watching.locator("#bets [aria-pressed=true]")).to_have_text(target.name)
    button(watching, "Cold peas").press("Enter")
    expect(watching.locator("#laughs [aria-pressed=true]")).to_be_visible()
    if scripts:
        expect(button(watching, "Cold peas")).to_be_focused()

    name_target(guesser, target.name)
    judging = take_over(new_page(PHONE, java_script_enabled=scripts), target)
    button(judging, "Never!").press("Enter")
    (box := judging.get_by_label("What would you have said?")).fill("Cake")
    guesser.move(guesser.look().all("#laughs button")[0].get("value"))
    if scripts:
        expect(judging.locator("#laughs b")).to_have_text("2")
    expect(box).to_be_focused()
    box.press("Enter")
    expect(judging.locator("#verdict q")).to_have_text("Cake")

    seen = guesser.look()
    assert "Cold peas Cake Never!" in seen.says("#story")
    assert seen.says("#bets .right") == f"{target.name} Wes Right"


def by_turns_first(cast):
    """The page is made from the first scene, and only one by turns has every stylesheet."""
    return list(side_scenes(cast))[::-1]


@pytest.mark.parametrize("screen", [False, True], ids=["phone", "shared-screen"])
def test_axe_finds_nothing(new_page, screen):
    size = (1280, 720) if screen else (390, 844)
    scenes = by_turns_first(TYPICAL_TEXTS)
    assert tour_scenes(new_page, scenes, size, AXE, screen=screen, before=Axe().axe_script) == {}


def test_the_longest_texts_fit_a_small_phone_and_the_shared_screen(new_page):
    scenes = by_turns_first(EXTREME_TEXTS)
    assert tour_scenes(new_page, scenes, (320, 568), TOO_WIDE) == {}
    assert tour_scenes(new_page, scenes, (1280, 720), CLIPPED, screen=True) == {}
