"""With `PARLOUR_LIBRARY=members`, somebody without an account finds no deck, and can still play."""

import pytest
from django.test import Client

from accounts import tokens
from tests.support import route_walker
from tests.support.http_players import HttpPlayer, Page, play
from tests.support.seeded_site import OPEN, seed_site


@pytest.fixture(autouse=True)
def members_only(settings):
    settings.PARLOUR_MEMBERS_ONLY = True


@pytest.mark.slow
def test_no_route_of_decks_or_the_api_answers_a_visitor(db, settings):
    settings.PARLOUR_RATE_LIMITS = False
    site, answering, showing = seed_site(), set(), set()
    member, visitor = site.browser("stranger"), Client()
    for route in route_walker.routes():
        for address in route.addresses(site.values):
            if route.name.startswith(("decks:", "api:", "play_api:")):
                member.get(address)  # so that a cache holds the page
            response = visitor.get(address, {"deck": site.decks[0], "room": " "})
            if OPEN in route_walker.response_text(response).lower():
                showing.add(route.name)
            if response.status_code == 200 and route.name.startswith(("decks:", "api:", "play_api:")):
                answering.add(response.resolver_match.view_name)

    assert answering == {
        "decks:home",
        "decks:robots",
        "decks:reported",
        "api:index",
        "api:schema",
        "api:pack_schema",
        "api:docs",
    }
    assert showing == {"play:recap", "play:screen"}  # a shared recap, and a room by its code
    assert OPEN in member.get(f"/decks/{site.decks[0]}/").text


def test_a_visitor_is_asked_to_sign_in_and_a_program_for_a_token(client, make_deck, owner):
    deck = make_deck(visibility="public")
    export = f"/api/v1/decks/{deck.slug}/export.json"
    _, secret = tokens.issue(user=owner, name="Bot", writes=False)

    assert client.get(deck.get_absolute_url()).url == f"/accounts/login/?next={deck.get_absolute_url()}"
    assert client.post("/practise/").url.startswith("/accounts/login/")
    assert client.get(export).status_code == 401
    assert client.get(export, headers={"Authorization": f"Bearer {secret}"}).status_code == 200
    home = Page(client.get("/").text)
    assert home.all("input[name=code]")
    assert "Road trip" not in home.text
    assert "for members" in client.get("/accounts/login/").text
    client.force_login(owner)
    assert "Road trip" in client.get("/").text
    assert "without one" not in client.get("/accounts/tokens/").text
    for address in (deck.get_absolute_url(), "/api/v1/docs/"):
        assert Page(client.get(address).text).says("pre").startswith('curl -H "Authorization')
    assert "Anyone may read" not in client.get("/api/v1/docs/").text


@pytest.mark.slow
def test_guests_still_join_by_the_code_play_and_report(client, make_deck, owner):
    client.force_login(owner)
    host = HttpPlayer(client, "Maya")
    host.host(make_deck(20, kind="number").slug)
    guests = [HttpPlayer(Client(), name, host.room).join() for name in ("Kofi", "Pia")]

    assert guests[0].client.get("/report/", {"room": host.room.split("/")[2]}).status_code == 200
    assert play([host, *guests]).phase == "over"


@pytest.mark.slow
def test_a_guest_who_comes_to_host_can_change_the_settings_but_not_browse_the_library(client, make_deck, owner):
    played = make_deck(20, kind="number", visibility="public")
    other = make_deck(20, kind="number", visibility="public", title="Staff room")
    client.force_login(owner)
    host = HttpPlayer(client, "Maya")
    host.host(played.slug)
    guest = HttpPlayer(Client(), "Kofi", host.room).join()
    host.move("crown:2")
    setup = f"{host.room}setup/"

    for asked in ({}, {"q": "staff"}, {"deck": other.slug}, {"link": other.get_absolute_url()}):
        page = guest.post(setup, {"keep": "0", "refresh": "1"} | asked)
        shown = Page(page.text).says("main").lower()
        assert (page.status_code, "staff room" in shown) == (200, False), asked
        assert "only members of this site can choose other decks" in shown
        assert "shared by link" not in shown
        assert not any(card.standard.lower() in shown for card in played.cards.all())
    assert guest.client.get(f"{host.room}cards/").url.startswith("/accounts/login/")
    assert guest.post(setup, {"deck": other.slug}).status_code == 200
    assert guest.post(setup, {"keep": "0", "timers": "off"}).status_code == 302
