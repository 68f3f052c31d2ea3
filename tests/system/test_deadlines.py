"""The deadline of a game by turns, with a real server and two real workers."""

import subprocess
import sys
import time

from tests.support.browser_players import NUMBERS, new_host
from tests.support.http_players import HttpPlayer
from tests.support.server import environment

# Starts the games nearly twelve hours ago, from a process that is not the server.
START_GAMES = """
import time, time_machine
from play import models
from play.rooms import by_turns
with time_machine.travel(time.time() - 12 * 3600 + 8):
    assert all(map(by_turns.start_next_game, list(models.Room.objects.values_list("code", flat=True))))
"""
COUNT_TICKS = """
import time
from play import models
from play.rooms import by_turns
give_up = time.time() + 60
while by_turns.waiting_rooms().filter(due_at__lt=1000 * (time.time() + 3600)) and time.time() < give_up:
    time.sleep(0.2)
time.sleep(1.5)
for room in models.Room.objects.all():
    print(room.moves.filter(event__contains="Tick").count(), room.games.get().rounds.count())
"""


def test_a_deadline_fires_once_after_a_restart_whether_or_not_a_server_holds_its_room(new_server):
    server = new_server().start()
    try:
        host = new_host(server)
        for _ in range(2):
            room = host.host(NUMBERS, pace="12h")
            for name in ("Bo", "Cy"):
                HttpPlayer.at(server, name, room).join()
        command = [sys.executable, "-m", "config", "manage", "shell", "--command", START_GAMES]
        starting = subprocess.Popen(command, env=environment(server.env))
        while starting.poll() is None:
            host.look()
            time.sleep(0.5)
        assert (starting.returncode, "Round 1" in host.look().says("#bar")) == (0, True)
        server.kill()
        worker = subprocess.Popen([sys.executable, "-m", "config", "worker"], env=environment(server.env))
        try:
            server.start()
            give_up = time.monotonic() + 60
            while "Round 2" not in host.look().says("#bar") and time.monotonic() < give_up:
                time.sleep(0.2)
            assert server.python(COUNT_TICKS).splitlines() == ["1 1", "1 1"]
        finally:
            worker.terminate()
            worker.wait()
    finally:
        server.stop()
    assert "Traceback" not in server.log.read_text()
