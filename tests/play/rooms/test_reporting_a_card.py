"""Choosing a card to report from a table."""

import pytest
from django.test import Client

from tests.support.http_players import Page


def reportable_cards(person):
    return {link.text: link.get("href") for link in person.look("report/").all("a.card")}


@pytest.mark.slow
def test_each_player_can_report_the_cards_that_they_see_and_no_others(gather, make_deck):
    host, asker, other = gather(make_deck(12), sides="standard")
    host.move("start")
    hand = {card.text for card in asker.look().all(".hand .card span")}
    assert len(hand) == 3
    assert reportable_cards(asker).keys() == hand
    assert reportable_cards(host) == {}

    asker.move("ask")

    ((question, address),) = reportable_cards(host).items()
    assert reportable_cards(other).keys() & hand == {question}
    assert question in Page(host.client.get(address).text).says("main")
    assert Client().get(host.room + "report/").headers["location"] == host.room


@pytest.mark.slow
def test_the_answerer_is_offered_no_card_before_the_line_up(gather, make_deck):
    people = gather(make_deck(12, kind="number"))
    people[0].move("start")

    counts = {person.look().phase: len(reportable_cards(person)) for person in people}

    assert counts == {"preparing": 0, "writing": 1}
