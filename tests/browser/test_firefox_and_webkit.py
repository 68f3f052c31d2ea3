"""A round of each game, and the editor, in Firefox and in WebKit."""

import pytest
from selenium.webdriver.common.keys import Keys

from tests.support import webdrivers
from tests.support.browser_players import HEAD, NUMBERS, new_host, next_move
from tests.support.http_players import HttpPlayer, Page

WATCH = """window.faults = [];
addEventListener("error", ({ message }) => faults.push(message));
addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
addEventListener("securitypolicyviolation", ({ blockedURI }) => faults.push(blockedURI));
window.socketMoves = 0;
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) { window.socketMoves += text !== "ping"; send.call(this, text); };"""


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def browser(request, server, tmp_path_factory):
    with getattr(webdrivers, request.param)(tmp_path_factory.mktemp(request.param)) as driver:
        driver.set_window_size(500, 900)
        yield webdrivers.Browser(driver, server.url)


@pytest.fixture(scope="module")
def host(server):
    return new_host(server)


def make(browser, move):
    form = f"#turn form:has([name=move][value='{move}'])"
    browser.find(form)
    if browser.read(f"{form} input[required]"):
        browser.find(f"{form} input[required]").send_keys("7")
    browser.click(f"{form} button")
    browser.until(lambda: not browser.read(form), f"an answer to {move}")


@pytest.mark.parametrize(
    ("deck", "verbs"),
    [(HEAD, [{"ask", "grab", "name", "ready"}]), (NUMBERS, [{"write", "dummy", "ready"}, {"pick", "ready"}])],
    ids=["in-your-head", "by-the-numbers"],
)
def test_a_guest_joins_and_plays_a_round(browser, server, host, deck, verbs):
    room = host.host(deck, rounds=1, timers="off", questions=1, share_ties="on")
    kofi = HttpPlayer.at(server, "Kofi", room)
    browser.goto(room)
    browser.find("#name").send_keys("Kofi", Keys.ENTER)
    browser.find("#pad [data-name=Kofi]")
    browser.driver.execute_script(WATCH)
    # The same seat without a browser, to know what the page ought to offer.
    kofi.client.cookies.update({cookie["name"]: cookie["value"] for cookie in browser.driver.get_cookies()})
    pia, made = HttpPlayer.at(server, "Pia", room).join(), set()

    while kofi.look().phase != "over":
        for person in (kofi, pia, host):
            look = person.look()
            forms = {form.move: form for form in look.forms()}
            if not (move := next_move(forms, look.phase)):
                continue
            if person is kofi:
                make(browser, move)
                made.add(forms[move].verb)
            else:
                assert person.move(forms[move]) == ""
            break

    browser.find(".podium")
    assert made in verbs
    assert [int(score.replace("−", "-")) for score in browser.read("#pad .score")] == [*host.look().scores.values()]
    assert browser.driver.execute_script("return window.socketMoves") > 0
    assert browser.driver.execute_script("return window.faults") == []


def test_an_author_adds_and_changes_cards_and_they_are_saved(browser, host):
    browser.become(host)
    browser.goto("/decks/new/")
    browser.find("[name=title]").send_keys("Road trip", Keys.ENTER)
    browser.find("#lines")
    browser.until(lambda: browser.driver.execute_script("return document.readyState") == "complete")
    browser.driver.execute_script(WATCH)

    browser.find("#lines").send_keys("Who gets the window?", Keys.ENTER)
    browser.find("#rows [data-cell=extended]").send_keys("Who is left at the services?")

    def stored():
        page = Page(host.client.get(browser.driver.current_url).text)
        return [page.says(f"#rows [data-cell={side}]") for side in ("standard", "extended")]

    browser.until(lambda: stored() == ["Who gets the window?", "Who is left at the services?"], "the card")
    browser.click("#rows [data-cell=adult]")
    toggle = browser.find("#rows [data-cell=adult]:checked")
    assert "18+" in browser.driver.execute_script("return getComputedStyle(arguments[0], '::before').content", toggle)
    browser.find("#save-state[data-state=saved]")
    assert browser.driver.execute_script("return window.faults") == []
