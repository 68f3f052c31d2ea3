"""A POST with an `Idempotency-Key` happens once."""

from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import encode_multipart
from django.utils import timezone

from accounts.models import IdempotentReply, Scope
from decks.api import idempotency
from decks.core import subprocesses
from decks.models import Card, Deck, Version
from decks.models.collaboration import Suggestion
from decks.models.collections import DeckCollection
from play.models import Room

CARD = {"standard": {"text": "Once?"}}
POSTS = {
    "deck": ("decks/", {"title": "Once", "kind": "personal", "cards": [CARD]}, Deck),
    "version": ("decks/{id}/versions/", {"note": "Once"}, Version),
    "card": ("decks/{id}/draft/cards/", CARD, Card),
    "card with an id": ("decks/{id}/draft/cards/", CARD | {"id": "once"}, Card),
    "suggestion": ("decks/{id}/suggestions/", CARD, Suggestion),
    "collection": ("collections/", {"title": "Once"}, DeckCollection),
    "room": ("rooms/", None, Room),
}


@pytest.fixture
def bot(api_as, owner):
    return api_as(owner, scopes=Scope.values)


@pytest.mark.slow
@pytest.mark.parametrize("name", POSTS)
def test_a_post_happens_once_through_a_crash_a_retry_and_a_race(bot, make_deck, monkeypatch, name):
    deck, (address, body, model) = make_deck(), POSTS[name]
    before, replay = model.objects.count(), idempotency.IdempotentRequest.replay

    def post():
        return bot.send("post", address.format(id=deck.slug), body or {"decks": [deck.slug]}, idempotency_key="k")

    def die(self, response):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(idempotency.IdempotentRequest, "store", die)
        with pytest.raises(SystemExit):
            post()
    assert model.objects.count() == before

    first, retried = post(), post()
    # The loser of a race looks before the winner has committed.
    looks = iter([lambda self: None, replay])
    monkeypatch.setattr(idempotency.IdempotentRequest, "replay", lambda self: next(looks)(self))
    for again in (retried, post()):
        assert (again.status_code, again.json(), again.get("Location")) == (201, first.json(), first.get("Location"))
        assert again["Idempotent-Replayed"] == "true"
    assert "Idempotent-Replayed" not in first
    assert model.objects.count() == before + 1


def test_a_key_is_for_one_request_of_one_token_for_a_day(bot, api_as, owner):
    def post(title, client=bot, key="k"):
        return client.send("post", "collections/", {"title": title}, idempotency_key=key)

    assert post("").status_code == post("One", key="k" * 256).status_code == 400  # which uses no key up
    assert post("One").status_code == 201
    assert (post("Two").status_code, post("Two").json()["code"]) == (422, "key_reused")
    assert post("Two", api_as(owner, scopes=Scope.values)).status_code == 201
    idempotency.delete_expired()
    assert IdempotentReply.objects.count() == 2
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        idempotency.delete_expired()
    assert post("Two").status_code == 201


def test_an_upload_is_known_again_under_another_boundary(bot, monkeypatch):
    monkeypatch.setattr(subprocesses, "run", lambda function, *args, seconds=0, **kwargs: function(*args, **kwargs))

    def upload(text, boundary):
        body = encode_multipart(boundary, {"file": SimpleUploadedFile("cards.txt", text)})
        media_type = f"multipart/form-data; boundary={boundary}"
        return bot.post("decks/", body, content_type=media_type, headers={"Idempotency-Key": "k"})

    assert upload(b"Tea?", "one").json()["id"] == upload(b"Tea?", "two").json()["id"]
    assert upload(b"Coffee?", "one").status_code == 422
