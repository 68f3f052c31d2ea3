"""Sample files modelled on public question lists. `samples/expected.json` has the cards of each."""

import json
from pathlib import Path

import pytest

from decks.formats import writers
from decks.pack import PackError
from tests.support.import_files import read

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refused" not in EXPECTED[name]])
def test_a_sample_gives_its_cards_and_bad_rows(name):
    expected = EXPECTED[name]
    found = read((SAMPLES / name).read_bytes(), name, black={tuple(pair) for pair in expected.get("black", ())})
    cards = json.loads(writers.write(found.pack, "json"))["cards"]
    labels = [(card.pop("tags", []), card.pop("source", "")) for card in cards]
    assert [{key: card[key] for key in card if key != "id"} for card in cards] == expected["cards"]
    assert [tags for tags, _ in labels] == expected.get("tags", [[]] * len(cards))
    assert [source for _, source in labels] == expected.get("sources", [""] * len(cards))
    assert [row.number for row in found.bad_rows] == expected.get("bad_rows", [])


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refused" in EXPECTED[name]])
def test_a_sample_that_is_no_list_is_refused_as_what_it_is(name):
    with pytest.raises(PackError, match=EXPECTED[name]["refused"]):
        read((SAMPLES / name).read_bytes(), name)
