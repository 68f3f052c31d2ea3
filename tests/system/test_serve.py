"""`parlour serve`: a first start, the addresses that it prints, stopping, and what it refuses."""

import http.client
import re
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import httpx
import ifaddr
import pytest

from config import cli
from config.server import lan
from tests.support.forms import submit
from tests.support.server import PASSWORD, Server, environment


@pytest.fixture(scope="module")
def party(new_server):
    """A server on its first start, which raced another command to create the database."""
    server = new_server("--lan", empty=True, PARLOUR_SIGNUP="closed")
    command = [sys.executable, "-m", "config", "adduser", "early", "--password-stdin"]
    racer = subprocess.Popen(command, env=environment(server.env), stdin=subprocess.PIPE, text=True)
    racer.stdin.write(PASSWORD)
    racer.stdin.close()
    server.start()
    try:
        assert racer.wait() == 0
        assert httpx.get(f"{server.url}/healthz", timeout=60).json() == {"status": "ok", "database": "ok"}
        yield server
    finally:
        server.stop()


def test_a_new_server_has_the_starter_decks_and_is_safe_to_expose(party):
    assert f"Parlour is at {party.url}/" in party.log.read_text()
    page = httpx.get(f"{party.url}/decks/in-your-head/")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assets = re.findall(r'<(?:script|link rel="stylesheet")[^>]* (?:src|href)="([^"]+)"', page.text)
    assert {httpx.get(party.url + asset).status_code for asset in assets} == {200}
    assert "There is nothing here" in httpx.get(f"{party.url}/nowhere/").text
    assert httpx.get(f"{party.url}/metrics").status_code == 404
    assert (party.folder / "secret-key").stat().st_mode & 0o077 == 0


def test_the_printed_link_makes_the_admin(party):
    link = re.search(r"http\S+/invitation/\S+", party.log.read_text())[0]
    with httpx.Client(follow_redirects=True, timeout=30) as browser:
        submit(browser, link, username="host", password1=PASSWORD)
        assert "early" in browser.get(f"{party.url}/accounts/people/").text
    assert httpx.get(link).status_code == 404


def test_it_answers_to_this_machines_addresses_and_to_no_other(party):
    said = party.log.read_text()
    assert ("█" in said) == bool(lan.addresses()) != ("on no network" in said)
    for address in lan.addresses():
        assert f"http://{address}:{party.port}/" in said
        assert httpx.get(party.url, headers={"Host": f"{address}:{party.port}"}).status_code == 200
    other = {"Host": "parlour.example"}
    assert "PARLOUR_URL" in httpx.get(party.url, headers=other).text
    assert httpx.get(f"{party.url}/healthz", headers=other).status_code == 200


def test_a_body_past_the_limit_is_refused_before_it_is_sent(party):
    connection = http.client.HTTPConnection("127.0.0.1", party.port)
    connection.request("POST", "/accounts/login/", headers={"Content-Length": str(17 << 20)})
    assert connection.getresponse().status == 413
    assert httpx.post(f"{party.url}/accounts/login/", content=(bytes(1 << 20) for _ in range(17))).status_code == 413


def test_sigterm_lets_a_request_finish_and_exits_cleanly(new_server, request):
    server = new_server().start()
    request.addfinalizer(server.stop)
    assert httpx.get(f"{server.url}/healthz", timeout=60).status_code == 200
    with socket.create_connection(("127.0.0.1", server.port)) as slow:
        slow.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n")
        assert b" 100 " in slow.recv(100)
        server.process.send_signal(signal.SIGTERM)
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(0.5)
        slow.sendall(b".")
        assert b" 200 " in slow.recv(100)
    assert server.process.wait(20) == 0


def test_the_wifi_address_comes_before_those_that_phones_cannot_reach(monkeypatch):
    machine = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "wlan0": "192.168.1.20"}
    machine["eth1"] = ("fe80::1", 0, 2)
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in machine.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert lan.addresses() == ["192.168.1.20", "172.17.0.1", "169.254.3.4"]


@pytest.mark.parametrize(
    "name",
    [
        "VirtualBox Host-Only Ethernet Adapter",
        "VMware Virtual Ethernet Adapter for VMnet8",
        "Hyper-V Virtual Ethernet Adapter #2",
        "WireGuard Tunnel",
        "TAP-Windows Adapter V9",
        "bridge100",
        "vboxnet0",
        "utun4",
        "wg0",
    ],
)
@pytest.mark.parametrize("real", ["en0", "br0", "wlp3s0", "Intel(R) Wi-Fi 6 AX201 160MHz"])
def test_a_virtual_adapter_comes_after_a_real_one(monkeypatch, name, real):
    machine = {name: "192.168.56.1", real: "192.168.1.20"}
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in machine.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert lan.addresses() == ["192.168.1.20", "192.168.56.1"]


def test_a_port_in_use_is_refused_with_what_to_do(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli.main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "choose another with --port" in capsys.readouterr().err


def test_workers_are_refused_without_what_they_would_share(capsys, monkeypatch):
    assert cli.main(["serve", "--workers", "2"]) == 1
    assert "Set DATABASE_URL and REDIS_URL" in capsys.readouterr().err
    monkeypatch.setenv("DATABASE_URL", "postgres:///parlour")
    assert cli.main(["serve", "--workers", "2"]) == 1
    assert "Set REDIS_URL" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("words", [["--port", "70000"], ["--workers", "0"], ["--lan", "--host", "::1"]])
def test_wrong_usage_exits_with_2(words):
    with pytest.raises(SystemExit, match="2"):
        cli.main(["serve", *words])


@pytest.mark.own_database
def test_a_second_server_on_one_sqlite_folder_is_refused_until_the_first_has_died(tmp_path, request):
    server = Server(tmp_path, DATABASE_URL="").start()
    request.addfinalizer(server.stop)
    second = server.run("serve", "--port", "0", check=False)
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert f"already running on the data in {tmp_path}" in second.stderr
    server.run("backup", tmp_path / "backup.zip")
    server.kill()
    assert httpx.get(f"{server.start().url}/healthz", timeout=60).status_code == 200
