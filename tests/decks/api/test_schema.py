"""The OpenAPI document, and fuzzing the API against it. PARLOUR_TEST_EXAMPLES=200 fuzzes for longer."""

import os

import hypothesis
import jsonschema
import pytest
import schemathesis
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from hypothesis import strategies
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from accounts import tokens
from accounts.models import Scope
from decks.api.meta import openapi_document
from decks.collaboration import collection_edits
from decks.core import subprocesses
from decks.pack import Card, Side
from play.rooms import gateway, groups
from tests.support.api_client import ApiClient
from tests.support.seeded_site import store_game

EXAMPLES = int(os.environ.get("PARLOUR_TEST_EXAMPLES", "5"))
HOOK = "https://bot.example/hook"  # no job runs, so nothing is sent
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.mark.slow
def test_the_document_is_valid_and_is_made_without_a_warning(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")


def test_every_example_fits_its_schema():
    document, count = openapi_document(), 0
    for operation in (operation for methods in document["paths"].values() for operation in methods.values()):
        for message in (operation.get("requestBody", {}), *operation["responses"].values()):
            content = message.get("content", {}).get("application/json", {})
            for example in content.get("examples", {}).values():
                jsonschema.validate(example["value"], content["schema"] | {"components": document["components"]})
                count += 1
    assert count > 20


@pytest.mark.slow
def test_schemathesis_finds_no_500_and_no_reply_outside_the_schema(
    transactional_db, make_deck, owner, settings, monkeypatch
):
    settings.PARLOUR_RATE_LIMITS, settings.PARLOUR_WEBHOOK_HOSTS = False, ["bot.example"]
    monkeypatch.setattr(subprocesses, "run", lambda function, *args, seconds=0, **kwargs: function(*args, **kwargs))
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())
    token = {"Authorization": f"Bearer {tokens.issue(user=owner, name='test', writes=True, scopes=Scope.values)[1]}"}
    played = room_game_and_group(owner, make_deck(visibility="public"))
    for operation in (found.ok() for found in schema.get_all_operations()):
        cards = [Card(Side("One?", ("Yes", "No")), Side("Two?"), id="one"), Card(Side("Three?"), adult=True)]
        deck = make_deck(cards, visibility="public")
        collection = collection_edits.create(owner=owner, title=deck.slug, decks=[deck])
        ids = played | {"id": deck.slug, "card": "one", "collection_id": collection.slug}
        owner.webhooks.all().delete()
        ids["webhook_id"] = owner.webhooks.create(url=f"{HOOK}/old", events=["room.opened"], format="json").slug
        statuses = fuzz(operation, ids, token)
        assert min(statuses) < 300, operation.label


def room_game_and_group(user, deck):
    code = ApiClient.of(user, scopes=Scope.values).send("post", "rooms/", {"decks": [deck.slug]}).json()["code"]
    group = groups.create_from_room(party=gateway.get_state(code).party, owner=user, name="Fridays")
    game = store_game([user, user], [deck], str)
    return {"code": code, "key": game.key, "slug": group.slug}


def fuzz(operation, ids, token):
    statuses = set()
    # A route that takes nothing cannot be sent anything wrong.
    takes_input = any(operation.iter_parameters())
    for mode in schemathesis.GenerationMode if takes_input else [schemathesis.GenerationMode.POSITIVE]:

        @hypothesis.seed(1)
        @hypothesis.settings(
            max_examples=EXAMPLES, deadline=None, database=None, suppress_health_check=list(hypothesis.HealthCheck)
        )
        @hypothesis.given(operation.as_strategy(generation_mode=mode), strategies.integers(0, 7))
        def probe(case, die):
            for name in ids.keys() & (case.path_parameters or {}).keys():
                case.path_parameters[name] = ids[name] if die != 7 else "nothing"
            if die < 4 and isinstance(case.body, dict):
                # Chance does not hit on a deck's id or an allowed host.
                rooms, webhooks = {"decks": [ids["id"]]}, {"url": HOOK}
                case.body = {"POST /api/v1/rooms/": rooms, "POST /api/v1/webhooks/": webhooks}.get(
                    operation.label, case.body
                )
            # Schemathesis asks for gzip, but does not unpack it when it calls an application directly.
            headers = {"Accept-Encoding": "identity"} | (token if die != 6 else {})
            response = case.call_and_validate(headers=headers, checks=CHECKS)
            statuses.add(response.status_code)

        probe()
    return statuses
