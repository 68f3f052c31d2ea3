"""The server bounds what it reads, what it runs and what waits, and says why when it refuses."""

import asyncio
import threading

import httpx
import pytest
from django.http import HttpResponse, JsonResponse
from django.test import Client
from django.urls import include, path

from accounts import tokens
from accounts.request_limits import FILE_BYTES, LONG_FORM_BYTES, SMALL_BYTES, Limits, Work
from config.server import body_limit, routes, thread_pools
from config.server.handler import Handler
from config.server.thread_pools import POOLS, ThreadPool
from tests.support import route_walker

pytestmark = pytest.mark.urls(__name__)
entered, let_go = threading.Event(), threading.Event()


def echo(request):
    seen = {"size": len(request.body), "path": request.path, "cookies": request.COOKIES}
    return JsonResponse(seen | {"forwarded": request.headers.get("X-Forwarded-For")})


def slow(request):
    entered.set()
    assert let_go.wait(20)
    return HttpResponse()


def view(limits):
    def exempt(request, **_):
        return echo(request)

    exempt.csrf_exempt = True
    return limits(exempt)


urlpatterns = [
    path("echo/<str:word>", view(Limits())),
    path("ticks", view(Limits(body=LONG_FORM_BYTES, guests=True))),
    path("file", view(Limits(body=FILE_BYTES))),
    path("api/file", view(Limits(body=FILE_BYTES))),
    path("game", view(Limits(Work.GAME))),
    path("slow", slow),
    path("", include("config.urls")),
]


@pytest.fixture
def serve(monkeypatch):
    """Runs `visit(client)` against the server's application, which has two threads for pages and room for one more."""
    entered.clear()
    let_go.clear()
    for work in Work:
        monkeypatch.setitem(POOLS, work, ThreadPool("test", threads=2, at_once=1, waiting=1, seconds=20))
    monkeypatch.setattr(thread_pools, "SLOW_SECONDS", 0.01)
    transport = httpx.ASGITransport(body_limit.limit_bodies(Handler()))

    async def run(visit):
        try:
            async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
                return await visit(client)
        finally:
            let_go.set()
            await thread_pools.close_connections()

    return lambda visit: asyncio.run(run(visit))


class Body:
    """A body in parts of 32 KB, which counts those that were read, and may then wait for ever."""

    def __init__(self, parts, *, stalls=False, text=b"x"):
        self.parts, self.stalls, self.text, self.read_parts = parts, stalls, text, 0

    async def __aiter__(self):
        while self.read_parts < self.parts:
            self.read_parts += 1
            yield self.text * 32768
        if self.stalls:
            await asyncio.Event().wait()


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.002)


def test_a_view_gets_the_request_as_it_was_sent_but_for_headers_that_could_pass_for_others(serve):
    headers = [("Cookie", "a=1"), ("Cookie", "b=2"), ("X_Forwarded_For", "192.0.2.1")]
    answer = serve(lambda client: client.post("/echo/旅é", content=Body(2), headers=headers))
    assert answer.json() == {
        "size": SMALL_BYTES,
        "path": "/echo/旅é",
        "cookies": {"a": "1", "b": "2"},
        "forwarded": None,
    }


@pytest.mark.parametrize(
    ("address", "size", "status", "said"),
    [
        ("/echo/a", SMALL_BYTES + 1, 413, "64 KB"),
        ("/nowhere", SMALL_BYTES + 1, 413, "64 KB"),
        ("/ticks", LONG_FORM_BYTES + 1, 413, "1 MB"),
        ("/file", FILE_BYTES + 1, 413, "16 MB"),
        ("/file", SMALL_BYTES + 1, 403, "not signed in"),
        ("/api/file", SMALL_BYTES + 1, 401, '"code": "unauthenticated"'),
    ],
)
def test_a_large_body_is_refused_unread_unless_its_route_and_its_caller_allow_it(serve, address, size, status, said):
    body = Body(1000)
    answer = serve(lambda client: client.post(address, content=body, headers={"Content-Length": str(size)}))
    assert (answer.status_code, said in answer.text, body.read_parts) == (status, True, 0)


def test_a_body_of_no_stated_length_is_refused_as_it_passes_the_limit(serve):
    body = Body(1000)
    assert (serve(lambda client: client.post("/file", content=body)).status_code, body.read_parts) == (403, 3)


def test_a_form_that_would_take_too_much_memory_to_decode_is_refused(serve):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert serve(lambda client: client.post("/ticks", content=Body(20), headers=form)).status_code == 200
    assert serve(lambda client: client.post("/ticks", content=Body(20, text=b"%"), headers=form)).status_code == 413


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_session_opens_the_pages_to_16_mb_and_a_token_the_api(serve, owner):
    (browser := Client()).force_login(owner)
    session = {"Cookie": f"sessionid={browser.cookies['sessionid'].value}"}
    token = {"Authorization": f"Bearer {tokens.issue(user=owner, name='test', writes=True)[1]}"}

    async def visit(client):
        tries = [("/file", session), ("/api/file", token), ("/file", token), ("/api/file", session)]
        return [await client.post(address, content=Body(512), headers=headers) for address, headers in tries]

    answers = serve(visit)
    assert [answer.status_code for answer in answers] == [200, 200, 403, 401]
    assert answers[0].json()["size"] == FILE_BYTES


def test_an_upload_that_stalls_is_dropped_and_its_place_is_given_to_the_next(serve, monkeypatch):
    monkeypatch.setattr(body_limit, "MAX_UPLOADS_EACH", 1)
    monkeypatch.setattr(body_limit, "STALL_SECONDS", 0.3)

    async def visit(client):
        stalling = asyncio.create_task(client.post("/ticks", content=(body := Body(4, stalls=True))))
        await until(lambda: body.read_parts == 4)
        meanwhile = await client.post("/ticks", content=Body(4))
        return meanwhile, await stalling, await client.post("/ticks", content=Body(4))

    assert [answer.status_code for answer in serve(visit)] == [503, 408, 200]


def test_a_slow_page_holds_up_no_other(serve):
    async def visit(client):
        waiting = asyncio.create_task(client.get("/slow"))
        await until(entered.is_set)
        other = await client.get("/echo/a")
        let_go.set()
        return other, await waiting

    assert [answer.status_code for answer in serve(visit)] == [200, 200]


@pytest.mark.parametrize(("method", "answered"), [("GET", False), ("POST", True)])
def test_a_read_whose_client_left_while_it_waited_is_dropped_and_a_write_is_made(serve, method, answered):
    scope = {"type": "http", "method": method, "path": "/echo/a", "headers": [(b"host", b"localhost")]}

    async def visit(client):
        received, sent = asyncio.Queue(), asyncio.Queue()
        received.put_nowait({"type": "http.request"})
        async with POOLS[Work.PAGE].turns:
            waiting = asyncio.create_task(body_limit.limit_bodies(Handler())(scope, received.get, sent.put))
            await until(lambda: POOLS[Work.PAGE].waiting)
            received.put_nowait({"type": "http.disconnect"})
            await until(received.empty)
        await waiting
        return not sent.empty()

    assert serve(visit) == answered


def test_pages_past_the_queue_are_told_to_come_back_while_games_are_served(serve):
    async def visit(client):
        held = []
        for _ in range(2):
            entered.clear()
            held.append(asyncio.create_task(client.get("/slow")))
            await until(entered.is_set)
        held.append(asyncio.create_task(client.get("/slow")))
        await until(lambda: POOLS[Work.PAGE].waiting)
        answers = [await client.get(address) for address in ("/echo/a", "/api/v1/", "/game")]
        let_go.set()
        return *answers, await asyncio.gather(*held)

    page, api, game, held = serve(visit)
    assert (page.status_code, page.headers["Retry-After"], "server is busy" in page.text) == (503, "10", True)
    assert (api.status_code, api.headers["Retry-After"], api.json()["code"]) == (503, "10", "unavailable")
    assert [answer.status_code for answer in (game, *held)] == [200] * 4


@pytest.mark.parametrize(
    ("method", "address", "work"),
    [
        ("POST", "/r/ABCDE/", Work.GAME),
        ("GET", "/r/", Work.GAME),
        ("GET", "/healthz", Work.PROBE),
        ("POST", "/accounts/login/", Work.PASSWORD),
        ("GET", "/accounts/login/", Work.PAGE),
        ("GET", "/accounts/data/download/", Work.HEAVY),
        ("POST", "/api/v1/decks/", Work.HEAVY),
        ("GET", "/api/v1/decks/", Work.PAGE),
        ("GET", "/api/v1/decks/any/export.pdf", Work.HEAVY),
    ],
)
def test_each_kind_of_request_has_its_own_threads(method, address, work):
    assert routes.limits_of({"method": method, "path": address}).work is work


def test_the_views_that_hash_passwords_exist():
    assert {route.name for route in route_walker.routes()} >= routes.PASSWORD_VIEWS
