"""Downloading one's decks, and what deleting an account does to other people's."""

import json
from dataclasses import replace

import pytest

from accounts import personal_data, suspension
from decks import publishing
from decks.collaboration import coauthors, copying, suggestions
from decks.drafts import authoring, card_edits
from decks.models import Deck
from decks.pack import Card, License, Side
from decks.personal_data import download

pytestmark = pytest.mark.django_db
CARDS = [Card(Side("Tea or coffee?"), id="tea"), Card(Side("Worst night?"), adult=True, id="night")]


def join(deck, user):
    coauthors.invite(deck=deck, name=user.username, by=deck.owner)
    coauthors.accept(deck=deck, user=user)


def names_on(deck):
    deck.refresh_from_db()
    return {*deck.credits, *(name for version in deck.versions.all() for name in version.authors)}


def test_an_owner_downloads_their_black_cards_without_saying_that_they_are_an_adult(stranger, make_deck):
    deck = make_deck([*CARDS, Card(Side("Worst morning?"), adult=True, id="gone")], by=stranger)
    card_edits.delete(deck=deck, uids=["gone"], adult=True)
    deck.earlier_details.create(title="An earlier title")
    suggestions.suggest(deck=make_deck(), card=Card(Side("Worst date?"), adult=True), sender=stranger)
    files = download(stranger)
    history = json.loads(files[f"decks/{deck.slug}/history.json"])
    assert b"Worst night?" in files[f"decks/{deck.slug}/working-copy.json"]
    assert len(history["versions"][0]["wordings"]) == 3
    assert [card["standard"]["text"] for card in history["deleted_cards"]] == ["Worst morning?"]
    assert history["earlier_details"][0]["title"] == "An earlier title"
    assert b"Worst date?" in files["suggestions.json"]


def test_the_page_counts_the_black_cards_that_the_download_leaves_out(owner, stranger, make_deck, browser_of, settings):
    join(make_deck(CARDS), stranger)
    assert "leaves out" not in browser_of(owner).get("/accounts/data/").text
    assert b"Worst night?" not in b"".join(download(stranger).values())
    assert "leaves out 1 black card of a deck that you co-write" in browser_of(stranger).get("/accounts/data/").text
    settings.PARLOUR_ADULT = False
    assert b"Worst night?" not in b"".join(download(owner).values())
    assert "leaves out 1 black card of your decks" in browser_of(owner).get("/accounts/data/").text


def test_a_deck_passes_to_a_suspended_coauthor_if_it_has_no_other(owner, stranger, make_user, make_deck):
    alone, shared, later = make_deck(), make_deck(), make_user("later")
    for deck, user in ((alone, stranger), (shared, stranger), (shared, later)):
        join(deck, user)
    suspension.suspend(user=stranger)
    personal_data.delete_account(user=owner)
    assert dict(Deck.objects.values_list("pk", "owner")) == {alone.pk: stranger.pk, shared.pk: later.pk}
    assert "“Road trip” is yours" in str(stranger.notices.first())


def test_a_namesakes_credit_stays_on_an_imported_deck_and_its_forks(owner, stranger, moderator, make_deck):
    make_deck(3)  # the same questions, written separately
    imported = make_deck(3, by=stranger, authors=("owner",), license=License.BY)
    fork = copying.fork(version=imported.latest, by=moderator, adult=True)
    publishing.publish(deck=copying.fork(version=imported.latest, by=owner, adult=True), by=owner)
    personal_data.delete_account(user=owner)
    assert names_on(imported) == names_on(fork) == {"owner", "stranger"}


def test_their_own_credit_goes_from_every_kind_of_copy(owner, stranger, moderator, make_deck):
    source = make_deck(CARDS, license=License.BY).latest
    left = make_deck(by=stranger)
    join(left, owner)
    publishing.publish(deck=left, by=stranger)
    coauthors.leave(deck=left, user=owner)
    gathered = copying.copy_to_new_deck(source=source, cards=CARDS[:1], title="Gathered", by=stranger)
    imported = make_deck(CARDS, by=stranger, authors=("owner", "co-owner"))
    rewritten = copying.fork(version=source, by=stranger, adult=False)
    authoring.replace_draft(
        deck=rewritten, pack=replace(authoring.draft_as_pack(rewritten), cards=(Card(Side("New?")),))
    )
    second_hand = copying.fork(version=publishing.publish(deck=rewritten, by=stranger), by=moderator, adult=False)
    copies = (left, gathered, imported, rewritten, second_hand)
    assert all("owner" in names_on(deck) for deck in copies)
    publishing.publish(deck=gathered, by=stranger)
    personal_data.delete_account(user=owner)
    assert [deck for deck in copies if "owner" in names_on(deck)] == []
    assert names_on(imported) == {"stranger", "co-owner"}
    assert (gathered.cards.get().source, gathered.latest.places.get().card.source) == ("Road trip", "Road trip")
