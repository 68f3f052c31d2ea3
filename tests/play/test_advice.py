"""Simulated games with planted cards. The good ones vary, as real cards do, and some are merely below average."""

import random

from decks import access, insights
from decks.pack import Card, Side
from play import counting
from tests.support.games import Crowd, guests, simulate

GOOD = [f"Good {n}?" for n in range(24)]


class Tastes(Crowd):
    def quality(self, text):
        return random.Random(text).uniform(0.7, 1.3)

    def appeal(self, text):
        return 0.04 if "Dull" in text else self.quality(text)

    def refuses(self, text):
        return self.dice.random() < (0.75 if "Awkward" in text else 0.06)

    def thumb(self, text):
        return self.dice.random() < (0.15 if "Disliked" in text else 0.75) if self.dice.random() < 0.5 else None

    def tempts(self, text):
        return 0.01 if "Obvious" in text else self.quality(text)

    def number(self, text):
        if "Zero" in text or "Two" in text:
            return 2 * ("Two" in text) if self.dice.random() < 0.95 else 5
        if "Height" in text:
            return self.dice.randint(155, 195)
        return round(self.dice.lognormvariate(*((4.5, 0.6) if "Misjudged" in text else (1.8, 0.8))))


def advice_after(deck, games, seed):
    crowd = Tastes(seed)
    for _ in range(games):
        counting.count(simulate(deck, crowd, guests(5), turns=2))
    deck.refresh_from_db()
    cards = list(access.working_cards(deck))
    found = insights.of_cards(deck, cards)
    assert len(found) == len(cards)  # so no card is spared for want of figures
    return {card.standard: given for card in cards if (given := [str(a) for a in found[card.uid]["standard"].advice])}


def test_in_your_head_advice_finds_the_bad_cards_and_spares_the_good(make_deck):
    deck = make_deck([Card(Side(text)) for text in (*GOOD, "Dull?", "Also Dull?", "Awkward?", "Disliked?")])

    assert advice_after(deck, 25, seed=0) == {
        "Dull?": ["Rarely chosen"],
        "Also Dull?": ["Rarely chosen"],
        "Awkward?": ["Often refused"],
        "Disliked?": ["Mostly thumbs down"],
    }


def test_by_the_numbers_advice_finds_the_bad_cards_and_spares_the_good(make_deck):
    texts = (*GOOD, "Zero?", "Two?", "Misjudged?", "Awkward?", "Disliked?", "Obvious?")
    cards = [Card(Side(text, range=(1, 20))) for text in texts] + [Card(Side("Height?", range=(150, 200)))]

    found = advice_after(make_deck(cards, kind="number"), 50, seed=0)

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
