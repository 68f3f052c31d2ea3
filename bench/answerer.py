"""How often a computer Answerer finds the card on the first try, on each side of the starter decks.

Computer players play seeded games through the game's own rules and views. A deck is too easy at 70%, and its numbers
say nothing if the Answerer does no better than chance. Standard sides must reach 40%, so that a pick is more than luck.
A translation has its original's ranges, and so its figures.
"""

import os

from tests.support.computer_games import SIDES, simulate

ROUNDS = 1_200


def main() -> bool:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from decks import starter

    met = True
    print(f"First tries in {ROUNDS} rounds, with 3, 4, 5 and 6 players. A figure that misses its target is marked !")
    for slug in starter.slugs():
        if slug != starter.original_slug(slug) or (pack := starter.read_pack(slug)).kind != "number":
            continue
        for sides in SIDES:
            rates = [simulate(pack, sides, players, ROUNDS) for players in range(3, 7)]
            met &= all(rate.on_target(sides) for rate in rates)
            figures = (f"{rate.first_try:5.0%}{' ' if rate.on_target(sides) else '!'}" for rate in rates)
            print(f"{slug:23} {sides:9}", *figures, flush=True)
    print(f"{'chance':33}", *(f"{rate.chance:5.0%} " for rate in rates))
    return met
