"""`parlour serve` on SQLite, and players who follow the forms that its sockets send."""

import asyncio
import json
import os
import re
import sys

from bench.load import servers
from bench.load.tables import SEATS, Table

REGION = re.compile(r'<div id="(\w+)" data-')
MOVE = re.compile(r'name="move" value="((?:start|write|dummy|pick|ready):[^"]*)"')
ROUND = re.compile(r"Round (\d+)")
OVER = 99  # stands for the round number once the game is over


def environment(folder) -> dict[str, str]:
    unset = dict.fromkeys(("DATABASE_URL", "REDIS_URL", "PARLOUR_URL"), "")
    return unset | {
        "PARLOUR_DATA": str(folder),
        "PARLOUR_RATE_LIMITS": "off",
        "DJANGO_SETTINGS_MODULE": "config.settings",
    }


def serving(**where):
    def command(port, folder):
        return [sys.executable, "-m", "config", "serve", "--port", str(port)], environment(folder)

    return servers.serving(command, **where)


async def python(server: servers.Server, *arguments: object) -> str:
    """Run Python with these arguments on this server's data, and return what it prints."""
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        *map(str, arguments),
        env=os.environ | environment(server.folder),
        stdout=asyncio.subprocess.PIPE,
    )
    printed, _ = await process.communicate()
    assert process.returncode == 0
    return printed.decode()


class OurTable(Table):
    async def seat(self, port: int, code: str, watchers: int) -> "OurTable":
        self.code, self.nonce, self.mover = code, 0, -1
        self.moves: list[dict[str, list[str]]] = [{} for _ in range(SEATS + watchers)]
        for seat in range(SEATS + watchers):
            cookie = {"Cookie": f"parlour_device=seat{seat}"}
            await self.open(f"ws://127.0.0.1:{port}/r/{code}/socket", additional_headers=cookie)
        return self

    async def start(self) -> None:
        await self.send(0, json.dumps({"move": "start:0"}), set(range(len(self.sockets))))

    async def read(self, seat: int, message: str) -> bool:
        assert "data-refused" not in message, message
        _, *parts = REGION.split(message)
        regions = dict(zip(parts[::2], parts[1::2], strict=True))
        for name in regions.keys() & {"prompt", "entry", "extra"}:
            self.moves[seat][name] = MOVE.findall(regions[name])
        if found := ROUND.search(regions.get("bar", "")):
            self.round = OVER if 'data-phase="over"' in message else int(found[1])
        elif 'data-phase="over"' in message:
            self.round = OVER
        if "status" in regions and "You are the Answerer" in regions["status"]:
            self.answerer = seat
        return self.round > 0 and (seat != self.mover or "reply" in regions)

    def choose(self) -> tuple[int, str, set[int]]:
        offers = [(seat, move) for seat in range(SEATS) for moves in self.moves[seat].values() for move in moves]
        self.mover, move = self.dice.choice(offers)
        self.nonce += 1
        fields = {"move": move, "nonce": f"n{self.nonce:012}"}
        if move.startswith("write"):
            fields["number"] = str(self.dice.randrange(30))
        # Until the last dummy is chosen, the Answerer and the watchers are told nothing.
        private = move.startswith("write") or (move.startswith("dummy") and len({seat for seat, _ in offers}) > 1)
        screens = set(range(SEATS)) - {self.answerer} if private else set(range(len(self.sockets)))
        return self.mover, json.dumps(fields), screens


async def tables(server: servers.Server, count: int, *, cards: int = 0, watchers: int = 0) -> list[Table]:
    """Open `count` rooms, connect their players and start their games."""
    codes = (await python(server, "-m", "bench.load.seed", count, cards, watchers)).split()
    seated = await servers.gather_limited(OurTable(n).seat(server.port, code, watchers) for n, code in enumerate(codes))
    await asyncio.sleep(0.3)  # for the last to arrive to be marked present
    await servers.gather_limited(table.start() for table in seated)
    return seated
