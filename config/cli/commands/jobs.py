"""List the background jobs that are waiting, running or have failed, with the cause of each failure."""

import argparse

DATABASE = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--retry", action="store_true", help="first make every job that has gone wrong due at once")


def run(args: argparse.Namespace) -> None:
    from django.utils import timezone

    from jobs import queue

    if args.retry:
        print(f"Jobs to be tried again: {queue.retry_failed()}")
    jobs = list(queue.unfinished_or_failed().order_by("enqueued_at"))
    for job in jobs:
        state = job.status.lower()
        if job.status == "READY":
            wait = "waiting until" if job.run_after > timezone.now() else "waiting for a worker since"
            state = f"{wait} {job.run_after:%Y-%m-%d %H:%M:%S} UTC"
        print(f"{job.task_path}: {state}; tries: {len(job.worker_ids)}")
        if job.traceback:
            print(f"  {queue.cause(job)}")
    if not jobs:
        print("No job is waiting, running or failed.")
