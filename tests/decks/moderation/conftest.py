"""Fixtures for the tests of moderation."""

from dataclasses import replace

import pytest
from django.test import Client
from django.utils.crypto import get_random_string

from decks import publishing
from decks.drafts import authoring
from decks.models import Visibility
from decks.models.moderation import Case


@pytest.fixture
def client_of(db):
    """Returns a factory of separate clients, each for a user or a guest."""

    def make(user=None):
        client = Client()
        client.cookies["csrftoken"] = get_random_string(32)
        if user:
            client.force_login(user)
        return client

    return make


@pytest.fixture
def desk(client_of, moderator):
    """The moderator's client."""
    return client_of(moderator)


@pytest.fixture
def colleague(make_user):
    return make_user("colleague", is_moderator=True, is_adult=True)


@pytest.fixture
def revise():
    """Publishes a new version as the deck's owner, and returns its review if it has one."""

    def publish(deck, cards=None, **details):
        deck.refresh_from_db()
        draft = authoring.draft_as_pack(deck)
        authoring.replace_draft(deck=deck, pack=replace(draft, cards=tuple(cards or draft.cards), **details))
        version = publishing.publish(deck=deck, by=deck.owner)
        return deck.reviews.filter(version=version).first()

    return publish


@pytest.fixture
def submit(make_deck):
    """Submits a new deck for review, and returns its review."""

    def offer(cards=3, **details):
        deck = make_deck(cards, visibility="private", **details)
        publishing.set_visibility(deck=deck, by=deck.owner, visibility=Visibility.PUBLIC)
        return deck.reviews.get()

    return offer


@pytest.fixture
def report(client_of):
    """Reports something through the page, as a new guest unless `by` is a client, and returns its case."""

    def send(*, by=None, ground="abuse", text="", **address):
        answer = (by or client_of()).post("/report/", {"ground": ground, "text": text}, query_params=address)
        assert answer.status_code == 302
        return Case.objects.filter(waiting_since__isnull=False).latest("reports__pk")

    return send


@pytest.fixture
def decide(desk):
    """Decides a case through its page, starting from the form's initial values."""

    def send(case, action, reason="It breaks the rules.", **fields):
        offered = desk.get(case.get_absolute_url()).context["form"]
        ticked = {name: offered[name].value() for name in ("turn", "sides", "copies") if name in offered.fields}
        answer = desk.post(case.get_absolute_url(), ticked | {"action": action, "reason": reason} | fields)
        assert answer.status_code == 302, answer.context["form"].errors
        return case.decisions.latest("pk")

    return send


@pytest.fixture
def undo(desk):
    def send(decision):
        answer = desk.post(decision.get_absolute_url(), {"undo": "decision", "reason": "A mistake."})
        assert answer.status_code == 302, answer.context["form"].errors

    return send
