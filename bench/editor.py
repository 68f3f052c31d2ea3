"""The editor in a deck of 10,000 cards, against the same requests in a deck of 100.

Each goes through the whole of Django, and is timed in this process's CPU time, which on SQLite includes the database's.
"""

import os
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

SIZES = (100, 10_000)
ROUNDS = 15
TARGETS = {
    "save a card": 2,
    "add and delete a card": 2,
    "filter by tag, after an edit": 3,
    "filter by another tag": 3,
    "open the editor": 2,
    "open its last page": 2,
}
TAGS = [f"theme {n}" for n in range(20)]


def requests(size: int) -> dict[str, Callable[[int], Any]]:
    from django.test import Client

    from accounts.models import User
    from decks import publishing, starter
    from decks.drafts import authoring
    from decks.pack import Card, Kind, Pack, Side

    chance = random.Random(size)
    words = [word for card in starter.read_pack("in-your-head").cards for word in card.standard.text.strip("?").split()]
    sides = [Side(" ".join(chance.choices(words, k=9)) + "?") for _ in range(2 * size)]
    cards = [  # with room for one more
        Card(sides[n], sides[-n - 1], n % 10 == 9, f"card{n}", tags=tuple(chance.sample(TAGS, 2)))
        for n in range(size - 1)
    ]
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

    def filter_by(tag: str) -> Any:
        response = client.get(address, {"tag": tag}, headers={"HX-Request": "true"})
        assert response.text.count('<tr data-uid="card') == min(100, counts[tag])
        return response

    counts = Counter(tag for card in cards for tag in card.tags)
    return {
        "save a card": lambda n: save(f"card{n}", cards[n].standard.text),
        "add and delete a card": add_and_delete,
        "filter by tag, after an edit": lambda n: filter_by(TAGS[n]),
        "filter by another tag": lambda n: filter_by(TAGS[n + 1]),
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
        print(f"{name:30} {small:7.1f} ms {large:7.1f} ms {large / small:6.2f}x")
    missed = [f"{name} (at most {target}x)" for name, target in TARGETS.items() if ratios[name] > target]
    print(f"Targets missed: {', '.join(missed) or 'none'}. Health and search read every card, and have no target.")
    return not missed
