"""Decks with planted bad cards, and a crowd that reacts to them. Good cards vary, and some are below average."""

import random

from decks import access
from decks.pack import Card, Side
from decks.stats import card_stats
from decks.stats.measures import Measure
from play.results import deck_stats
from tests.support.simulated_games import SimulatedPlayers, guests, simulate

# By kind of deck: each bad card, and the advice that it should get.
BAD_CARDS = {
    "personal": {
        "Dull?": Measure.CHOSEN,
        "Also Dull?": Measure.CHOSEN,
        "Awkward?": Measure.REFUSED,
        "Disliked?": Measure.LIKED,
    },
    "number": {
        "Zero?": "zero",
        "Two?": "alike",
        "Misjudged?": "range",
        "Awkward?": Measure.REPLACED,
        "Disliked?": Measure.LIKED,
        "Obvious?": Measure.FOOLS,
    },
}


def cards(kind):
    texts = [*(f"Good {n}?" for n in range(24)), *BAD_CARDS[kind]]
    if kind == "personal":
        return tuple(Card(Side(text)) for text in texts)
    return (*(Card(Side(text, range=(1, 20))) for text in texts), Card(Side("Height?", range=(150, 200))))


class OpinionatedPlayers(SimulatedPlayers):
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


def advice_after_games(deck, crowd, games):
    """Plays games, and returns the advice on each card that has statistics, by its question."""
    for _ in range(games):
        deck_stats.count_game(simulate(deck, crowd, guests(5), turns=2))
    deck.refresh_from_db()
    rows = list(access.working_cards(deck))
    found = card_stats.for_cards(deck, rows)
    return {row.standard: found[row.uid]["standard"].advice for row in rows if row.uid in found}
