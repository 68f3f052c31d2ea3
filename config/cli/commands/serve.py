"""Start the server.

It first brings the database up to date and loads the starter decks. Until an admin exists, it prints a link that makes
one. It runs a worker for background jobs in a second process.
SIGTERM or Ctrl-C stops it, once the requests under way are answered.
"""

import argparse
import os
from collections.abc import Callable
from contextlib import nullcontext

from config.cli.data_option import add_data_option
from config.server import runner, sockets, startup, worker_process
from config.server.sockets import ALL_INTERFACES

DATABASE = False  # the settings depend on the arguments, so this command starts Django itself


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=number_between(0, 65535), default=8000, help="the port to listen on (default: 8000)"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--lan", action="store_true", help="let phones on your network join, and print a QR code")
    where.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument(
        "--workers",
        type=number_between(1, 256),
        default=1,
        metavar="N",
        help="processes; several need PostgreSQL and Redis",
    )
    parser.add_argument("--no-worker", action="store_true", help="leave background jobs to `parlour worker`")
    add_data_option(parser)


def number_between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a number from {least} to {most}")
        return int(text)

    return number


def run(args: argparse.Namespace) -> None:
    from config import database
    from config.server import lan

    own_worker = not args.no_worker and os.environ.get("PARLOUR_WORKER", "").strip().lower() != "separate"
    os.environ["PARLOUR_WORKER"] = "separate"  # to the processes that serve, which must not each start one
    if args.workers > 1:
        startup.require_shared_state()
    with sockets.bind(ALL_INTERFACES[0] if args.lan else args.host, args.port) as listener:
        host, port = listener.getsockname()[:2]
        here = "127.0.0.1" if host in ALL_INTERFACES else f"[{host}]" if ":" in host else host
        nearby = lan.addresses() if args.lan else [] if here == "127.0.0.1" else [here]
        os.environ["PARLOUR_LAN_URLS"] = ",".join(f"http://{address}:{port}" for address in nearby)
        os.environ["PGAPPNAME"] = database.SERVER_NAME
        with (
            database.database_ready(migrate=False),
            database.only_server_lock(),  # before migrating, which would change the tables under the other server
            database.database_ready(),
            database.server_lock(),
        ):
            welcome = startup.prepare(f"http://{here}:{port}", lan_wanted=args.lan)
            if not own_worker:
                welcome += "\nMail, long imports and deletions wait for `parlour worker`."
            with worker_process.supervised() if own_worker else nullcontext():
                runner.run_uvicorn(listener, args.workers, welcome)
