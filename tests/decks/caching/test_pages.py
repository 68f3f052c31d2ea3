import re

import pytest
from django.contrib import messages
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.test import Client
from django.urls import path

from accounts import suspension
from decks import publishing
from decks.caching.pages import cached_page
from decks.drafts import card_edits
from decks.models import Visibility
from decks.models.moderation import Case
from decks.moderation import decisions
from decks.pack import Card, Side

pytestmark = pytest.mark.django_db

TEXT = "Which zeppelin would you fly?"


def addresses(deck):
    page, api = f"/decks/{deck.slug}/", f"/api/v1/decks/{deck.slug}/"
    return ["/", "/decks/", "/decks/?q=zeppelin", page, f"{page}draw/", f"{api}draw/", f"{api}export.json"]


def showing(client, urls):
    return [url for url in urls if TEXT in client.get(url).text]


def report(deck, **about):
    Client().post("/report/", {"ground": "abuse"}, query_params={"deck": deck.slug, **about})
    return {"case": Case.objects.get(), "reason": "It breaks the rules."}


HIDINGS = {
    "deck taken down": lambda deck, by: decisions.take_down_deck(by=by, **report(deck)),
    "card taken down": lambda deck, by: decisions.take_down_card(by=by, **report(deck, card="one")),
    "ruled black": lambda deck, by: decisions.mark_black(by=by, **report(deck, card="one")),
    "marked black": lambda deck, by: card_edits.set_black(deck=deck, uids=["one"], black=True, adult=True),
    "suspended": lambda deck, by: suspension.suspend(user=deck.owner),
    "made private": lambda deck, by: publishing.set_visibility(deck=deck, by=deck.owner, visibility=Visibility.PRIVATE),
}


@pytest.mark.slow
@pytest.mark.parametrize("hide", HIDINGS.values(), ids=HIDINGS)
def test_no_cached_page_outlives_the_hiding_of_its_card(client, make_deck, moderator, hide):
    deck = make_deck([Card(Side(TEXT), id="one")], visibility="public")
    urls = addresses(deck)
    assert showing(client, urls) == urls
    hide(deck, moderator)
    assert showing(client, urls) == []


def test_no_cached_page_outlives_its_link(client, make_deck):
    deck = make_deck([Card(Side(TEXT))])
    urls = addresses(deck)[3:]
    assert showing(client, urls) == urls
    publishing.replace_link(deck=deck)
    assert {client.get(url).status_code for url in urls} == {404}


def test_a_black_card_cached_for_adults_reaches_nobody_else(client, make_deck, owner, stranger):
    urls = addresses(make_deck([Card(Side(TEXT), adult=True)], visibility="public"))[2:5]
    adult_guest, author, member = Client(), Client(), Client()
    session = adult_guest.session
    session["adult"] = True
    session.save()
    author.force_login(owner)
    member.force_login(stranger)
    assert showing(adult_guest, urls) == showing(author, urls) == urls
    assert showing(client, urls) == showing(member, urls) == []


def test_each_person_gets_their_own_page(client, make_deck, owner, stranger):
    page = make_deck().get_absolute_url()
    readers = {"owner": Client(), "stranger": Client(), None: client}
    readers["owner"].force_login(owner)
    readers["stranger"].force_login(stranger)
    for name, reader in [*readers.items()] * 2:
        text = reader.get(page).text
        assert re.findall(r'<summary class="button quiet small"><bdi>(\w+)', text) == ([name] if name else [])
        assert (f"{page}edit/" in text) == (name == "owner")


def test_visitors_share_a_page_at_the_cost_of_one_query_and_each_can_send_its_forms(client, django_assert_num_queries):
    client.get("/")
    second = Client(enforce_csrf_checks=True)
    with django_assert_num_queries(1):
        page = second.get("/")
    [token] = set(re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text))
    assert second.post("/language/", {"language": "fr", "csrfmiddlewaretoken": token}).status_code == 302
    assert '<html lang="fr">' in second.get("/").text


def test_htmx_and_the_browser_get_different_answers_from_one_address(client):
    assert "<html" in client.get("/decks/").text
    assert "<html" not in client.get("/decks/", headers={"HX-Request": "true"}).text


def test_a_message_is_shown_once_on_a_page_that_was_cached(client, make_deck, moderator):
    page = make_deck(visibility="public").get_absolute_url()
    client.force_login(moderator)
    client.post(f"{page}feature/")
    assert ["is now featured" in client.get(page).text for _ in range(2)] == [True, False]


calls = []


@cached_page
def view_with_effect(request, effect):
    calls.append(effect)
    response = HttpResponse(get_token(request) if effect == "token" else "")
    if effect == "cookie":
        response.set_cookie("seen", "yes")
    elif effect == "session":
        request.session["seen"] = True
    elif effect == "message":
        messages.info(request, "Seen.")
    return response


urlpatterns = [path("<effect>/", view_with_effect)]


@pytest.mark.urls(__name__)
def test_a_page_with_an_effect_or_a_loose_csrf_token_is_made_for_each_visitor():
    calls.clear()
    for effect in ["none", "cookie", "session", "message", "token"] * 2:
        Client().get(f"/{effect}/")
    assert calls[5:] == ["cookie", "session", "message", "token"]
