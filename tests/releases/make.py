"""Stores what a release leaves on a server, for later releases to be tested against.

Run it once for each release, from that release's source, and commit the new folder:

    PYTHONPATH=. .venv/bin/python tests/releases/make.py tests/releases/VERSION

A folder is never changed afterwards. Its passwords, token and secret key are for these tests only.
"""

import json
import lzma
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from tests.support import programs
from tests.support.forms import submit
from tests.support.http_players import HttpPlayer, play
from tests.support.server import PASSWORD, ROOT, Server

ACCOUNTS = {"admin": ["--admin"], "moderator": ["--moderator", "--adult"], "author": ["--adult"], "reader": []}


def write_decks():
    """Runs in the release's own shell, and prints what the tests need to know."""
    from accounts import tokens
    from accounts.models import User
    from decks import publishing
    from decks.collaboration import coauthors, copying
    from decks.collaboration.suggestions import suggest
    from decks.drafts import authoring, card_edits
    from decks.library import favourites
    from decks.models import Visibility
    from decks.models.moderation import Review
    from decks.moderation import decisions, reporting, review
    from decks.pack import Card, Kind, License, Pack, Side

    author, reader, moderator = (User.objects.get(username=name) for name in ("author", "reader", "moderator"))

    def publish(deck, note, visibility):
        publishing.publish(deck=deck, by=deck.owner, note=note, visibility=visibility)
        for waiting in Review.objects.filter(deck=deck, state=Review.State.WAITING):
            review.approve(review=waiting, by=moderator)
        deck.refresh_from_db()

    def reword(deck, card, old, new):
        card_edits.save(deck=deck, edits=[card_edits.Edit(card, {"standard": new}, {"standard": [old]})], adult=True)
        deck.refresh_from_db()

    def report(deck, card, text):
        target = reporting.card_target(deck.latest.places.get(card__uid=card).card, version=deck.latest)
        case = reporting.file_report(target=target, ground="other", text=text, reporter=reader, source="reader")
        case.refresh_from_db()
        return case

    cards = [Card(Side(f"What did you see at stop {n}?"), Side(f"Who was at stop {n}?"), id=f"s{n}") for n in range(20)]
    cards += [
        Card(Side("Window or aisle?", ("Window", "Aisle | either")), id="choices"),
        Card(Side('Café, 喫茶店 or "<b>pub</b>" 🚗?'), id="letters"),
        Card(Side("Which night do you regret?"), adult=True, id="black"),
    ]
    details = {"description": "For long drives.", "tags": ("travel",), "license": License.BY, "authors": ("A club",)}
    trip = authoring.create_deck(owner=author, pack=Pack("Road trip", Kind.PERSONAL, tuple(cards), **details))
    publish(trip, "The first cards", Visibility.PUBLIC)
    reword(trip, "s0", "What did you see at stop 0?", "Where did you set off from?")
    publish(trip, "A better start", Visibility.PUBLIC)
    fork = copying.fork(version=trip.latest, by=reader, adult=False)
    authoring.update_details(deck=fork, title="Rail trip")
    publish(fork, "", Visibility.LINK)
    reword(trip, "s1", "What did you see at stop 1?", "What have you not published yet?")
    card_edits.delete(deck=trip, uids=["s2"], adult=True)
    suggest(deck=trip, card=Card(Side("Who packs the snacks?")), sender=reader)
    favourites.add(user=reader, deck=trip)
    decisions.take_down_card(case=report(trip, "s3", "It names somebody."), by=moderator, reason="It is private.")
    case = report(trip, "s4", "Nobody has answered this.")

    cards = [Card(Side(f"How many trips did you make in year {n}?", range=(0, 12)), id=f"y{n}") for n in range(40)]
    figures = authoring.create_deck(owner=author, pack=Pack("Travel figures", Kind.NUMBER, tuple(cards)))
    publish(figures, "", Visibility.LINK)
    coauthors.invite(deck=figures, name="reader", by=author)
    coauthors.accept(deck=figures, user=reader)

    facts = {
        "token": tokens.issue(user=author, name="A script", writes=True)[1],
        "decks": {"personal": trip.slug, "number": figures.slug, "fork": fork.slug},
        "open_report": case.pk,
        "notices": {user.username: [str(notice) for notice in user.notices.all()] for user in (author, reader)},
    }
    print(json.dumps(facts))


def play_games(server, deck, **settings):
    """Plays one game to its end, saves the room as a group, and leaves the next game in its second round."""
    host = HttpPlayer.at(server, "Ana").sign_in("author")
    room = host.host(deck, turns=1, **settings)
    people = [host, *(HttpPlayer.at(server, name, room).join() for name in ("Bo", "Cy"))]
    over = play(people)
    recap = next(link.get("href") for link in over.all("a[href^='/games/']") if link.get("href") != "/games/")
    group = submit(host.client, room + "group/", name="Thursdays").headers["Location"]
    assert host.move("again") == ""
    play(people, until=lambda page: page.phase != "over" and any(page.scores.values()))
    after_a_round = host.look().phase
    play(people, until=lambda page: page.phase != after_a_round)
    under_way = host.look().says("#status")
    page = play(people, until=lambda page: page.says("#status") != under_way)
    assert page.phase not in ("lobby", "over")
    return {
        "room": room,
        "recap": recap,
        "group": group,
        "phase": page.phase,
        "scores": page.scores,
        "cookies": {person.name: dict(person.client.cookies) for person in people},
    }


def dump_sqlite(server):
    copy = server.folder / "copy.sqlite3"
    with closing(sqlite3.connect(server.folder / "parlour.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(copy)])
    return copy.read_bytes()


def dump_postgresql(backup, folder):
    """Restores the backup on PostgreSQL, and returns a dump of that database."""
    postgres = programs.Postgres()
    try:
        url = postgres.new_database()
        Server(folder, DATABASE_URL=url).run("restore", backup)
        dump = subprocess.check_output([postgres.bin / "pg_dump", "--no-owner", "--rows-per-insert=500", url])
    finally:
        postgres.remove()
    # Without psql's own commands, any client can run it.
    lines = dump.splitlines(keepends=True)
    return b"".join(line for line in lines if not line.startswith((b"\\restrict", b"\\unrestrict")))


def main(out, scratch):
    out.mkdir()
    server = Server(scratch).start()
    try:
        for name, flags in ACCOUNTS.items():
            server.add_user(*flags, name=name)
        facts = json.loads(server.python(f"import runpy; runpy.run_path({__file__!r})['write_decks']()"))
        facts["games"] = {
            "personal": play_games(server, facts["decks"]["personal"], share_ties="on"),
            "number": play_games(server, facts["decks"]["number"], timers="off"),
        }
    finally:
        server.stop()
    server.run("backup", out / "backup.zip")
    server.run("export", facts["decks"]["personal"], "-o", out / "pack.json")
    databases = {"sqlite3": dump_sqlite(server), "postgresql": dump_postgresql(out / "backup.zip", scratch / "other")}
    for name, content in databases.items():
        assert not any(str(path).encode() in content for path in (ROOT, scratch, out))
        (out / f"database.{name}.xz").write_bytes(lzma.compress(content))
    facts |= {
        "made_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "secret_key": (scratch / "secret-key").read_text(),
        "passwords": dict.fromkeys(ACCOUNTS, PASSWORD),
    }
    (out / "facts.json").write_text(json.dumps(facts, ensure_ascii=False, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
