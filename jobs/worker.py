"""The worker: it polls for jobs that are due, and runs one of each queue at a time, each in a thread."""

import logging
import threading
import time

from django.db import Error, connection

from jobs import running

POLL_SECONDS = 1
GRACE_SECONDS = 3
OUTAGE_LOG_SECONDS = 300

log = logging.getLogger(__name__)


class Worker:
    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.threads: dict[str, threading.Thread] = {}
        self.attempts: dict[str, running.Attempt] = {}
        self.quiet_until = 0.0

    def run(self) -> None:
        """Run jobs until `stopping` is set. Those that do not end soon after are put back, and the caller must exit."""
        while not self.stopping.is_set():
            try:
                self.start_due_queues()
            except Error as error:
                self.log_outage(error)
                connection.close()
            self.stopping.wait(POLL_SECONDS)
        deadline = time.monotonic() + GRACE_SECONDS
        for thread in self.threads.values():
            thread.join(max(0, deadline - time.monotonic()))
        for attempt in list(self.attempts.values()):
            running.hand_back(attempt)

    def start_due_queues(self) -> None:
        for name in running.due().order_by().values_list("queue_name", flat=True).distinct():
            if name not in self.threads or not self.threads[name].is_alive():
                self.threads[name] = threading.Thread(target=self.drain, args=[name], name=name, daemon=True)
                self.threads[name].start()

    def drain(self, name: str) -> None:
        try:
            while not self.stopping.is_set() and (attempt := running.claim(running.due().filter(queue_name=name))):
                self.attempts[name] = attempt
                running.run(attempt)
        except Error as error:  # a job's end that was not recorded leaves its lease to run out
            self.log_outage(error)
        finally:
            self.attempts.pop(name, None)
            connection.close()

    def log_outage(self, error: Error) -> None:
        if time.monotonic() >= self.quiet_until:
            self.quiet_until = time.monotonic() + OUTAGE_LOG_SECONDS
            log.warning("Jobs are waiting for the database: %s", str(error).partition("\n")[0])
