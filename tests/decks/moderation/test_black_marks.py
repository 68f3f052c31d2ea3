"""A wording that its author has marked black is black in every version of the deck."""

from dataclasses import replace
from importlib import import_module

import pytest
from django.apps import apps

from decks import access, publishing
from decks.cards import cells
from decks.collaboration import copying, suggestions
from decks.drafts import authoring, card_edits
from decks.library import card_counts, listing
from decks.models import Visibility
from decks.models.library import Listing
from decks.models.moderation import BlackMark
from decks.pack import Card, License, Side

pytestmark = pytest.mark.django_db

TEA = Card(Side("Tea or coffee?"), id="tea")
RUDE = Card(Side("Ever been skinnydipping?"), Side("With whom?"), id="rude")
BLACK = replace(RUDE, adult=True)


def set_black(deck, black=True):
    card_edits.set_black(deck=deck, uids=["rude"], black=black, adult=True)


def non_black_cards(deck, number=1):
    return [card.id for card in access.pack_of(deck.versions.get(number=number)).cards]


WAYS = {
    "selection": set_black,
    "cell": lambda deck: card_edits.save(deck=deck, edits=[card_edits.Edit("rude", {"adult": "on"})], adult=False),
    "merge": lambda deck: authoring.merge_cards(deck=deck, cards=[BLACK]),
    "replace": lambda deck: authoring.replace_draft(deck=deck, pack=deck.as_pack((TEA, BLACK))),
    "new id": lambda deck: authoring.replace_draft(deck=deck, pack=deck.as_pack((TEA, replace(BLACK, id="new")))),
    "other side": lambda deck: authoring.merge_cards(deck=deck, cards=[Card(RUDE.extended, adult=True)]),
    "reworded": lambda deck: authoring.merge_cards(deck=deck, cards=[Card(Side("Nude?"), adult=True, id="rude")]),
}


@pytest.fixture
def deck(make_deck):
    return make_deck([RUDE, TEA], visibility="public", license=License.CC0)


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_a_card_is_black_in_published_versions_as_soon_as_it_is_marked(deck, way):
    WAYS[way](deck)
    assert non_black_cards(deck) == ["tea"]
    assert [card.adult for card in access.pack_of(deck.latest, adult=True).cards] == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize("visibility", [Visibility.LINK, Visibility.PUBLIC])
def test_no_page_or_export_shows_a_visitor_the_earlier_version_of_a_black_card(deck, client, owner, visibility):
    api = f"/api/v1/decks/{deck.slug}"
    addresses = [
        *(f"/decks/{deck.slug}/{page}" for page in ("", "history/?to=1")),
        *(f"{api}/export.{to}?version=1" for to in ("json", "csv", "txt")),
        f"{api}/draw/?count=5",
        "/decks/",
    ]
    assert all("skinnydipping" in client.get(address).text for address in addresses)

    set_black(deck)
    publishing.publish(deck=deck, by=owner, visibility=visibility)

    addresses.append(f"/decks/{deck.slug}/history/")
    assert [address for address in addresses if "skinnydipping" in client.get(address).text] == []
    assert {(each["card_count"], each["adult_count"]) for each in client.get(f"{api}/versions/").json()["results"]} == {
        (1, 1)
    }


def test_a_mark_reaches_search_counts_etags_and_the_feed(deck, client):
    address = f"/api/v1/decks/{deck.slug}/export.json?version=1"
    etag, cursor = client.get(address)["ETag"], client.get("/api/v1/changes/").json()["cursor"]
    assert card_counts.for_version(deck.approved) == (2, 0)
    assert "Road trip" in client.get("/decks/?q=skinnydipping").text

    set_black(deck)

    assert client.get(address, headers={"If-None-Match": etag}).json()["omitted_adult"] == 1
    assert card_counts.for_version(deck.approved) == (1, 1)
    assert "Road trip" not in client.get("/decks/?q=skinnydipping").text
    assert [each["id"] for each in client.get("/api/v1/changes/", {"cursor": cursor}).json()["results"]] == [deck.slug]


def test_a_fork_of_an_earlier_version_has_the_card_as_black_and_other_decks_are_left_alone(deck, make_deck, stranger):
    other = make_deck([RUDE])
    set_black(deck)
    forks = [copying.fork(version=deck.latest, by=stranger, adult=adult) for adult in (False, True)]
    assert [authoring.draft_as_pack(fork).cards for fork in forks] == [(TEA,), (BLACK, TEA)]
    assert non_black_cards(other) == ["rude"]
    assert access.black_marked_keys([deck.pk, other.pk]) == {(deck.pk, key) for key in RUDE.keys}


def test_a_mark_outlives_the_card(deck, owner):
    set_black(deck)
    card_edits.delete(deck=deck, uids=["rude"], adult=True)
    publishing.publish(deck=deck, by=owner)
    assert non_black_cards(deck) == ["tea"]


def test_restoring_an_earlier_version_keeps_the_card_black(deck):
    set_black(deck)
    publishing.restore(deck=deck, version=deck.latest, keep_black=False)
    assert authoring.draft_as_pack(deck).cards == (BLACK, TEA)


def test_a_mark_is_lifted_by_publishing_the_card_without_it(deck, owner, client):
    set_black(deck)
    publishing.publish(deck=deck, by=owner)
    set_black(deck, black=False)
    assert non_black_cards(deck) == ["tea"]

    publishing.publish(deck=deck, by=owner)

    assert [non_black_cards(deck, number) for number in (1, 2, 3)] == [["rude", "tea"], ["tea"], ["rude", "tea"]]
    assert "Road trip" in client.get("/decks/?q=skinnydipping").text


def test_an_unmarked_copy_of_a_black_card_is_black_too(make_deck, owner):
    deck = make_deck([BLACK, replace(RUDE, id="copy"), TEA])
    publishing.publish(deck=deck, by=owner)
    assert non_black_cards(deck, 1) == non_black_cards(deck, 2) == ["tea"]


@pytest.mark.slow
def test_decks_stored_without_marks_are_given_them(deck, make_deck, owner, client):
    published, lifted = make_deck([RUDE, TEA]), make_deck([RUDE, TEA])
    set_black(deck)
    for each in (published, lifted):
        set_black(each)
        publishing.publish(deck=each, by=owner)
    authoring.replace_draft(deck=published, pack=published.as_pack((TEA,)))
    set_black(lifted, black=False)
    publishing.publish(deck=lifted, by=owner)
    BlackMark.objects.all().delete()
    listing.refresh(deck)

    import_module("decks.migrations.0015_fill_marks_links_and_cases").mark_black_cards(apps, None)
    listing.refresh_stale()

    assert [non_black_cards(each) for each in (deck, published, lifted)] == [["tea"], ["tea"], ["rude", "tea"]]
    assert Listing.objects.get(deck=deck).black == 1
    assert "Road trip" not in client.get("/decks/?q=skinnydipping").text


@pytest.mark.slow
@pytest.mark.parametrize("marked", ["before the report", "after it"])
def test_a_reported_card_that_its_author_marks_black_is_hidden_from_a_moderator_under_18(
    deck, make_deck, report, decide, client_of, make_user, owner, desk, marked
):
    other, young = make_deck([RUDE]), client_of(make_user("young", is_moderator=True))
    if marked == "before the report":
        set_black(deck)
    case = report(deck=deck.slug, card="rude", by=client_of(owner))
    set_black(deck)

    pages = [case.get_absolute_url(), decide(case, "card_down").get_absolute_url()]
    assert ["skinnydipping" in desk.get(page).text for page in pages] == [True, True]
    assert ["skinnydipping" in young.get(page).text for page in pages] == [False, False]
    case.decisions.get().rulings.all().delete()
    assert "skinnydipping" in young.get(report(deck=other.slug, card="rude").get_absolute_url()).text


def test_a_reviewer_is_not_shown_as_black_a_card_that_its_author_can_unmark_without_review(submit, desk):
    item = submit([RUDE, TEA])
    set_black(item.deck)
    assert f'name="black" value="{RUDE.standard.key}"' in desk.get(item.get_absolute_url()).text


def test_a_rewording_that_waits_in_the_inbox_goes_black_with_its_card(make_deck):
    deck = make_deck([TEA, RUDE])
    sent = suggestions.suggest(
        deck=deck, card=replace(RUDE, standard=Side("Ever bathed bare?")), sender=None, rewords=RUDE
    )
    set_black(deck)
    assert not suggestions.pending(adult=False).exists()
    set_black(deck, False)
    assert suggestions.pending(adult=False).exists()

    set_black(deck)
    card_edits.delete(deck=deck, uids=["rude"], adult=True)
    suggestions.accept(suggestion=suggestions.pending(adult=True).get(pk=sent.pk), seen={}, adult=True)
    publishing.publish(deck=deck, by=deck.owner)
    assert non_black_cards(deck, 2) == ["tea"]


def test_a_rewording_of_a_black_card_stays_black_when_the_card_is_rewritten(make_deck, revise):
    deck, polite = make_deck([TEA, RUDE]), Card(Side("Ever been sailing?"), id="rude")
    rude = suggestions.suggest(deck=deck, card=Card(Side("Ever bathed bare?"), id="rude"), sender=None, rewords=RUDE)
    set_black(deck)
    revise(deck, [TEA, polite])
    later = suggestions.suggest(deck=deck, card=Card(Side("Ever sailed?"), id="rude"), sender=None, rewords=polite)
    assert list(suggestions.pending(adult=False)) == [later]

    suggestions.accept(suggestion=rude, seen=cells.editor_cells(polite), adult=True)
    assert [card.uid for card in access.working_cards(deck)] == ["tea"]


@pytest.mark.parametrize("start", [RUDE, BLACK])
def test_the_inbox_warns_that_a_black_rewording_makes_its_card_black_again(make_deck, revise, client_of, start):
    deck, polite = make_deck([TEA, start]), Card(Side("Ever been sailing?"), id="rude")
    sent = suggestions.suggest(deck=deck, card=replace(start, standard=Side("Ever bare?")), sender=None, rewords=start)
    set_black(deck)
    revise(deck, [TEA, polite])
    assert "Now a black card" in client_of(deck.owner).get(f"/decks/{deck.slug}/inbox/").text

    suggestions.accept(suggestion=sent, seen=cells.editor_cells(polite), adult=True)
    assert [card.uid for card in access.working_cards(deck)] == ["tea"]


def test_a_rewording_is_ordinary_if_its_card_was_black_only_for_a_choice_that_has_gone(make_deck, revise):
    rude, clean = (Card(Side("Best holiday?", ("Beach", choice)), id="rude") for choice in ("Nude beach", "Hills"))
    deck = make_deck([TEA, rude])
    set_black(deck)
    revise(deck, [TEA, clean])
    cards = [Card(replace(clean.standard, text=text), id="rude") for text in ("Best trip?", "Dream holiday?")]
    first, second = (suggestions.suggest(deck=deck, card=card, sender=None, rewords=clean) for card in cards)

    suggestions.accept(suggestion=first, seen=cells.editor_cells(clean), adult=False)
    assert list(suggestions.pending(adult=False)) == [second]
