"""A table's WebSocket on a real server, with the limits on."""

import asyncio
import json
import socket
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.socket_players import assert_one_grab_wins, new_session, play, wait_until, with_cluster

GONE = 4404


@pytest.fixture(scope="module")
def limited(new_server):
    server = new_server(PARLOUR_RATE_LIMITS="on").start()
    yield server
    server.stop()
    assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture(scope="module")
def place(limited):
    return [limited], new_session(limited)


async def settled(phones):
    """Everyone is marked present, and has been sent all that there is to send."""
    await wait_until(lambda: all("Offline" not in phone.regions["pad"] for phone in phones))
    for phone in phones:
        assert (await phone.send({"move": "nothing"})).refusal


async def refused_at_the_door(phone, **options):
    try:
        async with phone.open_socket(**options):
            return False
    except InvalidStatus as error:
        return error.response.status_code == 403


async def writing(cluster, count):
    """The Answerer and the writers of a game that has just begun."""
    phones = await cluster.gather("by-the-numbers", count, sides="standard")
    await settled(phones)
    await phones[0].move("start")
    await wait_until(lambda: all(phone.phase != "lobby" for phone in phones))
    (answerer,) = (phone for phone in phones if not phone.form("write"))
    return answerer, [phone for phone in phones if phone is not answerer]


@with_cluster
async def test_seventeen_simultaneous_grabs_give_one_holder(cluster):
    await assert_one_grab_wins(cluster)


@with_cluster
async def test_five_simultaneous_numbers_all_count(cluster):
    answerer, writers = await writing(cluster, 6)

    refusals = await asyncio.gather(*(phone.move("write", str(11 * n)) for n, phone in enumerate(writers, 1)))

    assert refusals == [""] * 5
    await play(writers, lambda _: answerer.form("pick"))
    slates = {" ".join(slate.text_content().split()) for slate in answerer.page().all(".slate")}
    assert slates == {f"{11 * n} {phone.name}" for n, phone in enumerate(writers, 1)}


@with_cluster
async def test_the_answerer_and_the_screen_are_sent_nothing_while_the_others_prepare(cluster):
    answerer, writers = await writing(cluster, 4)
    screen = cluster.phone("TV", answerer.room, screen=True)
    await screen.request("GET", f"{screen.room}screen/")
    await screen.go_online()
    await settled([answerer])
    before = len(answerer.messages), len(screen.messages)

    refusals = [await writers[0].move("note", "Per year?", "note_entry"), await writers[1].move("replace")]
    await settled(writers)
    refusals += [await phone.move("write", "3") for phone in writers]
    refusals += [await phone.move("dummy") for phone in writers[1:]]

    assert not any(refusals)
    await asyncio.sleep(0.3)
    assert (len(answerer.messages), len(screen.messages)) == before
    await writers[0].move("dummy")
    await wait_until(lambda: answerer.form("pick") and len(screen.messages) > before[1])


@with_cluster
async def test_a_bad_message_is_refused_to_its_sender_and_nobody_else_hears_of_it(cluster):
    host, sender, other = phones = await cluster.gather("by-the-numbers", 3)
    await settled(phones)
    before = len(host.messages), len(other.messages)
    nonsense = "That was not a move."
    bad = {
        "": nonsense,
        "{": nonsense,
        "[]": nonsense,
        "null": nonsense,
        "[" * 4000: nonsense,
        b"\xff\x00": nonsense,
        '{"move": 7}': nonsense,
        '{"move": ["say"]}': nonsense,
        '{"move": "say", "text": {"a": 1}}': nonsense,
        '{"move": "say", "text": null, "nonce": "<b>"}': nonsense,
        json.dumps({"move": "x" * 101}): nonsense,
        json.dumps({"move": "say", "text": "x" * 4096}): "larger than 4 KB",
        json.dumps({"move": "say", "text": "é" * 2100}, ensure_ascii=False): "larger than 4 KB",
        json.dumps({"move": "say", "text": "x" * 201}): "the limit is 200",
        '{"move": "say", "text": "\\ud800\\u0000"}': "Type something first.",
        '{"move": "start:0"}': "Only the host",
        '{"move": "ban:1"}': "Only the host",
        '{"move": "leave:1"}': "moved on",
        '{"move": "react::99"}': "moved on",
        '{"move": "write:1.1.0", "number": 1e999}': "moved on",
    }

    for message, cause in bad.items():
        sender.replies.clear()
        await sender.socket.send(message)
        ((nonce, refusal),) = await wait_until(lambda: sender.replies)
        assert cause in refusal, message
        assert not nonce
        await asyncio.sleep(0.05)

    assert (len(host.messages), len(other.messages)) == before
    await sender.socket.send("x" * 70_000)
    assert await wait_until(lambda: sender.closings) == [1009]
    assert not await sender.say("Sorry")
    await wait_until(lambda: "Sorry" in other.regions["chat"])
    assert host.closings == other.closings == []


@with_cluster
async def test_a_flood_is_refused_and_then_cut_off_and_uses_up_nobody_elses_allowance(cluster):
    host, flooder = await cluster.gather("by-the-numbers", 2)
    screens = [cluster.phone("TV", host.room, screen=True) for _ in range(2)]
    for screen in screens:
        await screen.request("GET", f"{host.room}screen/")
        await screen.go_online()

    for _ in range(100):
        await screens[0].socket.send("ping")
    await wait_until(lambda: screens[0].replies)
    assert (await screens[1].send({"move": "say", "text": "Hello"})).refusal == "The shared screen only watches."

    for number in range(100):
        await flooder.socket.send(json.dumps({"move": "grab", "nonce": f"n{number}"}))
    assert not await host.say("Still here")
    await wait_until(lambda: "n99" in dict(flooder.replies))
    assert any("too many moves" in refusal for _, refusal in flooder.replies)
    flooder.socket.transport.write(b"\x81\x84\0\0\0\0ping" * 1_000)
    assert await wait_until(lambda: flooder.closings) == [1008]
    assert not any(refusal for _, refusal in host.replies)
    assert host.closings == screens[1].closings == []


@with_cluster
async def test_a_reader_that_has_stalled_holds_up_nobody_and_then_skips_to_the_present(cluster):
    talker, slow = await cluster.gather("in-your-head", 2)
    await slow.go_offline()
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1_024)
    narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)  # which keeps the sender's buffer small too
    narrow.connect(("127.0.0.1", urlsplit(slow.url).port))
    lines = 50

    async with slow.open_socket(sock=narrow) as stalled, asyncio.timeout(60):
        stalled.transport.pause_reading()
        for number in range(lines):
            # Each character is sent as six, and each message has the whole chat, so the buffers soon fill.
            assert not await talker.say(f"{number}" + '"' * 190)
            await asyncio.sleep(0.05)
        await talker.say("The last word")
        stalled.transport.resume_reading()
        slow.messages.clear()
        while "The last word" not in slow.regions["chat"]:
            slow.hear(await stalled.recv())

    assert len(slow.messages) < lines / 2


@with_cluster
async def test_a_socket_needs_a_seat_and_this_servers_own_page(cluster):
    (host,) = await cluster.gather("by-the-numbers", 1)

    assert not await refused_at_the_door(host, origin=host.url)
    for origin in ("https://elsewhere.example", "null", "http://127.0.0.1:1", f"{host.url}.example", ""):
        assert await refused_at_the_door(host, origin=origin), origin
    assert await refused_at_the_door(cluster.phone("Stranger", host.room))
    assert await refused_at_the_door(cluster.phone("Stranger", host.room, screen=True))
    for room in ("/r/AAAAA/", "/r/toolong/", "/"):
        assert await refused_at_the_door(cluster.phone("Lost", room, device=host.device))


@with_cluster
async def test_the_socket_of_someone_removed_banned_or_suspended_closes_and_stays_closed(cluster, limited):
    host, removed, banned, staying = await cluster.gather("in-your-head", 4)
    session = await asyncio.to_thread(new_session, limited, "troll")
    suspended = await cluster.phone("Troll", host.room, session=session).join()
    await host.move("start")

    assert not (await host.send({"move": "remove:2"})).refusal
    assert not (await host.send({"move": "ban:3"})).refusal
    suspend = "from accounts.suspension import suspend; suspend(user=User.objects.get(username='troll'))"
    await asyncio.to_thread(limited.python, suspend)

    for phone in (removed, banned, suspended):
        assert await wait_until(lambda phone=phone: phone.closings) == [GONE]
        assert await refused_at_the_door(phone)
    assert staying.closings == []


@with_cluster
async def test_a_move_whose_answer_was_lost_counts_once_however_much_has_happened_since(cluster):
    traveller, *others = await cluster.gather("by-the-numbers", 5)
    line = {"move": "say", "text": "Into the tunnel", "nonce": "once"}
    assert not (await traveller.send(line)).refusal
    for _ in range(15):
        assert not any(await asyncio.gather(*(phone.say("Chatter") for phone in others)))

    assert not (await traveller.send(line)).refusal

    await traveller.say("And out")
    assert "Into the tunnel" not in traveller.regions["chat"]


@with_cluster
async def test_a_reload_goes_unnoticed_and_a_phone_that_stays_off_is_marked_offline(cluster):
    host, reloading, off = phones = await cluster.gather("by-the-numbers", 3)
    await settled(phones)
    before = len(host.messages)

    reloading.cut()
    await off.go_offline()

    await wait_until(lambda: len(host.messages) > before and "Offline" in host.regions["pad"])
    assert [row.get("data-name") for row in host.page("pad").all(".offline")] == [off.name]
    assert len(host.messages) == before + 1
