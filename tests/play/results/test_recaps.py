import io
import json
import re
import zipfile
from dataclasses import replace
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import personal_data
from decks.drafts import authoring, card_edits
from decks.models import Deck
from decks.models.moderation import CardRuling
from decks.pack import Card, Kind, Side
from play import devices
from play.models import Game, Group, Room, RoundResult, Seat
from play.results import pair_scores, seats
from tests.support.http_players import HttpPlayer, Page, play
from tests.support.simulated_games import guests, simulate
from tests.support.translated_decks import make_linked


@pytest.fixture
def finish(host, owner, make_deck, rf):
    """A finished game, and its players' browsers. Ana hosts with an account; the others are guests."""

    def run(deck=None, **settings):
        people, members = [host], [replace(guests()[0], user=owner.pk)]
        for guest in guests()[1:]:
            people.append(HttpPlayer(Client(), guest.name))
            people[-1].client.cookies[devices.COOKIE] = guest.name
            request = rf.get("/", HTTP_COOKIE=f"{devices.COOKIE}={guest.name}")
            members.append(replace(guest, device=devices.device_id(request)))
        return people, simulate(deck or make_deck(20), members=tuple(members), **settings)

    return run


def read(person, game, status=200):
    response = getattr(person, "client", person).get(getattr(game, "get_absolute_url", lambda: game)())
    assert response.status_code == status
    return Page(response.text)


def said_by(game, name):
    seat = game.seats.get(name=name).number
    asked = [asked for result in game.rounds.all() for asked in result.data["asked"]]
    return [answer for question in asked for by, answer in question["answers"] if by == seat]


@pytest.mark.parametrize("kind", ["personal", "number"])
def test_a_recap_tells_the_whole_game(finish, make_deck, kind):
    people, game = finish(make_deck(20, kind=kind), sides="mixed")

    page = read(people[1], game)

    assert page.scores == dict(game.seats.values_list("name", "score"))
    last = {row[0].text_content(): int(row[-1].text.replace("−", "-")) for row in page.all("#scores tbody tr")}
    assert last == page.scores
    assert len(page.all(".race .runner line")) == 3 * 3
    for result in game.rounds.all():
        shown = page.says(f"#round-{result.number}")
        for asked in result.data["asked"]:
            assert asked["side"]["text"] in shown
            assert all(str(a // 100 if kind == "number" else a) in shown for _, a in asked["answers"])
    assert page.all(".bonds li")
    assert not page.all("main script")  # though every answer to In Your Head held one


def test_a_recap_is_for_those_who_played_until_the_host_shares_it(finish, owner):
    (ana, bo, _), game = finish()
    share, outsider = f"{game.get_absolute_url()}share/", Client()

    refused = read(outsider, game, 403)
    assert "for those who played" in refused.says("h1")
    assert "Ana" not in refused.says("main")
    assert [who.post(share, {"shared": "on"}).status_code for who in (bo, outsider)] == [403, 403]

    ana.post(share, {"shared": "on"})
    assert read(outsider, game).scores == read(bo, game).scores
    assert "the host has shared it" in read(bo, game).says("main")
    ana.post(share, {"shared": "off"})
    read(outsider, game, 403)

    ana.post(share, {"shared": "on"})
    type(owner).objects.filter(pk=owner.pk).update(is_active=False)
    read(outsider, game, 403)
    assert "No game has this address" in read(outsider, "/games/nothing/", 404).says("h1")


@pytest.mark.slow
def test_the_podium_leads_each_table_to_its_own_recap_and_everyone_else_back(gather, make_deck):
    people = gather(make_deck(30), 6, tables="on", table_size=3, turns=1, rounds=1, share_ties="on")
    ana, bo, screen = *people[:2], HttpPlayer(Client(), "TV", people[0].room)
    screen.look("screen/")
    ana.move("start")
    assert "has not ended" in read(ana, Game.objects.first(), 404).says("h1")
    play(people, until=lambda page: not Game.objects.filter(ended_at=None).exists())
    own = Game.objects.get(seats__name="Bo")
    other = Game.objects.exclude(pk=own.pk).get()

    assert read(bo, bo.look().all("a.recap")[0].get("href")).all(f"a[href='{bo.room}']")
    assert read(bo, other, 403).all(f"main a[href='{own.get_absolute_url()}']")
    assert read(screen, own, 403).all(f"a[href='{ana.room}screen/']")
    assert ana.room not in read(Client(), own, 403).text
    assert len(read(ana, own).scores | read(ana, other).scores) == 6
    assert "You hosted" in read(ana, "/games/").says(".past")


@pytest.mark.slow
def test_a_recap_keeps_a_leaver_a_latecomer_and_a_round_that_was_called_off(gather, make_deck):
    ana, bo, cy = gather(make_deck(20), rounds=2, share_ties="on")
    ana.move("start")
    di = HttpPlayer(Client(), "Di", ana.room).join()
    ana.move("leave")
    play([di, bo, cy])
    game = Game.objects.get()

    page = read(ana, game)
    assert page.says(".others li:last-child").endswith("Ana 0 Left early")
    assert "called off" in page.says("#round-1")
    assert not page.all("#round-1 .card")
    blanks = {row[0].text_content(): [cell.text is None for cell in row[1:]] for row in page.all("#scores tbody tr")}
    assert (blanks["Ana"], blanks["Di"]) == ([False, True], [False, False])
    assert "Left early" in read(ana, "/games/").says(".past")

    game.rounds.all().delete()
    assert "ended before its first round" in read(di, game).says("main")


def test_a_player_takes_their_name_and_answers_out_and_nobody_elses(finish):
    (ana, bo, _), game = finish()
    address, scores = f"{game.get_absolute_url()}withdraw/", read(ana, game).scores
    anas, bos = said_by(game, "Ana"), said_by(game, "Bo")
    assert all(answer in read(ana, game).says("main") for answer in bos)

    bo.post(address, {"seat": "1"})
    Client().post(address, {"seat": "2"})
    assert read(ana, game).scores == scores
    bo.post(address, {"seat": read(bo, address).all("[name=seat]")[0].get("value")})

    page = read(ana, game)
    assert "Bo" not in page.says("main") + read(ana, "/games/").says("main")
    assert page.scores["Player 2"] == scores["Bo"]
    assert all(answer in page.says("main") for answer in anas)
    assert "Bo" not in json.dumps([*RoundResult.objects.values_list("data"), *Seat.objects.values_list("name")])
    assert read(bo, game).scores == page.scores


def test_an_account_downloads_its_own_answers_and_takes_them_with_it(finish, stranger):
    (ana, bo, _), game = finish()
    bo.sign_in("stranger")
    bos = said_by(game, "Bo")

    (kept,) = json.loads(zipfile.ZipFile(io.BytesIO(personal_data.build_archive(stranger))).read("games.json"))
    assert [answer["answer"] for answer in kept["answers"]] == bos != []

    personal_data.delete_account(user=stranger)
    assert "Bo" not in json.dumps([*RoundResult.objects.values_list("data"), *Seat.objects.values_list("name")])
    assert "Player 2" in read(ana, game).scores


def test_black_cards_show_to_those_who_agreed_and_to_adults(finish, make_deck, settings):
    cards = [Card(Side(f"Naughty {n}?"), adult=True) for n in range(40)] + [Card(Side("Plain?"))]
    (people, game), outsider = finish(make_deck(cards), black=True), Client()
    people[0].post(f"{game.get_absolute_url()}share/", {"shared": "on"})

    assert "Naughty" in read(people[1], game).text
    veiled = read(outsider, game)
    assert "Naughty" not in veiled.text
    assert len(veiled.all(".said")) == veiled.text.count("Plain?")
    outsider.post("/accounts/adult/", {"adult": "on"})
    assert "Naughty" in read(outsider, game).text

    settings.PARLOUR_ADULT = False
    assert "Naughty" not in read(people[1], game).text + read(outsider, game).text


def test_what_a_moderator_rules_later_holds_in_the_recap(finish):
    (ana, bo, _), game = finish()
    down, black = (game.rounds.get(number=number).data["asked"][0] for number in (1, 2))
    ruling = CardRuling.objects.create(key=down["side"]["key"], action="down")
    CardRuling.objects.create(key=black["side"]["key"], action="black")

    for asked, seen_by_an_adult in ((down, False), (black, True)):
        for text in (asked["side"]["text"], asked["answers"][0][1]):
            assert text not in read(bo, game).says("main")
            assert (text in read(ana, game).says("main")) == seen_by_an_adult

    ruling.lifted_at = timezone.now()
    ruling.save()
    assert down["side"]["text"] in read(bo, game).text
    Deck.objects.update(taken_down=True)
    assert "Standard question" not in read(ana, game).text


@pytest.mark.parametrize("how", ["taken down", "black", "translation of black", "owner gone"])
def test_deleting_a_deck_for_good_keeps_hidden_in_a_recap_only_what_was(make_deck, owner, stranger, client, how):
    decks = make_linked(make_deck, size=20, fr=range(20))
    played = decks["fr" if how == "translation of black" else "en"]
    game = simulate(played, members=(replace(guests()[0], user=stranger.pk), *guests()[1:]))
    client.force_login(stranger)
    question = re.compile(r"(en|fr)\d+\?")
    assert question.search(read(client, game).text)
    if how == "taken down":
        Deck.objects.filter(pk=played.pk).update(taken_down=True)
    elif how == "owner gone":
        owner.is_active = False  # as while an account is being deleted
        owner.save()
    else:
        card_edits.set_black(deck=decks["en"], uids=[f"card{n}" for n in range(20)], black=True, adult=True)

    for deck in decks.values():
        authoring.destroy_deck(deck=deck)
        assert bool(question.search(read(client, game).text)) == (how == "owner gone")


def test_a_guest_who_signs_up_keeps_their_games_on_every_device(finish, django_user_model):
    (_, bo, cy), game = finish()
    assert read(bo, "/games/").all(f".past a[href='{game.get_absolute_url()}']")

    bo.post("/accounts/signup/", {"username": "bonnie", "password1": "correct horse battery"})
    laptop = Client()
    laptop.force_login(django_user_model.objects.get(username="bonnie"))

    assert read(laptop, "/games/").says("#companions b") == "Ana Cy"
    assert read(laptop, game).scores == read(cy, game).scores
    assert "No games yet" in read(Client(), "/games/").says("main")
    bo.post("/accounts/logout/", {})
    read(bo, game, 403)


def test_a_phone_that_was_passed_round_gives_its_owner_only_their_own_seat(finish, stranger):
    (_, bo, _), game = finish()
    game.seats.filter(name="Cy").update(device=game.seats.get(name="Bo").device)

    bo.sign_in("stranger").post("/accounts/logout/", {})
    bo.sign_in("stranger")

    assert [seat.name for seat in stranger.seats.all()] == ["Bo"]
    assert read(bo, "/games/").says("#companions b") == "Ana Cy"


def test_the_profile_adds_up_games_wins_and_companions_in_as_many_queries_for_60_as_for_3(client, owner, stranger):
    def record(count, **facts):
        for _ in range(count):
            at = Game.objects.count()
            game = Game.objects.create(key=f"g{at}", kind="number", ended_at=timezone.now(), **facts)
            game.seats.create(number=1, name="Me", user=owner, won=at % 3 == 0, score=1)
            game.seats.create(number=2, name=f"Alias {at}", user=stranger, won=at % 3 != 0, score=1)
            game.seats.create(number=3, name="Guest", device=f"phone{at % 2}")
            game.seats.create(number=4, name="Cog", bot=True)
        with CaptureQueriesContext(connection) as queries:
            return read(client, "/games/"), len(queries)

    client.force_login(owner)
    few = record(3)[1]
    record(57)
    page, many = record(1, practice=True)

    assert many == few
    assert page.says(".totals") == "Games60 Wins20"
    assert [" ".join(item.text_content().split()) for item in page.all("#companions p")] == [
        "Alias 59 60 games: you won 20, they won 40",
        "Guest 60 games: you won 20, they won 0",
    ]
    assert len(page.all(".past > li")) == 20
    assert len(read(client, "/games/?page=4").all(".past > li")) == 1


def test_who_knows_whom_best_ranks_by_hits_against_chances():
    def head(chair, target, *guesses):
        found = "found" if any(right for _, right in guesses) else "failed"
        made = [{"seat": seat, "right": right} for seat, right in guesses]
        return {"chair": chair, "target": target, "outcome": found, "guesses": made}

    rounds = [head(1, 2, (4, False), (3, True)), head(4, 2, (3, True)), head(2, 2, (1, False)), head(1, 1, (1, True))]
    assert pair_scores.best_pairs(Kind.PERSONAL, rounds) == [(3, 2, 2, 2), (1, 2, 1, 2), (4, 2, 1, 2)]

    dummies = [{"owner": 2, "picked": True}, {"owner": 3, "picked": False}, {"owner": None, "picked": True}]
    rounds = [{"chair": 1, "outcome": "found", "dummies": dummies}]
    assert pair_scores.best_pairs(Kind.NUMBER, rounds) == [(2, 1, 1, 1), (1, None, 1, 3)]


def test_old_guests_are_forgotten_and_so_are_games_that_nobody_can_reach(owner):
    def game(key, days=None, user=None, **facts):
        ended = days and timezone.now() - timedelta(days=days)
        row = Game.objects.create(**{"key": key, "ended_at": ended, "counted_at": ended, "circle": key} | facts)
        if days:
            row.seats.create(number=1, name="Guest", device="phone")
            row.seats.create(number=2, name="Other", user=user)

    Group.objects.create(name="Fridays", circle="group", owner=owner, setup={})
    game("recent", 89)
    game("account", 91, owner)
    game("hosted", 91, host=owner)
    game("group", 91)
    game("uncounted", 91, counted_at=None)
    game("running", room=Room.objects.create())
    game("old", 91, host_device="phone")
    game("abandoned", room=Room.objects.create(closed_at=timezone.now()))
    game("roomless")

    seats.sweep()

    assert {game.key for game in Game.objects.all()} == {"recent", "account", "hosted", "group", "uncounted", "running"}
    assert [seat.game_id for seat in Seat.objects.exclude(device="")] == ["recent"]


def test_a_game_ended_before_any_score_is_remembered_with_no_winner_and_no_places(gather, make_deck):
    ana, *_ = gather(make_deck(20))
    assert not ana.move("start")
    assert not ana.move("stop")
    recap, history = (Page(ana.client.get(url).text) for url in (Game.objects.get().get_absolute_url(), "/games/"))
    assert recap.says("h1") == "Nobody won"
    assert "Ended in the first round" in recap.says(".finish")
    assert "Nobody won" in history.says("main")
    assert "Place 1" not in recap.says("main") + history.says("main")
    assert not recap.all(".plinth")


@pytest.mark.slow
def test_a_podium_says_that_its_numbers_are_points(gather, make_deck):
    people = gather(make_deck(20), rounds=1, share_ties="on")
    table = play(people)
    recap = Page(people[0].client.get(Game.objects.get().get_absolute_url()).text)
    assert table.says(".won .plinth") == recap.says(".won .plinth")
    assert recap.says(".won .plinth") in ("1 point", "0 points")


@pytest.mark.slow
def test_a_name_that_is_taken_out_of_a_recap_leaves_the_podium_too(gather, make_deck):
    people = ana, bo, _ = gather(make_deck(20), rounds=1, share_ties="on")
    assert "Bo" in play(people).says("#story")

    bo.post(f"{Game.objects.get().get_absolute_url()}withdraw/", {"seat": 2})

    assert "Bo" not in ana.look().says("#story")


def test_upgrading_gives_leavers_their_points_and_a_game_with_no_round_no_winner(make_deck):
    played, unplayed = (simulate(make_deck(20, kind="number")) for _ in range(2))
    scores = dict(played.seats.values_list("number", "score"))
    played.seats.update(left=True, score=0)
    unplayed.rounds.all().delete()

    for operation in import_module("play.migrations.0004_correct_results").Migration.operations:
        operation.code(apps, None)

    assert dict(played.seats.values_list("number", "score")) == scores
    assert set(Seat.objects.filter(won=True).values_list("game", flat=True)) == {played.pk}
