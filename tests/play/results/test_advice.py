import pytest

from tests.support import flawed_decks

pytestmark = pytest.mark.slow


def advice_after(make_deck, kind, games):
    cards = flawed_decks.cards(kind)
    found = flawed_decks.advice_after_games(make_deck(cards, kind=kind), flawed_decks.OpinionatedPlayers(), games)
    assert len(found) == len(cards)  # so no card is spared for want of figures
    return {text: list(map(str, advice)) for text, advice in found.items() if advice}


def test_in_your_head_advice_finds_the_bad_cards_and_spares_the_good(make_deck):
    assert advice_after(make_deck, "personal", 25) == {
        "Dull?": ["Rarely chosen"],
        "Also Dull?": ["Rarely chosen"],
        "Awkward?": ["Often refused"],
        "Disliked?": ["Mostly thumbs down"],
    }


def test_by_the_numbers_advice_finds_the_bad_cards_and_spares_the_good(make_deck):
    found = advice_after(make_deck, "number", 50)

    (misjudged,) = found.pop("Misjudged?")
    low, high = (int(word) for word in misjudged.rstrip("?").split() if word.isdigit())
    assert misjudged.startswith("Answers fall outside your range")
    assert 30 <= low <= 50  # the middle eight tenths of such answers run from 42 to 194
    assert 150 <= high <= 300
    assert found == {
        "Zero?": ["Nearly everyone answers 0"],
        "Two?": ["Nearly everyone answers about 2"],
        "Awkward?": ["Often replaced: hard to answer?"],
        "Disliked?": ["Mostly thumbs down"],
        "Obvious?": ["Rarely fools anyone as a dummy"],
    }
