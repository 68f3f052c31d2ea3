"""A room played through the rules alone: no database, no socket, and a clock that moves only when it is told to."""

import re
from dataclasses import replace
from functools import cache
from html import unescape
from types import SimpleNamespace
from unittest import mock

import pytest

from play.live import bots
from play.pools import Pool, PoolSide
from play.rendering import region_html
from play.rules.base import MoveRefused
from play.rules.games import GAMES
from play.rules.room import clock, moves, own_cards
from play.rules.room.events import Act, Join, OpenScreen, Presence, Start, Tick
from play.rules.room.state import CardSupply, DeckSource, Identity, Party, Room, Setup
from play.rules.room.view import RoomViews, Viewer
from play.wordings import Wording

NAMES = ("Ana", "Bo", "Cy", "Di", "Ed", "Flo", *(f"Guest {number}" for number in range(7, 402)))
TV = "TV"
PROCESS = "first"
SECOND_MS = 1_000


@cache
def make_pool(size, double=0):
    """A pool in English. Most of its cards are in French too, and a few in Japanese."""

    def side(card, extended):
        text = f"{'Extended' if extended else 'Standard'} question {card}?"
        choices, span = ["Yes", "No"] if card % 2 else None, [card, 3 * card + 5] if card % 5 else None
        key, deck = f"{card}.{extended:d}", card % 3
        languages = ["fr"] * (card % 11 > 0) + ["ja"] * (card % 4 == 0)
        others = {
            code: Wording(f"{code}: {text}", f"{code}.{key}", choices and [f"{code}: Y", f"{code}: N"], deck, code)
            for code in languages
        }
        return PoolSide(
            text, key, choices, span, extended, card % 7 == 0, deck, language="en", translations=others or None
        )

    return Pool("pool", tuple(tuple(side(n, e) for e in (False, True)[: 1 + (n < double)]) for n in range(size)))


def viewer_of(device):
    return Viewer(Identity(device), screen=device == TV)


def forms_in(html):
    return [unescape(move) for move in re.findall(r'name="move" value="([^"]*)"', html)]


class RulesDriver:
    """Drives a room in which Ana hosts and a shared screen is open. A device is named after whoever joined on it."""

    def __init__(self, kind, players=3, *, cards=120, double=0, seed="seed", begin=True, party=(), **settings):
        rules = GAMES[kind]
        options = rules.Options(**{o.name: settings.pop(o.name) for o in rules.OPTIONS if o.name in settings})
        settings.setdefault("supply", CardSupply(cards))
        setup = Setup(kind, options, (DeckSource(1, "Deck"),), "mixed" if double else "standard", **settings)
        self.now, self.seed, self.pool = 1_000_000, seed, make_pool(cards, double)
        self.room = Room(Party("ABCD", "http://testserver/r/ABCD/", setup, **dict(party)))
        self.send(OpenScreen(Identity(TV)))
        for name in NAMES[:players]:
            self.join(name)
        if begin:
            self.start()

    def send(self, event):
        self.room = moves.apply(self.room, event, self.now)

    # What people do

    def join(self, name, **how):
        self.send(Join(Identity(name), name, **how))
        self.online(name)

    def share(self, owner, *names):
        for name in names:
            self.act(owner, "companion", name)

    def online(self, *names, process=PROCESS):
        self.send(Presence(process, arrived=tuple(map(self.seat, names))))

    def offline(self, *names, process=PROCESS):
        self.send(Presence(process, left=tuple(map(self.seat, names))))

    def start(self):
        party = self.party
        host = Identity(party.member(party.host).device)
        own = tuple(card.number for card in own_cards.with_status(party, "in"))
        start = Start(host, str(party.games), self.pool.digest, self.pool.shape, party.all_agree, self.seed)
        self.send(start._replace(own_cards=own))

    def act(self, name, move, text="", nonce=""):
        self.send(Act(Identity(self.device(name)), move, text, nonce))

    def tap(self, name, verb, text="", at=0):
        """Submits a form that is on this person's page, and returns its move."""
        offered = self.offers(name, verb)
        assert offered, f"{name} is offered no {verb}, only {self.offers(name)}"
        self.act(name, offered[at], text)
        return offered[at]

    def refused(self, name, move, text=""):
        with pytest.raises(MoveRefused) as caught:
            self.act(name, move, text)
        return str(caught.value)

    def wait(self, seconds):
        until = self.now + round(seconds * SECOND_MS)
        while (due := moves.deadline(self.room)) and due <= until:
            before, self.now = self.room, max(self.now, due)
            self.send(Tick())
            assert self.room != before, "A deadline came, and nothing happened"
        self.now = until

    def run_out(self):
        self.wait(self.seconds_left)

    def next_round(self):
        for name in self.players:
            if self.offers(name, "ready"):
                self.tap(name, "ready")
            if not self.table.ready:
                return

    def let_computers_move(self):
        while turns := bots.pending_turns(self.room):
            self.now = max(self.now, min(turn.due for turn in turns))
            self.send(self.decision(min(turns, key=lambda turn: turn.due)))

    def decision(self, turn):
        with mock.patch.object(bots, "secrets", SimpleNamespace(token_hex=lambda size: f"{self.seed}/{self.now}")):
            return bots.decide(self.room, self.pool, turn)

    # What they see

    def see(self, name):
        return RoomViews(self.room).of(viewer_of(self.device(name)))[1]

    def page(self, name):
        page_parts = RoomViews(self.room).of(viewer_of(self.device(name)))
        return "".join(region_html.render_all(page_parts, "en", self.pool).values())

    def offers(self, name, verb=None):
        return [move for move in forms_in(self.page(name)) if verb in (None, move.partition(":")[0])]

    def text(self, face):
        return self.pool[face].text

    @property
    def phase(self):
        return self.see(TV).status.phase

    @property
    def scores(self):
        return {row.person.name: row.score for row in self.see(TV).pad.rows}

    @property
    def marks(self):
        return {row.person.name: row.mark for row in self.see(TV).pad.rows if row.mark}

    @property
    def winners(self):
        return [place.person.name for place in self.see(TV).story.places if place.winner]

    # What only the server knows

    def seat(self, name):
        return next(member.seat for member in self.party.members if member.name == name)

    def name(self, seat):
        return self.party.member(seat).name

    def device(self, name):
        return next((member.device for member in self.party.members if member.name == name), name)

    @property
    def party(self):
        return self.room.party

    @property
    def table(self):
        return self.room.tables[0]

    @property
    def game(self):
        return self.table.game

    @property
    def host(self):
        return self.name(self.party.host)

    @property
    def chair(self):
        return self.name(self.game.match.chair)

    @property
    def players(self):
        return [self.name(player.seat) for player in self.game.match.players if not player.gone]

    @property
    def others(self):
        """The other players, clockwise from the chair."""
        return [self.name(seat) for seat in self.game.match.left_of(self.game.match.chair)]

    @property
    def awaited(self):
        return [self.name(seat) for seat in clock.current_wait(self.party, self.table).seats]

    @property
    def seconds_left(self):
        due = moves.deadline(self.room)
        return due and (due - self.now) / SECOND_MS


class HeadDriver(RulesDriver):
    def __init__(self, players=3, **settings):
        super().__init__("personal", players, **settings)

    @property
    def target(self):
        target = self.game.round.target
        return self.name(target) if isinstance(target, int) else target

    def set_target(self, name):
        round = replace(self.game.round, target=name if name in self.game.absent else self.seat(name))
        self.room = self.room.with_table(1, replace(self.table, game=replace(self.game, round=round)))

    def hand(self, name):
        return self.game.hand(self.seat(name))

    def question(self, count=1, answer="Yes"):
        """Plays `count` questions and answers, and returns who asked them."""
        askers = []
        for _ in range(count):
            askers += self.awaited
            self.tap(askers[-1], "ask")
            self.tap(self.chair, "answer", answer)
        return askers

    def names_for(self, holder):
        return {person.name: move for person, move in self.see(holder).prompt.options}

    def guess(self, name, *, right):
        self.tap(name, "grab")
        named = next(other for other in self.names_for(name) if (other == self.target) == right)
        self.act(name, self.names_for(name)[named])
        return named

    def round_won_by(self, name):
        """Plays a round that `name` wins. With no name, everybody guesses wrong."""
        self.question()
        for guesser in [name] if name else self.others:
            self.guess(guesser, right=bool(name))
        self.next_round()


class LapsDriver(HeadDriver):
    """In Your Head by turns."""

    def __init__(self, players=3, **settings):
        super().__init__(players, **{"pace": "1d"} | settings)

    def ask_all(self):
        while self.phase == "asking":
            self.tap(self.awaited[0], "ask")

    def answer_all(self):
        while self.phase == "answering":
            self.tap(self.chair, "answer", "Yes")

    def name_target(self, name, *, right):
        """Names the Target or somebody else. With `right` None, waits."""
        if right is None:
            return self.tap(name, "pass")
        return self.act(name, next(move for who, move in self.names_for(name).items() if (who == self.target) == right))

    def lap(self, **guesses):
        """Plays the questions and the answers, and then these players' guesses."""
        self.ask_all()
        self.answer_all()
        for name, right in guesses.items():
            self.name_target(name, right=right)

    @property
    def last_record(self):
        return self.party.setup.rules.record(self.table.passed[-1].game)


class NumbersDriver(RulesDriver):
    def __init__(self, players=3, **settings):
        super().__init__("number", players, **settings)

    @property
    def question(self):
        return self.text(self.game.round.correct)

    def write(self):
        if self.offers(self.awaited[0], "side"):
            self.tap(self.awaited[0], "side")
        for name in self.awaited:
            self.tap(name, "write", str(700 + self.seat(name)))

    def line_up(self):
        self.write()
        for name in self.awaited:
            self.tap(name, "dummy")

    def pick(self, whose):
        """Picks a card from the line-up. `whose` is a writer's name, "deck" or "correct"."""
        round = self.game.round
        for place, card in enumerate(round.lineup):
            owner = "correct" if card.face == round.correct else self.name(card.owner) if card.owner else "deck"
            if owner == whose and place not in round.picks:
                return self.act(self.chair, self.see(self.chair).prompt.cards[place].move)
        raise AssertionError(f"No card of {whose} is left")

    def play_round(self, *wrong):
        self.line_up()
        for whose in (*wrong, "correct"):
            self.pick(whose)
        self.next_round()
