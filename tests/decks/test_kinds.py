"""A third kind of deck needs only its entry in the table."""

from dataclasses import replace

import pytest
from django.urls import reverse

from decks import starter
from decks.drafts import authoring
from decks.errors import Refused
from decks.formats import reading, writers
from decks.formats.writers import pdf
from decks.formats.writers.pdf.layout import Layout
from decks.kinds import CARDS_NEEDED, DECK_KINDS
from decks.kinds.base import RANGE
from decks.models import Deck
from decks.pack import Card, Kind, Pack, PackError, Side
from decks.stats.measures import measures_for
from tests.support.deck_editing import deck_url, page_text, select

SPAN = Card(Side("How far?", range=(1, 5)))


@pytest.fixture
def guess(monkeypatch):
    entry = replace(
        DECK_KINDS["personal"],
        key="guess",
        title="Best Guess",
        colour="#008080",
        extra=RANGE,
        wrong_extra_message="No choices here.",
        starter="",
        first_card_hint="Ask for an estimate.",
    )
    monkeypatch.setitem(DECK_KINDS, "guess", entry)
    monkeypatch.setitem(CARDS_NEEDED, "guess", {2: 4})
    return Kind("guess")


@pytest.mark.parametrize("key", list(DECK_KINDS))
def test_each_entry_fits_its_column_and_names_things_that_exist(key):
    assert len(key) <= Deck._meta.get_field("kind").max_length
    assert measures_for(key)
    assert CARDS_NEEDED[key]
    assert not DECK_KINDS[key].starter or starter.read_pack(DECK_KINDS[key].starter).kind == key


def test_a_kind_that_is_not_in_the_table_is_refused():
    with pytest.raises(ValueError, match="guess"):
        Kind("guess")


def test_a_deck_of_a_new_kind_is_made_and_edited_in_its_own_words(guess, author):
    assert [radio.get("value") for radio in select(author.get(reverse("decks:new")), "[name=kind]")] == [*DECK_KINDS]
    author.post(reverse("decks:new"), {"title": "Distances", "kind": "guess", "language": "en"})
    deck = Deck.objects.get(title="Distances")
    page = author.get(deck_url("edit", deck))
    assert deck.get_kind_display() == "Best Guess"
    assert "Ask for an estimate." in page_text(page)
    assert "+ range" in page.text


def test_a_new_kind_takes_only_what_its_sides_may_carry(guess, make_deck):
    seat = Card(Side("Which seat?", ("Window", "Aisle")))
    with pytest.raises(PackError, match="No choices here"):
        Pack("Seats", guess, (seat,))
    with pytest.raises(Refused):
        authoring.update_details(deck=make_deck([seat]), kind="guess")
    deck = make_deck([SPAN], kind=Kind.NUMBER)
    authoring.update_details(deck=deck, kind="guess")
    assert authoring.draft_as_pack(deck).kind == "guess"


def test_a_pack_of_a_new_kind_is_written_read_and_printed(guess):
    pack = Pack("Distances", guess, (SPAN,))
    assert reading.read(writers.write(pack, "json")).pack == pack
    job = pdf.prepare_job(pack, Layout())
    assert (job["words"]["game"], job["accent"]) == ("Best Guess", "#008080")


def test_a_new_kind_needs_no_starter_deck(guess):
    assert starter.slug_for(guess, "fr") == ""
    assert all(starter.read_pack(slug).cards for slug in starter.slugs())
