"""Every button is tapped twice, 250 ms apart, and acts once.

The page's clock stands still unless the test moves it. So however busy the machine, the second tap comes 250 ms after
the first by the page's time, and after whatever the first one led to has been drawn.
"""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from play.rules.base import MoveRefused
from play.rules.room import moves
from play.rules.room.events import Act, Presence, Start
from play.rules.room.state import Identity
from tests.support.browser_players import HEAD, button, expect_phase, move_button, new_host, next_move
from tests.support.browsing import PHONE
from tests.support.http_players import Page
from tests.support.side_scenes import verdict_scenes
from tests.support.table_scenes import CODE, TYPICAL_TEXTS, SceneBuilder, all_scenes

# Records the label of the control that each tap pressed, or null.
WATCH = """window.taps = [];
addEventListener("click", ({ target }) => {
  const control = target.closest("button, summary, a, input, label");
  taps.push(control && (control.textContent.trim() || control.outerHTML));
}, true);
window.confirm = () => true;"""

SOCKET = """window.sent = [];
window.WebSocket = class {
  static OPEN = 1;
  readyState = 1;
  constructor() { window.socket = this; }
  send(text) { text === "ping" ? this.onmessage({ data: "" }) : sent.push(text); }
  close() {}
}"""

CONTROLS = "#table :is(form:has([name=move]) button:enabled, button[data-leads-to], summary)"

# One name for each kind of control. What is in the menu or the chat stays the same from phase to phase.
SHOW = """([data, controls]) => {
  socket.onmessage({ data });
  const { phase } = document.getElementById("status").dataset;
  return Array.from(document.querySelectorAll(controls), (control) => {
    const region = control.closest("[data-v]")?.id ?? "menu";
    const move = control.name === "move" ? control : control.form?.elements.move;
    const verb = move?.value.split(":")[0] ?? control.tagName;
    return [control.closest("#menu, .talk") ? "any" : phase, region, verb].join(" ");
  });
}"""

# Opens what the control is inside, fills in its form, and returns its centre. A control that is not shown has none.
REACH = """([controls, place]) => {
  const control = document.querySelectorAll(controls)[place];
  for (const details of document.querySelectorAll("details")) {
    details.open = details.contains(control) && control.parentElement !== details;
  }
  for (const field of control.form?.querySelectorAll("input[required]") ?? []) field.value = "2";
  if (!control.getClientRects().length) return null;
  control.scrollIntoView({ block: "center" });
  const box = control.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""


def stop_the_clock(page):
    page.add_init_script(WATCH)
    page.clock.pause_at(datetime.now(UTC) + timedelta(minutes=1))
    return page


def tap(page, point):
    page.touchscreen.tap(*point)
    return page.evaluate("taps.splice(0)")[0]


def centre(control):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Table:
    """The real page and scripts, with the test as their socket and the real rules behind it."""

    def __init__(self, page, scene):
        self.page = stop_the_clock(page)
        page.route(f"**/r/{CODE}/", lambda route: route.fulfill(body=scene.page(1), content_type="text/html"))
        page.add_init_script(SOCKET)
        page.goto(f"/r/{CODE}/")

    def show(self, scene, seat):
        return self.page.evaluate(SHOW, ["".join(scene.regions(seat).values()), CONTROLS])

    def answer(self, scene, seat):
        """Makes the moves that the page has sent, and returns them."""
        sent = [json.loads(text) for text in self.page.evaluate("sent.splice(0)")]
        for fields in sent:
            who, text = Identity(f"d{seat}"), fields.get("text") or fields.get("name") or fields.get("number") or ""
            verb, _, prompt = fields["move"].partition(":")
            start = Start(who, prompt.partition(":")[0], "pool", scene.pool.shape, False, "seed")
            event = start if verb == "start" else Act(who, fields["move"], text)
            with suppress(MoveRefused):
                scene = scene._replace(room=moves.apply(scene.room, event, scene.now))
            regions = "".join(scene.regions(seat).values()) if scene.room.party.held_by(who) else ""
            self.page.evaluate(SHOW, [f'{regions}<div id="reply" data-nonce="{fields["nonce"]}"></div>', CONTROLS])
        return [fields["move"] for fields in sent]

    def double_taps(self, shown):
        """Yields each kind of control in each phase, with what its first tap sent and what its second pressed."""
        tried = set()
        for scene in shown:
            for seat in scene.seats:
                for place, kind in enumerate(self.show(scene, seat)):
                    if kind in tried:
                        continue
                    self.show(scene, seat)
                    self.page.clock.fast_forward(1000)
                    if not (point := self.page.evaluate(REACH, [CONTROLS, place])):
                        continue
                    tried.add(kind)
                    assert tap(self.page, point), f"The first tap missed: {kind}"
                    first = self.answer(scene, seat)
                    self.page.clock.fast_forward(250)
                    yield kind, first, tap(self.page, point)
                    self.answer(scene, seat)


def on_one_phone(kind):
    """Each step of a round that three people play on one phone, from the question on black cards to the podium."""
    stage = SceneBuilder(kind, TYPICAL_TEXTS, black=True, timers="off")
    stage.join(1)
    for name in ("Gran", "Tom"):
        stage.act(1, "companion", name)
    stage.send(Presence("process", arrived=(1, 2, 3)))
    for seat in (1, 2, 3):
        yield stage.scene("consent", 1)
        stage.act(1, f"consent:{seat}:yes")
    yield stage.scene("lobby", 1)
    stage.start(black=True)
    stage.act(1, "last:1")
    while True:
        yield (scene := stage.scene("playing", 1))
        page = Page(f"<main>{''.join(scene.regions(1).values())}</main>")
        if page.phase == "over":
            return
        if move := next_move([form.move for form in page.forms("main")], page.phase):
            stage.act(1, move, "7")
        else:
            stage.time_out()


def on_a_shared_phone():
    return [*on_one_phone("personal"), *on_one_phone("number")]


@pytest.mark.parametrize(
    ("script", "among"),
    [
        (
            lambda: [*all_scenes(TYPICAL_TEXTS), *verdict_scenes(TYPICAL_TEXTS)],
            "consent character start ask answer aloud laugh bet grab name never side write dummy pick ready again",
        ),
        (on_a_shared_phone, "consent start uncover cover ask aloud grab name write dummy pick ready again"),
    ],
    ids=["own-phones", "a-shared-phone"],
)
def test_every_button_of_every_phase_tapped_twice_makes_one_move(new_page, script, among):
    shown = script()

    taps = list(Table(new_page(PHONE), shown[0]).double_taps(shown))

    assert {kind: second for kind, _, second in taps if second} == {}
    for kind, sent, _ in taps:
        verb = kind.split()[-1]
        assert [move.partition(":")[0] for move in sent] == [verb] * verb.islower(), kind
    assert {kind.split()[-1] for kind, _, _ in taps} >= set(among.split())


def test_without_the_guard_a_second_tap_agrees_to_black_cards_for_the_next_person(new_page):
    page, shown = new_page(PHONE), [next(on_one_phone("personal"))]
    page.route("**/double-tap*.js", lambda route: route.fulfill(body="", content_type="text/javascript"))

    taps = Table(page, shown[0]).double_taps(shown)

    assert next(second for kind, _, second in taps if kind.endswith("prompt consent")) == "I am 18 or over, and I agree"


@pytest.fixture
def asking(new_page):
    """A table at which it is this phone's turn to ask, with the pawn up for grabs."""
    scene = next(scene for scene in all_scenes(TYPICAL_TEXTS) if scene.name == "asking")
    table = Table(new_page(PHONE), scene)
    table.show(scene, scene.seats[0])
    table.page.clock.fast_forward(1000)
    return table, scene, scene.seats[0]


def test_the_pawn_can_be_taken_in_the_same_instant_as_another_button(asking):
    table, scene, seat = asking
    tap(table.page, centre(move_button(table.page, "ask").first))
    table.answer(scene, seat)

    assert tap(table.page, centre(table.page.locator(".pawn"))) == "I know who!"
    assert json.loads(table.page.evaluate("sent[0]"))["move"].startswith("grab:")


def test_a_place_is_guarded_again_when_a_slow_answer_comes_and_then_is_free(asking):
    table, scene, seat = asking
    page, point = table.page, centre(table.page.locator(".pawn"))
    shielded = "([x, y]) => document.elementFromPoint(x, y).id === 'tap-shield'"
    tap(page, point)
    page.clock.fast_forward(900)

    table.answer(scene, seat)

    assert page.evaluate(shielded, point)
    page.clock.fast_forward(300)
    assert not page.evaluate(shielded, point)


def test_a_second_tap_does_not_reach_the_page_that_the_first_one_loaded(new_page, server):
    page = stop_the_clock(new_page(PHONE))
    page.goto(new_host(server).host(HEAD, black="on"))
    page.get_by_label("What do your friends call you?").fill("Kofi")
    point = centre(button(page, "Join"))
    with page.expect_navigation():
        page.touchscreen.tap(*point)
    expect_phase(page, "lobby")
    # Wherever the layout has put it, the button that matters is now under the thumb.
    agree = button(page, "I am 18 or over")
    agree.evaluate("(button, [x, y]) => button.style = `position: fixed; inset: ${y - 20}px 0 auto`", point)

    page.clock.fast_forward(250)
    assert tap(page, point) is None

    page.clock.fast_forward(250)
    assert tap(page, point) == "I am 18 or over, and I agree"
    expect(agree).to_have_count(0)
