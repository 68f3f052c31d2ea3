"""How often a computer Answerer finds the card on the first try, on each side of the starter decks.

Computer players play seeded games through the game's own rules and views. A deck is too easy at 70%, and its numbers
say nothing if the Answerer does no better than chance.
"""

import os

from tests.support.computer_games import SIDES, simulate

ROUNDS = 1_200


def main() -> bool:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from decks import starter

    fair = True
    print(f"First tries in {ROUNDS} rounds, with 3, 4, 5 and 6 players")
    for slug in starter.slugs():
        if (pack := starter.read_pack(slug)).kind != "number":
            continue
        for sides in SIDES:
            tallies = [simulate(pack, sides, players, ROUNDS) for players in range(3, 7)]
            fair &= all(tally.fair for tally in tallies)
            print(f"{slug:18} {sides:9}", *(f"{t.first_try:5.0%}{' ' if t.fair else '!'}" for t in tallies), flush=True)
    print(f"{'chance':28}", *(f"{tally.chance:5.0%} " for tally in tallies))
    return fair
