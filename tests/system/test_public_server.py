"""Two workers on PostgreSQL and Redis, behind nginx with TLS."""

import os
import signal
import socket
import subprocess
import time

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets import ConnectionClosed
from websockets.sync.client import connect

from tests.support import programs
from tests.support.forms import submit
from tests.support.nginx import Nginx
from tests.support.server import PASSWORD

pytestmark = pytest.mark.own_database

TOKEN = "figures-for-prometheus"


def start_site(new_server, tmp_path_factory, request):
    postgres = programs.Postgres()
    request.addfinalizer(postgres.remove)
    redis = programs.Redis()
    request.addfinalizer(redis.stop)
    nginx = Nginx(tmp_path_factory.mktemp("nginx"))
    settings = {"PARLOUR_URL": nginx.url, "DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    settings |= {"PARLOUR_RATE_LIMITS": "on", "PARLOUR_RATE_SIGNUPS": "2/day", "PARLOUR_LOG": "discreet"}
    server = new_server("--workers", "2", PARLOUR_METRICS_TOKEN=TOKEN, **settings).start()
    request.addfinalizer(server.stop)
    nginx.start(server.port)
    request.addfinalizer(nginx.stop)
    server.nginx, server.redis, server.postgres = nginx, redis, postgres
    # The port is open before the workers are ready.
    assert httpx.get(f"{server.url}/healthz", timeout=60).json()["status"] == "ok"
    return server


@pytest.fixture(scope="module")
def site(new_server, tmp_path_factory, request):
    """Shared by the tests that leave it running. Each signs up from its own address, since sign-ups are limited."""
    return start_site(new_server, tmp_path_factory, request)


@pytest.fixture
def own_site(new_server, tmp_path_factory, request):
    """For a test that stops a part of the site."""
    return start_site(new_server, tmp_path_factory, request)


def visitor(site, address="127.0.0.2"):
    transport = httpx.HTTPTransport(verify=site.nginx.trust, local_address=address)
    return httpx.Client(base_url=site.nginx.url, transport=transport, timeout=60)


def sign_up(client, name, **options):
    return submit(client, "/accounts/signup/", username=name, password1=PASSWORD, **options)


def metric(site, name, **labels):
    page = httpx.get(f"{site.url}/metrics", headers={"Authorization": f"Bearer {TOKEN}"}, timeout=60)
    samples = [sample for family in text_string_to_metric_families(page.text) for sample in family.samples]
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def eventually(check):
    deadline = time.monotonic() + 60
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_forms_work_over_tls_and_plain_http_is_sent_there(site):
    with visitor(site, "127.0.0.9") as client:
        response = sign_up(client, "maya")
        assert "max-age" in response.headers["Strict-Transport-Security"]
        assert {cookie.secure for cookie in client.cookies.jar} == {True}
        assert "maya" in client.get("/accounts/").text
    plain = httpx.get(f"http://127.0.0.1:{site.nginx.plain_port}/decks/")
    assert plain.headers["Location"] == "https://parlour.example.org/decks/"


def test_limits_count_the_real_address_whatever_a_visitor_claims(site):
    statuses = []
    for n in range(5):
        with visitor(site) as client:
            claims = dict.fromkeys(("X-Forwarded-For", "X-Real-IP"), f"192.0.2.{n}")
            statuses.append(sign_up(client, f"claimant{n}", headers=claims).status_code)
    assert statuses == [302, 302, 429, 429, 429]
    with visitor(site, "127.0.0.3") as neighbour:
        assert sign_up(neighbour, "neighbour").status_code == 302
    with httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2")) as past_the_proxy:
        assert past_the_proxy.get(site.url, headers={"X-Forwarded-Proto": "https"}).status_code == 301


def test_a_guests_socket_passes_through_and_follows_them_into_an_account(site):
    def socket_of(client):
        cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in client.cookies.items())}
        address = f"{site.nginx.url}{table}socket".replace("https", "wss")
        return connect(address, ssl=site.nginx.trust, origin=site.nginx.url, additional_headers=cookies, proxy=None)

    with visitor(site, "127.0.0.5") as client:
        table = submit(client, "/", action="/practise/").headers["Location"]
        sign_up(client, "guest")
        with socket_of(client) as live:
            assert 'data-name="Newcomer"' in live.recv(30)
            assert metric(site, "parlour_sockets") == 1
            submit(client, "/accounts/security/", action="/accounts/security/sign-out-elsewhere/")
            with pytest.raises(ConnectionClosed, match="1012"):
                [live.recv(30) for _ in range(100)]


def test_the_proxy_compresses_exports_and_no_page_that_parlour_left_alone(site):
    with visitor(site) as client:
        assert client.get("/").headers["Content-Encoding"] == "gzip"
        assert "Content-Encoding" not in client.get("/accounts/login/").headers
        export = client.get("/api/v1/decks/in-your-head/export.json")
        assert export.headers["Content-Encoding"] == "gzip"
        assert client.get(export.url, headers={"If-None-Match": export.headers["ETag"]}).status_code == 304


def test_metrics_need_their_token_and_add_up_the_workers(site):
    assert httpx.get(f"{site.url}/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 401
    before = metric(site, "parlour_requests_total", area="static", status="200")
    for _ in range(12):
        httpx.get(f"{site.url}/static/css/site.css", headers={"X-Forwarded-Proto": "https"})
    assert metric(site, "parlour_requests_total", area="static", status="200") == before + 12
    assert metric(site, "parlour_database_up") == 1


def test_without_redis_people_still_sign_up_and_are_still_limited(own_site):
    own_site.redis.stop()
    health = httpx.get(f"{own_site.url}/healthz")
    assert (health.status_code, health.json()["status"]) == (200, "degraded")
    statuses = []
    for n in range(5):
        with visitor(own_site, "127.0.0.4") as client:
            statuses.append(sign_up(client, f"meanwhile{n}").status_code)
    assert statuses[:2] == [302, 302]
    assert 429 in statuses
    own_site.redis.start()
    eventually(lambda: httpx.get(f"{own_site.url}/healthz").json()["status"] == "ok")


def test_without_the_database_it_says_so_and_then_recovers(own_site):
    own_site.postgres.stop()
    try:
        with visitor(own_site) as client:
            page = client.get("/accounts/invitation/hunter2/")
            assert (page.status_code, "cannot use its database" in page.text) == (503, True)
            assert client.get("/healthz").status_code == 503
        refused = own_site.run("adduser", "kofi", check=False).stderr
        assert (refused.count("\n"), "Connection refused" in refused) == (1, True)
    finally:
        own_site.postgres.start()
    eventually(lambda: httpx.get(f"{own_site.url}/healthz", timeout=30).status_code == 200)
    logs = own_site.log.read_text() + "".join(path.read_text() for path in own_site.nginx.folder.glob("*.log"))
    assert "503 for GET /accounts/invitation/" in logs
    assert ("hunter2" in logs, PASSWORD in logs, TOKEN in logs) == (False, False, False)


def test_a_worker_that_dies_is_replaced_and_sighup_replaces_them_all_without_a_gap(own_site):
    def workers():
        assert httpx.get(f"{own_site.url}/healthz", timeout=60).status_code == 200
        listing = subprocess.check_output([programs.find("pgrep"), "-P", str(own_site.process.pid), "-f", "spawn_main"])
        return set(map(int, listing.split()))

    victim = min(workers())
    os.kill(victim, signal.SIGKILL)
    eventually(lambda: len(workers() - {victim}) == 2)
    eventually(lambda: f"Worker {victim} ended with status -9" in own_site.log.read_text())
    old = workers()
    own_site.process.send_signal(signal.SIGHUP)
    eventually(lambda: len(workers() & old) < 2)
    assert len(workers() - old) == 2, "An old worker stopped while its players could only go to the other"
    eventually(lambda: not workers() & old)


def test_the_workers_end_with_their_supervisor(own_site):
    def port_is_free():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", own_site.port)) != 0

    own_site.kill()
    eventually(port_is_free)
