"""uvicorn's supervisor of `--workers`, changed where it falls short of docs/running.md.

On SIGHUP it replaces workers one at a time, so a player can be moved to another old worker and reconnect again. It logs
a worker's death only at INFO, and without the exit status. The methods overridden here are not public, which is why
pyproject.toml caps uvicorn's version.
"""

import logging

from uvicorn.supervisors.multiprocess import Multiprocess, Process

log = logging.getLogger(__name__)


class Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        """Replace dead or hung workers, and log each as an error."""
        before = list(self.processes)
        for worker in before:
            # Close our copy of the worker's end of the pipe, or a death during a ping would wait out the timeout.
            worker.child_conn.close()
        super().keep_subprocess_alive()
        for worker in before:
            if worker not in self.processes:
                log.error("Worker %s ended with status %s, and has been replaced.", worker.pid, worker.exitcode)

    def restart_all(self) -> None:
        """Start a whole new set of workers, and stop the old ones only once all the new ones are ready."""
        new = [Process(self.config, self.sockets) for _ in self.processes]
        for worker in new:
            worker.start()
        timeout = self.config.timeout_worker_healthcheck * len(new)
        if all(worker.wait_until_ready(timeout, self.should_exit) for worker in new):
            stopping, self.processes = self.processes, new
            for worker in stopping:
                worker.terminate()
        else:
            stopping = new
            for worker in stopping:
                worker.kill()
            if not self.should_exit.is_set():
                log.error("A new worker did not start, so the old ones go on.")
        for worker in stopping:
            worker.join()
