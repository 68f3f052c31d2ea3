"""The editor in a deck of 10,000 cards, against the same requests in a deck of 100.

Each goes through the whole of Django, and is timed in this process's CPU time, which on SQLite includes the database's.
"""

import os
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

TARGET = 2
SIZES = (100, 10_000)
ROUNDS = 15
HELD_TO_TARGET = ("save a card", "add and delete a card", "open the editor", "open its last page")


def requests(size: int) -> dict[str, Callable[[int], Any]]:
    from django.test import Client

    from accounts.models import User
    from decks import publishing, starter
    from decks.drafts import authoring
    from decks.pack import Card, Kind, Pack, Side

    chance = random.Random(size)
    words = [word for card in starter.read_pack("in-your-head").cards for word in card.standard.text.strip("?").split()]
    sides = [Side(" ".join(chance.choices(words, k=9)) + "?") for _ in range(2 * size)]
    cards = [Card(sides[n], sides[-n - 1], n % 10 == 9, f"card{n}") for n in range(size - 1)]  # room for one more
    author = User.objects.create_user(f"author{size}", is_adult=True)
    deck = authoring.create_deck(owner=author, pack=Pack("Bench", Kind.PERSONAL, tuple(cards)))
    publishing.publish(deck=deck, by=author)
    client, address = Client(headers={"host": "localhost"}), f"/decks/{deck.slug}/edit/"
    client.force_login(author)

    def save(uid: str, was: str) -> Any:
        edit = {"uid": uid, "now": {"standard": f"Reworded {uid}?"}, "was": {"standard": [was]}}
        response = client.post(f"{address}save/", [edit], content_type="application/json")
        assert response.json()["cards"][0]["cells"]["standard"] == f"Reworded {uid}?"
        return response

    def add_and_delete(n: int) -> Any:
        save(f"new{n}", "")
        return client.post(f"{address}selected/", {"delete": f"new{n}"})

    return {
        "save a card": lambda n: save(f"card{n}", cards[n].standard.text),
        "add and delete a card": add_and_delete,
        "check its health": lambda n: client.get(f"{address}health/", headers={"HX-Request": "true"}),
        "open the editor": lambda n: client.get(address),
        "open its last page": lambda n: client.get(f"{address}?page={size // 100}"),
        "search": lambda n: client.get(f"{address}?q=you", headers={"HX-Request": "true"}),
    }


def main() -> bool:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    from config.database import database_ready

    times: dict[str, dict[int, list[float]]] = {}
    with database_ready():
        decks = {size: requests(size) for size in SIZES}
        for n in range(ROUNDS):
            for size, deck in decks.items():
                for name, request in deck.items():
                    start = time.process_time()
                    assert request(n).status_code in (200, 302)
                    times.setdefault(name, {}).setdefault(size, []).append((time.process_time() - start) * 1000)
    ratios = {}
    for name, by_size in times.items():
        small, large = (statistics.median(by_size[size]) for size in SIZES)
        ratios[name] = large / small
        print(f"{name:24} {small:7.1f} ms {large:7.1f} ms {large / small:6.2f}x")
    worst = max(ratios[name] for name in HELD_TO_TARGET)
    print(f"The worst ratio is {worst:.2f}; the target is {TARGET}. Health and search read every card, and have none.")
    return worst <= TARGET
