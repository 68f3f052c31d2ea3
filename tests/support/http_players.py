"""Players who use plain HTTP. They know no rules: they read the page and submit its forms."""

import random
from dataclasses import dataclass, field

import httpx
from lxml import html

from tests.support.server import PASSWORD


@dataclass
class Form:
    move: str
    label: str
    hidden: dict = field(default_factory=dict)
    typed: str = ""  # the name of the field to type in, if it has one

    @property
    def verb(self):
        return self.move.partition(":")[0]

    def fields(self, text=None):
        typed = {self.typed: text or ("7" if self.typed == "number" else "Yes")} if self.typed else {}
        return self.hidden | typed


class Page:
    def __init__(self, text):
        self.text, self.tree = text, html.fromstring(text)

    def all(self, selector):
        return self.tree.cssselect(selector)

    def says(self, selector="#table"):
        return " ".join(" ".join(found.text_content() for found in self.all(selector)).split())

    @property
    def phase(self):
        return self.all("#status")[0].get("data-phase") if self.all("#status") else None

    @property
    def scores(self):
        return {row.get("data-name"): int(row.get("data-score")) for row in self.all("[data-score]")}

    def forms(self, within="#turn"):
        found = []
        for form in self.all(f"{within} form"):
            hidden = {box.name: box.value for box in form.cssselect("input[type=hidden]")}
            typed = [box.name for box in form.cssselect("input:not([type=hidden])")]
            if "move" in hidden:
                found.append(Form(hidden["move"], " ".join(form.text_content().split()), hidden, *typed[:1]))
        return found

    def form(self, verb, within="#table"):
        return next(form for form in self.forms(within) if form.verb == verb)


class HttpPlayer:
    """A player without JavaScript. `client` is Django's test client, or an `httpx.Client` for a real server."""

    def __init__(self, client, name, room=None):
        self.client, self.name, self.room = client, name, room

    @classmethod
    def at(cls, server, name, room=None):
        return cls(httpx.Client(base_url=server.url, timeout=30, verify=False), name, room)

    def post(self, path, fields):
        if not isinstance(self.client, httpx.Client):
            return self.client.post(path, fields)
        if "csrftoken" not in self.client.cookies:
            self.client.get("/accounts/login/")
        return self.client.post(path, data=fields | {"csrfmiddlewaretoken": self.client.cookies["csrftoken"]})

    def sign_in(self, username):
        assert self.post("/accounts/login/", {"login": username, "password": PASSWORD}).status_code == 302
        return self

    def host(self, deck, **settings):
        response = self.post("/r/new/", {"deck": deck, "name": self.name, **settings})
        assert response.status_code == 302, Page(response.text).says("main")
        self.room = response.headers["location"]
        self.look()
        return self.room

    def join(self, **fields):
        response = self.post(self.room, {"name": self.name, **fields})
        assert response.status_code == 302, Page(response.text).says("main")
        self.look()
        return self

    def look(self, path=""):
        return Page(self.client.get(self.room + path).text)

    def move(self, move, text=None):
        """Makes a move, given whole or by the verb of a form on the page. Returns the refusal, or ""."""
        if isinstance(move, str):
            move = Form(move, "", {"move": move}, "text" * bool(text)) if ":" in move else self.look().form(move)
        response = self.post(self.room, move.fields(text))
        return "" if response.status_code == 302 else Page(response.text).says("#reply") or response.status_code

    @property
    def cookies(self):
        return "; ".join(f"{name}={value}" for name, value in self.client.cookies.items())


def play(people, until=lambda page: page.phase == "over", seed=0, avoid=()):
    """Makes random moves for everyone until `until` accepts the first player's page, which it returns."""
    dice = random.Random(seed)
    for _ in range(2_000):
        for person in people:
            page = person.look()
            if person is people[0] and until(page):
                return page
            if forms := [form for form in page.forms() if form.verb not in ("again", *avoid)]:
                person.move(dice.choice(forms))
    raise AssertionError(f"The game is stuck at: {people[0].look().says('#status')}")
