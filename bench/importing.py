"""Importing 10,000 cards against 1,000: reading the file, storing the deck and publishing it.

Times are CPU time, the best of three runs. The file is read in this process, since the fixed cost of starting
another would flatter the ratio.
"""

import os
import time

from decks.formats import reading, writers
from decks.pack import Card, Kind, Pack, Side

TARGET = 12
SIZES = (1_000, 10_000)
FORMATS = ("csv", "xlsx", "json", "txt")
RUNS = 3


def sample(size: int) -> Pack:
    cards = (
        Card(Side(f"Which seat do you take on bus {n}?", ("Window", "Aisle")), Side(f"Who sat by you on bus {n}?"))
        for n in range(size)
    )
    return Pack("Buses", Kind.PERSONAL, tuple(cards))


def measure(data: bytes, format: str, size: int) -> float:
    from accounts.models import User
    from decks.drafts import authoring
    from decks.models import Visibility
    from decks.transfer import importing

    owner, _ = User.objects.get_or_create(username="owner")
    start = time.process_time()
    pack = reading.read(data, name=f"buses.{format}").pack
    deck = importing.create_and_publish(owner=owner, pack=pack, visibility=Visibility.PRIVATE)
    seconds = time.process_time() - start
    assert deck.draft_cards == size
    authoring.destroy_deck(deck=deck)
    return seconds


def main() -> bool:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    from config.database import database_ready

    ratios = []
    with database_ready():
        for format in FORMATS:
            files = {size: writers.write(sample(size), format) for size in SIZES}
            runs = [[measure(data, format, size) for size, data in files.items()] for _ in range(RUNS)]
            small, large = map(min, zip(*runs, strict=True))
            ratios.append(large / small)
            print(f"{format:5} {small:5.2f} s {large:5.2f} s {ratios[-1]:5.1f}x")
    print(f"The worst ratio is {max(ratios):.1f}; the target is {TARGET}.")
    return max(ratios) <= TARGET
