"""Games survive a server that is killed. `make chaos` runs this at full size, and PARLOUR_TEST_SEED varies the bots."""

import os
from functools import partial

import pytest

from tests.support.chaos import LONG_OUTAGE_SECONDS, run_chaos

GAMES = int(os.environ.get("PARLOUR_TEST_GAMES", "4"))
KILLS = int(os.environ.get("PARLOUR_TEST_KILLS", "2"))


@pytest.mark.timeout(240 + 15 * GAMES)
def test_games_end_and_lose_nothing_though_the_server_is_killed(new_server):
    server = new_server().start()

    def kills(chaos):
        pauses = [LONG_OUTAGE_SECONDS if kill % 5 == 0 else 0 for kill in range(KILLS)]
        return [partial(chaos.outage, server.kill, server.start, seconds) for seconds in pauses]

    try:
        figures = run_chaos([server], kills, games=GAMES, at_once=12)
    finally:
        server.stop()
    assert figures["games ended"] == GAMES
    assert figures["of which spanned downtime"]
    assert figures["connections cut"]
    assert figures["moves repeated"]
    assert "Traceback" not in server.log.read_text(), server.log.read_text()
