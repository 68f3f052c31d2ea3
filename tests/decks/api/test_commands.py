"""`parlour export` and `parlour pull`, against a stand-in for another server that listens on loopback."""

import json
import threading
import time
from contextlib import nullcontext
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from config import cli, database
from config.cli import pull_client
from decks import publishing
from decks.core import subprocesses
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Deck
from decks.pack import Card, Side

EXPORT = "/api/v1/decks/far/export.json"


def pack(*texts, **more):
    cards = [{"id": text, "adult": text == "black", "standard": {"text": text}} for text in texts]
    return {"title": "Far", "kind": "personal", "license": "CC-BY-SA-4.0", "authors": ["maya"], "cards": cards} | more


@pytest.fixture
def run(owner, capsys, monkeypatch):
    monkeypatch.setattr(database, "database_ready", nullcontext)
    monkeypatch.setattr(subprocesses, "run", lambda function, *args, **limits: function(*args))

    def command(*args):
        status = cli.main([str(arg) for arg in args])
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def remote():
    """`replies` maps a path to a value to send, a `(status, headers, body)`, a function, or a list of these in turn."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append((self.path, self.headers.get("Authorization")))
            reply = server.replies.get(self.path, (404, {}, b'{"detail": "No such deck."}'))
            reply = reply.pop(0) if isinstance(reply, list) else reply
            if callable(reply):
                return reply(self)
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, json.dumps(reply).encode())
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *args: None
    server.url, server.replies, server.asked = f"http://127.0.0.1:{server.server_port}", {}, []
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def pull(run, remote):
    return lambda *flags, path="/decks/far/": run("pull", remote.url + path, "--owner", "owner", *flags)


def version_and_card_ids():
    deck = Deck.objects.get()
    return deck.latest.number, [card.id for card in authoring.draft_as_pack(deck).cards]


def test_export_writes_the_newest_version_with_its_black_cards(run, mixed, owner, tmp_path):
    authoring.merge_cards(deck=mixed, cards=[Card(Side("Unreviewed?"), id="new")])
    publishing.publish(deck=mixed, by=owner)
    status, out, err = run("export", mixed.slug)
    assert (status, [card["id"] for card in json.loads(out)["cards"]], err) == (
        0,
        ["both", "front", "black", "new"],
        "",
    )
    file = tmp_path / "deck.txt"
    file.write_text("older")
    run("export", mixed.slug, "-o", file, "--version", 1, "--side", "standard", "--adult", "exclude")
    assert (file.read_text(), list(tmp_path.iterdir())) == ("Window or aisle?\nTea or coffee?\n", [file])
    for bad in (
        ["nothing"],
        [mixed.slug, "--version", 9],
        [mixed.slug, "-o", tmp_path],
        [mixed.slug, "--width", 1],
    ):
        status, out, err = run("export", *bad)
        assert (status, out, err[:9]) == (1, "", "parlour: ")


def test_pull_makes_a_credited_copy_and_updates_it_only_when_it_must(pull, remote):
    remote.replies[EXPORT] = pack("a", "b")
    status, out, _err = pull()
    deck = Deck.objects.get()
    assert (status, out, deck.visibility, deck.latest.authors) == (0, f"{deck.slug}\n", "private", ["owner", "maya"])
    assert (pull(path=EXPORT)[1], version_and_card_ids()) == (out, (1, ["a", "b"]))
    remote.replies[EXPORT] = pack("b", "c")
    assert (pull(path="/api/v1/decks/far")[1], version_and_card_ids()) == (out, (2, ["b", "c"]))
    remote.replies[EXPORT] = pack("b", "c", license="CC0-1.0")
    assert (pull()[1], version_and_card_ids()) == (out, (2, ["b", "c"]))


def test_pull_brings_tags_and_sources_and_follows_a_change_to_them_alone(pull, remote):
    for number, labels in enumerate([{"tags": ("food",), "source": "Gran"}, {"tags": ("meals",), "source": "Pia"}], 1):
        remote.replies[EXPORT] = pack(cards=[{"id": "a", "standard": {"text": "Soup?"}, **labels}])
        pull()
        deck = Deck.objects.get()
        assert (deck.latest.number, authoring.draft_as_pack(deck).cards[0].optional) == (number, labels)


def test_pull_does_not_write_over_unpublished_edits_unless_told_to(pull, remote):
    remote.replies[EXPORT] = [pack("a"), pack("b"), pack("b")]
    pull()
    authoring.merge_cards(deck=Deck.objects.get(), cards=[Card(Side("Ours?"), id="ours")])
    assert ("--overwrite" in pull()[2], version_and_card_ids()) == (True, (1, ["a", "ours"]))
    assert (pull("--overwrite")[0], version_and_card_ids()) == (0, (2, ["b"]))


def test_black_cards_come_with_a_token_and_stay_when_they_are_held_back(pull, remote):
    remote.replies[f"{EXPORT}?adult=include"] = [pack("black", "a"), (403, {}, b"")]
    remote.replies[EXPORT] = pack("a", omitted_adult=1)
    pull("--token", "secret")
    status, _out, err = pull("--token", "secret")
    assert (status, "without its black cards" in err, version_and_card_ids()) == (0, True, (1, ["black", "a"]))
    assert {token for _path, token in remote.asked} == {"Bearer secret"}


def test_pull_follows_pages_and_goes_on_past_a_deck_that_fails(pull, remote):
    # Behind a proxy a server may not know its own address, so only the path of `next` counts.
    elsewhere = f"https://localhost:{remote.server_port}/api/v1/decks/?tag=x&cursor=2"
    remote.replies = {
        "/api/v1/decks/?tag=x": {"results": [{"id": "far"}, {"id": "gone"}], "next": elsewhere},
        "/api/v1/decks/?tag=x&cursor=2": {"results": [{"id": "last"}], "next": None},
        EXPORT: pack("a"),
        "/api/v1/decks/last/export.json": pack("z"),
    }
    status, out, err = pull(path="/api/v1/decks/?tag=x")
    assert (status, set(out.split())) == (1, set(Deck.objects.values_list("slug", flat=True)))
    assert "1 of 3 decks" in err
    remote.replies["/api/v1/decks/?tag=x&cursor=2"]["next"] = elsewhere
    assert "circle" in pull(path="/api/v1/decks/?tag=x")[2]


def test_pull_waits_as_long_as_it_is_asked_to(remote):
    remote.replies[EXPORT] = [(429, {"Retry-After": "7"}, b""), (503, {}, b""), pack("a")]
    waits = []
    assert pull_client.Remote(f"{remote.url}/decks/far/", sleep=waits.append).pack("far").reading.pack.title == "Far"
    assert waits == [7, 2]


@pytest.mark.slow
def test_a_pull_that_fails_says_why_and_leaves_the_copy_whole(pull, remote, monkeypatch):
    remote.replies[EXPORT] = pack("a")
    pull()
    monkeypatch.setattr(pull_client, "READ_TIMEOUT_SECONDS", 1)
    for reply, cause in [
        ((404, {}, b'{"detail": "Gone\\u001b[2J"}'), "404 Not Found. Gone[2J"),
        ((200, {}, b"<html>"), "did not send a pack"),
        ((200, {"Content-Length": "9999"}, b"{"), "Cannot read"),
        ((200, {}, b" " * (17 << 20)), "larger than 16 MB"),
        ((429, {"Retry-After": "86400"}, b""), "86400 seconds"),
        ((302, {"Location": f"http://localhost:{remote.server_port}/"}, b""), "If you trust"),
        ((302, {"Location": EXPORT}, b""), "keeps redirecting"),
        (pack("b", "x" * 301), "bad cards"),
        (pack(), "no cards"),
        (lambda handler: time.sleep(1.5), "silent"),
    ]:
        remote.replies[EXPORT] = reply
        status, out, err = pull()
        assert (status, out, cause in err, version_and_card_ids()) == (1, "", True, (1, ["a"])), err

    def refuse(**arguments):
        raise Refused("No room.")

    monkeypatch.setattr(publishing, "publish", refuse)
    remote.replies[EXPORT] = remote.replies["/api/v1/decks/new/export.json"] = pack("b")
    assert (pull()[0], pull(path="/decks/new/")[0], version_and_card_ids()) == (1, 1, (1, ["a"]))


def test_pull_asks_nothing_until_it_has_an_address_and_an_owner(run, pull, remote):
    assert "deck's address" in pull(path="/about/")[2]
    assert "deck's address" in run("pull", "decks/far", "--owner", "owner")[2]
    assert "no account" in run("pull", f"{remote.url}/decks/far/", "--owner", "nobody")[2]
    assert not remote.asked
