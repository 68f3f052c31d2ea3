"""Loading the starter decks at a first start, a later one and an upgrade, and where people then find them."""

from dataclasses import replace

import pytest
from django.contrib.auth.models import AnonymousUser

from decks import access, starter
from decks.collaboration import copying
from decks.core import translated_cards
from decks.drafts import authoring
from decks.library import browse, listing
from decks.models import Deck, Version
from decks.models.moderation import CardRuling
from decks.models.translations import Translation
from decks.pack import Audience, Card, Side
from decks.views.library.lists import HOME_DECKS
from play.rooms.deck_offers import DeckOffers

pytestmark = pytest.mark.django_db
FAMILY, FRENCH, BLACK = "in-your-head-family", "in-your-head-family-fr", "in-your-head-adults"


def deck(slug):
    return Deck.objects.get(slug=slug)


def linked_cards(slug):
    """The ids of a translation's cards that stand for their originals at a table."""
    own, original = (access.pack_of(deck(each).approved, adult=True) for each in (slug, starter.original_slug(slug)))
    originals, rows = {card.id: card for card in original.cards}, translated_cards.rows_by_id(deck(slug))
    cards = [card for card in own.cards if card.id in originals]
    return {card.id for card in cards if translated_cards.is_current(card, originals[card.id], rows.get(card.id))}


def load_earlier_release(monkeypatch, slugs):
    """Load these decks as a release that had only their first five cards would."""
    packs = {slug: replace(pack := starter.read_pack(slug), cards=pack.cards[:5]) for slug in slugs}
    with monkeypatch.context() as patch:
        patch.setattr(starter, "read_pack", packs.get)
        patch.setattr(starter, "stamp_of", lambda slug: "earlier")
        starter.load(slugs)


@pytest.mark.slow
def test_a_new_server_offers_each_crowd_its_deck_in_the_visitors_language(client):
    starter.load()
    listed = access.listed_decks().filter(listing__indexed=True).values_list("slug", flat=True)
    assert sorted(listed) == sorted(starter.slugs())
    links = Translation.objects.filter(offered=True).values_list("deck__slug", "original__slug")
    assert dict(links) == {slug: starter.original_slug(slug) for slug in listed if slug.endswith(("-fr", "-ja"))}

    home = [tile.deck for tile in browse.library_page("en", size=HOME_DECKS).tiles]
    assert [each.slug for each in home[:2]] == ["in-your-head", "by-the-numbers"]
    assert {tuple(each.approved.audience) for each in home[2:] if each.featured} == {(each,) for each in Audience}
    page = client.get("/").text
    assert all(f'href="/decks/{each.slug}/"' in page for each in home)
    assert "Black cards only" in page
    assert "Write your own" in page

    for language, word, ending in [("en", "kids", ""), ("fr", "enfants", "-fr"), ("ja", "子ども", "-ja")]:
        found = {tile.deck.slug for tile in browse.library_page(language, query=word).tiles[:2]}
        assert found == {f"in-your-head-family{ending}", f"by-the-numbers-family{ending}"}

    for language, audience, ending in [
        *(("en", each, f"-{each}") for each in Audience),
        ("fr", "family", "-family-fr"),
        ("ja", "work", "-work-ja"),
        ("fr", "friends", "-fr"),
        ("fr", "class", "-class"),
        ("de", "family", "-family"),
    ]:
        offers = DeckOffers(AnonymousUser(), language).find(audience=audience)
        best = {offer.details.kind: offer.deck.slug for offer in reversed(offers)}
        assert best == {"personal": f"in-your-head{ending}", "number": f"by-the-numbers{ending}"}, (language, audience)


def test_a_later_start_parses_no_pack(monkeypatch, django_assert_max_num_queries):
    starter.load([FAMILY, FRENCH])
    monkeypatch.setattr(starter, "read_pack", pytest.fail)
    with django_assert_max_num_queries(3):
        starter.load([FAMILY, FRENCH])


def test_an_upgrade_publishes_new_versions_and_leaves_forks_and_old_versions(monkeypatch, owner):
    load_earlier_release(monkeypatch, [FAMILY, FRENCH])
    old = deck(FAMILY).approved
    fork, before = copying.fork(version=old, by=owner, adult=False), access.pack_of(old)

    starter.load([FAMILY, FRENCH])

    assert access.pack_of(deck(FAMILY).approved) == replace(starter.read_pack(FAMILY), version=2)
    assert access.pack_of(old) == before
    assert authoring.draft_as_pack(fork).cards == before.cards
    assert linked_cards(FRENCH) == {card.id for card in starter.read_pack(FAMILY).cards}


@pytest.mark.parametrize("action", CardRuling.Action.values)
@pytest.mark.parametrize("reworded", [[FAMILY], [FAMILY, FRENCH]])
def test_an_upgrade_frees_a_hidden_translation_only_by_rewording_it(monkeypatch, action, reworded):
    load_earlier_release(monkeypatch, [FAMILY, FRENCH])
    packs = {slug: access.pack_of(deck(slug).approved) for slug in (FAMILY, FRENCH)}
    hidden = packs[FAMILY].cards[0]
    CardRuling.objects.create(key=hidden.standard.key, action=action)
    for slug in reworded:
        new = Card(Side(f"New in {slug}?"), id=hidden.id)
        packs[slug] = replace(packs[slug], cards=(new, *packs[slug].cards[1:]))
    monkeypatch.setattr(starter, "read_pack", packs.get)

    starter.load([FAMILY, FRENCH])

    shown = access.version_cards(deck(FRENCH).approved).filter(uid=hidden.id)
    assert shown.exists() == (FRENCH in reworded)


def test_a_deck_that_is_taken_down_is_not_upgraded_until_it_is_restored(monkeypatch):
    load_earlier_release(monkeypatch, [FAMILY, FRENCH])
    Deck.objects.filter(slug=FAMILY).update(taken_down=True)
    listing.refresh(deck(FAMILY))

    starter.load([FAMILY, FRENCH])
    assert list(Version.objects.filter(number=2).values_list("deck__slug", flat=True)) == [FRENCH]
    assert deck(FAMILY) not in access.listed_decks()

    Deck.objects.filter(slug=FAMILY).update(taken_down=False)
    starter.load([FAMILY, FRENCH])
    assert linked_cards(FRENCH) == {card.id for card in starter.read_pack(FAMILY).cards}


def test_a_deck_of_black_cards_is_hidden_whole_while_the_site_has_them_off(client, settings):
    for enabled in (False, True, False, True):
        settings.PARLOUR_ADULT = enabled
        starter.load([BLACK])
        assert client.get(f"/decks/{BLACK}/").status_code == (200 if enabled else 404)
        assert (BLACK in client.get("/decks/").text) == enabled
    assert deck(BLACK).versions.count() == 1


def test_a_deck_of_black_cards_shows_none_to_someone_who_is_not_18(client):
    starter.load([BLACK])
    texts = [side.text for card in starter.read_pack(BLACK).cards for side in card.sides]
    for path in ("/", f"/decks/{BLACK}/", f"/decks/{BLACK}/draw/", f"/api/v1/decks/{BLACK}/export.json"):
        page = client.get(path)
        assert page.status_code < 500
        assert [text for text in texts if text in page.getvalue().decode()] == []
