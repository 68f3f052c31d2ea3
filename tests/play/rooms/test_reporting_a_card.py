from django.test import Client

from tests.support.http_players import Page


def listed(person):
    return {link.text: link.get("href") for link in person.look("report/").all("a.card")}


def test_each_player_can_report_the_cards_that_they_see_and_no_others(gather, make_deck):
    host, asker, other = gather(make_deck(12), sides="standard")
    host.move("start")
    hand = {card.text for card in asker.look().all(".hand .card span")}
    assert len(hand) == 3
    assert listed(asker).keys() == hand
    assert listed(host) == {}

    asker.move("ask")

    ((question, address),) = listed(host).items()
    assert listed(other).keys() & hand == {question}
    assert question in Page(host.client.get(address).text).says("main")
    assert Client().get(host.room + "report/").headers["location"] == host.room


def test_the_answerer_is_offered_no_card_before_the_line_up(gather, make_deck):
    people = gather(make_deck(12, kind="number"))
    people[0].move("start")

    counts = {person.look().phase: len(listed(person)) for person in people}

    assert counts == {"preparing": 0, "writing": 1}
