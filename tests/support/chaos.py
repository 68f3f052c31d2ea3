"""The chaos test: bots play over bad connections while servers fail, and then the saved moves are audited."""

import asyncio
import json
import os
import random
import sqlite3
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from hashlib import blake2b

import psycopg

from play import pools
from play.live.wall_clock import now_ms
from play.rendering import region_html
from play.rules import codec
from play.rules.room import clock, moves
from play.rules.room.events import Tick
from play.rules.room.state import Identity
from play.rules.room.view import RoomViews, Viewer
from tests.support.socket_players import NO_DATABASE, Cluster, new_session, wait_until

DECKS = ("in-your-head", "by-the-numbers")
USUAL_MOVES = 40
SEED = os.environ.get("PARLOUR_TEST_SEED", "1")
LONG_OUTAGE_SECONDS = 11
# With equal weights, a bot would take the pawn at the first answer and have every card replaced.
WEIGHTS = {"grab": 0.25, "replace": 0.1, "refuse": 0.3, "again": 0}


@dataclass
class ChaosGame:
    number: int
    phones: list = field(default_factory=list)
    answers: dict = field(default_factory=dict)  # by nonce
    second_taps: set = field(default_factory=set)  # the nonces of second taps on a form that had counted
    needs_timeout: bool = False  # a player has yet to take the pawn and let the timer run out
    timed_out_prompt: str = ""  # the prompt whose timer was left to run out
    leaver: object = None
    over: bool = False

    @property
    def progress(self):
        return 1 if self.over else min(len(self.answers) / USUAL_MOVES, 0.9)


class Chaos:
    """Runs and audits the games.

    The seed fixes each bot's choices. The server's shuffles and the order of arrival are not fixed.
    """

    def __init__(self, cluster, *, games, at_once, seed):
        self.cluster, self.seed, self.slots = cluster, seed, asyncio.Semaphore(at_once)
        self.games = [ChaosGame(number, needs_timeout=number % 8 == 0) for number in range(games)]
        self.outages, self.figures = [], Counter()
        self.faults_over = asyncio.Event()

    async def run(self, faults):
        """Plays every game, with these faults spread evenly through them."""
        async with asyncio.TaskGroup() as group:
            for game in self.games:
                group.create_task(self.play(game))
            for done, fault in enumerate(faults):
                due = len(self.games) * 0.8 * (done + 0.5) / len(faults)
                await wait_until(lambda due=due: sum(game.progress for game in self.games) >= due, 1_800, self.describe)
                # The first fault comes while a timer is running out.
                await wait_until(lambda done=done: done or self.games[0].timed_out_prompt, 120, self.describe)
                assert any(game.answers and not game.over for game in self.games)
                await fault()
            self.faults_over.set()
            await wait_until(lambda: all(game.over for game in self.games), 1_800, self.describe)

    def describe(self):
        playing = [game for game in self.games if game.phones and not game.over]
        return str([(phone.room, phone.page("status").says()) for game in playing for phone in game.phones])

    async def outage(self, stop, start, seconds):
        """Stops a program for `seconds`, and records the period in which certainly nobody could play."""
        await asyncio.to_thread(stop)
        began = now_ms()
        await asyncio.sleep(seconds)
        self.outages.append((began, now_ms()))
        await asyncio.to_thread(start)

    async def play(self, game):
        dice = random.Random(f"{self.seed}/{game.number}")
        count, settings = dice.randint(3, 6), {"turns": 1, "sides": dice.choice(["standard", "mixed"])}
        async with self.slots:
            game.phones = await self.cluster.gather(DECKS[game.number % 2], count, **settings)
            if count > 3 and not game.needs_timeout and (game.number == 1 or dice.random() < 0.5):
                game.leaver = dice.choice(game.phones)
            async with asyncio.TaskGroup() as group:
                for phone in game.phones:
                    group.create_task(self.bot(game, phone, random.Random(dice.random())))
            game.over = True

    async def bot(self, game, phone, dice):
        leaves_at = dice.randint(3, 15)
        while phone.phase != "over":
            # The last game is slowed down, so that a game is running during every fault.
            if game is self.games[-1] and not self.faults_over.is_set() and len(game.answers) > USUAL_MOVES / 2:
                await self.slow_down(phone)
            if phone is game.leaver and len(game.answers) >= leaves_at and phone.phase != "lobby":
                await self.leave(phone)
                return
            phone.news.clear()
            forms = [form for form in phone.forms() if WEIGHTS.get(form.verb, 1)]
            naming = next((form.move.rpartition(":")[0] for form in forms if form.verb == "name"), None)
            if naming and game.needs_timeout:
                game.needs_timeout, game.timed_out_prompt = False, naming
            if not forms or naming == game.timed_out_prompt:
                await phone.changed()
                continue
            await asyncio.sleep(dice.uniform(0, 0.06))
            form = dice.choices(forms, [WEIGHTS.get(form.verb, 1) for form in forms])[0]
            if form.verb == "grab" and len(forms) == 1 and not game.needs_timeout and dice.random() < 0.8:
                continue
            hurried = form.verb in ("grab", "name", "count")
            if not hurried and (chat := phone.form("say", "chat_entry")) and dice.random() < 0.15:
                form = chat
            await self.submit(game, phone, form, dice)
            if not hurried and dice.random() < 0.02:
                await self.compare(phone)
        await self.compare(phone)
        await phone.go_offline()

    async def slow_down(self, phone):
        """Waits for up to two seconds, unless a short timer is running."""
        began = time.monotonic()
        while time.monotonic() - began < 2 and not self.faults_over.is_set() and not phone.form("name"):
            await asyncio.sleep(0.1)

    async def compare(self, phone):
        await phone.matches_a_fresh_page()
        self.figures["live pages compared with fresh ones"] += 1

    async def leave(self, phone):
        await phone.request("POST", phone.room, phone.form("leave", "seats").fields())
        await wait_until(lambda: not phone.socket)
        await phone.go_offline()
        self.figures["players who left"] += 1

    async def submit(self, game, phone, form, dice):
        nonce, luck = f"{dice.getrandbits(48):x}", dice.random()
        fields = form.fields(str(dice.randrange(100))) | {"nonce": nonce}
        if luck < 0.05:
            self.figures["moves posted without the socket"] += 1
            answer = await phone.post(fields)
            await asyncio.sleep(0.1)
        elif luck < 0.12:
            self.figures["connections cut"] += 1
            answer = await phone.send(fields, cut=dice.uniform(0, 0.6))
        else:
            answer = await phone.send(fields)
        game.answers[nonce] = form.verb, answer
        if answer.refusal.startswith(NO_DATABASE):
            self.figures["moves refused for want of a database"] += 1
            await asyncio.sleep(0.3)
        elif not answer.refusal and luck > 0.9:
            self.figures["moves repeated"] += 1
            if luck > 0.95 or form.verb == "say":
                assert not (await phone.send(fields)).refusal
            else:
                game.second_taps.add(nonce + "x")
                await phone.send(fields | {"nonce": nonce + "x"})

    def audit(self, server):
        with closing(connect_database(server)) as db:
            for game in self.games:
                log = read_move_log(db, game.phones[0].room)
                self.audit_moves(game, [event for _, event, _ in log])
                states = self.replay(game, log)
                pool = read_pool(db, states[-1].party.pool)
                self.audit_pages(game, states, pool)
                self.audit_results(game, states[-1], db)
                self.figures.update({"games ended": 1, "moves in the logs": len(log)})

    def audit_moves(self, game, events):
        saved = Counter(event.nonce for event in events if getattr(event, "nonce", ""))
        assert max(saved.values()) == 1, f"A move was doubled in game {game.number}"
        assert not game.second_taps & saved.keys(), f"A second tap counted in game {game.number}"
        for nonce, (verb, answer) in game.answers.items():
            if not answer.refusal:
                # A second "ready" is accepted, but changes nothing and so is not saved.
                assert nonce in saved or verb == "ready", f"A confirmed {verb} was lost in game {game.number}"
                self.figures["moves confirmed"] += 1
            elif answer.tries == 1 and not answer.refusal.startswith(NO_DATABASE):
                assert nonce not in saved, f"A refused {verb} counted in game {game.number}"

    def replay(self, game, log):
        states, timer_starts = [log[0][2]], {}
        for at, event, snapshot in log[1:]:
            before = states[-1]
            states.append(after := moves.apply(before, event, at))
            assert after is not before, f"{event} was saved in game {game.number}, and changed nothing"
            assert snapshot in (None, after)
            if after.tables:
                timer_starts.setdefault(after.tables[0].clock.key, at)
            if isinstance(event, Tick) and before.tables and before.tables[0].game != after.tables[0].game:
                self.audit_timer(game, before, timer_starts, at)
        assert not game.timed_out_prompt or any(player.misses for state in states for player in players_of(state))
        return states

    def audit_timer(self, game, room, timer_starts, at):
        table = room.tables[0]
        wait = clock.current_wait(room.party, table)
        began = timer_starts.pop(table.clock.key)  # so it cannot fire twice
        down = sum(max(0, min(end, at) - max(start, began)) for start, end in self.outages)
        assert at - began - down >= table.clock.total, f"Downtime shortened {wait} in game {game.number}"
        assert wait.optional or game.timed_out_prompt == f"name:{wait.key}", (
            f"A turn was lost in game {game.number}: {wait}"
        )
        self.figures.update({"timers that ran out": 1, "of which spanned downtime": down > 0})

    def audit_pages(self, game, states, pool):
        """Asserts that every page that a phone was shown follows from the log, in the log's order."""
        room_views = [(RoomViews(state), pool if state.party.pool else pools.EMPTY) for state in states]
        for phone in game.phones:
            viewer = Viewer(Identity(blake2b(phone.device.encode(), digest_size=10).hexdigest()))
            seen = ((views.of(viewer), cards) for views, cards in room_views)
            pages = (
                hash(frozenset(region_html.render_all(page_parts, "en", cards).values()))
                for page_parts, cards in seen
                if page_parts
            )
            current = None
            for page, message in zip(phone.shown, phone.messages, strict=True):
                assert page == current or page in pages, f"Game {game.number} showed what it did not save: {message}"
                current = page
            self.figures["pages traced to the log"] += len(phone.shown)

    def audit_results(self, game, room, db):
        table = room.tables[0]
        assert room.phase == "over"
        scores = dict(db.execute(f"SELECT name, score FROM play_seat WHERE game_id = '{table.key}'").fetchall())
        for phone in game.phones:
            assert phone is game.leaver or phone.page("pad").scores.items() <= scores.items()
        rounds = db.execute(f"SELECT number FROM play_roundresult WHERE game_id = '{table.key}' ORDER BY 1").fetchall()
        assert [number for (number,) in rounds] == list(range(1, table.match.round + 1))


def run_chaos(servers, faults, **size):
    session = new_session(servers[0])

    async def driver():
        async with Cluster(servers, session) as cluster:
            chaos = Chaos(cluster, seed=SEED, **size)
            await chaos.run(faults(chaos))
        return chaos

    chaos = asyncio.run(driver())
    chaos.audit(servers[0])
    print("", *(f"{count:9,} {what}" for what, count in sorted(chaos.figures.items())), sep="\n")
    return chaos.figures


def players_of(state):
    return state.tables[0].match.players if state.tables else ()


def connect_database(server):
    url = server.env.get("DATABASE_URL")
    return psycopg.connect(url, autocommit=True) if url else sqlite3.connect(server.folder / "parlour.sqlite3")


def read_move_log(db, room):
    """Returns a room's move log: when each event was saved, what it was, and the snapshot after it, if any."""
    query = "SELECT number, at, event, snapshot FROM play_move JOIN play_room ON room_id = play_room.id"
    rows = db.execute(f"{query} WHERE code = '{room.split('/')[2]}' ORDER BY number").fetchall()
    assert [row[0] for row in rows] == list(range(1, len(rows) + 1))
    return [(at, codec.loads(event), codec.loads(snapshot) if snapshot else None) for _, at, event, snapshot in rows]


def read_pool(db, digest):
    (cards,) = db.execute(f"SELECT cards FROM play_pool WHERE digest = '{digest}'").fetchone()
    return pools.Pool(digest, tuple(tuple(map(pools.decode_side, card)) for card in json.loads(cards)))
