"""How long a move takes to save while a backlog of games is added to the statistics, against an idle database.

It runs on SQLite, where the two share the write lock, and in one process, as in the server. The conditions alternate.
"""

import os
import statistics
import threading
import time
from itertools import count

TARGET = 1.5  # for the median
REPEATS = 4
GAMES_PER_REPEAT = 25
PAUSE_SECONDS = 0.005


def main() -> bool:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    from config.database import database_ready

    with database_ready():
        quiet, busy = measure()
    for name, times in (("nothing to count", quiet), ("counting", busy)):
        median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
        print(f"{name:18} {len(times):5} moves, median {median:6.2f} ms, 99th percentile {slow:6.2f} ms")
    ratio = statistics.median(busy) / statistics.median(quiet)
    print(f"The ratio of the medians is {ratio:.2f}; the target is {TARGET}.")
    return ratio <= TARGET


def measure() -> tuple[list[float], list[float]]:
    from accounts.models import User
    from decks import publishing, starter
    from decks.drafts import authoring
    from play import models
    from play.live import move_log, wall_clock
    from play.results import deck_stats
    from tests.support.simulated_games import SimulatedPlayers, guests, simulate

    author = User.objects.create_user("author")
    deck = authoring.create_deck(owner=author, pack=starter.read_pack("in-your-head"))
    publishing.publish(deck=deck, by=author)
    room, numbers, players = models.Room.objects.create(), count(1), SimulatedPlayers()

    def move() -> float:
        time.sleep(PAUSE_SECONDS)
        start = time.perf_counter()
        assert move_log.append(
            [move_log.PendingMove(room.pk, move_log.LogEntry(next(numbers), wall_clock.now_ms(), 1, "{}"))]
        )
        return (time.perf_counter() - start) * 1000

    quiet: list[float] = []
    busy: list[float] = []
    for _ in range(REPEATS):
        for _ in range(GAMES_PER_REPEAT):
            simulate(deck, players, guests(6), sides="mixed", turns=2)
        sweeper = threading.Thread(target=deck_stats.count_pending)
        sweeper.start()
        while sweeper.is_alive():
            busy.append(move())
        quiet += [move() for _ in range(len(busy) - len(quiet))]
    deck.refresh_from_db()
    assert deck.plays == REPEATS * GAMES_PER_REPEAT
    return quiet, busy
