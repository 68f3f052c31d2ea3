"""Every field of a card survives every way in which a card is stored, copied or edited.

The sample card fills each optional field that `Card` declares, so a new field is tested here with no change.
"""

import json
from dataclasses import fields, replace

import jsonschema
import pytest

from decks import access, publishing
from decks.api import pack_schema
from decks.collaboration import copying
from decks.drafts import authoring, card_edits
from decks.formats import reading, writers
from decks.models.columns import CARD_COLUMNS, card_columns
from decks.pack import OPTIONAL_FIELDS, Card, Kind, Pack, Side
from decks.transfer import download_records, exporting, importing

SAMPLES = {name: "Sample" if field.default == "" else ("one", "two") for name, field in OPTIONAL_FIELDS.items()}
FULL = Card(Side("Which seat?", ("Window", "Aisle")), Side("Which flight?", ("Early", "Late")), id="seat01", **SAMPLES)
REWORDED = replace(FULL, standard=replace(FULL.standard, text="Which row?"))
# As version 0.1.0 stored them.
RELEASED_DIGESTS = {
    "2c20f7e86b7c0e2b0d0f3ba6d1ab3a5a": Card(Side("What do you always overpack?"), id="a"),
    "3440ea1092063c96844794b38569c340": Card(
        Side("Window or aisle?", ("Window", "Aisle")), Side("窓側？", ("はい",)), True, "b"
    ),
    "ca61eb56d4a63ef16f235ea9692d89e9": Card(
        Side("How many keys?", range=(0, 10)), Side("How far?", range=(0.5, 2000)), False, "c"
    ),
}


@pytest.fixture
def deck(make_deck):
    return make_deck([FULL])


@pytest.fixture
def version(deck, owner):
    return publishing.publish(deck=deck, by=owner)


def draft(deck):
    return authoring.draft_as_pack(deck).cards


@pytest.mark.parametrize(("digest", "card"), RELEASED_DIGESTS.items())
def test_publishing_stores_the_digest_that_the_release_stored(make_deck, owner, digest, card):
    deck = make_deck([card], kind=Kind.NUMBER if card.standard.range else Kind.PERSONAL)
    assert publishing.publish(deck=deck, by=owner).places.get().card.digest == digest


@pytest.mark.parametrize(("digest", "card"), RELEASED_DIGESTS.items())
def test_a_new_column_changes_a_digest_only_when_it_is_filled(digest, card):
    columns = card_columns(card)
    assert publishing.card_digest(columns | {"a_text": "", "a_list": [], "a_null": None}) == digest
    assert publishing.card_digest(columns | {"a_list": ["travel"]}) != digest


def test_each_column_is_written_and_each_optional_field_has_a_column():
    assert card_columns(FULL).keys() == set(CARD_COLUMNS)


def test_each_optional_field_comes_last_and_is_empty_by_default():
    assert [field.name for field in fields(Card)[4:]] == list(OPTIONAL_FIELDS)
    assert Card(Side("Tea?")).optional == {}


def test_a_card_is_whole_in_a_draft_a_version_and_a_fork(deck, version, owner):
    fork = copying.fork(version=version, by=owner, adult=True)
    assert draft(deck) == access.pack_of(version, adult=True).cards == draft(fork) == (FULL,)


def test_a_card_is_whole_in_an_exported_pack(version):
    exported = exporting.Export(version).make().data
    written = writers.write(Pack("Seats", Kind.PERSONAL, (FULL,)), "json")
    [value] = json.loads(exported)["cards"]
    assert [value] == json.loads(written)["cards"]
    assert reading.read(exported).pack.cards == (FULL,)
    schema = pack_schema.document()
    jsonschema.validate(json.loads(exported), schema)
    assert value.keys() == schema["$defs"]["Card"]["properties"].keys()


def test_an_export_of_one_side_keeps_the_other_fields(version):
    selection = exporting.ExportSelection(side="extended")
    exported = exporting.Export(version, selection=selection).make().data
    expected = replace(FULL, standard=FULL.extended, extended=None)
    assert reading.read(exported).pack.cards == (selection.cut(FULL),) == (expected,)


def test_editing_one_cell_keeps_the_other_fields(deck):
    edit = card_edits.Edit(FULL.id, {"standard": "Which row?"}, {"standard": ["Which seat?"]})
    card_edits.save(deck=deck, edits=[edit], adult=True)
    assert draft(deck) == (REWORDED,)


@pytest.mark.parametrize("format", ["json", "csv"])
def test_importing_an_edited_download_keeps_the_other_fields(deck, owner, format):
    download_records.record_download(deck=deck, user=owner, etag="a", side="both", rows=deck.cards.all())
    edited = reading.read(writers.write(deck.as_pack((REWORDED,)), format), name=f"seats.{format}")
    assert importing.fill_missing_parts(reading=edited, deck=deck).cards == (REWORDED,)
    importing.merge(deck=deck, steps=importing.plan(reading=edited, deck=deck, by=owner), by=owner)
    assert draft(deck) == (REWORDED,)
