"""Keeps `--workers` running."""

import logging

from uvicorn.supervisors.multiprocess import Multiprocess, Process

log = logging.getLogger(__name__)


class Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        before = list(self.processes)
        for worker in before:
            # With this end open here too, a worker that died while being asked would be waited for as if it were slow.
            worker.child_conn.close()
        super().keep_subprocess_alive()
        for worker in before:
            if worker not in self.processes:
                log.error("Worker %s ended with status %s, and has been replaced.", worker.pid, worker.exitcode)

    def restart_all(self) -> None:
        """All at once: a player who went from one old worker to another would have to reconnect twice."""
        new = [Process(self.config, self.sockets) for _ in self.processes]
        for worker in new:
            worker.start()
        patience = self.config.timeout_worker_healthcheck * len(new)
        if all(worker.wait_until_ready(patience, self.should_exit) for worker in new):
            leaving, self.processes = self.processes, new
            for worker in leaving:
                worker.terminate()
        else:
            leaving = new
            for worker in leaving:
                worker.kill()
            if not self.should_exit.is_set():
                log.error("A new worker did not start, so the old ones go on.")
        for worker in leaving:
            worker.join()
