"""Two servers on one PostgreSQL and one Redis, with each room's players spread over both."""

import asyncio
import time
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest

from tests.support import programs
from tests.support.chaos import LONG_OUTAGE_SECONDS, connect_database, read_move_log, run_chaos
from tests.support.socket_players import NO_DATABASE, assert_one_grab_wins, new_session, wait_until, with_cluster

pytestmark = pytest.mark.own_database


@pytest.fixture(scope="module")
def pair(new_server):
    postgres, redis = programs.Postgres(), programs.Redis()
    shared = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url, "SECRET_KEY": "shared" * 10}
    servers = []
    try:
        servers.extend(new_server(**shared).start() for _ in range(2))
        session = new_session(servers[0])
        yield SimpleNamespace(servers=servers, postgres=postgres, redis=redis, shared=shared, session=session)
    finally:
        for server in servers:
            server.stop()
        redis.stop()
        postgres.remove()


@pytest.fixture
def place(pair):
    return pair.servers, pair.session


async def heard(phone, text):
    await wait_until(lambda: text in phone.regions["chat"])


def test_games_lose_nothing_when_postgresql_restarts_a_process_is_killed_and_redis_restarts(pair):
    async def restart(stop, start, seconds):
        await asyncio.to_thread(stop)
        await asyncio.sleep(seconds)
        await asyncio.to_thread(start)

    def faults(chaos):
        return [
            partial(chaos.outage, pair.postgres.stop, pair.postgres.start, LONG_OUTAGE_SECONDS),
            partial(restart, pair.servers[0].kill, pair.servers[0].start, 0),
            partial(restart, pair.redis.stop, pair.redis.start, 3),
        ]

    figures = run_chaos(pair.servers, faults, games=4, at_once=4)

    assert figures["games ended"] == 4
    assert figures["of which spanned downtime"]
    assert figures["moves refused for want of a database"]


@with_cluster
async def test_seventeen_grabs_through_two_processes_give_one_holder(cluster):
    await assert_one_grab_wins(cluster)


@with_cluster
async def test_while_postgresql_is_down_every_move_is_refused_at_once_and_shown_to_nobody(cluster, pair):
    phones = await cluster.gather("by-the-numbers", 6)
    await asyncio.to_thread(pair.postgres.stop)
    try:
        # One at a time, each would wait five seconds for a connection, and the last for a minute.
        async with asyncio.timeout(10):
            for _ in range(2):
                refusals = await asyncio.gather(*(phone.say("Too soon") for phone in phones))
                assert all(refusal.startswith(NO_DATABASE) for refusal in refusals)
    finally:
        await asyncio.to_thread(pair.postgres.start)
    async with asyncio.timeout(30):
        for phone in phones:
            while await phone.say("Back again"):
                await asyncio.sleep(0.2)
    await wait_until(lambda: all(phone.regions["chat"].count("Back again") == 6 for phone in phones))
    assert not any("Too soon" in message for phone in phones for message in phone.messages)
    assert [phone.sockets for phone in phones] == [1] * 6


@with_cluster
async def test_moves_cross_late_without_redis_and_promptly_once_it_is_back(cluster, pair):
    here, there = await cluster.gather("by-the-numbers", 2)
    await asyncio.to_thread(pair.redis.stop)
    try:
        assert not await here.say("Without Redis")
        await heard(there, "Without Redis")
    finally:
        await asyncio.to_thread(pair.redis.start)
    await asyncio.sleep(2)
    # Without a notification through Redis, each would take up to three seconds to be polled from the log.
    async with asyncio.timeout(12):
        for number in range(10):
            for speaker, listener in ((here, there), (there, here)):
                assert not await speaker.say(f"{speaker.name} says {number}")
                await heard(listener, f"{speaker.name} says {number}")


@with_cluster
async def test_more_page_loads_at_once_than_the_pool_has_connections_are_all_answered(cluster):
    (host,) = await cluster.gather("by-the-numbers", 1)
    pages = await asyncio.gather(
        *(cluster.http.get(host.url + host.room, headers={"Cookie": host.cookies}) for _ in range(60))
    )
    assert {page.status_code for page in pages} == {200}


@with_cluster
async def test_a_garbled_session_cookie_makes_a_guest_and_not_a_failure_of_the_database(cluster):
    host, guest = await cluster.gather("by-the-numbers", 2)
    tab = await cluster.phone("Tab", host.room, device=guest.device, session=r'"garbled\000key"').go_online()
    assert not await tab.say("Hello")


@with_cluster
async def test_a_room_closed_on_one_process_closes_its_sockets_on_the_other(cluster):
    host, guest = await cluster.gather("by-the-numbers", 2)
    await host.request("POST", f"{host.room}close/")
    await wait_until(lambda: host.closings and guest.closings)
    assert (host.closings, guest.closings) == ([4404], [4404])


@with_cluster
async def test_sigterm_finishes_the_moves_in_flight_and_costs_one_reconnect(cluster, pair):
    phones = await cluster.gather("by-the-numbers", 4)
    await wait_until(lambda: all("Offline" not in phone.regions["pad"] for phone in phones))
    ending, seen = pair.servers[0], len(phones[1].messages)
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'play_move'::regclass"

    with closing(connect_database(ending)) as db:
        with db.transaction():
            db.execute("LOCK TABLE play_move IN EXCLUSIVE MODE")
            spoken = asyncio.create_task(phones[0].say("By socket"))
            await wait_until(lambda: db.execute(waiting).fetchall())
            posted = asyncio.create_task(phones[2].post({"move": "say", "text": "By post", "nonce": "posted"}))
            await asyncio.sleep(0.5)
            ending.process.terminate()
            await wait_until(lambda: phones[0].closings)
        try:
            assert await asyncio.to_thread(ending.process.wait, 30) == 0
            assert not await spoken
            assert not (await posted).refusal
            said = [event.text for _, event, _ in read_move_log(db, phones[0].room) if getattr(event, "text", "")]
            assert sorted(said) == ["By post", "By socket"]
        finally:
            began = time.monotonic()
            await asyncio.to_thread(ending.start)

    await asyncio.sleep(began + 8 - time.monotonic())  # until the old process's heartbeat has expired
    assert [phone.closings for phone in phones] == [[1012], [], [1012], []]
    assert not any("Offline" in message for message in phones[1].messages[seen:])
    for phone in phones:
        await phone.matches_a_fresh_page()


@with_cluster
async def test_a_seat_has_one_allowance_of_moves_however_many_processes_it_reaches(cluster, pair, new_server):
    limited = [new_server(**pair.shared, PARLOUR_RATE_LIMITS="on", PARLOUR_RATE_MOVES="10/hour") for _ in range(2)]
    try:
        cluster.urls = [server.start().url for server in limited]
        _, guest = await cluster.gather("by-the-numbers", 2)
        tabs = [guest, await cluster.phone(guest.name, guest.room, device=guest.device).go_online()]
        assert tabs[0].url != tabs[1].url
        for line in range(10):
            assert not await tabs[line % 2].say(f"Line {line}")
            await heard(tabs[1 - line % 2], f"Line {line}")

        assert ["too many moves" in await tab.say("One more") for tab in tabs] == [True, True]
    finally:
        for server in limited:
            server.stop()
