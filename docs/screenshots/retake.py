"""Retakes the README's pictures from a server of its own: `make screenshots`."""

import base64
import json
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support import browsing, programs
from tests.support.http_players import HttpPlayer, play
from tests.support.server import Server

HERE = Path(__file__).parent
NAMES = ("Pia", "Kofi", "Lea", "Sam")
PHONE = browsing.PHONE | {"viewport": {"width": 390, "height": 780}}
TV = {"viewport": {"width": 1280, "height": 780}}
CARDS = json.loads((HERE.parent.parent / "decks/starter/in-your-head.json").read_bytes())["cards"]
WITH_CHOICES = {card["standard"]["text"] for card in CARDS if "choices" in card["standard"]}


def shot(browser, server, person, path, device):
    context = browser.new_context(base_url=server.url, reduced_motion="reduce", **device)
    context.add_cookies(
        [{"name": name, "value": value, "url": server.url} for name, value in person.client.cookies.items()]
    )
    page = context.new_page()
    page.goto(path, wait_until="networkidle")
    picture = page.screenshot()
    context.close()
    return picture


def side_by_side(browser, name, pictures):
    page = browser.new_page(viewport={"width": 2600, "height": 900})
    style = "height:780px;border-radius:22px;border:6px solid #131118"
    images = "".join(
        f'<img style="{style}" src="data:image/png;base64,{base64.b64encode(p).decode()}">' for p in pictures
    )
    grid = "display:inline-grid;grid-template-columns:auto auto;gap:20px;padding:20px;background:#cfc8ba"
    page.set_content(f'<div style="{grid}">{images}</div>')
    page.locator("div").screenshot(path=HERE / f"{name}.jpg", quality=80)
    page.close()


def gather(server, host, deck):
    room = host.host(deck, sides="standard")
    return [host, *(HttpPlayer.at(server, name, room).join() for name in NAMES[1:])]


def whose(people, verb):
    return next((person for person in people if any(form.verb == verb for form in person.look().forms())), None)


def ask_and_answer(people, questioned):
    """Plays a question that has choices, and taps one, so that the answer fits. Returns whether the hand had one."""
    asker = whose(people, "ask")
    forms = [form for form in asker.look().forms() if form.label in WITH_CHOICES]
    if forms:
        asker.move(forms[0])
        questioned.move("answer")
    return bool(forms)


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(folder).start()
        try:
            take(playwright.chromium.launch(executable_path=programs.find("chromium"), args=browsing.FLAGS), server)
        finally:
            server.stop()


def take(browser, server):
    host = HttpPlayer.at(server, NAMES[0]).sign_in(server.add_user(name="pia"))
    while True:
        people = gather(server, host, "in-your-head")
        host.move("start")
        if ask_and_answer(people, host) and ask_and_answer(people, host):
            break
    # The screen comes first, since a player is shown as offline once their page has closed.
    screen = shot(browser, server, host, host.room + "screen/", TV)
    pictures = [shot(browser, server, whose(people, "ask"), host.room, PHONE), screen]

    people = gather(server, host, "by-the-numbers")
    host.move("start")
    pictures.append(shot(browser, server, whose(people, "write"), host.room, PHONE))
    for number in ("7", "12", "3"):
        writer = whose(people, "write")
        writer.move("write", number)
    play(people, lambda page: page.phase == "guessing")
    pictures.append(shot(browser, server, host, host.room + "screen/", TV))
    side_by_side(browser, "playing", pictures)

    forked = host.post("/decks/by-the-numbers/fork/", {}).headers["location"]
    host.client.get(forked)  # takes the notice that a fork was made
    side_by_side(browser, "decks", [shot(browser, server, host, path, TV) for path in ("/", forked)])


if __name__ == "__main__":
    main()
