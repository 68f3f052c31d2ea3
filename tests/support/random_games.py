"""Whole games of random moves from the players' pages, with disconnections, restarts and bad input."""

import os
import random
from typing import NamedTuple

from play.live import bots
from play.rendering import refusals, region_html
from play.rules.base import MoveRefused
from play.rules.games import GAMES
from play.rules.room import clock, hosting, moves, own_cards, side_play, turns
from play.rules.room.events import (
    Act,
    ClaimSeat,
    Event,
    ExpelAccount,
    Join,
    LinkAccount,
    OpenScreen,
    Outage,
    Presence,
    ProcessDied,
    Tick,
)
from play.rules.room.state import Identity, Room
from play.rules.room.view import RoomViews
from play.rules.side_play import VERDICT_VERBS
from tests.support.rules_driver import NAMES, PROCESS, SECOND_MS, TV, RulesDriver, forms_in, viewer_of

# Multiplies the number of games.
GAMES_MULTIPLIER = int(os.environ.get("PARLOUR_TEST_THOROUGH", "1"))
MISHAP_STEPS = 200  # mishaps happen only in this many steps at the start
MAX_STEPS = 6_000
ONCE_ONLY = ("ask", "answer", "aloud", "refuse", "grab", "name", "pass", "count")
ONCE_ONLY += ("side", "write", "replace", "dummy", "pick", "skip")
VERBS = sorted({*ONCE_ONLY, *moves.OWN_VERBS, *hosting.VERBS, "note", "ready", "up", "return", "uncover", "cover", ""})
VERBS.remove("stop")
CARD_VERBS = (*own_cards.WRITER_VERBS, own_cards.HOST_VERB)
VERBS += sorted({*side_play.VERBS, *VERDICT_VERBS, *turns.VERBS})
JUNK = ("", "0", "1", "2", "-1", "17", "9" * 30, "²", "yes", "on", "%s", "a:b", "\0", "\ud800", "<b>")
MISHAPS = {
    "time out": 5,
    "early timer": 1,
    "go offline": 3,
    "come back": 5,
    "go idle": 2,
    "leave": 2,
    "throw out": 0.5,
    "arrive": 2,
    "add a seat": 1,
    "move a seat": 0.5,
    "pause": 1,
    "restart": 0.5,
    "repeat": 6,
    "invalid moves": 3,
}
PLAY_REGIONS = ("prompt", "entry", "extra", "pawn", "skip", "rating", "note_entry")
SIDE_REGIONS = ("verdict", "laughs", "bets", "nudge")


class Step(NamedTuple):
    at: int
    event: Event
    room: Room


class RandomGame(RulesDriver):
    """A seeded random game. `steps` has every event that changed the room, and the room after it."""

    def __init__(self, kind, seed, *, crowd=False, pace="live"):
        self.dice = dice = random.Random(f"{kind}/{seed}/{crowd}")
        self.steps, self.made, self.idle_seats, self.guests = [], [], set(), iter(NAMES[1:])
        rules = GAMES[kind]
        fewest, most = rules.SEATS
        players = dice.randint(7, 14) if crowd else fewest + seed * 5 % (most - fewest + 1)
        options = {o.name: dice.randint(1, min(3, o.between[1])) for o in rules.OPTIONS if o.between[1]}
        options["turns"] = 1 if players > 4 else min(2, options["turns"])
        cards = rules.cards_needed(rules.Options(**options), min(players, most)) + dice.choice([0, 0, 1, 7, 60])
        super().__init__(
            kind,
            0,
            cards=cards,
            double=dice.choice([0, cards // 2, cards]),
            seed=str(seed),
            begin=False,
            timers=dice.choice(["relaxed", "brisk", "off"]),
            minutes=dice.choice([0, 0, 0, 20]),
            table_size=4 * crowd,
            pace=pace,
            black=dice.random() < 0.2,
            own_cards=("on", "approve", "on", "off")[seed % 4],
            **options,
        )
        self.gather(players, crowd)

    def gather(self, players, crowd):
        dice, sharing = self.dice, self.dice.choice([0, 0.3, 0.3 if crowd else 1])
        self.join("Ana", watching=crowd or dice.random() < 0.2, cohost=True)
        while len(self.party.players) < players:
            last = self.party.players[-1] if self.party.players else None
            if last and not crowd and self.party.setup.rules.decide and dice.random() < 0.25:
                self.act("Ana", "robot")
            elif last and not last.bot and dice.random() < sharing and not (crowd and last.device != last.name):
                self.share(last.name, next(self.guests))
            else:
                self.join(next(self.guests))
        if not crowd:
            self.attempt(Act(Identity("Ana"), "absent", "Dracula"))
        self.join("Watcher", watching=True)
        if self.party.setup.black:
            self.send(OpenScreen(Identity(TV), consent=True))
            for member in self.people:
                self.act(member.name, f"consent:{member.seat}:yes")
        self.write_cards(random.Random(self.seed))
        self.start()

    def write_cards(self, dice):
        """Follows the lobby's forms for own cards, with so few wordings that some are written twice."""
        for _ in range(12):
            device = dice.choice([self.device(self.host), dice.choice(self.people).device])
            if forms := [form for form in self.offers(device) if form.partition(":")[0] in CARD_VERBS]:
                move = dice.choice(forms + [form for form in forms if form.startswith("add_card")] * 3)
                self.attempt(Act(Identity(device), move, f"Own question {dice.randrange(8)}?"))

    def send(self, event):
        before = self.room
        super().send(event)
        if self.room is not before:
            self.steps.append(Step(self.now, event, self.room))

    def attempt(self, event):
        """Sends an event that may be refused, and returns whether it changed the room."""
        before = self.room
        try:
            self.send(event)
        except MoveRefused:
            return False
        return self.room != before

    @property
    def people(self):
        return [member for member in self.party.members if not member.gone and not member.bot]

    def play(self):
        """Plays to the end. After the mishaps everyone reconnects; in one game of four, only timers then act."""
        for _ in range(MISHAP_STEPS):
            if self.room.phase == "over":
                return self
            self.wait(self.dice.choice([0, 0.2, 1.5]))
            self.mishap() if self.dice.random() < 0.25 else self.make_move()
            if self.dice.random() < 0.3:
                self.play_on_the_side()
        self.idle_seats.clear()
        self.send(Presence(PROCESS, arrived=tuple(member.seat for member in self.people)))
        if self.party.paused:
            self.act(self.host, "pause::off")
        idle = self.party.setup.timers != "off" and self.dice.random() < 0.25
        for _ in range(MAX_STEPS):
            if self.room.phase == "over":
                return self
            self.run_out() if idle else self.make_move()
        raise AssertionError(f"The game does not end: {self.room}")

    def make_move(self):
        dice = self.dice
        if pending := bots.pending_turns(self.room):
            return self.send(self.decision(dice.choice(pending)))
        awaited = {seat for at in self.room.tables if not at.over for seat in clock.current_wait(self.party, at).seats}
        present = [member for member in self.people if member.via or self.party.setup.by_turns]
        people = [member for member in present if member.seat not in self.idle_seats]
        people.sort(key=lambda member: dice.random() - 0.8 * (member.seat in awaited))
        room_views = RoomViews(self.room)
        for member in people:
            regions = region_html.render_all(room_views.of(viewer_of(member.device)), "en", self.pool)
            html = "".join(regions[name] for name in PLAY_REGIONS)
            forms = [form for form in forms_in(html) if dice.random() < self.chance_of(form)]
            if forms:
                return self.follow(Act(Identity(member.device), dice.choice(forms), str(dice.randint(0, 30))))
        return None if self.seconds_left is None else self.run_out()

    def play_on_the_side(self):
        """Somebody bets, laughs, nudges or gives a verdict, if their page offers it."""
        dice, room_views, forms = self.dice, RoomViews(self.room), []
        for member in dice.sample(self.people, min(3, len(self.people))):
            regions = region_html.render_all(room_views.of(viewer_of(member.device)), "en", self.pool)
            forms += [(member.device, found) for name in SIDE_REGIONS if (found := forms_in(regions[name]))]
        if forms:
            device, found = dice.choice(forms)
            self.follow(Act(Identity(device), move := dice.choice(found), "Cake"))
            if move.startswith("never:"):  # the page then asks what they would have said
                self.follow(Act(Identity(device), move.replace("never", "instead", 1), "Cake"))

    def chance_of(self, form):
        rare = {"skip": 0.03, "up": 0.02, "down": 0.02, "note": 0.1, "replace": 0.2, "grab": 0.5}
        if self.party.setup.by_turns:
            rare["name"] = 0.1  # a page has many of these forms, and one for waiting
        return rare.get(form.partition(":")[0], 1)

    def follow(self, act):
        try:
            self.send(act)
        except MoveRefused:
            # These boxes stay on the page while the game is held up, so that nothing half typed is lost.
            held_up = self.party.paused or any(
                clock.current_wait(self.party, at) is clock.QUORUM_WAIT for at in self.room.tables
            )
            if not (held_up and act.move.startswith(("answer:", "write:", "note:", *VERDICT_VERBS))):
                raise
        else:
            self.made.append(act)

    def mishap(self):
        dice, people = self.dice, self.people
        member, host = dice.choice(people), Identity(self.device(self.host))
        who, seats = Identity(member.device), tuple(m.seat for m in people if m.device == member.device)
        match dice.choices(*zip(*MISHAPS.items(), strict=True))[0]:
            case "time out":
                self.wait(dice.choice([self.seconds_left or 0, 31]))
            case "go idle":
                self.idle_seats = set(seats)
            case "early timer":
                assert not self.attempt(Tick())
            case "go offline":
                self.send(Presence(PROCESS, left=seats))
            case "come back":
                self.send(Presence(PROCESS, arrived=tuple(m.seat for m in people if dice.random() < 0.7)))
            case "leave":
                self.send(
                    dice.choice([Act(who, f"leave:{member.seat}"), LinkAccount(Identity(member.device, member.seat))])
                )
            case "throw out":
                self.attempt(
                    dice.choice([Act(host, f"{dice.choice(['remove', 'ban'])}:{member.seat}"), ExpelAccount(3)])
                )
            case "arrive":
                gone = [(m.device, m.name) for m in self.party.members if m.gone and not m.bot]
                device, name = dice.choice([*gone, (next(self.guests),) * 2])
                if self.attempt(Join(Identity(device), name, watching=dice.random() < 0.2)):
                    self.send(Presence(PROCESS, arrived=tuple(m.seat for m in self.party.held_by(Identity(device)))))
            case "add a seat":
                self.attempt(dice.choice([Act(who, "companion", next(self.guests)), Act(host, "robot")]))
            case "move a seat":
                self.attempt(ClaimSeat(Identity(dice.choice(people).device), member.seat, member.transfers))
            case "pause":
                self.attempt(Act(host, "pause::on"))
            case "restart":
                since, self.now = self.now, self.now + 90 * SECOND_MS
                self.send(ProcessDied(PROCESS, since))
                self.send(Outage(since, self.now))
            case "repeat" if self.made:
                act = dice.choice([self.made[-1], dice.choice(self.made)])
                assert not (self.attempt(act) and act.move.partition(":")[0] in ONCE_ONLY), f"{act} counted twice"
            case "invalid moves":
                self.try_invalid_moves(dice.choice([who, host]))
        if not self.people:
            self.attempt(Join(Identity("Cleaner"), "Cleaner", cohost=True))

    def try_invalid_moves(self, who):
        """Tries moves that no page offered, and discards the results. Only a refusal may be raised."""
        dice = self.dice
        prompts = [act.move.split(":")[1] for act in self.made[-3:] if ":" in act.move]
        for at in self.room.tables:
            key = at.clock.key
            prompts += [key, key.rpartition(".")[0], at.match.prompt()]
        for _ in range(25):
            move = (dice.choice(VERBS), dice.choice([*prompts, *JUNK[:4]]), dice.choice(JUNK), dice.choice(JUNK[:4]))
            try:
                moves.apply(self.room, Act(who, ":".join(move), dice.choice(JUNK)), self.now)
            except MoveRefused as refused:
                refusals.translate(refused)
