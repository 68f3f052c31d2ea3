"""Players who use a real browser. Those who need none are in http_players.py."""

import re
import uuid

from playwright.sync_api import expect

from tests.support.http_players import HttpPlayer
from tests.support.server import PASSWORD

HEAD, NUMBERS = "in-your-head", "by-the-numbers"


def new_host(server, name="Maya"):
    host = HttpPlayer.at(server, name)
    response = host.post("/accounts/signup/", {"username": f"host{uuid.uuid4().hex[:8]}", "password1": PASSWORD})
    assert response.status_code == 302
    return host


def join_room(page, room, name):
    page.goto(room)
    page.get_by_label("What do your friends call you?").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(f"#pad [data-name='{name}']")).to_be_attached()
    return page


def take_over(page, person):
    """Copies an `HttpPlayer`'s cookies into the browser, and opens their room."""
    url = str(person.client.base_url)
    page.context.add_cookies([{"name": c.name, "value": c.value, "url": url} for c in person.client.cookies.jar])
    page.goto(person.room)
    return page


def button(page, name):
    return page.get_by_role("button", name=name)


def move_button(page, verb):
    return page.locator(f"#turn form:has([name=move][value^='{verb}:']) button")


def expect_phase(page, phase):
    expect(page.locator("#status")).to_have_attribute("data-phase", re.compile(f"^({phase})$"))


def scores(page):
    rows = page.locator("[data-score]").evaluate_all("rows => rows.map(row => [row.dataset.name, +row.dataset.score])")
    return dict(rows)


def moves_on(page):
    return page.locator("#turn [name=move]").evaluate_all("fields => fields.map(field => field.value)")


def press_by_touch(control, text):
    if text is not None:
        control.locator("input:not([type=hidden])").fill(text)
    control.locator("button").click()


def make_move(page, move, press=press_by_touch):
    """Makes a move and waits for the server's reply, by when the update has been sent to every other page."""
    form = page.locator(f"#turn form:has([name=move][value='{move}'])").first
    typed = form.locator("input:not([type=hidden])").count()
    press(form, ("7" if move.startswith("write:") else "Yes") if typed else None)
    expect(page.locator(f"#turn [name=move][value='{move}']")).to_have_count(0)
    expect(page.locator("#reply[data-refused]")).to_have_count(0)


# The quickest way through either game. An answer is always typed, and nobody takes the pawn before the last chance.
# In a duel they take it at once, and so share the win: left alone, a duel takes most of a minute.
PREFERRED_VERBS = ("start", "uncover", "side", "write", "dummy", "pick", "ask", "answer", "name", "grab", "ready")


def next_move(moves, phase):
    verbs = [verb for verb in PREFERRED_VERBS if verb != "grab" or phase in ("last-chance", "duel")]
    return next((move for verb in verbs for move in moves if move.partition(":")[0] == verb), None)


def play(seats, until="over", press=press_by_touch, watch=lambda page: None):
    """Plays until the first seat is in the phase `until`. That seat is a page; the others may be `HttpPlayer`s."""
    idle = 0
    while idle < 200:
        idle += 1
        for seat in seats:
            if seats[0].locator("#status").get_attribute("data-phase") == until:
                return
            if isinstance(seat, HttpPlayer):
                look = seat.look()
                forms = {form.move: form for form in look.forms()}
                if move := next_move(forms, look.phase):
                    assert seat.move(forms[move]) == ""
            else:
                wait_until_up_to_date(seat)
                watch(seat)
                if move := next_move(moves_on(seat), seat.locator("#status").get_attribute("data-phase")):
                    make_move(seat, move, press)
            idle *= not move
        if idle:
            seats[0].wait_for_timeout(150)
    raise AssertionError(f"The game is stuck at: {seats[0].locator('#status').inner_text()}")


IS_UP_TO_DATE_JS = """async () => {
  const html = await (await fetch(location.pathname, { headers: { "HX-Request": "true" } })).text();
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content.children;
  return Array.from(fresh).every(({ id, dataset }) => document.getElementById(id)?.dataset.v === dataset.v);
}"""


def wait_until_up_to_date(page):
    """Waits until the live page is what a freshly loaded one would be."""
    for _ in range(100):
        if page.evaluate(IS_UP_TO_DATE_JS):
            return
        page.wait_for_timeout(100)
    raise AssertionError("The live page differs from a fresh one")
