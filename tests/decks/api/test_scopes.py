"""What a token's scopes let it do, and from where."""

import re

from django.test import Client

from accounts import suspension
from accounts.models import Scope
from decks.api.meta import openapi_document


def operations():
    for path, methods in openapi_document()["paths"].items():
        for method, operation in methods.items():
            yield method, re.sub(r"\{\w+\}", "1", path), operation["security"]


def test_each_route_needs_the_scope_that_the_schema_names(api_as, owner):
    without = {scope: api_as(owner, scopes=set(Scope.values) - {scope}) for scope in Scope.values}
    reader, tried = api_as(owner, writes=False, scopes=Scope.values), set()
    for method, path, security in operations():
        if method != "get":
            assert reader.send(method, path).json()["detail"] == "This token can only read.", path
        for scope in security[0]["token"]:
            if method != "get" or ({} not in security and scope != Scope.DECKS):
                tried.add(scope)
                refused = without[scope].send(method, path)
                assert (refused.status_code, f"“{scope}”" in refused.json()["detail"]) == (403, True), path
    assert tried == set(Scope.values)


def test_a_token_from_before_scopes_is_for_decks_alone(mine):
    assert mine.get("me/").json() == {
        "username": "owner",
        "adult": True,
        "token": {"name": "test", "scopes": ["decks"], "writes": True},
    }


def test_a_token_without_a_scope_sees_what_a_visitor_does_even_where_only_members_may(
    api_as, owner, mixed, make_deck, settings
):
    settings.PARLOUR_MEMBERS_ONLY = True
    private, bot = make_deck(visibility="private"), api_as(owner, scopes=[Scope.COLLECTIONS])
    collection = bot.send("post", "collections/", {"title": "Mine"})["Location"]
    assert bot.get(f"decks/{mixed.slug}/export.json").status_code == 200
    assert bot.get(f"decks/{private.slug}/").status_code == api_as(owner).get(collection).status_code == 404
    for address in ("decks/?mine=true", f"decks/{mixed.slug}/draft/", f"decks/{mixed.slug}/draw/?adult=only"):
        assert bot.get(address).status_code == 403
    assert "scope “decks”" in bot.get(f"decks/{mixed.slug}/draw/?adult=only").json()["detail"]


def test_no_route_answers_a_suspended_account(api_as, owner):
    bot = api_as(owner, scopes=Scope.values)
    suspension.suspend(user=owner)
    assert {bot.send(method, path).status_code for method, path, _ in operations()} == {401}


def test_the_page_gives_the_scopes_that_were_ticked(client, owner):
    client.force_login(owner)
    client.post("/accounts/tokens/", {"name": "Bot", "access": "write"})
    assert owner.tokens.get().scopes == ["decks"]
    owner.tokens.all().delete()
    page = client.post("/accounts/tokens/", {"name": "Bot", "access": "write", "scopes": ["games", "rooms"]})
    assert (owner.tokens.get().scopes, "Rooms · Games and groups" in page.text) == (["rooms", "games"], True)


def test_a_page_on_another_origin_may_write_with_a_token_and_never_with_cookies(mine, owner):
    origin, asked = "https://app.example", ["authorization", "content-type", "idempotency-key", "if-match"]
    preflight = Client().options("/api/v1/rooms/", headers={"Origin": origin, "Access-Control-Request-Method": "POST"})
    assert set(asked) <= set(preflight["Access-Control-Allow-Headers"].split(", "))
    assert {"POST", "PUT", "PATCH", "DELETE"} <= set(preflight["Access-Control-Allow-Methods"].split(", "))
    assert "Access-Control-Allow-Credentials" not in preflight

    pack = {"title": "Sent", "kind": "personal", "cards": []}
    made = mine.send("post", "decks/", pack, origin=origin)
    assert (made.status_code, made["Access-Control-Allow-Origin"]) == (201, "*")
    assert "Location" in made["Access-Control-Expose-Headers"]
    browser = Client()
    browser.force_login(owner)
    assert browser.post("/api/v1/decks/", pack, content_type="application/json").status_code == 401
