"""Start the server.

It first brings the database up to date and loads the starter decks. Until an admin exists, it prints a link that makes
one. SIGTERM or Ctrl-C stops it, once the requests under way are answered.
"""

import argparse
import contextlib
import errno
import ipaddress
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable

from config.commands import Refusal

DATABASE = False  # the settings depend on the arguments, so this command starts Django itself
EVERYWHERE = ("0.0.0.0", "::")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=between(0, 65535), default=8000, help="the port to listen on (default: 8000)")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--lan", action="store_true", help="let phones on your network join, and print a QR code")
    where.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument(
        "--workers", type=between(1, 256), default=1, metavar="N", help="processes; several need PostgreSQL and Redis"
    )
    parser.add_argument("--data", metavar="DIR", help="the data folder (default: PARLOUR_DATA, or your own)")


def between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a number from {least} to {most}")
        return int(text)

    return number


def run(args: argparse.Namespace) -> None:
    from config import database, lan

    if args.workers > 1:
        require_shared_state()
    with bind(EVERYWHERE[0] if args.lan else args.host, args.port) as listener:
        host, port = listener.getsockname()[:2]
        here = "127.0.0.1" if host in EVERYWHERE else f"[{host}]" if ":" in host else host
        nearby = lan.addresses() if args.lan else [] if here == "127.0.0.1" else [here]
        os.environ["PARLOUR_LAN_URLS"] = ",".join(f"http://{address}:{port}" for address in nearby)
        os.environ["PGAPPNAME"] = database.SERVER_NAME
        with database.prepared(), database.serving():
            welcome = set_up(f"http://{here}:{port}", lan_wanted=args.lan)
            serve(listener, args.workers, welcome)


def require_shared_state() -> None:
    missing = [] if os.environ.get("DATABASE_URL", "").startswith(("postg", "pgsql", "psql")) else ["DATABASE_URL"]
    missing += [] if os.environ.get("REDIS_URL") else ["REDIS_URL"]
    if missing:
        raise Refusal(
            "--workers needs PostgreSQL and Redis, through which the processes share rooms and rate limits. "
            f"Set {' and '.join(missing)}, or leave --workers out."
        )


def bind(host: str, port: int) -> socket.socket:
    """Claims the port before the slow work, so that a clash is reported at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if host == "::":
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)  # IPv4 too, on every system
        listener.bind((host, port))
    except (OSError, TypeError) as error:
        listener.close()
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refusal(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from error
        raise Refusal(f"Cannot listen on {host!r}, port {port}: {getattr(error, 'strerror', error)}.") from error
    return listener


def set_up(local_url: str, *, lan_wanted: bool) -> str:
    """Readies the data, and gives what to tell whoever started the server."""
    from django.conf import settings
    from django.core import checks

    from accounts import invitations
    from config import database, lan
    from decks import starter

    found = checks.run_checks(tags=["parlour"])
    if errors := [problem.msg for problem in found if problem.is_serious()]:
        raise Refusal("\n".join(errors))
    for problem in found:
        print(f"parlour: warning: {problem.msg}", file=sys.stderr)
    with database.setting_up():
        starter.load()
        first_admin = invitations.invite_first_admin()

    lines = [f"Parlour is at {local_url}/"]
    if settings.PARLOUR_URL:
        lines.append(f"Its public address is {settings.PARLOUR_URL}/")
    if lan_wanted and settings.PARLOUR_LAN_URLS:
        best, *others = settings.PARLOUR_LAN_URLS
        lines += [f"Phones on this network can open {best}/ or scan this:", lan.qr_code(f"{best}/")]
        lines += [f"If that does not reach it, try {url}/" for url in others]
    elif lan_wanted:
        print("parlour: warning: This machine is on no network. Join the Wi-Fi, and start again.", file=sys.stderr)
    lines.append(f"Its data is in {settings.PARLOUR_DATA if settings.ON_SQLITE else 'PostgreSQL'}")
    if first_admin:
        lines.append(
            f"It has no admin yet. This link makes one, once: {settings.PARLOUR_URL or local_url}{first_admin}"
        )
    return "\n".join(lines)


def serve(listener: socket.socket, workers: int, welcome: str) -> None:
    import uvicorn
    from django.conf import settings
    from django.db import connection

    from config import database
    from config.supervisor import Supervisor

    config = uvicorn.Config(
        "config.asgi:application",
        workers=workers,
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=bool(settings.PARLOUR_PROXIES),
        forwarded_allow_ips=with_mapped_addresses(settings.PARLOUR_PROXIES),
        timeout_keep_alive=75,  # longer than a proxy's, so that the proxy never reuses a connection as it closes
        timeout_graceful_shutdown=15,
        timeout_worker_healthcheck=30,
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        ws_max_size=64 * 1024,
    )
    connection.close()
    allow_many_sockets()
    # Having finished its work, uvicorn raises the signal again, which would otherwise count as a crash.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    listener.listen(config.backlog)
    print(welcome, flush=True)
    if workers == 1:
        uvicorn.Server(config).run([listener])
        return
    database.disconnect()
    with tempfile.TemporaryDirectory(prefix="parlour-metrics-") as figures:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = figures
        supervisor = Supervisor(config, [listener])
        supervisor.run()
    if any(worker.exitcode == uvicorn.config.STARTUP_FAILURE for worker in supervisor.processes):
        raise Refusal("A worker could not start. The log above says why.")


def with_mapped_addresses(networks: list[str]) -> list[str]:
    """Adds each IPv4 network as an IPv6 socket reports it: under `--host ::`, 127.0.0.1 is ::ffff:127.0.0.1."""
    four = [network for network in map(ipaddress.ip_network, networks) if network.version == 4]
    return networks + [f"::ffff:{network.network_address}/{96 + network.prefixlen}" for network in four]


def allow_many_sockets() -> None:
    """Each player is an open file, and a shell allows as few as 256 unless asked for more."""
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
