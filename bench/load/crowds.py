"""People who join one room through its pages, open their sockets and send reactions."""

import asyncio
import contextlib
import json
import random
import time

import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from bench.load import ours, servers
from bench.load.tables import Tally

ARRIVAL_SECONDS = 5
REACTIONS, MAX_PAUSE_SECONDS = 5, 1
CSRF = "c" * 32
SIGN_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.get_or_create(username="host")[0])
print(client.cookies["sessionid"].value)
"""


class Person:
    def __init__(self, crowd: "Crowd", number: int) -> None:
        self.crowd, self.name, self.dice = crowd, f"Guest {number}", random.Random(number)
        self.cookies = f"parlour_device=guest{number}; csrftoken={CSRF}"
        self.received, self.refused, self.dropped = 0, 0, False
        self.answered = asyncio.Event()

    async def request(self, method: str, path: str, **fields: str) -> httpx.Response:
        headers = {"Cookie": self.cookies, "X-CSRFToken": CSRF}
        response = await self.crowd.http.request(method, path, data=fields, headers=headers)
        assert response.status_code == (302 if fields else 200), response.text
        return response

    async def join(self) -> None:
        await self.request("POST", self.crowd.path, move="join", name=self.name)

    async def connect(self) -> None:
        """Open the socket, and wait for its first message."""
        url, cookie = f"ws://127.0.0.1:{self.crowd.server.port}{self.crowd.path}socket", {"Cookie": self.cookies}
        self.socket = await connect(
            url, additional_headers=cookie, compression=None, ping_interval=None, open_timeout=120, proxy=None
        )
        self.received += len(await self.socket.recv(decode=False))
        self.reader = asyncio.create_task(self.listen())

    async def arrive(self) -> None:
        """Do all that a browser does with a room's link: load the form, send it, load the table and connect."""
        await self.request("GET", self.crowd.path)
        await self.join()
        await self.request("GET", self.crowd.path)
        await self.connect()

    async def listen(self) -> None:
        try:
            while True:
                message = await self.socket.recv(decode=False)
                self.received += len(message)
                if b'id="reply"' in message:
                    self.reply = message
                    self.answered.set()
        except ConnectionClosed:
            self.dropped = True
            self.answered.set()

    async def send(self, move: str, nonce: str) -> None:
        self.answered.clear()
        with contextlib.suppress(ConnectionClosed):
            await self.socket.send(json.dumps({"move": move, "nonce": nonce}))
            await self.answered.wait()
        self.refused += not self.dropped and b"data-refused" in self.reply

    async def react(self, waits: Tally) -> None:
        for number in range(REACTIONS):
            await asyncio.sleep(MAX_PAUSE_SECONDS * self.dice.random())
            began = time.perf_counter()
            await self.send(f"react::{number}", f"reaction{number}")
            waits.latencies.append(time.perf_counter() - began)


class Crowd:
    """A room that is split into tables, with a host who only watches."""

    def __init__(self, server: servers.Server, size: int) -> None:
        self.server = server
        self.host, *self.guests = (Person(self, number) for number in range(size + 1))
        self.people = [self.host, *self.guests]

    async def __aenter__(self) -> "Crowd":
        session = await ours.python(self.server, "-m", "config", "manage", "shell", "-v", 0, "-c", SIGN_IN)
        self.host.cookies += f"; sessionid={session.strip()}"
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        address = f"http://127.0.0.1:{self.server.port}"
        self.http = httpx.AsyncClient(base_url=address, timeout=120, limits=limits, trust_env=False)
        opened = await self.host.request("POST", "/r/new/", deck="by-the-numbers", name="Host", tables="on", watch="on")
        self.path = opened.headers["location"]
        return self

    async def __aexit__(self, *_) -> None:
        await self.http.aclose()
        for person in self.people:
            if hasattr(person, "reader"):
                person.reader.cancel()
                person.socket.transport.abort()

    async def one_by_one(self, step) -> Tally:
        """Have the guests begin `step` evenly over ARRIVAL_SECONDS, and return how long each took."""
        waits = Tally()

        async def take(place: int, guest: Person) -> None:
            await asyncio.sleep(ARRIVAL_SECONDS * place / len(self.guests))
            began = time.perf_counter()
            await step(guest)
            waits.latencies.append(time.perf_counter() - began)

        await asyncio.gather(*(take(place, guest) for place, guest in enumerate(self.guests)))
        return waits

    async def react(self) -> Tally:
        """Have every guest react, and return how long each reaction waited for its reply."""
        waits = Tally()
        await asyncio.gather(*(guest.react(waits) for guest in self.guests))
        return waits

    @property
    def received(self) -> int:
        return sum(person.received for person in self.people)

    @property
    def refused(self) -> int:
        return sum(person.refused for person in self.people)

    @property
    def dropped(self) -> int:
        return sum(person.dropped for person in self.people)
