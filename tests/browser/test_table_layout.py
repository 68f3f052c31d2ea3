"""Every state of a table, on every screen. The page and its scripts are real, and the test is the socket."""

from functools import partial

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.scene_pages import tour_scenes
from tests.support.table_scenes import EXTREME_TEXTS, TYPICAL_TEXTS, all_scenes


@pytest.fixture(scope="module")
def friends():
    return list(all_scenes(TYPICAL_TEXTS))


@pytest.fixture(scope="module")
def extremes():
    return list(all_scenes(EXTREME_TEXTS))


@pytest.fixture
def tour(new_page):
    return partial(tour_scenes, new_page)


# It is slow, so it passes over a page that has no phase and no kind of element that an earlier one lacked.
AXE = """async () => {
  const seen = (window.seen ??= new Set());
  const known = seen.size;
  for (const part of document.querySelectorAll("#table *")) {
    const kind = part.classList.value.replace(/is-\\w+|rank-\\d+/, "");
    seen.add([part.closest("[data-v]")?.id, part.dataset.phase, part.parentElement.tagName, part.tagName, kind].join());
  }
  if (seen.size === known) return [];
  const menu = document.getElementById("menu") ?? {};
  const violations = [];
  for (menu.open of document.querySelector("[data-phase=paused], [data-phase=lobby]") ? [true, false] : [false]) {
    const found = await axe.run(menu.open && menu.id ? menu : document, { resultTypes: ["violations"] });
    violations.push(...found.violations);
  }
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`);
}"""

CLIPPED = """() => {
  const stage = document.querySelector(".middle").getBoundingClientRect();
  const whole = new DOMRect(0, 0, innerWidth, innerHeight);
  const outside = (box, room) =>
    box.left < room.left - 1 || box.right > room.right + 1 || box.top < room.top - 1 || box.bottom > room.bottom + 1;
  const faults = Array.from(document.querySelectorAll("#table :is(h1, h2, p, li, img, .card, .slate b)"))
    .filter((part) => part.checkVisibility())
    .filter((part) => outside(part.getBoundingClientRect(), part.matches("#stage *") ? stage : whole))
    .map((part) => part.outerHTML.slice(0, 80));
  const scale = document.getElementById("stage").style.getPropertyValue("--fit");
  if (scale < 0.45) faults.push(`shrunk to ${scale}`);
  if (document.documentElement.scrollHeight > innerHeight) faults.push("it scrolls");
  return faults.slice(0, 3);
}"""

TOO_WIDE = """() => {
  const wide = (part) => part.getBoundingClientRect().right > innerWidth + 1 || part.getBoundingClientRect().left < -1;
  const menu = document.getElementById("menu");
  menu.open = true;
  const parts = Array.from(document.querySelectorAll("#table :is(h1, h2, p, li, button, a, input, .card, .slate b)"));
  const faults = parts.filter((part) => part.checkVisibility() && wide(part));
  menu.open = false;
  return faults.slice(0, 3).map((part) => part.outerHTML.slice(0, 80));
}"""

OUT_OF_REACH = """() => {
  scrollTo(0, 0);
  return Array.from(document.querySelectorAll(".pawn, #extra > form > .button:not(.plain), BUTTONS"))
    .filter((button) => button.getBoundingClientRect().bottom > innerHeight)
    .map((button) => button.innerText);
}"""

BROKEN_WORDS = """() => {
  const faults = [];
  for (const part of document.querySelectorAll(".middle :is(bdi, .slate b)")) {
    if (!part.checkVisibility() || !part.firstChild || part.closest(".plan, .lines")) continue;
    for (const word of part.firstChild.data.matchAll(/[\\p{L}\\d,.]+/gu)) {
      const range = new Range();
      range.setStart(part.firstChild, word.index);
      range.setEnd(part.firstChild, word.index + word[0].length);
      const lines = new Set(Array.from(range.getClientRects(), (box) => Math.round(box.top)));
      if (lines.size > 1) faults.push(`${word[0]} is broken in ${part.parentElement.outerHTML.slice(0, 40)}`);
    }
    if (part.closest("h1, .unmasked") && part.scrollWidth > part.clientWidth) faults.push(`${part.innerText} is cut`);
  }
  return faults.slice(0, 3);
}"""

UNDER_NOTICES = """() => {
  scrollTo(0, 0);
  const reply = '<div id="reply" data-refused>Someone was quicker to the pawn. You have lost nothing.</div>';
  const kept = Array.from(document.querySelectorAll("#status h1, #menu > summary, .pawn"));
  const covered = (notice) => kept.filter((part) => {
    const [a, b] = [part.getBoundingClientRect(), notice.getBoundingClientRect()];
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  });
  socket.onmessage({ data: reply });
  for (const id of ["news", "chat"]) document.getElementById(id).className = "fresh";
  document.getElementById("offline").textContent = "You are offline.";
  return Array.from(document.querySelectorAll("#offline, #reply, #news p, #chat li:first-child"))
    .filter((notice) => notice.closest("#connection") || getComputedStyle(notice).position === "fixed")
    .flatMap((notice) => covered(notice).map((part) => `${notice.textContent} covers ${part.innerText}`));
}"""


@pytest.mark.parametrize("screen", [False, True], ids=["phone", "shared-screen"])
def test_axe_finds_nothing_in_any_phase(tour, friends, screen):
    assert tour(friends, (1280, 720) if screen else (390, 844), AXE, screen=screen, before=Axe().axe_script) == {}


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)], ids=str)
def test_the_shared_screen_never_scrolls_or_clips(tour, friends, extremes, size):
    assert tour(friends + extremes, size, CLIPPED, screen=True) == {}


@pytest.mark.parametrize("size", [(320, 568), (640, 400)], ids=["320-px", "a-laptop-at-200-percent"])
def test_nothing_runs_off_the_side_of_a_small_screen(tour, extremes, size):
    assert tour(extremes, size, TOO_WIDE) == {}


def test_the_pawn_and_the_main_button_need_no_scrolling(tour, friends):
    assert tour(friends, (320, 568), OUT_OF_REACH.replace(", BUTTONS", "")) == {}


def test_with_the_keypad_up_lock_it_in_and_ready_need_no_scrolling(tour, friends):
    assert tour(friends, (375, 400), OUT_OF_REACH.replace("BUTTONS", "input.number, .number + button")) == {}


def test_no_name_or_number_is_broken_in_the_middle(tour, extremes):
    assert tour(extremes, (320, 568), BROKEN_WORDS) == {}


def test_notices_cover_neither_the_heading_nor_the_menu_nor_the_pawn(tour, friends):
    assert tour(friends, (375, 667), UNDER_NOTICES) == {}
