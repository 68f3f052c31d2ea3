"""Where a room's word filter applies, and what the writer is told."""

import pytest
from django.test import Client

from decks.pack import Card, Side
from play import word_filter
from play.models import Move
from tests.support.http_players import HttpPlayer, Page


@pytest.fixture
def deck(make_deck):
    return make_deck(30)


@pytest.mark.slow
def test_a_class_room_refuses_a_rude_name_keeps_what_was_typed_and_tells_nobody_else(gather, deck):
    host, *_ = gather(deck, audience="class")
    moves, before = Move.objects.count(), host.look().says()

    page = Page(Client().post(host.room, {"name": "Sh1thead"}).text)

    assert "does not allow that name" in page.says("main")
    assert page.all("input[name=name]")[0].value == "Sh1thead"
    assert (Move.objects.count(), host.look().says()) == (moves, before)
    for move in ("companion:", "absent:", "rename:2"):
        assert "does not allow that name" in host.move(move, "Sh1thead")
    assert HttpPlayer(Client(), "Dick Van Dyke", host.room).join()


def test_the_hosts_own_name_is_checked_too(host, deck):
    response = host.post("/r/new/", {"deck": deck.slug, "name": "Wanker", "audience": "class"})
    assert "does not allow that name" in Page(response.text).says("main")


@pytest.mark.slow
def test_any_room_can_turn_it_on_and_a_class_can_turn_it_off(gather, deck):
    host, guest, _ = gather(deck)
    assert guest.move("say:", "Oh shit") == ""
    host.move("filter")
    page = Page(guest.post(guest.room, {"move": "say:", "text": "Oh shit"}).text)
    assert "word filter stopped that" in page.says("#reply")
    assert "Oh shit" in page.says(".typed")
    assert "word filter stopped" in guest.post(guest.room, {"move": "add_card:2:personal", "question": "Shit?"}).text

    host, *_ = gather(deck, audience="class")
    host.move("filter")
    assert host.move("absent:", "Sh1thead") == ""


def test_a_room_without_it_never_calls_it(gather, deck, monkeypatch):
    monkeypatch.delattr(word_filter, "is_rude")
    assert gather(deck)[1].move("say:", "Hello") == ""


@pytest.mark.slow
def test_notes_are_filtered(gather, make_deck):
    people = gather(make_deck(30, kind="number"), audience="class", sides="standard")
    people[0].move("start")
    writer = next(person for person in people if person.look().forms())
    assert "word filter stopped" in writer.move("note", "f u c k")


@pytest.mark.slow
def test_a_cards_own_choice_passes_the_filter_and_needs_no_approval(gather, make_deck):
    deck = make_deck([Card(Side(f"Question {n}?", choices=("Sexy", "Plain"))) for n in range(20)])
    host, bo, cy = gather(deck, audience="class")
    host.move("approvals")
    host.move("crown:3")
    cy.move("start")
    host.move("ask")
    typed = next(form for form in cy.look().forms() if form.typed)
    cy.move("crown:1")

    assert "word filter stopped" in cy.move(typed, "So sexy")
    assert cy.move(typed, "Zorgle") == ""
    assert "Zorgle" not in bo.look().text
    host.move("reject")
    assert cy.move(next(form for form in cy.look().forms() if form.label == "Sexy")) == ""
    assert "Sexy" in bo.look().says("#story")
