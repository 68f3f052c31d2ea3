"""Visitors who speak plain HTTP/1.1. A full client would cost more than the server that it measures."""

import asyncio
import contextlib
import itertools
import time
from collections import Counter
from dataclasses import dataclass

from bench.load import ours, servers

PASSWORD = "correct horse battery"
CSRF = "a" * 32
FORM = {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": CSRF, "Cookie": f"csrftoken={CSRF}"}
PAGES = ("/", "/decks/", "/decks/?q=how", "/decks/by-the-numbers/", "/api/v1/decks/")
MAKE_ACCOUNTS = f"""
import sys, django
django.setup()
from django.contrib.auth.hashers import make_password
from django.test import Client
from accounts import tokens
from accounts.models import User
password = make_password({PASSWORD!r})
for number in range(int(sys.argv[1])):
    user, client = User.objects.create(username=f"pupil{{number}}", password=password), Client()
    client.force_login(user)
    print(user.username, client.cookies["sessionid"].value, tokens.issue(user=user, name="bench", writes=True)[1])
"""


@dataclass
class Account:
    name: str
    session: str
    token: str


async def accounts(server: servers.Server, count: int) -> list[Account]:
    return [Account(*line.split()) for line in (await ours.python(server, "-c", MAKE_ACCOUNTS, count)).splitlines()]


@dataclass
class Visitor:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def ask(self, method: str, path: str, headers: dict | None = None, body: bytes = b"") -> int:
        """Send a request, and return the answer's status."""
        fields = {"Host": "localhost", "Accept-Encoding": "gzip", "Content-Length": len(body)} | (headers or {})
        lines = (f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items()), "", "")
        self.writer.write("\r\n".join(lines).encode())
        for start in range(0, len(body), 1 << 16):
            self.writer.write(body[start : start + (1 << 16)])
            await self.writer.drain()
            await asyncio.sleep(0)  # the games are timed on this event loop too
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode("latin-1").lower()
        await self.reader.readexactly(int(head.partition("content-length:")[2].split()[0]))
        assert head.split()[1] != "503" or "retry-after:" in head
        return int(head.split()[1])


@contextlib.asynccontextmanager
async def visitor(server: servers.Server):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    try:
        yield Visitor(reader, writer)
    finally:
        writer.close()


async def ask(server: servers.Server, *request) -> int:
    async with visitor(server) as one:
        return await one.ask(*request)


@dataclass
class Reading:
    statuses: Counter[int]
    seconds: float

    @property
    def per_second(self) -> float:
        return self.statuses[200] / self.seconds


async def read_pages(server: servers.Server, count: int, signed_in: list[Account], *, until) -> Reading:
    """`count` readers ask for page after page until the awaitable ends. Every other page is asked for signed in."""
    statuses, began, ending = Counter(), time.perf_counter(), asyncio.ensure_future(until)

    async def read(number: int) -> None:
        cookie = {"Cookie": f"sessionid={signed_in[number % len(signed_in)].session}"}
        async with visitor(server) as one:
            for step in itertools.takewhile(lambda _: not ending.done(), itertools.count(number)):
                statuses[await one.ask("GET", PAGES[step % len(PAGES)], cookie if step % 2 else {})] += 1

    await asyncio.gather(*map(read, range(count)))
    return Reading(statuses, time.perf_counter() - began)
