"""Runs uvicorn, with one process or several."""

import ipaddress
import os
import signal
import socket
import sys
import tempfile

from config.exceptions import CommandError
from config.server import sockets


def run_uvicorn(listener: socket.socket, workers: int, welcome: str) -> None:
    import uvicorn
    from django.conf import settings
    from django.db import connection

    from config import database
    from config.server.supervisor import Supervisor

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
    sockets.raise_open_file_limit()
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
        raise CommandError("A worker could not start. The log above says why.")


def with_mapped_addresses(networks: list[str]) -> list[str]:
    """Adds each IPv4 network as an IPv6 socket reports it: under `--host ::`, 127.0.0.1 is ::ffff:127.0.0.1."""
    four = [network for network in map(ipaddress.ip_network, networks) if network.version == 4]
    return networks + [f"::ffff:{network.network_address}/{96 + network.prefixlen}" for network in four]
