"""The host strikes a name, an answer, a line of chat, a note or a card."""

import json

import pytest
from django.test import Client
from django.utils import timezone

from decks.models.moderation import Report
from decks.pack import Side
from play import pool_building, pools
from play.models import CardSet, Game, Group, RoundResult, Seat
from play.results import history, standings
from play.rooms import gateway
from play.rules import codec
from play.rules.room.state import Identity
from tests.support.http_players import HttpPlayer, Page, play

pytestmark = pytest.mark.slow


@pytest.fixture
def deck(make_deck):
    return make_deck(30)


def state(person):
    return gateway.get_state(person.room.split("/")[2])


def everything_shown(people):
    """Every page, the state without its evidence, and all that is stored of the games."""
    room = state(people[0])
    pages = [person.look().text for person in people] + [people[0].look("screen/").text]
    stored = json.dumps([list(RoundResult.objects.values_list("data")), list(Seat.objects.values_list("name"))])
    return "".join(pages) + stored + codec.dumps((room.tables, room.party.members, room.party.chat, room.party.setup))


def offered(host):
    return [box.value for box in host.look("strike/").all("input[name=text]")]


def answer(people, text):
    """Plays until somebody is asked a question, and has them type this."""
    for _ in range(50):
        for person in people:
            forms = {form.verb: form for form in person.look().forms()}
            if "answer" in forms:
                return person.move(next(it for it in person.look().forms() if it.typed), text)
            if "ask" in forms:
                person.move(forms["ask"])
    raise AssertionError("Nobody was asked")


def laughs_offered(person):
    return [control.get("value") for control in person.look().all("#laughs [name=move]")]


def end_round(people):
    """Plays to the reveal, where nobody is ready yet, whoever made the last guess."""
    return play(people, until=lambda page: page.phase == "reveal", avoid=("refuse", "ready"))


def test_a_struck_answer_leaves_every_screen_and_is_never_stored(gather, deck):
    people = gather(deck, rounds=1, questions=1, share_ties="on")
    people[0].move("start")
    answer(people, "Zorgle")
    assert "Zorgle" in people[0].look("screen/").text
    (laugh,) = laughs_offered(people[1])
    people[1].move(laugh)

    assert people[0].move("strike::text", "Zorgle") == ""

    assert "Zorgle" not in everything_shown(people)
    assert people[2].move(laugh)
    assert not laughs_offered(people[1])
    assert not people[0].look("screen/").says("#laughs")
    assert "has struck an answer" in people[1].look().says("#news")
    assert "gone already" in people[0].move("strike::text", "Zorgle")
    assert "has struck that already" in answer(people, "ZORGLE")
    play(people)
    assert "Zorgle" not in everything_shown(people)


def test_an_answer_from_an_earlier_round_can_be_struck_during_the_game(gather, deck):
    people = gather(deck, questions=1)
    people[0].move("start")
    answer(people, "Zorgle")
    people[1].move(*laughs_offered(people[1]))
    end_round(people)
    for person in people:
        person.move("ready")
    assert "Zorgle" in offered(people[0])
    assert RoundResult.objects.get().data["asked"][0]["laughs"]

    people[0].post(people[0].room + "strike/", {"kind": "answer", "text": "Zorgle"})
    assert "Zorgle" not in everything_shown(people)
    assert not RoundResult.objects.get().data["asked"][0]["laughs"]


def test_a_struck_name_leaves_the_chat_and_the_news_and_its_owner_cannot_bring_it_back(gather, deck):
    people = gather(deck)
    rude = HttpPlayer(Client(), "Zorgle", people[0].room).join()
    rude.move("say:", "Hello")
    people[0].move("strike::name", "Zorgle")

    assert "Zorgle" not in everything_shown([*people, rude])
    assert "#4 Hello" in people[1].look().says("#chat")
    assert people[0].move("rename:4", "Di") == ""
    assert "Di Hello" in people[1].look().says("#chat")
    rude.move("leave")
    assert "has struck that already" in Page(rude.post(rude.room, {"name": "zorgle"}).text).says("main")


def test_a_struck_name_whose_number_is_taken_gets_a_letter_and_is_not_struck_again(gather, deck):
    people = gather(deck)
    for name in ("#5", "#5RUDE"):
        HttpPlayer(Client(), name, people[0].room).join()

    assert people[0].move("strike::name", "#5RUDE") == ""
    assert "#5A" in everything_shown(people)
    assert "has gone already" in people[0].move("strike::name", "#5A")


def test_the_name_of_somebody_who_was_removed_can_be_struck_from_the_news(gather, deck):
    people = gather(deck)
    HttpPlayer(Client(), "Zorgle", people[0].room).join()
    people[0].move("remove:4")
    people[0].move("strike::name", "Zorgle")
    assert "Zorgle" not in everything_shown(people)


def test_an_answer_that_is_also_a_name_is_struck_without_the_name(gather, deck):
    people = gather(deck)
    people[0].move("start")
    answer(people, "Cy")
    people[0].move("strike::text", "Cy")
    assert state(people[0]).tables[0].game.round.asked[0].answers[0][1] == "[…]"
    assert "Cy" in people[0].look().scores


def test_a_struck_absent_target_can_still_be_named(gather, deck):
    people = gather(deck, rounds=1, questions=1, share_ties="on")
    people[0].move("absent:", "Zorgle")
    people[0].move("start")
    people[0].move("strike::name", "Zorgle")
    assert state(people[0]).tables[0].game.absent == ("#A",)
    play(people)
    assert "Zorgle" not in everything_shown(people)


def test_only_the_host_strikes_and_the_moderators_keep_the_evidence(gather, deck):
    people = gather(deck)
    people[1].move("say:", "Zorgle")
    assert "Only the host" in people[2].move("strike::text", "Zorgle")
    assert people[2].client.get(people[2].room + "strike/").status_code == 403
    people[0].move("strike::text", "Zorgle")
    assert "Zorgle" not in everything_shown(people)

    code = state(people[0]).party.code
    people[2].post(f"/report/?room={code}", {"ground": Report.Ground.values[0], "text": "Rude"})
    assert Report.objects.get().room["struck"] == [{"name": "Bo", "account": "", "text": "Zorgle"}]


def test_striking_tells_a_host_who_is_the_answerer_nothing_of_the_notes(gather, make_deck):
    people = gather(make_deck(30, kind="number"), sides="standard")
    people[0].move("start")
    chair = people[state(people[0]).tables[0].match.chair - 1]
    writer = next(person for person in people if person is not chair)
    if chair is not people[0]:
        people[0].move(f"crown:{people.index(chair) + 1}")
    before = offered(chair), chair.move("strike::text", "Zorgle")
    writer.move("note", "Zorgle")

    assert (offered(chair), chair.move("strike::text", "Zorgle")) == before
    chair.post(chair.room + "strike/", {"kind": "notes"})
    assert "Zorgle" not in everything_shown(people)

    writer.move("note", "Blarg")
    chair.move(f"crown:{people.index(writer) + 1}")
    seen = chair.look().says()
    assert writer.move("strike::text", "Blarg") == ""
    assert "Blarg" not in everything_shown(people)
    assert chair.look().says() == seen


def test_a_struck_card_is_blank_is_dealt_no_more_and_cannot_be_kept(gather, deck):
    people = gather(deck, rounds=1, questions=1, share_ties="on")
    people[1].post(people[1].room, {"move": "add_card:2:personal", "question": "Zorgle?"})
    people[0].move("start")
    assert "Zorgle?" not in offered(people[0])
    key = next(iter(CardSet.objects.get().texts))
    answer(people, "Fine")
    asked = people[0].look("strike/").all("input[name=kind][value=card] + input")[0].value
    card = state(people[0]).tables[0].game.round.asked[0].face.card

    assert people[0].move("strike::text", asked) == ""

    assert card in state(people[0]).tables[0].game.taken_down
    play(people)
    assert asked not in everything_shown(people)
    assert (key in CardSet.objects.get().texts) == (asked != "Zorgle?")


def test_a_struck_card_cannot_be_read_through_a_report_or_come_back_in_the_next_game(gather, make_deck):
    people = gather(make_deck(9), rounds=1)
    people[0].move("start")
    answer(people, "Fine")
    asked = people[0].look("strike/").all("input[name=kind][value=card] + input")[0].value
    key = Side(asked).key
    assert key in people[1].look("report/").text

    people[0].move("strike::text", asked)

    assert key not in people[1].look("report/").text
    people[0].move("stop:1")
    people[0].move("again:1")
    assert "has struck that already" in people[1].move("add_card:2:personal", asked)
    assert people[1].move("add_card:2:personal", "Another?") == ""
    assert people[0].move("start") == ""
    assert key not in pool_building.keys_of(pools.load(state(people[0]).party.pool).cards)


@pytest.mark.parametrize("struck", ["#2", "#2A"])
def test_guests_whose_names_were_struck_do_not_share_a_row_of_the_standings_or_of_a_history(owner, struck):
    group = Group.objects.create(name="9B", owner=owner, circle="9b", setup={})
    for key in ("monday", "friday"):
        game = Game.objects.create(key=key, circle=group.circle, kind="personal", ended_at=timezone.now())
        for number, name in enumerate(("Di", struck, "Ed"), 1):
            Seat.objects.create(game=game, number=number, name=name, user=owner if name == "Ed" else None)
    assert sorted((row.name, row.games) for row in standings.for_group(group)) == [("Di", 2), ("Ed", 2)]
    opponents = history.frequent_opponents(Identity("phone", owner.pk))
    assert [(opponent.player.name, opponent.games) for opponent in opponents] == [("Di", 2)]


@pytest.mark.parametrize("closed", [False, True])
def test_the_host_strikes_from_the_recap_whether_or_not_the_room_is_open(gather, deck, closed):
    people = gather(deck, rounds=1, questions=1, share_ties="on")
    people.append(HttpPlayer(Client(), "Blarg", people[0].room).join())
    people[0].move("start")
    answer(people, "Zorgle")
    play(people)
    recap = Game.objects.get().get_absolute_url()
    if closed:
        people[0].post(people[0].room + "close/", {})
    assert people[1].post(recap + "strike/", {"kind": "text", "text": "Zorgle"}).status_code == 403

    for kind, text in (("text", "Zorgle"), ("name", "Blarg")):
        assert text in people[1].client.get(recap).text
        people[0].post(recap + "strike/", {"kind": kind, "text": text})
        assert text not in people[1].client.get(recap).text + people[3].client.get("/games/").text
        assert closed or text not in everything_shown(people)
    assert Seat.objects.get(number=4).name == "#4"
