"""Whatever a release stored opens whole. Each folder here is one release's, written by make.py."""

import json
import lzma
import zipfile
from pathlib import Path

import httpx
import psycopg
import pytest

from tests.support.forms import submit
from tests.support.http_players import HttpPlayer, Page, play
from tests.support.server import Server, parlour

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))
# Columns that a later migration moves or rewrites on purpose. Each needs a test of what became of its values.
MIGRATED = {"decks_case.subject"}

on_a_server = pytest.mark.own_database


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def facts(release):
    return json.loads((release / "facts.json").read_text("utf-8"))


@pytest.fixture(scope="module", params=["sqlite-database", "sqlite-backup", "postgres-database", "postgres-backup"])
def upgraded(request, release, facts, tmp_path_factory):
    """A server with the release's data, whose clock starts when that was stored.

    `upgraded.zip` in its folder is a backup from after the migrations, and before any request.
    """
    env = {"DJANGO_SETTINGS_MODULE": "tests.releases.settings", "PARLOUR_TEST_NOW": facts["made_at"]}
    if request.param.startswith("postgres"):
        env["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    server = Server(tmp_path_factory.mktemp("data"), **env)
    if request.param.endswith("backup"):
        server.run("restore", release / "backup.zip")
    else:
        copy_database(release, server)
        (server.folder / "secret-key").write_text(facts["secret_key"])
        server.run("export", facts["decks"]["personal"])  # migrates, as any command that reads decks does
    server.run("backup", server.folder / "upgraded.zip")
    yield server.start()
    server.stop()
    assert "Traceback" not in server.log.read_text(), server.log.read_text()


def copy_database(release, server):
    if url := server.env.get("DATABASE_URL"):
        with psycopg.connect(url) as connection:
            connection.execute(lzma.decompress((release / "database.postgresql.xz").read_bytes()))
    else:
        (server.folder / "parlour.sqlite3").write_bytes(lzma.decompress((release / "database.sqlite3.xz").read_bytes()))


def rows_in(backup):
    """Returns each table's rows in a backup, as dictionaries."""
    with zipfile.ZipFile(backup) as files:
        return {
            table: [dict(zip(columns, json.loads(line), strict=True)) for line in files.open(f"tables/{table}.jsonl")]
            for table, columns in json.loads(files.read("manifest.json"))["columns"].items()
        }


def signed_in(server, facts, name):
    person = HttpPlayer.at(server, name)
    assert person.post("/accounts/login/", {"login": name, "password": facts["passwords"][name]}).status_code == 302
    return person


def read(person, path):
    response = person.client.get(path, follow_redirects=True)
    assert (response.status_code, response.url.path) == (200, path.partition("?")[0])
    return Page(response.text).says("main")


def players(server, game):
    """Returns a stored game's players, with the cookies that the release gave them."""
    people = [HttpPlayer.at(server, name, game["room"]) for name in game["cookies"]]
    for person in people:
        for name, value in game["cookies"][person.name].items():
            person.client.cookies.set(name, value, domain="127.0.0.1")
    return people


def assert_same_pack(found, release):
    stored = json.loads((release / "pack.json").read_text("utf-8"))
    assert {key: found.get(key) for key in stored} == stored


def test_a_pack_is_read_whole_and_without_a_warning(release):
    converted = parlour("convert", release / "pack.json", "--to", "json")
    assert_same_pack(json.loads(converted.stdout), release)
    assert "warning" not in converted.stderr


@on_a_server
def test_every_row_is_as_it_was(release, upgraded):
    after = rows_in(upgraded.folder / "upgraded.zip")
    for table, rows in rows_in(release / "backup.zip").items():
        if columns := [column for row in rows[:1] for column in row if f"{table}.{column}" not in MIGRATED]:
            was, now = (
                {json.dumps([row[column] for column in columns], sort_keys=True) for row in some}
                for some in (rows, after[table])
            )
            assert was - now == set(), f"{table}: {columns}"


@on_a_server
def test_the_token_reads_the_same_pack_and_the_unpublished_work(release, upgraded, facts):
    address = f"{upgraded.url}/api/v1/decks/{facts['decks']['personal']}/"
    with httpx.Client(base_url=address, headers={"Authorization": f"Bearer {facts['token']}"}, timeout=30) as api:
        assert_same_pack(api.get("export.json?adult=include").json(), release)
        assert "What did you see at stop 0?" in api.get("export.json?version=1").text
        assert "What have you not published yet?" in api.get("draft/").text


@on_a_server
def test_a_visitor_finds_the_deck_and_its_fork_without_what_was_hidden(upgraded, facts):
    visitor = HttpPlayer.at(upgraded, "visitor")
    assert "Road trip" in read(visitor, "/decks/?q=aisle")
    assert "Road trip" not in read(visitor, "/decks/?q=submarine")
    for deck in ("personal", "fork"):
        page = read(visitor, f"/decks/{facts['decks'][deck]}/")
        assert "Road trip" in page
        assert "Where did you set off from?" in page
        assert "at stop 3?" not in page
        assert "Which night do you regret?" not in page


@on_a_server
@pytest.mark.parametrize("release", RELEASES[:1], indirect=True, ids=lambda folder: folder.name)
def test_the_new_starter_decks_arrive_and_the_old_versions_stay(upgraded):
    assert "Family table" in read(HttpPlayer.at(upgraded, "visitor"), "/decks/?q=kids")
    address = f"{upgraded.url}/api/v1/decks/in-your-head/export.json"
    old, new = (httpx.get(address + query, timeout=30).json()["cards"] for query in ("?version=1", ""))
    assert old[3]["standard"]["choices"] == ["Yes", "No"] != new[3]["standard"]["choices"]
    assert old[3]["id"] == new[3]["id"]


@on_a_server
def test_everybody_signs_in_and_finds_their_pages(upgraded, facts):
    people = {name: signed_in(upgraded, facts, name) for name in facts["passwords"]}
    trip, figures = (f"/decks/{facts['decks'][kind]}/" for kind in ("personal", "number"))
    for name, path, text in [
        ("author", "/decks/mine/", "Travel figures"),
        ("author", f"{trip}edit/", "What have you not published yet?"),
        ("author", f"{trip}history/", "A better start"),
        ("author", f"{trip}inbox/", "Who packs the snacks?"),
        ("author", f"{trip}standing/", "It is private."),
        ("author", "/accounts/tokens/", "A script"),
        ("reader", f"{figures}edit/", "How many trips did you make in year 0?"),
        ("reader", "/decks/favourites/", "Road trip"),
        ("moderator", "/moderate/", "Road trip"),
        ("moderator", f"/moderate/reports/{facts['open_report']}/", "Nobody has answered this."),
        ("moderator", "/moderate/log/", "It is private."),
        ("admin", "/accounts/people/", "reader"),
        *((name, "/accounts/notices/", text) for name, texts in facts["notices"].items() for text in texts),
        *facts.get("pages", ()),
    ]:
        assert text in read(people[name], path), path
    assert people["author"].client.get("/accounts/data/download/").status_code == 200


@on_a_server
def test_another_report_of_a_reported_card_joins_its_case(upgraded, facts):
    address = f"/report/?deck={facts['decks']['personal']}&card=s4"
    submit(HttpPlayer.at(upgraded, "visitor").client, address, ground="other", text="I agree with them.")
    moderator = signed_in(upgraded, facts, "moderator")
    assert "I agree with them." in read(moderator, f"/moderate/reports/{facts['open_report']}/")


@on_a_server
def test_each_running_game_is_played_to_its_end_beside_its_group_and_recap(upgraded, facts):
    for game in facts["games"].values():
        finish(upgraded, game)


def finish(upgraded, game):
    people = players(upgraded, game)
    for person in people:
        assert all(name in read(person, game["recap"]) for name in game["scores"])
        assert person.look().phase not in (None, "lobby", "over")
    assert people[0].look().scores == game["scores"]
    assert "Thursdays" in read(people[0], game["group"])

    final = play(people).scores

    assert final.keys() == game["scores"].keys()
    links = Page(people[0].client.get(game["group"]).text).all("main a[href^='/games/']")
    (recap,) = {link.get("href") for link in links} - {game["recap"]}
    assert all(name in read(people[1], recap) for name in final)
