"""The manual's examples, run as they are written."""

import json
import os
import random
import re
import subprocess
import sys
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import time_machine

from accounts import tokens
from decks import access, publishing
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Deck, Visibility
from decks.models.moderation import Action, Case, Decision
from decks.moderation import decisions as moderation_decisions
from decks.moderation import permissions, reporting, review
from decks.pack import Card, Side
from tests.support import programs
from tests.support.server import ROOT, environment


def examples(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)
    assert found
    return "\n".join(found)


def python_example(name):
    """The script in docs/api.md whose first line is a comment with its name."""
    return re.search(rf"^```python\n(# {name}\n.*?)^```", (ROOT / "docs/api.md").read_text(), re.M | re.S)[1]


def test_every_shell_example_works(server, tmp_path):
    programs.find("curl")
    token = server.run("adduser", "maya", "--adult", "--token", input="").stdout.split()[-1]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = environment(server.env | {"PARLOUR": server.url, "TOKEN": token, "PATH": path, "no_proxy": "*"})
    script = examples("api.md", "sh") + examples("exporting.md", "sh")
    done = subprocess.run(["bash", "-euxo", "pipefail", "-c", script], env=env, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    assert (tmp_path / "game.pdf").read_bytes().startswith(b"%PDF")
    assert "Copied “By the Numbers”" in done.stderr.decode()


@pytest.fixture
def chat():
    """Stands in for a chat's incoming webhook. Yields its address, and the bodies that it has been sent."""
    posts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listener.server_port}/", posts
        listener.shutdown()


def test_the_daily_bot_asks_every_question_once_and_no_black_one(live_server, make_deck, owner, chat, monkeypatch):
    (address, posts), texts = chat, ["Tea?", "Cats?", "Who is <!channel>?"]
    deck = make_deck([*(Card(Side(text)) for text in texts), Card(Side("Wicked?"), adult=True)], visibility="private")
    monkeypatch.setenv("TOKEN", tokens.issue(user=owner, name="Bot", writes=False)[1])
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(sys, "argv", ["daily.py", live_server.url, deck.slug, address])
    for day in range(3):
        with time_machine.travel(datetime.fromordinal(3 * 246_700 + day).replace(hour=12)):
            exec(python_example("daily.py"), {})
    assert sorted(post["content"] for post in posts) == sorted(texts)
    assert "Who is &lt;!channel&gt;?" in [post["text"] for post in posts]


def test_the_nightly_mirror_ends_equal_to_the_library(live_server, api, make_deck, make_user, moderator, tmp_path):
    chance, done = random.Random(7), set()
    authors = [make_user(f"author{n}") for n in range(3)]

    def cards(count):
        # Few wordings, so that a ruling on one deck reaches others.
        return [Card(Side(f"Question {n}?")) for n in chance.sample(range(25), count)]

    def case_about(deck, *, card):
        target = reporting.ReportTarget(Case.Kind.DECK, f"deck:{deck.pk}", deck=deck, version=deck.latest)
        if card:
            target = reporting.card_target(access.all_version_cards(deck.latest).first(), version=deck.latest)
        return reporting.file_report(target=target, ground="abuse", source=str(chance.random()))

    def add(deck):
        make_deck(cards(4), visibility="public", by=chance.choice(authors))

    def edit(deck):
        authoring.merge_cards(deck=deck, cards=cards(1))
        publishing.publish(deck=deck, by=deck.owner, visibility=Visibility.PUBLIC)

    def approve(deck):
        if not (waiting := permissions.waiting_reviews().order_by("pk").first()):
            raise Refused("Nothing waits.")
        review.approve(review=waiting, by=moderator)

    def undo(deck):
        decisions = Decision.objects.filter(undone_at=None, deck__isnull=False).exclude(action=Action.DISMISS)
        moderation_decisions.undo(decision=chance.choice(decisions.order_by("pk")), by=moderator, reason="A mistake.")

    def ruling(verb, *, card):
        return lambda deck: verb(case=case_about(deck, card=card), by=moderator, reason="Against the rules.")

    events = {
        "add": add,
        "add another": add,
        "edit": edit,
        "approve": approve,
        "undo": undo,
        "card down": ruling(moderation_decisions.take_down_card, card=True),
        "blacken": ruling(moderation_decisions.mark_black, card=True),
        "deck down": ruling(moderation_decisions.take_down_deck, card=False),
        "hide": lambda deck: publishing.set_visibility(deck=deck, by=deck.owner, visibility=Visibility.LINK),
        "bin": lambda deck: authoring.bin_deck(deck=deck),
        "unbin": lambda deck: authoring.unbin_deck(deck=deck),
        "destroy": lambda deck: authoring.destroy_deck(deck=deck),
    }
    for _ in range(8):
        add(None)
    for _night in range(8):
        for name in chance.choices(list(events), k=9):
            try:
                events[name](chance.choice(Deck.objects.order_by("pk")))
                done.add(name)
            except Refused:
                continue
        command = [sys.executable, "-c", python_example("mirror.py"), live_server.url, tmp_path]
        subprocess.run(command, env=os.environ | {"no_proxy": "*"}, check=True)
        library = {deck["id"]: api.get(f"decks/{deck['id']}/export.json").content for deck in api.every("decks/")}
        assert library
        assert {file.stem: file.read_bytes() for file in tmp_path.glob("*.json")} == library
    assert done == set(events)
