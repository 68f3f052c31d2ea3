"""Finished games, made by the real rules and stored by the real code, with no pages in between."""

import random
from dataclasses import replace
from itertools import count

from play import models, pool_building
from play.models.rooms import new_key
from play.results import recording
from play.rules.base import Move
from play.rules.games import GAMES
from play.rules.head import state as head
from play.rules.match import Match, Player
from play.rules.numbers import state as numbers
from play.rules.room.state import DeckSource, Member, Party, Room, Setup, Table
from play.rules.room.table import rateable_sides

NAMES = ("Ana", "Bo", "Cy", "Di", "Ed", "Flo")


def guests(count=3):
    return tuple(Member(seat, name, f"phone-{seat}", plays=True) for seat, name in enumerate(NAMES[:count], 1))


class SimulatedPlayers:
    """Chooses the players' moves, treating all cards alike. Subclasses add preferences; `text` is a side's question."""

    def __init__(self, seed=0):
        self.dice, self.serial = random.Random(seed), count(101)

    def appeal(self, text):
        return 1

    def refuses(self, text):
        return False

    def number(self, text):
        return next(self.serial)

    def tempts(self, text):
        return 1

    def thumb(self, text):
        return None

    def choose(self, weights):
        return self.dice.choices(range(len(weights)), weights)[0]

    def in_your_head(self, game, pool, names):
        round = game.round
        if round.holder:
            tried = [guess.name for guess in round.guesses]
            place = self.choose([0 if name in tried else 4 if name == round.target else 1 for name in game.pad])
            return round.holder, Move("name", game.pawn_prompt, str(place))
        match round.phase:
            case head.Asking(asker=seat) if not round.asked or self.dice.random() < 0.75:
                place = self.choose([self.appeal(pool[face].text) for face in game.faces(seat)])
                return seat, Move("ask", game.question_prompt, str(place))
            case head.Answering(face=face):
                verb = "refuse" if not round.refused and self.refuses(pool[face].text) else "answer"
                said = f"{names[game.match.chair]} says <script>{next(self.serial)}"
                return game.match.chair, Move(verb, game.question_prompt, text=said)
        return self.dice.choice(game.still_in), Move("grab", game.pawn_prompt)

    def by_the_numbers(self, game, pool, names):
        round, text = game.round, pool[game.round.correct].text
        match round.phase:
            case numbers.ChoosingSide(chooser=seat):
                return seat, Move("side", game.card_prompt, str(self.choose([1, 1])))
            case numbers.Writing():
                seat = round.unwritten[0]
                if seat not in dict(round.replaced) and self.refuses(text):
                    return seat, Move("replace", game.card_prompt)
                return seat, Move("write", game.prompt_for(seat), text=str(self.number(text)))
            case numbers.ChoosingDummies() as choosing:
                seat = choosing.awaited[0]
                return seat, Move(
                    "dummy", game.prompt_for(seat), str(self.choose([1 for _ in game.options_of(choosing, seat)]))
                )
        weights = [
            0 if place in round.picks else 1.5 if card.face == round.correct else self.tempts(pool[card.face].text)
            for place, card in enumerate(round.lineup)
        ]
        return game.match.chair, Move("pick", game.pick_prompt, str(self.choose(weights)))


def simulate(deck, crowd=None, members=None, *, sides="standard", turns=1, draft=False, uncounted=False, **facts):
    """Plays a game at one table, and returns its `Game` row. `facts` are passed to `Party`."""
    crowd, members, rules = crowd or SimulatedPlayers(), members or guests(), GAMES[deck.kind]
    options = rules.Options(turns=turns, **({"share_ties": True} if deck.kind == "personal" else {}))
    source = DeckSource(deck.pk, deck.title, deck.owner_id or 0, draft)
    setup, row = Setup(deck.kind, options, (source,), sides, uncounted=uncounted), models.Room.objects.create()
    party = Party(row.code, "", setup, members=members, host=members[0].seat, **facts)
    pool = pool_building.build(setup, row.circle, black=party.black, needed=0)
    match = Match(1, tuple(Player(member.seat) for member in members), turns, 0, chair=party.host)
    table = Table(new_key(), rules.start(options, match, pool.shape, str(crowd.dice.random()), ()))
    recording.create_games(row.pk, Room(party, (table,)), pool)
    names = {member.seat: member.name for member in members}
    decide = crowd.in_your_head if deck.kind == "personal" else crowd.by_the_numbers
    while not table.over:
        if record := rules.record(table.game):
            thumbs = [(seat, face, crowd.thumb(pool[face].text)) for seat in names for face in rateable_sides(record)]
            recording.save_round(
                party, replace(table, thumbs=tuple(t for t in thumbs if t[2] is not None)), record, pool
            )
            table = replace(table, game=rules.expire(table.game))
        else:
            table = replace(table, game=rules.apply(table.game, *decide(table.game, pool, names)))
    recording.end_game(party, table, 1)
    models.Room.objects.filter(pk=row.pk).delete()
    return models.Game.objects.get(pk=table.key)
