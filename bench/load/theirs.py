"""boardgame.io's server, and players who speak its socket.io protocol."""

import json
import shutil
import subprocess
from pathlib import Path

import httpx

from bench.load import servers
from bench.load.tables import SEATS, Table

PEER = Path(__file__).parent / "peer"
DECK = Path(__file__).parents[2] / "decks/starter/by-the-numbers.json"


def install() -> None:
    if not (shutil.which("node") and shutil.which("npm")):
        raise SystemExit("The comparison with boardgame.io needs Node.js and npm.")
    if not (PEER / "node_modules/boardgame.io").exists():
        subprocess.run(["npm", "install", "--silent", "--no-package-lock", "--ignore-scripts"], cwd=PEER, check=True)


def serving(*, files: bool):
    def command(port, folder):
        return ["node", PEER / "server.js", str(port), DECK, *([folder] if files else [])], {"NODE_ENV": "production"}

    return servers.serving(command)


class PeerTable(Table):
    async def seat(self, client: httpx.AsyncClient, port: int) -> "PeerTable":
        self.match = (await client.post("/games/numbers/create", json={"numPlayers": SEATS})).json()["matchID"]
        self.views, self.credentials, self.state = [{}] * SEATS, [], 0
        for seat in range(SEATS):
            joining = {"playerID": str(seat), "playerName": f"Player {seat}"}
            joined = await client.post(f"/games/numbers/{self.match}/join", json=joining)
            self.credentials.append(joined.json()["playerCredentials"])
            await self.open(f"ws://127.0.0.1:{port}/socket.io/?EIO=4&transport=websocket")
            await self.send(seat, "40/numbers,", {seat})
            await self.send(seat, self.event("sync", self.match, str(seat), self.credentials[seat], SEATS), {seat})
        return self

    def event(self, *parts) -> str:
        return "42/numbers," + json.dumps(parts)

    async def read(self, seat: int, message: str) -> bool:
        if message == "2":
            await self.sockets[seat].send("3")
        if not message.startswith(('42/numbers,["update"', '42/numbers,["sync"')):
            return message.startswith("40/numbers")
        kind, _, data, *_ = json.loads(message[11:])
        state = data["state"] if kind == "sync" else data
        self.views[seat], self.state, self.round = state["G"], state["_stateID"], state["G"]["round"]
        return True

    def choose(self) -> tuple[int, str, set[int]]:
        offers = [(seat, move) for seat, view in enumerate(self.views) for move in self.offers(str(seat), view)]
        seat, (verb, *arguments) = self.dice.choice(offers)
        payload = {"type": verb, "args": arguments, "playerID": str(seat), "credentials": self.credentials[seat]}
        action = {"type": "MAKE_MOVE", "payload": payload}
        return seat, self.event("update", action, self.state, self.match, str(seat)), set(range(SEATS))

    def offers(self, seat: str, view: dict) -> list[tuple]:
        match view["phase"]:
            case "writing" if seat not in view["done"]:
                return [("write", str(self.dice.randrange(30)))]
            case "choosing" if seat not in view["done"]:
                return [("dummy", 0), ("dummy", 1)]
            case "guessing" if seat == view["answerer"]:
                return [("pick", place) for place, card in enumerate(view["lineup"]) if not card["picked"]]
            case "reveal" if seat not in view["ready"]:
                return [("ready",)]
        return []


async def tables(server: servers.Server, count: int) -> list[Table]:
    # Node closes an idle connection just as a busy client reuses it.
    lobby = {"base_url": f"http://127.0.0.1:{server.port}", "headers": {"Connection": "close"}}
    async with httpx.AsyncClient(timeout=120, trust_env=False, **lobby) as client:
        return await servers.gather_limited(PeerTable(seed).seat(client, server.port) for seed in range(count))
