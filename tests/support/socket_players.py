"""Players who act as the table's script does: they reconnect their socket, and resend a move until it is answered."""

import asyncio
import contextlib
import html
import inspect
import json
import re
import secrets
import time
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import httpx
from lxml.html import fromstring
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from tests.support.http_players import Form, HttpPlayer, Page

MESSAGE_BOUNDARY = re.compile(r'(?=<div id="\w+" data-(?:v|nonce)=|<!--\d+-->)')
REGION = re.compile(r'<div id="(\w+)" data-v=')
REPLY = re.compile(r'<div id="reply" data-nonce="(\w*)"(?: data-refused)?>(.*)</div>', re.DOTALL)
TOKEN = re.compile(r'<input type="hidden" name="csrfmiddlewaretoken" value="\w+">')
TURN_REGIONS = ("prompt", "entry", "extra", "pawn")
CSRF = "c" * 32
NO_DATABASE = "The server cannot save just now"
CONNECTION_ERRORS = (OSError, WebSocketException, TimeoutError)


class MoveReply(NamedTuple):
    refusal: str  # empty if the move was accepted
    tries: int


def new_session(server, name=None):
    """Creates an account, signs in, and returns the session cookie."""
    person = HttpPlayer.at(server, "").sign_in(server.add_user(name=name))
    with contextlib.closing(person.client) as client:
        return client.cookies["sessionid"]


@lru_cache(2_000)
def forms_in(region):
    """Returns a region's forms, like `Page.forms` but without CSS selectors, which would take most of a bot's CPU."""
    found = []
    for form in fromstring(region).iter("form") if "<form" in region else ():
        boxes = list(form.iter("input"))
        hidden = {box.name: box.value for box in boxes if box.type == "hidden"}
        if "move" in hidden:
            found.append(Form(hidden["move"], "", hidden, *[box.name for box in boxes if box.type != "hidden"][:1]))
    return found


async def wait_until(check, seconds=60, describe=lambda: ""):
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s. {describe()}"
        await asyncio.sleep(0.02)
    return found


class Cluster:
    """Servers that share their data, and the phones that visit them. On exit it disconnects every phone."""

    def __init__(self, servers, session):
        self.urls, self.session, self.phones = [server.url for server in servers], session, []

    async def __aenter__(self):
        self.http = httpx.AsyncClient(timeout=60, verify=False, limits=httpx.Limits(max_keepalive_connections=0))
        return self

    async def __aexit__(self, *_):
        await asyncio.gather(*(phone.go_offline() for phone in self.phones))
        await self.http.aclose()

    def phone(self, name, room=None, *, at=0, **options):
        self.phones.append(SocketPlayer(self, name, room, at, **options))
        return self.phones[-1]

    async def gather(self, deck, count, **settings):
        """Opens a room with `count` players spread over the servers, and returns them with the host first."""
        host = self.phone("Player 1", session=self.session)
        opened = await host.request("POST", "/r/new/", {"deck": deck, "name": host.name, **settings})
        assert opened.status_code == 302, Page(opened.text).says("main")
        host.room = opened.headers["location"]
        guests = [await self.phone(f"Player {n + 1}", host.room, at=n).join() for n in range(1, count)]
        return [await host.go_online(), *guests]


class SocketPlayer:
    def __init__(self, cluster, name, room, at, *, session="", device="", screen=False):
        self.cluster, self.name, self.room, self.at, self.screen = cluster, name, room, at, screen
        self.device = device or secrets.token_hex(8)
        self.cookies = f"parlour_device={self.device}; csrftoken={CSRF}" + f"; sessionid={session}" * bool(session)
        self.regions, self.messages, self.shown, self.replies = {}, [], [], []
        self.socket = self.task = None
        self.sockets, self.closings, self.reconnect_delay = 0, [], 0
        self.news = asyncio.Event()

    @property
    def url(self):
        return self.cluster.urls[self.at % len(self.cluster.urls)]

    async def request(self, method, path, fields=None, **headers):
        """Tries each server in turn until one can answer."""
        headers |= {"Cookie": self.cookies, "X-CSRFToken": CSRF}
        for attempt in range(1_000):
            url = self.cluster.urls[(self.at + attempt) % len(self.cluster.urls)]
            with contextlib.suppress(httpx.TransportError):
                response = await self.cluster.http.request(method, url + path, data=fields, headers=headers)
                if response.status_code != 503 and not (response.status_code == 200 and NO_DATABASE in response.text):
                    return response
            await asyncio.sleep(0.2)
        raise AssertionError(f"No server answers {path}")

    async def join(self, **fields):
        response = await self.request("POST", self.room, {"move": "join", "name": self.name, **fields})
        assert response.status_code == 302, Page(response.text).says("main")
        return await self.go_online()

    def open_socket(self, **options):
        address = f"{self.url.replace('http', 'ws', 1)}{self.room}socket{'?screen' * self.screen}"
        cookie = {"Cookie": self.cookies}
        return connect(address, additional_headers=cookie, ping_interval=None, proxy=None, **options)

    async def go_online(self):
        self.task = asyncio.create_task(self.listen())
        await wait_until(lambda: self.regions, 200)
        return self

    async def go_offline(self):
        if self.task:
            self.task.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await self.task

    async def listen(self):
        while True:
            try:
                async with self.open_socket(close_timeout=0.1) as socket:
                    try:
                        self.hear(await socket.recv())
                        self.socket, self.sockets = socket, self.sockets + 1
                        self.news.set()
                        async for message in socket:
                            self.hear(message)
                    finally:
                        self.socket = None
                        self.closings.append(socket.close_code)
                        self.news.set()
            except CONNECTION_ERRORS:
                pass
            self.at += 1
            await asyncio.sleep(self.reconnect_delay or 0.15)
            self.reconnect_delay = 0

    def hear(self, message):
        self.messages.append(message)
        for piece in MESSAGE_BOUNDARY.split(message):
            if region := REGION.match(piece):
                self.regions[region[1]] = piece
            elif reply := REPLY.match(piece):
                self.replies.append((reply[1], html.unescape(reply[2])))
        self.shown.append(hash(frozenset(self.regions.values())))
        self.news.set()

    def cut(self, seconds=0):
        """Drops the connection without a close frame, and stays offline for `seconds`."""
        self.reconnect_delay = seconds
        if self.socket:
            self.socket.transport.abort()
            self.socket = None

    async def changed(self):
        await self.news.wait()
        self.news.clear()

    def page(self, *names):
        return Page(f'<div id="table">{"".join(self.regions[name] for name in names or self.regions)}</div>')

    def forms(self, *names):
        return [form for name in names or TURN_REGIONS for form in forms_in(self.regions[name])]

    def form(self, verb, *names):
        return next((form for form in self.forms(*names) if form.verb == verb), None)

    @property
    def phase(self):
        return re.search(r'data-phase="([^"]*)"', self.regions["status"])[1]

    async def send(self, fields, *, cut=None):
        """Sends a move until it is answered. With `cut`, the first try is followed by that many seconds offline."""
        fields, tries = {"nonce": secrets.token_hex(6)} | fields, 0
        while True:
            socket, heard, tries = await wait_until(lambda: self.socket, 200), len(self.replies), tries + 1
            with contextlib.suppress(*CONNECTION_ERRORS):
                await socket.send(json.dumps(fields))
            if cut is not None and tries == 1:
                self.cut(cut)
            while True:
                for nonce, refusal in self.replies[heard:]:
                    if nonce == fields["nonce"]:
                        return MoveReply(refusal, tries)
                if self.socket is not socket:
                    break
                await self.changed()

    async def post(self, fields):
        """Sends a move by HTTP, as the script does where sockets are blocked. `tries` is 2, as it may be resent."""
        response = await self.request("POST", self.room, fields, **{"HX-Request": "true"})
        assert response.status_code == 200, response.text
        return MoveReply(
            html.unescape(next(filter(None, map(REPLY.match, MESSAGE_BOUNDARY.split(response.text))))[2]), 2
        )

    async def move(self, verb, text=None, *names):
        """Submits the form with this verb once it is on the page. Returns the refusal, or ""."""
        form = await wait_until(lambda: self.form(verb, *names), describe=lambda: self.page().says())
        return (await self.send(form.fields(text))).refusal

    async def say(self, text):
        return await self.move("say", text, "chat_entry")

    async def matches_a_fresh_page(self, seconds=60):
        """Waits until the live page equals a freshly loaded one."""
        deadline = time.monotonic() + seconds
        while True:
            fresh = TOKEN.sub("<!--csrf-->", (await self.request("GET", self.room)).text)
            if not (stale := [name for name, region in self.regions.items() if region not in fresh]):
                return
            assert time.monotonic() < deadline, f"{self.name} of {self.room} has stale regions: {stale}"
            await asyncio.sleep(0.2)


async def play(phones, until_one=lambda phone: phone.phase == "over", avoid=()):
    """Submits the first form that any phone offers, again and again, until `until_one` accepts one of the phones."""
    async with asyncio.timeout(120):
        while not any(map(until_one, phones)):
            for phone in phones:
                if forms := [form for form in phone.forms() if form.verb not in ("again", *avoid)]:
                    await phone.send(forms[0].fields())
                    break
            await asyncio.sleep(0.02)


def with_cluster(test):
    """Runs an async test with a `Cluster` made from the `place` fixture, which gives servers and a host's session."""

    def run(place, **fixtures):
        async def visit():
            async with Cluster(*place) as cluster:
                await test(cluster, **fixtures)

        asyncio.run(visit())

    first, *others = inspect.signature(test).parameters.values()
    run.__signature__, run.__name__ = inspect.Signature([first.replace(name="place"), *others]), test.__name__
    return run


async def assert_one_grab_wins(cluster):
    phones = await cluster.gather("in-your-head", 18)
    await play(phones, lambda phone: phone.form("grab"))
    askers = phones[1:]
    forms = [await wait_until(lambda phone=phone: phone.form("grab")) for phone in askers]

    answers = await asyncio.gather(*(phone.send(form.fields()) for phone, form in zip(askers, forms, strict=True)))

    assert Counter(answer.refusal for answer in answers) == {
        "": 1,
        "Someone was quicker to the pawn. You have lost nothing.": 16,
    }
    assert [bool(phone.form("name")) for phone in askers] == [not answer.refusal for answer in answers]
