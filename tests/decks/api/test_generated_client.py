"""The main flows against a real server, through a client that openapi-python-client makes from its schema."""

import importlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.http_players import HttpPlayer, play
from tests.support.server import PASSWORD

# The generator has no type for these two files, and would leave their replies out.
BINARY = ("application/pdf", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")


class Program:
    """Calls the generated functions as one account, which the command line makes."""

    def __init__(self, server, package):
        self.name = "maya"
        token = server.run("adduser", self.name, "--token", "--password-stdin", input=PASSWORD).stdout.split()[-1]
        self.client = package.AuthenticatedClient(server.url, token, raise_on_unexpected_status=True)

    def call(self, operation, *ids, **arguments):
        module = importlib.import_module(f"parlour_client.api.{operation}")
        return module.sync_detailed(*ids, client=self.client, **arguments).parsed


@pytest.fixture(scope="module")
def generated(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    (folder / "schema.json").write_bytes(httpx.get(f"{server.url}/api/v1/schema/", timeout=60).content)
    config = {"post_hooks": [], "content_type_overrides": dict.fromkeys(BINARY, "application/octet-stream")}
    (folder / "config.json").write_text(json.dumps(config))
    options = "--path schema.json --config config.json --meta none --output-path parlour_client --fail-on-warning"
    subprocess.run(
        [sys.executable, "-m", "openapi_python_client", "generate", *options.split()], cwd=folder, check=True
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("parlour_client")


@pytest.fixture(scope="module")
def models(generated):
    return importlib.import_module("parlour_client.models")


@pytest.fixture(scope="module")
def program(server, generated):
    return Program(server, generated)


def test_a_program_writes_publishes_collects_and_suggests(program, models):
    call = program.call
    assert call("account.get_me").username == program.name
    card = models.Card(models.Side("Tea or coffee?", choices=["Tea", "Coffee"]), extended=models.Side("Why?"))
    deck = call("decks.create_deck", body=models.Pack("Chat", models.PackKind.PERSONAL, [card])).id
    [first] = call("writing.get_draft", deck).cards
    second = call("writing.add_card", deck, body=models.Card(models.Side("Cats?")))
    change = models.CardChange(standard=models.SideChange(text="Which, at breakfast?"), extended=None)
    assert call("writing.change_card", deck, first.id, body=change).standard.choices == ["Tea", "Coffee"]
    call("writing.delete_card", deck, second.id)
    assert call("writing.get_card", deck, second.id).code == models.ErrorCode.NOT_FOUND

    assert call("writing.publish", deck, body=models.NewVersionRequest(note="First")).version == 1
    assert [card.standard.text for card in call("cards.draw", deck).cards] == ["Which, at breakfast?"]
    assert call("cards.export_xlsx", deck).payload.read(2) == b"PK"
    assert [found.id for found in call("decks.list_decks", mine=True).results] == [deck]
    assert call("cards.list_cards", search="fridge").results[0].deck.url.startswith("http://")
    collection = call("collections.create_collection", body=models.NewCollectionRequest("Ours", decks=[deck]))
    assert call("collections.get_collection", collection.id).decks[0].title == "Chat"
    assert call("writing.suggest", deck, body=models.SuggestedCard(models.Side("Dogs?"), note="Hi")).note == "Hi"


def test_a_program_opens_a_room_and_reads_its_results(program, models, server):
    call = program.call
    opened = call("playing.open_room", body=models.NewRoomRequest(decks=["in-your-head"], name="Ana", rounds=1))
    people = [HttpPlayer.at(server, name, f"/r/{opened.code}/") for name in ("Ana", "Bo", "Cy")]
    people[0].sign_in(program.name).post(f"/r/{opened.code}/group/", {"name": "Fridays"})
    for person in people[1:]:
        person.join()
    scores = play(people).scores

    room = call("playing.get_room", opened.code)
    assert (room.phase, {player.name: player.score for player in room.players}) == (models.RoomPhase.OVER, scores)
    assert [game.id for game in call("playing.list_games").results] == room.games
    recap = call("playing.get_game", room.games[0])
    assert recap.rounds[0].target in scores
    assert [group.id for group in call("playing.list_groups").results] == [recap.group]
    assert {row.name: row.points for row in call("playing.get_group", recap.group).standings} == scores


def test_posts_that_arrive_together_with_one_key_happen_once(program, models):
    def together(operation, *ids, body):
        with ThreadPoolExecutor(4) as pool:
            calls = [pool.submit(program.call, operation, *ids, body=body, idempotency_key=operation) for _ in range(4)]
        first, *others = (call.result() for call in calls)
        assert others == [first] * 3
        return first

    cards = [models.Card(models.Side(f"Question {number}?")) for number in range(300)]
    deck = together("decks.create_deck", body=models.Pack("Raced", models.PackKind.PERSONAL, cards)).id
    together("writing.add_card", deck, body=models.Card(models.Side("One more?")))
    together("writing.publish", deck, body=models.NewVersionRequest())
    assert together("playing.open_room", body=models.NewRoomRequest(decks=[deck])).code
    [stored] = program.call("decks.list_decks", mine=True, search="Raced").results
    assert (stored.version, stored.card_count) == (1, 301)
    program.call("decks.delete_deck", deck)
