"""Seeded games of By the Numbers between computer players, to measure how hard a deck is."""

from typing import NamedTuple

from play.rules import numbers
from play.rules.base import PoolShape
from play.rules.chance import Dice
from play.rules.match import Match, Player
from play.rules.parts import Person

TOO_EASY = 0.7
LEAST_ON_STANDARD = 0.4
SIDES = {"standard": slice(0, 1), "extended": slice(1, 2), "mixed": slice(0, 2)}


class FirstTryRate(NamedTuple):
    first_try: float
    chance: float

    def on_target(self, sides: str) -> bool:
        enough = self.first_try >= LEAST_ON_STANDARD if sides == "standard" else self.first_try > self.chance
        return enough and self.first_try < TOO_EASY


def simulate(pack, sides: str, players: int, rounds: int) -> FirstTryRate:
    """Play at least `rounds` rounds. Black cards are left out, as they are by default, unless there are no others."""
    dealt = [card for card in pack.cards if not card.adult] or pack.cards
    cards = [card.sides[SIDES[sides]] for card in dealt]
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
    return FirstTryRate(found / len(records), 1 / (len(records[0].dummies) + 1))
