import json
from io import BytesIO
from urllib.parse import parse_qsl, urljoin, urlsplit
from zipfile import ZipFile

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from accounts import personal_data
from decks import access, publishing
from decks.drafts import authoring
from decks.library import browse, favourites
from decks.models import Deck, Visibility
from decks.models.collaboration import CoAuthor
from decks.pack import Card, Kind, Pack, Side

pytestmark = pytest.mark.django_db


def page_at(client, address, **headers):
    response = client.get(address, headers=headers)
    assert response.status_code == 200
    return html.fromstring(response.text)


def titles(client, address, **headers):
    return [link.text for link in page_at(client, address, **headers).cssselect(".tile:not(.blank) h2 a")]


def count_queries(client, address):
    cache.clear()
    with CaptureQueriesContext(connection) as captured:
        assert client.get(address).status_code == 200
    return len(captured)


def downloaded(user):
    return json.loads(ZipFile(BytesIO(personal_data.build_archive(user))).read("favourites.json"))


@pytest.fixture
def make_public_deck(make_deck):
    return lambda title="Road trip", cards=1, **details: make_deck(cards, title=title, visibility="public", **details)


@pytest.fixture
def party(make_public_deck):
    return make_public_deck(
        "Party", [Card(Side("Tequila?"), Side("Absinthe?"), adult=True), Card(Side("Water?"), Side("Tea?"))]
    )


# Lists


@pytest.mark.slow
@pytest.mark.parametrize("address", ["/", "/decks/", "/decks/?q=question", "/people/owner/"])
def test_lists_hold_only_approved_public_decks_even_for_their_owner(
    client, make_deck, make_public_deck, owner, address
):
    deck = make_public_deck("Listed")
    authoring.update_details(deck=deck, title="Draft title")
    publishing.publish(deck=deck, by=owner)
    make_deck(visibility="private")
    publishing.set_visibility(deck=make_deck(), by=owner, visibility=Visibility.PUBLIC)
    make_deck(visibility="link")
    client.force_login(owner)
    assert titles(client, address) == ["Listed"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "address", ["/decks/?q=question", "/decks/?language=any", "/decks/?language=any&kind=personal"]
)
def test_the_visitors_language_comes_first(client, make_public_deck, settings, address):
    settings.LANGUAGES = [("en", "English"), ("fr", "French"), ("ja", "Japanese")]
    for language in ("ja", "fr-CA", "en"):
        make_public_deck(language, language=language)
    assert titles(client, address, accept_language="fr-FR") == ["fr-CA", "en", "ja"]
    assert titles(client, address, accept_language="ja") == ["ja", "en", "fr-CA"]
    assert titles(client, address, accept_language="de") == ["en", "fr-CA", "ja"]


@pytest.mark.slow
def test_other_languages_wait_behind_a_link_unless_nothing_else_matches(client, make_public_deck):
    make_public_deck("Bureau", language="fr", audience=("work",))
    assert titles(client, "/") == titles(client, "/decks/") == ["Bureau"]
    make_public_deck("Home", audience=("family",))
    for address in ("/", "/decks/", "/decks/?sort=newest"):
        assert titles(client, address) == ["Home"]
        [link] = page_at(client, address).xpath("//a[.='Show decks in other languages too']/@href")
        assert titles(client, urljoin(address, link)) == ["Home", "Bureau"]
    assert titles(client, "/decks/?audience=work") == titles(client, "/decks/?q=colleagues") == ["Bureau"]
    assert "other languages" not in client.get("/decks/?audience=family").text


@pytest.mark.slow
@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_pages_run_on_from_one_language_to_the_others_with_no_gap_or_repeat(make_public_deck, size):
    made = [make_public_deck(language=language) for language in ["en"] * 4 + ["fr"] * 3]
    pages = [browse.tile_page(browse.language_first("fr"), number=n + 1, size=size) for n in range(-(-7 // size))]
    assert [tile.deck for page in pages for tile in page.tiles] == made[::-1]
    assert [page.more for page in pages] == [True] * (len(pages) - 1) + [False]


def test_the_address_holds_the_query_and_fills_in_the_form(client, make_public_deck):
    make_public_deck("Sums", kind="number", language="fr", tags=("work",), audience=("class",))
    make_public_deck("Sums too")
    address = "/decks/?q=sums&kind=number&language=fr&tag=work&audience=class&sort=liked"
    [form] = page_at(client, address).cssselect("#finder")
    assert {name: value for name, value in form.form_values() if name != "show"} == dict(
        parse_qsl(urlsplit(address).query)
    )
    assert titles(client, address) == ["Sums"]


@pytest.mark.parametrize("query", ["kind=x&sort=y", "page=-1", "page=" + "9" * 30, "language=%00", "q=%00&tag=%00"])
def test_a_mangled_address_still_opens_the_library(client, make_public_deck, query):
    make_public_deck()
    assert titles(client, f"/decks/?{query}") == ["Road trip"]


def test_an_author_page_has_what_they_own_or_share_and_goes_with_their_account(client, make_public_deck, stranger):
    CoAuthor.objects.create(deck=make_public_deck("Invited"), user=stranger)
    shared = make_public_deck("Shared")
    CoAuthor.objects.create(deck=shared, user=stranger, accepted_at=shared.created_at)
    make_public_deck("Own", by=stranger)
    assert titles(client, "/people/Stranger/") == ["Own", "Shared"]
    stranger.is_active = False
    stranger.save()
    assert client.get("/people/stranger/").status_code == 404


def test_a_favourite_is_one_like_however_often_it_is_sent(client, make_public_deck, stranger):
    deck = make_public_deck()
    client.force_login(stranger)
    for state, likes, kept in [("on", 1, ["Road trip"]), ("off", 0, [])]:
        for _ in range(2):
            client.post(f"/decks/{deck.slug}/favourite/", {"favourite": state})
        assert (Deck.objects.get().likes, titles(client, "/decks/favourites/")) == (likes, kept)


def test_a_favourite_never_gives_away_a_new_link(client, make_public_deck, owner, stranger):
    deck = make_public_deck()
    favourites.add(user=stranger, deck=deck)
    assert downloaded(stranger) == [{"id": deck.slug, "title": "Road trip"}]
    publishing.set_visibility(deck=deck, by=owner, visibility=Visibility.LINK)
    publishing.replace_link(deck=deck)
    client.force_login(stranger)
    assert (titles(client, "/decks/favourites/"), downloaded(stranger)) == ([], [])


def test_a_deleted_account_takes_its_likes_back(make_public_deck, stranger, owner):
    deck = make_public_deck()
    for user in (stranger, owner):
        favourites.add(user=user, deck=deck)
    personal_data.delete_account(user=stranger)
    assert Deck.objects.get().likes == 1


def test_a_moderator_features_a_deck(client, make_public_deck, moderator):
    deck = make_public_deck("Chosen")
    make_public_deck("Other")
    client.force_login(moderator)
    client.post(f"/decks/{deck.slug}/feature/", {"featured": "on"})
    assert titles(client, "/") == ["Chosen", "Other"]
    client.post(f"/decks/{deck.slug}/feature/", {"featured": "off"})
    assert titles(client, "/") == ["Other", "Chosen"]


# A deck


def test_black_cards_are_counted_but_not_sent_until_the_visitor_confirms(client, party):
    page = client.get(party.get_absolute_url()).text
    assert "1 black card, for adults, is hidden." in page
    assert "Water?" in page
    for address in (party.get_absolute_url(), "/", "/decks/", "/decks/?q=party", "/people/owner/"):
        assert not {"Tequila?", "Absinthe?"} & set(page_at(client, address).text_content().split())
    client.post("/accounts/adult/", {"adult": "on"})
    assert "Absinthe?" in client.get(party.get_absolute_url()).text


def test_a_site_without_black_cards_does_not_even_count_them(client, party, owner, settings):
    settings.PARLOUR_ADULT = False
    client.force_login(owner)
    for address in (party.get_absolute_url(), "/decks/"):
        page = page_at(client, address)
        assert "1 card" in [fact.text for fact in page.cssselect(".facts > span")]
        assert "Tequila" not in page.text_content()
        assert "black card" not in page.text_content()


def test_visitors_see_the_approved_version_and_authors_the_newest(client, make_public_deck, owner):
    deck = make_public_deck()
    authoring.replace_draft(deck=deck, pack=Pack("Unreviewed", Kind.PERSONAL, (Card(Side("Unreviewed?")),)))
    publishing.publish(deck=deck, by=owner)
    for address in (deck.get_absolute_url(), f"/decks/{deck.slug}/draw/"):
        assert "Unreviewed" not in client.get(address).text
    client.force_login(owner)
    assert "Unreviewed?" in client.get(deck.get_absolute_url()).text


def test_a_link_unfurls_with_the_decks_words_as_text_and_is_kept_from_search_engines(
    client, make_deck, make_public_deck
):
    deck = make_deck(title='"><b>Tom & Jo', description="Our <i>holiday</i>.")
    page = page_at(client, deck.get_absolute_url())
    tags = {tag.get("property") or tag.get("name"): tag.get("content") for tag in page.cssselect("meta")}
    assert (tags["og:title"], tags["og:description"]) == ('"><b>Tom & Jo', "Our <i>holiday</i>.")
    assert (tags["og:url"], tags["robots"]) == (f"http://testserver/decks/{deck.slug}/", "noindex")
    assert not page.cssselect("main b, main i")
    assert "noindex" not in client.get(make_public_deck().get_absolute_url()).text


def test_a_fork_links_back_only_to_a_listed_deck(client, make_public_deck, make_deck, owner):
    source, fork = make_public_deck("Source"), make_deck()
    Deck.objects.filter(pk=fork.pk).update(forked_from=source.latest)
    assert source.slug in client.get(fork.get_absolute_url()).text
    publishing.set_visibility(deck=source, by=owner, visibility=Visibility.LINK)
    assert source.slug not in client.get(fork.get_absolute_url()).text


def test_playing_a_deck_is_one_click_and_a_visitor_keeps_it_through_signing_in(client, make_public_deck, stranger):
    deck = make_public_deck(cards=30)

    def play():
        [form] = page_at(client, deck.get_absolute_url()).xpath("//form[button='Play this deck']")
        return getattr(client, form.method.lower())(form.action, dict(form.form_values()), follow=True)

    assert play().wsgi_request.GET["next"] == f"/r/new/?deck={deck.slug}"
    client.force_login(stranger)
    lobby = html.fromstring(play().text)
    assert lobby.get_element_by_id("status").get("data-phase") == "lobby"
    assert "Road trip" in lobby.text_content()


def test_a_long_deck_is_shown_whole_over_its_pages(client, make_deck):
    address = make_deck(130).get_absolute_url()
    shown = [line.text for n in range(1, 7) for line in page_at(client, f"{address}?page={n}").cssselect(".front > p")]
    assert shown == [f"Standard question {n}?" for n in range(130)]


def test_french_marks_stay_with_their_words(client, make_deck):
    deck = make_deck([Card(Side("« Ça va ? » Et toi ?"))], language="fr")
    assert "«\xa0Ça va\xa0?\xa0» Et toi\xa0?" in client.get(deck.get_absolute_url()).text


# Cost


@pytest.mark.slow
def test_lists_run_as_many_queries_for_200_decks_as_for_2(client, make_public_deck, stranger):
    addresses = ["/decks/?q=question", "/decks/?sort=newest&tag=work", "/people/owner/", "/decks/favourites/"]
    addresses += ["/", "/decks/"]
    client.force_login(stranger)
    counts = []
    for total in (2, 200):
        for n in range(access.listed_decks().count(), total):
            favourites.add(user=stranger, deck=make_public_deck(tags=("work",), language="en" if n < 2 else "fr"))
        counts.append({address: count_queries(client, address) for address in addresses})
    assert counts[0] == counts[1]


@pytest.mark.slow
@pytest.mark.parametrize("page", ["", "draw/"])
def test_a_deck_runs_as_many_queries_for_200_cards_as_for_2(client, make_public_deck, page):
    small, large = (
        count_queries(client, make_public_deck(cards=cards).get_absolute_url() + page) for cards in (2, 200)
    )
    assert small == large
