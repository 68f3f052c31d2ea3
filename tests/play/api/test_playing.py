"""Rooms, games and groups through the API."""

import pytest
from django.test import Client

from accounts.models import Scope
from decks.pack import Card, Side
from play.models import Game, Group, Room
from play.results import striking
from play.rooms import gateway, groups
from play.rules.typed import ANSWER, TypedText
from tests.support.api_client import ApiClient
from tests.support.http_players import HttpPlayer, Page, play
from tests.support.seeded_site import store_game

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def bot(owner):
    return ApiClient.of(owner, scopes=[Scope.ROOMS, Scope.GAMES])


@pytest.mark.slow
def test_a_bot_opens_a_room_follows_the_game_and_reads_the_standings(bot, host, make_deck, stranger):
    deck = make_deck(30, kind="number", visibility="private")
    opened = bot.send("post", "rooms/", {"decks": [deck.slug], "name": "Ana", "timers": "off", "rounds": 1})
    code, address = opened.json()["code"], opened["Location"]
    assert (opened.status_code, opened.json()["url"]) == (201, f"http://testserver/r/{code}/")
    host.room = f"/r/{code}/"
    people = [host, *(HttpPlayer(Client(), name, host.room) for name in ("Bo", "Cy"))]
    people[1].client.force_login(stranger)
    for person in people[1:]:
        person.join()
    lobby, theirs = bot.get(address).json(), ApiClient.of(stranger, scopes=Scope.values)
    assert (lobby["phase"], [player["name"] for player in lobby["players"]]) == ("lobby", ["Ana", "Bo", "Cy"])
    assert theirs.get(address).json() == bot.get("rooms/BCDFG/").json()
    host.post(f"{host.room}group/", {"name": "Fridays"})

    def is_over(page):
        shown = bot.get(address)
        assert "question" not in shown.text
        assert {player["name"]: player["score"] for player in shown.json()["players"]} == page.scores
        return page.phase == "over"

    scores = play(people, until=is_over).scores
    [game], [group] = bot.every("games/"), bot.every("groups/")
    assert [bot.get(address).json()[key] for key in ("phase", "games")] == ["over", [game["id"]]]
    assert {player["name"]: player["score"] for player in game["players"]} == scores
    assert list(bot.every(f"games/?group={group['id']}")) == [game]
    [played] = bot.get(f"games/{game['id']}/").json()["rounds"]
    assert {answer["number"] for asked in played["questions"] for answer in asked["answers"]} == {7}
    whole = bot.get(f"groups/{group['id']}/").json()
    assert (whole["room"], {row["name"]: row["points"] for row in whole["standings"]}) == (code, scores)
    assert theirs.get(f"groups/{group['id']}/").status_code == 404  # invited, but has not joined

    same = bot.send("post", "rooms/", {"group": group["id"]})
    assert (same.status_code, same.json()["code"]) == (200, code)
    host.post(f"{host.room}close/", {})
    assert bot.get(address).status_code == 404
    assert theirs.send("post", "rooms/", {"group": group["id"]}).status_code == 400
    second = bot.send("post", "rooms/", {"group": group["id"]}, idempotency_key="k")
    assert (second.status_code, Room.objects.get(closed_at=None).circle) == (201, Group.objects.get().circle)


@pytest.mark.slow
@pytest.mark.parametrize("pace", ["live", "1d", "the group’s"])
def test_players_start_a_watching_bots_room_at_once_and_it_gets_the_result(bot, make_deck, owner, pace):
    body = {"decks": [make_deck(30, kind="number").slug], "pace": pace, "rounds": 1}
    if pace == "the group’s":
        setup = gateway.get_state(bot.send("post", "rooms/", body | {"pace": "live"}).json()["code"]).party.setup
        body = {"group": groups.create(owner=owner, name="Fridays", setup=setup).slug}
    opened = bot.send("post", "rooms/", body | {"watch": True})
    people = [HttpPlayer(Client(), name, f"/r/{opened.json()['code']}/") for name in ("Bo", "Cy", "Di")]
    for person in people:
        person.join()
    [offer] = Page(people[0].client.get(people[0].room).text).all(".offer [name=move]")
    people[0].post(people[0].room, {"move": offer.get("value")})
    scores = play(people, until=lambda page: page.phase == "over").scores
    [game] = bot.every("games/")
    assert bot.get(opened["Location"]).json()["games"] == [game["id"]]
    assert {player["name"]: player["score"] for player in game["players"]} == scores


def test_a_room_takes_the_pages_settings_and_limits(bot, make_deck, stranger, settings):
    settings.PARLOUR_RATES = settings.PARLOUR_RATES | {"rooms": "1/day"}
    deck = make_deck([Card(Side("Tea?"), tags=("drinks",))])
    for body, field in [
        ({"decks": [make_deck(visibility="private", by=stranger).slug]}, "decks"),
        ({"decks": []}, "decks"),
        ({"decks": [make_deck([Card(Side("Gin?"), adult=True)]).slug]}, "decks"),
        ({"turns": 9}, "turns"),
        ({"scores": "3 2 1"}, "scores"),
        ({"pace": "slow"}, "pace"),
        ({"group": "any"}, "decks"),
        ({"tabels": True}, None),
        ({"black": True, "audience": "class"}, None),
    ]:
        refused = bot.send("post", "rooms/", {"decks": [deck.slug]} | body)
        assert (refused.status_code, refused.json()["errors"][0]["field"]) == (400, field), body
    body = {"decks": [deck.slug], "tag": "drinks", "tables": "on", "black": False, "hand": 2, "watch": True}
    party = gateway.get_state(bot.send("post", "rooms/", body | {"audience": "work"}).json()["code"]).party
    assert (party.setup.tags, party.setup.table_size, party.setup.options.hand) == (("drinks",), 5, 2)
    assert (party.classroom, party.setup.black, party.players) == (True, False, ())
    assert bot.send("post", "rooms/", body).status_code == 429


def test_a_recap_hides_black_cards_from_those_who_played_them_until_asked(bot, make_deck, owner, stranger, moderator):
    deck = make_deck([Card(Side("Tea?")), Card(Side("Wicked?"), adult=True)], visibility="public")
    game = store_game([owner, stranger], [deck], str)
    Game.objects.update(black=True)
    address = f"games/{game.key}/"

    def questions(query=""):
        [played] = bot.get(address + query).json()["rounds"]
        return [(it["text"], it["hidden"], [answer["text"] for answer in it["answers"]]) for it in played["questions"]]

    assert questions() == [("Tea?", None, ["answer"]), (None, "black", [])]
    striking.strike(games=Game.objects.all(), struck=TypedText(ANSWER, "answer", 1))
    assert questions("?adult=include") == [("Tea?", None, ["[…]"]), ("Wicked?", None, ["[…]"])]
    assert ApiClient.of(stranger, scopes=Scope.values).get(f"{address}?adult=include").status_code == 403
    assert ApiClient.of(moderator, scopes=Scope.values).get(address).status_code == 404
