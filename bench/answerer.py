"""How often a computer Answerer finds the card on the first try, on each side of the starter decks.

Computer players play seeded games through the game's own rules and views. A deck is too easy at 70%, and its numbers
say nothing if the Answerer does no better than chance.
"""

import os
from typing import NamedTuple

from play.rules import numbers
from play.rules.base import PoolShape
from play.rules.chance import Dice
from play.rules.match import Match, Player
from play.rules.parts import Person

TOO_EASY = 0.7
ROUNDS = 1_200
SIDES = {"standard": slice(0, 1), "extended": slice(1, 2), "mixed": slice(0, 2)}


class Tally(NamedTuple):
    first_try: float
    chance: float

    @property
    def fair(self) -> bool:
        return self.chance < self.first_try < TOO_EASY


def simulate(pack, sides: str, players: int, rounds: int) -> Tally:
    """Black cards are left out, as they are by default."""
    cards = [card.sides[SIDES[sides]] for card in pack.cards if not card.adult]
    shape = PoolShape(len(cards), len(cards) if sides == "mixed" else 0)
    people = {seat: Person(seat, str(seat), bot=True) for seat in range(1, players + 1)}
    dice, records = Dice("whims"), []
    while len(records) < rounds:
        match = Match(1, tuple(map(Player, people)), turns=1, capacity=players)
        game = numbers.start(numbers.Options(), match, shape, f"{sides}/{players}/{len(records)}", ())
        while game.match.winners is None:
            if record := numbers.record(game):
                records.append(record)
                game = numbers.expire(game)
                continue
            seat = numbers.waiting(game).seats[0]
            view = numbers.seat_views(game, people, numbers.common_view(game, people))[seat]
            move = numbers.decide(view, lambda face: cards[face.card][face.side].range, dice)
            game = numbers.apply(game, seat, move)
    found = sum(not any(dummy.picked for dummy in record.dummies) for record in records)
    return Tally(found / len(records), 1 / (len(records[0].dummies) + 1))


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
