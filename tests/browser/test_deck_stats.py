"""A deck's statistics on a real server."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import browsing

# In the server's own database, where connections really wait for each other: a counter is killed with its
# transaction open, and then three processes race for the same games.
PLAY_AND_COUNT = """
import json, os, signal
from dataclasses import replace
from django.db import connection
from accounts.models import User
from decks import publishing
from decks.drafts import authoring
from decks.stats import play_counts
from decks.models.insights import SideCounts
from decks.pack import Card, Kind, Pack, Side
from play.results import deck_stats
from tests.support.simulated_games import SimulatedPlayers, guests, simulate

user = User.objects.get(username="statistician")
cards = tuple(Card(Side(f"How many {n}?", range=(1, 5)), id=f"c{n}") for n in range(9))
deck = authoring.create_deck(owner=user, pack=Pack("Sums", Kind.NUMBER, cards))
publishing.publish(deck=deck, by=user)
ana, *others = guests(4)
crowd = SimulatedPlayers()
crowd.number = lambda text: crowd.dice.randint(10, 39)
games = [simulate(deck, crowd, (replace(ana, user=user.pk), *others)) for _ in range(15)]
connection.close()
if connection.vendor == "postgresql":
    connection.close_pool()

def counter(order, dies=False):
    if child := os.fork():
        return child
    if dies:
        store = play_counts.save_counts
        play_counts.save_counts = lambda *args: (store(*args), os.kill(os.getpid(), signal.SIGKILL))
    deck_stats.count_games(order)
    os._exit(0)

os.waitpid(counter(games, dies=True), 0)
for child in [counter(order) for order in (games, games, games[::-1])]:
    os.waitpid(child, 0)
deck.refresh_from_db()
answers = sum(sum(side.buckets.values()) for side in SideCounts.objects.filter(deck=deck))
print(json.dumps({"deck": deck.slug, "game": games[0].pk, "plays": deck.plays, "answers": answers}))
"""


@pytest.fixture(scope="module")
def played(server):
    server.add_user(name="statistician")
    return json.loads(server.python(f"exec({PLAY_AND_COUNT!r}, {{}})"))


def test_each_game_counts_once_though_one_counter_is_killed_and_three_race(played):
    assert (played["plays"], played["answers"]) == (15, 15 * 4 * 3)


def test_an_author_sorts_by_the_figures_takes_advice_and_shares_a_recap(played, new_page):
    page = new_page()
    browsing.sign_in(page, "statistician")
    page.goto(f"/decks/{played['deck']}/edit/")
    page.get_by_role("link", name="Fools").click()
    expect(page.locator("[name=order]")).to_have_value("fools")
    page.get_by_role("link", name="with advice from play").click()
    expect(page.locator("[name=show]")).to_have_value("advice")
    browsing.assert_accessible(page)

    advised = page.locator("#rows tr").count()
    first, second = page.locator("#rows tr").nth(0), page.locator("#rows tr").nth(1)
    suggested = first.locator("[data-range]").get_attribute("data-range")
    first.locator("[data-range]").click()
    expect(first.locator("[data-cell=standard_extra]")).to_have_value(suggested)
    expect(first.locator(".advice")).to_be_hidden()
    expect(first.locator(".line")).to_be_visible()
    second.locator("[data-cell=standard]").fill("Something else altogether?")
    expect(second.locator(".line")).to_be_hidden()
    expect(page.locator("#health")).to_contain_text(f"{advised - 2} with advice")

    page.set_viewport_size(browsing.PHONE["viewport"])
    page.goto("/games/")
    browsing.assert_accessible(page)
    page.locator(".past a").first.click()
    page.get_by_role("button", name="Share by link").click()
    address = page.get_by_label("The link to this recap").input_value()
    browsing.assert_accessible(page)

    friend = new_page(browsing.PHONE, color_scheme="dark")
    friend.goto(address)
    friend.get_by_text("The scores as a table").click()
    expect(friend.locator("#scores tbody tr")).to_have_count(4)
    assert friend.evaluate("document.documentElement.scrollWidth") == 390
    browsing.assert_accessible(friend)
