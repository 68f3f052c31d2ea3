"""Who hears of each event, and what they are told."""

import html
import json
import re

import pytest
from django.test import Client

from decks import publishing
from decks.collaboration import coauthors, suggestions
from decks.drafts import authoring
from decks.models import Deck
from decks.models.moderation import Case
from decks.moderation import decisions, reporting
from decks.pack import Card, Side
from play.models import Game, Group, Room
from play.results import seats
from play.rooms import lifecycle
from tests.support.http_players import HttpPlayer, play
from webhooks.models import Delivery, Event


def take_down(deck, moderator):
    target = reporting.ReportTarget(Case.Kind.DECK, f"deck:{deck.pk}", deck=deck, version=deck.latest)
    case = reporting.file_report(target=target, ground="spam", source="one")
    decisions.take_down_deck(case=case, by=moderator, reason="Spam", copies=False)


def host_as(user, deck):
    host = HttpPlayer(Client(), user.username)
    host.client.force_login(user)
    host.host(deck.slug)
    return host


def test_an_author_hears_of_each_version_and_of_the_deck_s_deletion(received, make_deck, subscribe, stranger):
    subscribe(stranger)
    deck = make_deck(visibility="public")
    [published] = received()
    assert (published["type"], published["timestamp"][-1]) == ("deck.published", "Z")
    details = {"title": "Road trip", "kind": "personal", "version": 1, "visibility": "public"}
    assert published["data"] == {"id": deck.slug, "url": f"http://testserver/decks/{deck.slug}/", **details}

    authoring.bin_deck(deck=deck)
    authoring.bin_deck(deck=deck)
    [removed] = received()
    assert (removed["type"], removed["data"]["title"], removed["data"]["reason"]) == (
        "deck.removed",
        "Road trip",
        "deleted",
    )


def test_a_takedown_is_told_without_the_title_and_stops_what_was_waiting(received, make_deck, moderator):
    deck = make_deck()
    suggestions.suggest(deck=deck, card=Card(Side("More?")), sender=None)
    take_down(deck, moderator)

    assert [body["data"] for body in received()] == [{"id": deck.slug, "title": None, "reason": "taken_down"}]


def test_a_deletion_that_was_undone_is_not_told_even_if_the_link_was_then_replaced(received, make_deck):
    deck = make_deck(published=False)
    authoring.bin_deck(deck=deck)
    authoring.unbin_deck(deck=deck)
    publishing.replace_link(deck=deck)

    assert received() == []
    assert Delivery.objects.get().problem == "out_of_date"


def test_a_coauthor_hears_nothing_once_they_have_left(received, make_deck, owner, stranger):
    deck = make_deck(by=stranger, published=False)
    coauthors.invite(deck=deck, name="owner", by=stranger)
    coauthors.accept(deck=deck, user=owner)
    publishing.publish(deck=deck, by=stranger)
    assert len(received()) == 1

    publishing.publish(deck=deck, by=stranger)
    suggestions.suggest(deck=deck, card=Card(Side("More?")), sender=None)
    owner.coauthorships.all().delete()
    assert received() == []


def test_a_suggestion_is_told_without_its_card_and_a_black_one_only_to_an_adult(received, make_deck, owner):
    deck, black = make_deck(published=False), Card(Side("Wicked?"), adult=True)
    suggestions.suggest(deck=deck, card=black, sender=None, name="Gran", note="Wicked, I know")
    [body] = received()
    assert (body["type"], body["data"]["sender"], body["data"]["deck"]["id"]) == (
        "suggestion.created",
        "Gran",
        deck.slug,
    )
    assert "Wicked" not in json.dumps(body)

    owner.is_adult = False
    owner.save()
    suggestions.suggest(deck=deck, card=black, sender=None)
    assert received() == []


@pytest.mark.slow
def test_a_host_hears_of_the_room_and_of_the_scores_as_they_are_when_sent(received, make_deck, owner, stranger):
    host = host_as(owner, make_deck(20, kind="number", by=stranger))
    code = host.room.split("/")[2]
    assert [body["data"] for body in received()] == [
        {"code": code, "group": None, "url": f"http://testserver/r/{code}/"}
    ]

    last = play([host, *(HttpPlayer(Client(), name, host.room).join() for name in ("Kofi", "Pia"))])
    game = Game.objects.get()
    seats.anonymize(seat=game.seats.get(name="Pia"))
    [body] = received()
    assert (last.phase, body["type"], body["data"]["id"]) == ("over", "game.finished", game.key)
    assert {player["name"]: player["score"] for player in body["data"]["players"]} == {
        seat.name or "Player 3": seat.score for seat in game.seats.all()
    }
    assert "question" not in json.dumps(body)


def test_a_group_s_host_hears_of_a_room_that_another_opens_but_not_of_a_closed_one(
    received, make_deck, owner, stranger
):
    host = host_as(stranger, make_deck(20, by=stranger))
    host.post(f"{host.room}group/", {"name": "Fridays"})
    group = Group.objects.get()
    group.cohosts.add(owner)
    for _ in range(2):
        lifecycle.close(Room.objects.get(closed_at=None).code)
        host.post(f"{group.get_absolute_url()}meet/", {})

    [body] = received()
    assert (body["data"]["code"], body["data"]["group"]["name"]) == (Room.objects.get(closed_at=None).code, "Fridays")


def test_practice_and_unchosen_events_are_not_told(subscribe, make_deck, owner, client):
    subscribe(owner, [Event.ROOM_OPENED])
    Deck.objects.filter(pk=make_deck(20, kind="number", visibility="public").pk).update(slug="by-the-numbers")
    client.force_login(owner)

    assert client.post("/practise/").url.startswith("/r/")
    assert not Delivery.objects.exists()


@pytest.mark.parametrize(
    "title",
    [
        "@everyone <!channel> <@U1> <#C1> #news",
        "https://a.example [x](https://b.example)",
        "c.example/x *a* `b` & 100%s",
    ],
)
def test_in_a_chat_line_a_title_stays_text(subscribe, receiver, run_jobs, make_deck, owner, title):
    webhook = subscribe(owner, format="chat")
    deck = make_deck(title=title)
    run_jobs()

    [body] = receiver.take(webhook.secret)
    link = f" http://testserver/decks/{deck.slug}/"
    slack, discord = body["text"].removesuffix(link), body["content"].removesuffix(link)
    for live in ("@everyone", "<!", "<@", "<#", "#news", "://", ".example", "]("):
        assert live not in slack + discord
    assert not re.search(r"(?<!\\)[*`<\[]", discord)
    assert "<" not in slack
    for shown in (html.unescape(slack), discord.replace("\\", "")):
        assert shown.replace("\u200b", "") == f"Version 1 of “{title}” is published."
    assert (body["mrkdwn"], body["allowed_mentions"]) == (False, {"parse": []})
