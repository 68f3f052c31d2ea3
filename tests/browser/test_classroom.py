"""A class of 28 over real sockets, and their teacher's overview in Chromium."""

import asyncio
import random
from contextlib import closing

import pytest
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

from tests.support.browsing import sign_in
from tests.support.chaos import Chaos, ChaosGame, connect_database, read_move_log
from tests.support.socket_players import Cluster, wait_until


class Pupils:
    def __init__(self, cluster, room):
        self.phones = [cluster.phone(f"Pupil {number}", room) for number in range(28)]
        self.chaos, self.game = Chaos(cluster, games=1, at_once=1, seed=0), ChaosGame(0, self.phones)

    async def join(self):
        await asyncio.gather(*(phone.join() for phone in self.phones))

    async def wake(self):
        await asyncio.gather(*(phone.go_online() for phone in self.phones))

    async def reach(self, check):
        await wait_until(lambda: all(map(check, self.phones)), 120)

    async def make_moves(self, count):
        await wait_until(lambda: len(self.game.answers) >= count, 120)

    async def play(self, seed):
        bots = (self.chaos.bot(self.game, phone, random.Random(f"{seed}/{phone.name}")) for phone in self.phones)
        await asyncio.gather(*bots)

    def scores(self):
        return {name: score for phone in self.phones for name, score in phone.page("pad").scores.items()}


@pytest.fixture
def school(new_server):
    server = new_server().start()
    yield server
    server.stop()
    assert "Traceback" not in server.log.read_text(), server.log.read_text()


def press(page, verb):
    button = page.locator(f"form:has([name=move][value^='{verb}']) button")
    if page.locator("#menu").locator(button).count():
        page.click("#menu > summary")
    button.click()


def podiums(page):
    read = "places => places.map(place => [place.querySelector('bdi'), place.lastElementChild].map(e => e.textContent))"
    return {name: int(score.replace("−", "-")) for name, score in page.locator(".glance .place").evaluate_all(read)}


def test_a_class_plays_both_games_through_a_restart_while_the_teacher_follows_every_table(school, new_page):
    page = new_page(base_url=school.url)
    sign_in(page, school.add_user())
    form = {"deck": "in-your-head", "watch": "on", "classroom": "on", "tables": "on", "table_size": "4", "turns": "1"}
    token = next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "csrftoken")
    page.goto(page.request.post("/r/new/", form=form | {"csrfmiddlewaretoken": token}).url)
    room, status = page.url.removeprefix(school.url), page.locator("#status")

    with start_blocking_portal() as loop, loop.wrap_async_context_manager(Cluster([school], "")) as cluster:
        pupils = Pupils(cluster, room)
        loop.call(pupils.join)
        expect(page.locator(".glance .place")).to_have_count(28)
        expect(page.locator(".glance")).to_have_count(7)
        page.evaluate("window.neverReloaded = true")
        press(page, "start")
        expect(status).to_have_attribute("data-phase", "tables")
        press(page, "pause::on")
        loop.call(pupils.reach, lambda phone: phone.phase == "paused")
        press(page, "pause::off")
        loop.call(pupils.reach, lambda phone: phone.phase != "paused")

        playing = loop.start_task_soon(pupils.play, 1)
        loop.call(pupils.make_moves, 100)
        school.kill()
        expect(page.locator("#offline")).to_contain_text("offline")
        expect(status).to_have_attribute("data-phase", "tables")
        assert page.locator("#table .card, #table .secret").count() == 0
        school.start()
        expect(page.locator("#offline")).to_be_empty()
        playing.result(180)

        expect(status).to_have_text("Every table has finished")
        assert podiums(page) == pupils.scores()
        assert len(podiums(page)) == 28
        assert all(len(phone.page("pad").scores) == 4 for phone in pupils.phones)
        assert page.evaluate("window.neverReloaded")
        tables = {frozenset(phone.page("pad").scores) for phone in pupils.phones}

        press(page, "again")
        expect(status).to_have_attribute("data-phase", "lobby")
        form = {"deck": "by-the-numbers", "tables": "on", "table_size": "4", "csrfmiddlewaretoken": token}
        assert page.request.post(f"{room}setup/", form=form).url == page.url
        loop.call(pupils.wake)
        loop.call(pupils.reach, lambda phone: phone.phase == "lobby")
        press(page, "start")
        expect(status).to_have_attribute("data-phase", "tables")
        press(page, "last")
        loop.call(pupils.reach, lambda phone: "Round 1 of 1" in phone.page("bar").says())
        loop.start_task_soon(pupils.play, 2).result(120)

        expect(status).to_have_text("Every table has finished")
        assert podiums(page) == pupils.scores()
        assert tables != {frozenset(phone.page("pad").scores) for phone in pupils.phones}

    with closing(connect_database(school)) as db:
        pupils.chaos.audit_moves(pupils.game, [event for _, event, _ in read_move_log(db, room)])
