"""`parlour serve`, and players who follow the forms that its sockets send."""

import asyncio
import contextlib
import json
import re
import sys
from collections.abc import Iterator

import httpx

from bench.load import servers
from bench.load.tables import SEATS, Table

REGION = re.compile(r'<div id="(\w+)" data-')
MOVE = re.compile(r'name="move" value="((?:start|write|dummy|pick|ask|answer|grab|name|pass|ready):[^"]*)"')
ROUND = re.compile(r"Round (\d+)")
OVER = 99  # stands for the round number once the game is over


def environment(folder) -> dict[str, str]:
    unset = dict.fromkeys(("DATABASE_URL", "REDIS_URL", "PARLOUR_URL"), "")
    return unset | {
        "PARLOUR_DATA": str(folder),
        "PARLOUR_RATE_LIMITS": "off",
        "DJANGO_SETTINGS_MODULE": "config.settings",
    }


@contextlib.contextmanager
def serving(*, postgres: bool = False, commit: str = "", **where) -> Iterator[servers.Server]:
    """Start this checkout or an earlier commit, on SQLite or as two workers on PostgreSQL and Redis."""
    with contextlib.ExitStack() as stack:
        services = stack.enter_context(servers.postgres_and_redis()) if postgres else {}
        source = stack.enter_context(servers.source_at(commit)) if commit else servers.CHECKOUT

        def command(port, folder):
            options = ["--port", str(port), "--workers", "2" if postgres else "1"]
            return [sys.executable, "-m", "config", "serve", *options], environment(folder) | services

        server = stack.enter_context(servers.serving(command, source=source, **where))
        # The port opens before the workers have started.
        httpx.get(f"http://127.0.0.1:{server.port}/healthz", timeout=120, trust_env=False).raise_for_status()
        yield server


async def python(server: servers.Server, *arguments: object) -> str:
    """Run Python with these arguments on this server's source and data, and return what it prints."""
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        *map(str, arguments),
        env=server.environment,
        cwd=server.source,
        stdout=asyncio.subprocess.PIPE,
    )
    printed, _ = await process.communicate()
    assert process.returncode == 0
    return printed.decode()


class OurTable(Table):
    """It plays By the Numbers."""

    starter = "by-the-numbers"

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
        for name in regions.keys() & {"prompt", "entry", "extra", "pawn"}:
            self.moves[seat][name] = MOVE.findall(regions[name])
        if found := ROUND.search(regions.get("bar", "")):
            self.round = OVER if 'data-phase="over"' in message else int(found[1])
        elif 'data-phase="over"' in message:
            self.round = OVER
        if "status" in regions and "You are the Answerer" in regions["status"]:
            self.answerer = seat
        return self.round > 0 and (seat != self.mover or "reply" in regions)

    def offers(self) -> list[tuple[int, str]]:
        return [(seat, move) for seat in range(SEATS) for moves in self.moves[seat].values() for move in moves]

    def fields_of(self, move: str) -> dict[str, str]:
        self.nonce += 1
        return {"move": move, "nonce": f"n{self.nonce:012}"}

    def choose(self) -> tuple[int, str, set[int]]:
        self.mover, move = self.dice.choice(offers := self.offers())
        fields = self.fields_of(move)
        if move.startswith("write"):
            fields["number"] = str(self.dice.randrange(30))
        # Until the last dummy is chosen, the Answerer and the watchers are told nothing.
        private = move.startswith("write") or (move.startswith("dummy") and len({seat for seat, _ in offers}) > 1)
        screens = set(range(SEATS)) - {self.answerer} if private else set(range(len(self.sockets)))
        return self.mover, json.dumps(fields), screens


class HeadTable(OurTable):
    """It plays In Your Head. Answers are typed, and somebody takes the pawn after about every second one."""

    starter = "in-your-head"

    def choose(self) -> tuple[int, str, set[int]]:
        by_verb: dict[str, list[tuple[int, str]]] = {}
        for seat, move in self.offers():
            by_verb.setdefault(move.partition(":")[0], []).append((seat, move))
        pawn = ("grab",) if self.dice.random() < 1 / 3 else ()
        verb = next(verb for verb in ("name", "answer", *pawn, "ask", "pass", "ready") if verb in by_verb)
        self.mover, move = self.dice.choice(by_verb[verb])
        fields = self.fields_of(move) | ({"text": f"Answer {self.dice.random()}"} if verb == "answer" else {})
        return self.mover, json.dumps(fields), set(range(len(self.sockets)))


async def tables(
    server: servers.Server, count: int, *, cards: int = 0, watchers: int = 0, game: type[OurTable] = OurTable
) -> list[Table]:
    """Open `count` rooms, connect their players and start their games."""
    script = (servers.CHECKOUT / "bench/load/seed.py").read_text()  # the server may be of an earlier commit
    codes = (await python(server, "-c", script, count, cards, watchers, game.starter)).split()
    seated = await servers.gather_limited(game(n).seat(server.port, code, watchers) for n, code in enumerate(codes))
    await asyncio.sleep(0.3)  # for the last to arrive to be marked present
    await servers.gather_limited(table.start() for table in seated)
    return seated
