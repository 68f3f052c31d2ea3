"""The show: how each moment is laid out, and when it moves."""

from functools import cache
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser_players import HEAD, join_room, new_host
from tests.support.browsing import PHONE
from tests.support.scene_pages import message, open_scene, tour_page, tour_scenes
from tests.support.show_scenes import LONGEST_TEXTS, all_moments
from tests.support.table_scenes import TV, TYPICAL_TEXTS, SceneBuilder

LAYOUT_FAULTS = (Path(__file__).parent / "layout_faults.js").read_text(encoding="utf-8")
SMALL_TV = (1280, 720)

FIRST_MOVE_OUT_OF_SIGHT = """() => {
  scrollTo(0, 0);
  const move = document.querySelector("#status[data-yours] ~ #turn :is(button, input:not([type=hidden]))");
  const docked = document.querySelector("#pawn > *");
  const limit = docked && !docked.contains(move) ? docked.getBoundingClientRect().top : innerHeight;
  return move && move.getBoundingClientRect().bottom > limit ? [move.outerHTML.slice(0, 80)] : [];
}"""


PLACES = """(selectors) => {
  scrollTo(0, 0);
  return selectors.map((selector) => document.querySelector(selector).getBoundingClientRect().toJSON());
}"""


@cache
def moments(language=None):
    return {scene.name: scene for scene in all_moments(LONGEST_TEXTS.get(language, TYPICAL_TEXTS))}


class Screen:
    """A page that has heard from its socket once, and notes each moment that it announces."""

    def __init__(self, new_page, scene, motion="no-preference"):
        self.page = open_scene(new_page, scene, TV, SMALL_TV, reduced_motion=motion)
        self.page.evaluate("window.heard = []; document.addEventListener('moment', (e) => heard.push(e.detail.name))")
        assert self.show(scene) == ([], [])

    def show(self, scene):
        """Returns the moments announced, and the classes of whatever then moves for a while."""
        script = """async (data) => {
          document.getAnimations().forEach((animation) => animation.cancel());
          await socket.onmessage({ data });
          const moving = document.getAnimations().filter(({ effect }) => effect.getTiming().iterations === 1);
          const classes = moving.flatMap(({ effect }) => Array.from(effect.target.classList));
          return [heard.splice(0), classes.filter((name) => !["timer", "needs-js"].includes(name))];
        }"""
        return tuple(self.page.evaluate(script, message(scene, TV)))


@pytest.mark.parametrize("size", [SMALL_TV, (1920, 1080)], ids=str)
def test_nothing_scrolls_overlaps_or_is_cut_in_any_moment(new_page, size):
    page = open_scene(new_page, moments()["personal-3-lobby"], TV, size)
    faults = {
        language: tour_page(page, moments(language).values(), LAYOUT_FAULTS, screen=True, language=language)
        for language in LONGEST_TEXTS
    }
    assert faults == {"en": {}, "fr": {}, "ja": {}}


def test_everyday_texts_are_laid_out_as_well(new_page):
    assert tour_scenes(new_page, list(moments().values()), SMALL_TV, LAYOUT_FAULTS, screen=True) == {}


def test_a_moment_leaves_a_phones_move_in_sight(new_page):
    shown = [scene for name, scene in moments().items() if name.startswith(("personal-3", "number-6"))]
    assert tour_scenes(new_page, shown, (390, 750), FIRST_MOVE_OUT_OF_SIGHT) == {}


def test_a_phone_shows_first_what_there_is_to_do(new_page):
    page = open_scene(new_page, moments()["personal-3-lobby"], 1, (390, 800))

    def show(name, seat, *selectors):
        page.evaluate("(data) => socket.onmessage({ data })", message(moments()[name], seat))
        return page.evaluate(PLACES, selectors)

    for name, seat, *selectors in (
        ("personal-3-lobby", 1, ".invite", ".plan a[href$='/screen/']"),
        ("personal-3-lobby", 2, ".own-character", "#card_entry", ".explainer"),
        ("personal-3-wrong", 2, "#bets form"),
        ("number-6-line-up", moments()["number-6-line-up"].seats[1], "#bets form", ".slates"),
        ("personal-3-verdict", 3, ".stamp.so-me", ".stamp.never"),
    ):
        assert max(box["bottom"] for box in show(name, seat, *selectors)) < 800, (name, seat)
    for seat in (1, 2, 3):
        answer, laugh = show("personal-3-answer-3", seat, ".bubble", ".laughs")
        assert abs(laugh["top"] - answer["bottom"]) < 16


def test_axe_finds_nothing_in_a_verdict_or_a_side_bet(new_page):
    shown = [moments()[name] for name in ("personal-3-verdict", "number-6-laugh")]
    check = "async () => (await axe.run()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"
    assert tour_scenes(new_page, shown, SMALL_TV, check, screen=True, before=Axe().axe_script) == {}


def test_each_moment_is_announced_once_and_moves_once(new_page):
    scenes = moments()
    screen = Screen(new_page, scenes["personal-3-round"])

    for name, announced, moving in (
        ("question-0", ["question"], "card"),
        ("answer-0", ["answer"], "bubble"),
        ("answer-1", ["answer"], "reaction"),
        ("pawn", ["pawn"], "piece"),
        ("wrong", ["wrong"], "crossed"),
        ("found", ["found"], "points"),
        ("verdict", ["so-me", "never"], "stamp"),
    ):
        heard, classes = screen.show(scenes[f"personal-3-{name}"])
        assert [name for name in heard if name != "laugh"] == announced
        assert moving in classes
        assert screen.show(scenes[f"personal-3-{name}"]) == ([], [])


def test_a_page_that_reconnects_shows_the_present_and_replays_nothing(new_page):
    screen = Screen(new_page, moments()["personal-3-question-0"])

    screen.page.evaluate("dispatchEvent(new Event('online')); socket.onopen()")

    assert screen.show(moments()["personal-3-found"]) == ([], [])
    expect(screen.page.locator(".unmasked b")).to_have_text("Kofi")
    assert screen.show(moments()["personal-3-verdict"])[0] == ["so-me", "never"]


def test_with_reduced_motion_a_moment_is_announced_and_still(new_page):
    screen = Screen(new_page, moments()["number-3-line-up"], motion="reduce")

    assert screen.show(moments()["number-3-dummy-paid"]) == (["dummy-paid"], [])
    expect(screen.page.locator(".latest .points")).to_have_text("+2")
    assert screen.page.evaluate("document.getAnimations().length") == 0


def test_a_reaction_floats_up_and_goes_and_a_remark_stays(new_page):
    stage = SceneBuilder("personal", TYPICAL_TEXTS)
    stage.join(3)
    screen = Screen(new_page, stage.scene(""))

    for _ in range(2):
        stage.act(2, "react::1")
        screen.show(stage.scene(""))
        expect(screen.page.locator(".reaction")).to_have_text("👏")
        screen.page.evaluate("document.querySelector('.reaction').getAnimations()[0].finish()")
        expect(screen.page.locator(".reaction")).to_have_count(0)
    stage.act(2, "say", "Hello")

    assert "reaction" not in screen.show(stage.scene(""))[1]
    expect(screen.page.locator("#chat li").first).to_be_visible()


def test_without_javascript_the_screen_grows_to_hold_a_long_moment(new_page):
    page = open_scene(new_page, moments("en")["personal-18-verdict"], TV, SMALL_TV, java_script_enabled=False)

    stage, pad = (page.locator(part).bounding_box() for part in ("#stage", "#pad"))

    assert stage["y"] + stage["height"] <= pad["y"]
    expect(page.locator(".said:visible")).to_have_count(6)


def test_a_guests_first_page_is_under_100_kb_as_sent(new_page, server):
    room, page, requests = new_host(server).host(HEAD), new_page(PHONE), []
    page.on("requestfinished", lambda request: requests.append(request))

    join_room(page, room, "Kofi").wait_for_load_state("networkidle")

    sizes = [request.sizes() for request in requests]
    sent = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    assert 20_000 < sent < 100_000
