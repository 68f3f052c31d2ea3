"""Which sockets hear of a change, and when. Each test ends the pauses itself."""

import asyncio
import re
from collections import Counter
from functools import wraps

import pytest

from play.live import audience
from play.live.live_room import LiveRoom
from play.live.move_log import LogEntry
from play.rendering import region_html
from play.rules.room import table, view
from play.rules.room.view import RoomViews
from play.sockets.outbox import Outbox
from tests.support.random_games import RandomGame
from tests.support.rules_driver import NAMES, TV, RulesDriver, viewer_of

REGION = re.compile(r'(?=<div id="(\w+)" data-v=)')


def in_event_loop(test):
    return wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


@pytest.fixture(autouse=True)
def endless_pauses(monkeypatch):
    monkeypatch.setattr(audience, "PAUSE_SECONDS_PER_SOCKET", 3600)


class Sockets:
    """A live room that follows a driver, with an outbox for each device."""

    def __init__(self, driver, room=None):
        self.driver, self.live = driver, LiveRoom(1, "ABCD", "")
        self.outboxes, self.messages, self.pages = {}, {}, {}
        self.show(room)

    def show(self, room=None):
        """Advances to the driver's state, connects any new device, and returns the regions sent to each."""
        self.live.advance(room or self.driver.room, self.driver.pool, [LogEntry(1, 0, 0, "")])
        for device in {TV, *(m.device for m in self.live.state.party.members if not m.gone)} - self.outboxes.keys():
            self.outboxes[device] = outbox = Outbox(self.live, viewer_of(device), "en")
            self.live.audience.add(outbox)
            self.messages[device], self.pages[device] = outbox.next(), {}
        return self.read()

    def end_pause(self):
        self.live.audience.wake_waiting()
        return self.read()

    def read(self):
        sent = {}
        for device, outbox in list(self.outboxes.items()):
            outbox.prepare()
            if not self.messages[device].done():
                continue
            if (message := self.messages[device].result()) is None:
                self.live.audience.remove(self.outboxes.pop(device))
                continue
            _, *pieces = REGION.split(message)
            self.pages[device].update(zip(pieces[::2], pieces[1::2], strict=True))
            sent[device], self.messages[device] = set(pieces[::2]), outbox.next()
        return sent


def crowd(*, begin=True):
    """Ana, who only hosts, and three tables of four."""
    driver = RulesDriver("number", 0, begin=False, table_size=4)
    for name in NAMES[:13]:
        driver.join(name, watching=name == "Ana")
    if begin:
        driver.start()
    return driver


def at_table_of(driver, name):
    return {row.person.name for row in driver.see(name).pad.rows}


def writers_with(driver, name):
    return sorted(other for other in at_table_of(driver, name) if driver.offers(other, "write"))


def count_work(monkeypatch):
    """Returns a counter of the sockets woken, the tables advanced and the tables' views built."""
    counts = Counter()

    def counted(name, function):
        return lambda *args: counts.update([name]) or function(*args)

    monkeypatch.setattr(Outbox, "wake", counted("woken", Outbox.wake))
    monkeypatch.setattr(table, "advance", counted("advanced", table.advance))
    monkeypatch.setattr(view, "TableView", counted("built", view.TableView))
    return counts


@in_event_loop
async def test_a_burst_of_reactions_goes_out_as_the_first_and_then_one_update():
    sockets = Sockets(driver := crowd(begin=False))
    sent = []
    for name in NAMES[:13]:
        driver.act(name, "react::0")
        sent.append(sockets.show())

    everyones_chat = {device: {"chat"} for device in sockets.outboxes}
    assert sent == [everyones_chat] + [{}] * 12
    assert sockets.end_pause() == everyones_chat
    assert sockets.pages[TV]["chat"].count("<li>") == 13
    assert sockets.end_pause() == {}


@in_event_loop
async def test_a_pause_ends_by_itself(monkeypatch):
    monkeypatch.setattr(audience, "PAUSE_SECONDS_PER_SOCKET", 0)
    sockets = Sockets(driver := crowd(begin=False))
    for text in ("First", "Second"):
        driver.act("Bo", "say", text)
        sockets.show()

    assert "Second" in await asyncio.wait_for(sockets.messages[TV], 60)


@in_event_loop
async def test_chat_at_one_table_costs_nothing_at_the_others(monkeypatch):
    driver = crowd()
    neighbours = at_table_of(driver, "Bo")
    while driver.see("Bo").chat_entry is None:
        driver.run_out()
    sockets, work = Sockets(driver), count_work(monkeypatch)

    driver.act("Bo", "say", "Hello")

    assert sockets.show() == {name: {"chat"} for name in neighbours}
    assert work == {"woken": 4}


@pytest.mark.parametrize("begin", [False, True])
@in_event_loop
async def test_going_offline_reaches_only_that_table_and_the_host(monkeypatch, begin):
    sockets = Sockets(driver := crowd(begin=begin))
    neighbours, work = at_table_of(driver, "Bo"), count_work(monkeypatch)

    driver.offline("Bo")

    sent = sockets.show()
    assert sent.pop("Ana") == {"roster"}
    assert sent.keys() == neighbours
    assert work == Counter(woken=6, advanced=begin, built=begin)


@in_event_loop
async def test_a_move_costs_nothing_at_the_other_tables_and_waits_for_no_pause(monkeypatch):
    sockets = Sockets(driver := crowd())
    driver.act("Ana", "say", "This starts a pause")
    sockets.show()
    writers = writers_with(driver, "Bo")
    move, work = driver.offers(writers[0], "write")[0], count_work(monkeypatch)

    driver.act(writers[0], move, "3")

    assert sockets.show().keys() == set(writers)
    assert work == {"woken": 4, "advanced": 1, "built": 1}


@pytest.mark.parametrize("ana_says", [("One", "Two", "Three"), ()])
@in_event_loop
async def test_g3_the_writers_progress_changes_neither_what_the_others_are_sent_nor_when(ana_says):
    def transcript(*, writing):
        sockets = Sockets(driver := crowd())
        writers, heard = writers_with(driver, "Bo"), []

        def note(sent):
            heard.append({device: dict(sockets.pages[device]) for device in sent if device not in writers})

        for turn, writer in enumerate(writers[:2]):
            for text in ana_says:
                driver.act("Ana", "say", text)
                note(sockets.show())
            if writing:
                driver.tap(writer, "write", "3")
            note(sockets.show() if writing else {})
            driver.offline(writers[turn])
            note(sockets.show())
            note(sockets.end_pause())
            note(sockets.end_pause())
        return heard

    assert transcript(writing=True) == transcript(writing=False)
    assert any(transcript(writing=False))


@in_event_loop
async def test_a_socket_that_is_not_reading_is_sent_only_the_latest_state():
    sockets = Sockets(driver := crowd(begin=False))
    slow = Outbox(sockets.live, viewer_of("Bo"), "en")
    sockets.live.audience.add(slow)
    await slow.next()
    for number in range(40):
        driver.act("Cy", "say", f"Line {number}.")
        sockets.show()
        sockets.end_pause()

    assert (message := await slow.next()) == sockets.pages["Bo"]["chat"]
    assert "Line 39." in message
    assert not slow.next().done()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["personal", "number"])
@in_event_loop
async def test_after_a_pause_every_page_of_a_crowd_equals_a_fresh_one(kind):
    driver = RandomGame(kind, 3, crowd=True).play()
    sockets = Sockets(driver, driver.steps[0].room)
    for step in driver.steps[1:]:
        sockets.show(step.room)
        if driver.dice.random() < 0.3 or step is driver.steps[-1]:
            sockets.end_pause()
            fresh = RoomViews(step.room)
            for device in sockets.outboxes:
                assert sockets.pages[device] == region_html.render_all(fresh.of(viewer_of(device)), "en", driver.pool)


@in_event_loop
async def test_an_answer_held_at_one_table_reaches_a_host_at_none_and_no_other_table():
    driver = RulesDriver("personal", 0, begin=False, table_size=3, approve_answers=True)
    for name in NAMES[:7]:
        driver.join(name, watching=name == "Ana")
    driver.start()
    driver.tap(driver.awaited[0], "ask")
    sockets = Sockets(driver)

    driver.tap(driver.chair, "answer", "Pickles")

    assert set(sockets.show()) == {"Ana", *driver.players}
    assert {name for name, page in sockets.pages.items() if "Pickles" in str(page)} == {"Ana", driver.chair}
