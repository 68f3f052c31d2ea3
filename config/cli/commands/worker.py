"""Run background jobs: mail, long imports, deleting accounts and sweeping.

`parlour serve` runs one worker itself. Use this for more, on any machine that has the server's settings, or beside
`parlour serve --no-worker`. SIGTERM or Ctrl-C stops it, and a job that it has not finished goes back to the queue.
"""

import argparse
import os
import signal

from config.cli.data_option import add_data_option

DATABASE = False  # a server's own worker leaves migrating to the server, so this command starts Django itself


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    from config import database

    os.environ["PARLOUR_WORKER"] = "separate"  # so that the mail that a job sends is queued too
    os.environ["PGAPPNAME"] = database.SERVER_NAME
    os.environ.pop("PROMETHEUS_MULTIPROC_DIR", None)
    with database.database_ready(migrate=not args.supervised), database.server_lock():
        from config.server import periodic, worker_process
        from jobs.worker import Worker

        worker = Worker()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: worker.stopping.set())
        if args.supervised:
            worker_process.when_server_ends(worker.stopping.set)
        else:
            print("The worker is waiting for jobs.", flush=True)
        periodic.schedule(periodic.FIRST_DELAY)
        worker.run()
