"""How soon advice finds planted bad cards in simulated games, and how often it blames a good one."""

import os
from collections import Counter

SEEDS = range(1, 7)  # the tests use 0
GAMES = (10, 25, 50)
MIN_FOUND = 0.9  # share of the bad cards, after the last game
MAX_BLAMED = 0.02  # share of the good cards, at any point


def main() -> bool:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    from config.database import database_ready

    with database_ready():
        return all([trial("personal"), trial("number")])


def trial(kind: str) -> bool:
    from accounts.models import User
    from decks import publishing
    from decks.drafts import authoring
    from decks.pack import Kind, Pack
    from tests.support import flawed_decks

    author, cards, bad = User.objects.create_user(kind), flawed_decks.cards(kind), flawed_decks.BAD_CARDS[kind]
    found, blamed = Counter[int](), Counter[int]()
    for seed in SEEDS:
        deck, players = (
            authoring.create_deck(owner=author, pack=Pack("Planted", Kind(kind), cards)),
            flawed_decks.OpinionatedPlayers(seed),
        )
        publishing.publish(deck=deck, by=author)
        for games in GAMES:
            for text, advice in flawed_decks.advice_after_games(deck, players, games - deck.plays).items():
                found[games] += bad.get(text) in [piece.name for piece in advice]
                blamed[games] += bool(advice) and text not in bad
    bads, goods = len(bad) * len(SEEDS), (len(cards) - len(bad)) * len(SEEDS)
    for games in GAMES:
        print(f"{kind:8} {games:3} games: found {found[games]} of {bads} bad, blamed {blamed[games]} of {goods} good")
    return found[GAMES[-1]] >= MIN_FOUND * bads and max(blamed.values()) <= MAX_BLAMED * goods
