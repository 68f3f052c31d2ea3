"""Every state that a table can be seen in, made by the rules alone, so that pages can be looked at without playing."""

from dataclasses import replace
from itertools import cycle, islice
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from play.pools import Pool, PoolSide
from play.rendering import region_html
from play.rules.awards import Award
from play.rules.base import CardFace
from play.rules.games import GAMES
from play.rules.room import moves
from play.rules.room.events import Act, Join, OpenScreen, Presence, SetAwards, Start, Tick
from play.rules.room.state import CardSupply, DeckSource, Identity, Party, Room, Setup
from play.rules.room.view import RoomViews, Viewer
from tests.support.http_players import Page

CODE = "KWTRB"
TV = 0


class SampleTexts(NamedTuple):
    names: tuple
    questions: tuple
    choices: tuple
    answers: tuple
    numbers: tuple
    full: bool = False  # every seat is taken

    def named(self, count):
        return [
            name if place < len(self.names) else f"{name[:20]} {place}"
            for place, name in enumerate(islice(cycle(self.names), count))
        ]


TYPICAL_TEXTS = SampleTexts(
    ("Maya", "Kofi", "Pia", "Lea", "Sam", "Ingrid", "Tomás"),
    (
        "How many mugs do you own?",
        "How many countries have you slept in?",
        "What would you forget to pack?",
        "Window, aisle, or missed the flight?",
        "How many minutes is your shower?",
        "Who would you text at 3 a.m.?",
        "How many plants have you let die?",
    ),
    ("Window", "Aisle", "Missed the flight"),
    ("Nothing. I have a list.", "Yes", "My sister, obviously"),
    ("7", "12", "4200", "3"),
)
# Everything at its limit.
EXTREME_TEXTS = SampleTexts(
    ("Wolfeschlegelsteinhausen", "عبد الرحمن بن عبد العزيز", "Maximiliana Wilhelmina W", "אלכסנדרה בת־שבע רוזנברג"),
    (
        ("What would you say to somebody who had been waiting outside in the rain since Wednesday? " * 4)[:300],
        ("ماذا تقول لشخص ينتظر في الخارج تحت المطر منذ يوم الأربعاء؟ " * 6)[:300],
        "Donaudampfschifffahrt" * 14 + "mütze?",
    ),
    tuple(f"{n} {'something rather long to choose ' * 3}"[:80] for n in range(6)),
    (("Whatever everybody else is having " * 3)[:80], "W" * 80, ("لا أعرف حقا " * 7)[:80]),
    ("999999999999.99", "123456789012"),
    full=True,
)


class Scene(NamedTuple):
    name: str
    room: Room
    pool: Pool
    now: int
    seats: tuple  # the seats whose pages are checked

    def regions(self, seat, language="en"):
        return region_html.render_all(
            RoomViews(self.room).of(Viewer(Identity(f"d{seat}"), screen=seat == TV)), language, self.pool
        )

    def page(self, seat):
        region = {name: SafeString(html) for name, html in self.regions(seat).items()}
        context = {"region": region, "code": CODE, "now": self.now, "csrf_token": "none"}
        context["by_turns"] = self.room.party.setup.by_turns
        return render_to_string("play/screen.html" if seat == TV else "play/table.html", context)


class SceneBuilder:
    """Builds scenes in a room whose seat N is on the device `dN`. Seat 1 is the host's."""

    def __init__(self, kind, cast, *, practice=False, options=(), **settings):
        self.cast, self.now, self.names, rules = cast, 1_000_000, iter(cast.named(200)), GAMES[kind]
        texts, choices = cycle(cast.questions), list(cast.choices) if kind == "personal" else None
        cards = [
            tuple(
                PoolSide(next(texts), f"{n}.{s}", None if n % 3 else choices, None, bool(s), False, 1) for s in (0, 1)
            )
            for n in range(120)
        ]
        self.pool = Pool("pool", tuple(card[: 1 + (settings.get("sides") == "mixed")] for card in cards))
        settings = {"sides": "standard", "supply": CardSupply(120, 20)} | settings
        setup = Setup(
            kind,
            rules.Options(**dict(options)),
            (DeckSource(1, cast.questions[0][:100] if cast.full else "Road trip"),),
            **settings,
        )
        self.room = Room(Party(CODE, f"http://192.168.1.20:8000/r/{CODE}/", setup, practice=practice))
        self.send(OpenScreen(Identity(f"d{TV}")))

    def send(self, event):
        self.room = moves.apply(self.room, event, self.now)

    def join(self, count):
        for _ in range(count):
            seat = self.room.party.seats_given + 1
            self.send(Join(Identity(f"d{seat}"), next(self.names)))
            self.send(Presence("process", arrived=(seat,)))
        return self.room.party.seats_given

    def start(self, *, black=False):
        self.send(Start(Identity("d1"), "0", "pool", self.pool.shape, black, "seed"))

    def act(self, seat, move, text=""):
        self.send(Act(Identity(f"d{seat}"), move, text))

    def press(self, seat, verb, text="", which=0):
        forms = Page(f"<main>{''.join(self.scene('').regions(seat).values())}</main>").forms("main")
        self.act(seat, [form.move for form in forms if form.verb == verb][which], text)

    def time_out(self):
        self.now = moves.deadline(self.room)
        self.send(Tick())

    def give_awards(self):
        """Three awards with as much in them as they can hold."""
        quote = Award("spot-on", (1,), other=2, answer=self.cast.answers[0], side="0.0", face=CardFace(0))
        awards = (Award("mind-reader", (1, 2, 3)[: 3 if self.cast.full else 1], 3, 4), Award("kindred", (2,), 2, 3, 1))
        self.send(SetAwards(self.room.tables[0].key, (*awards, quote)))

    def set_player(self, seat, **fields):
        table = self.room.tables[0]
        self.room = self.room.with_table(1, table.with_match(table.match.with_player(seat, **fields)))

    @property
    def game(self):
        return self.room.tables[0].game

    def scene(self, name, *seats):
        return Scene(name, self.room, self.pool, self.now, seats)


def in_your_head_scenes(cast):
    stage, answers = (
        SceneBuilder("personal", cast, black=True, options={"turns": 1}, sides="mixed"),
        cycle(cast.answers),
    )
    stage.join(1)
    yield stage.scene("consent", 1)
    stage.act(1, "consent:1:yes")
    yield stage.scene("empty-lobby", 1)
    players = stage.join(15 if cast.full else 5)
    for seat in range(2, players + 1):
        stage.act(seat, f"consent:{seat}:yes")
    stage.act(1, "absent", "The Queen of Hearts")
    stage.act(2, "say", cast.questions[0][:200])
    yield stage.scene("lobby", 1, 2)
    stage.start(black=True)
    stage.send(OpenScreen(Identity(f"d{TV}"), consent=True))
    yield stage.scene("first-question", 1, 2, 3)
    late = stage.join(1)
    yield stage.scene("late-consent", late)
    stage.act(late, f"consent:{late}:yes")
    for asked in range((players - 1) * 3):
        asker = stage.game.round.phase.asker
        if asked == 3:
            yield stage.scene("asking", asker, late)
        stage.press(asker, "ask")
        if asked in (0, 10):
            yield stage.scene(f"answering-{asked}", 1, 2)
        stage.act(1, f"answer:{stage.game.question_prompt}", next(answers))
    yield stage.scene("last-chance", 1, 2)
    right = stage.game.pad.index(stage.game.round.target)
    stage.press(2, "grab")
    yield stage.scene("naming", 2, 3)
    stage.press(2, "name", which=right - 1)
    stage.act(1, "pause::on")
    yield stage.scene("paused", 1, 2)
    stage.act(1, "pause::off")
    stage.press(3, "grab")
    stage.act(3, f"name:{stage.game.pawn_prompt}:{right}")
    yield stage.scene("found", 3, 2)
    stage.time_out()
    stage.set_player(5, misses=2)
    yield stage.scene("away", 5)
    stage.act(1, "last:1")
    for seat in (1, 3):
        stage.set_player(seat, won=9, lost=2)
    stage.time_out()
    stage.time_out()
    yield stage.scene("not-found", 2)
    stage.time_out()
    yield stage.scene("duel", 1, stage.game.round.phase.counter)
    for _ in range(3):
        stage.time_out()
    yield stage.scene("three", 1)
    stage.press(1, "grab")
    stage.give_awards()
    yield stage.scene("podium", 1, 2)


def by_the_numbers_scenes(cast):
    stage, numbers = SceneBuilder("number", cast, sides="mixed", practice=not cast.full), cycle(cast.numbers)
    stage.join(6 if cast.full else 4)
    stage.start()
    answerer, writers = stage.game.match.chair, stage.game.round.writers
    yield stage.scene("siding", writers[0], writers[1], answerer)
    stage.press(writers[0], "side", which=1)
    stage.press(writers[0], "note", cast.answers[0])
    stage.press(writers[0], "write", next(numbers))
    yield stage.scene("writing", writers[0], writers[1])
    for seat in writers[1:]:
        stage.press(seat, "write", next(numbers))
    stage.press(writers[0], "dummy")
    yield stage.scene("choosing", writers[0], writers[1])
    for seat in writers[1:]:
        stage.press(seat, "dummy")
    yield stage.scene("line-up", answerer)
    lineup = stage.game.round.lineup
    stage.press(answerer, "pick", which=next(at for at, card in enumerate(lineup) if card.owner))
    yield stage.scene("fooled", answerer, writers[0])
    right = next(at for at, card in enumerate(lineup) if card.face == stage.game.round.correct)
    stage.act(answerer, f"pick:{stage.game.pick_prompt}:{right}")
    yield stage.scene("solution", answerer, writers[0])
    for seat in range(3, len(writers) + 2):
        stage.act(seat, f"leave:{seat}")
    yield stage.scene("too-few", 1)
    stage.time_out()
    yield stage.scene("last-two", 1)


def crowd_scenes(cast):
    stage = SceneBuilder("personal", cast, table_size=3 if cast.full else 5, timers="off")
    stage.join(200 if cast.full else 28)
    stage.act(1, "watch:1")
    yield stage.scene("crowd-lobby", 1, 2)
    stage.start()
    yield stage.scene("crowd", 1, 2)
    stage.act(1, "stop:1")
    yield stage.scene("crowd-over", 1, 2)


def shared_device_scenes(cast):
    stage = SceneBuilder("personal", cast, supply=CardSupply(4))
    stage.join(1)
    for _ in range(17 if cast.full else 3):
        stage.act(1, "companion", next(stage.names))
    stage.send(Presence("process", arrived=tuple(member.seat for member in stage.room.party.members)))
    yield stage.scene("too-few-cards", 1)
    party = stage.room.party
    stage.room = stage.room.with_party(replace(party, setup=replace(party.setup, supply=CardSupply(120))))
    stage.start()
    for verb in ("uncover", "ask", "uncover", "aloud"):
        stage.press(1, verb)
    yield stage.scene("cover", 1)


def all_scenes(cast):
    for script in (in_your_head_scenes, by_the_numbers_scenes, crowd_scenes, shared_device_scenes):
        yield from script(cast)
