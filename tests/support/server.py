"""Runs `parlour serve` and the other commands as subprocesses."""

import os
import subprocess
import sys
import uuid
from pathlib import Path

from tests.support.programs import free_port, wait_for_port

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "correct horse battery"


def parlour(*args, env=None, input=None, check=True):
    return subprocess.run(
        [sys.executable, "-m", "config", *map(str, args)],
        env=environment(env or {}),
        input=input,
        capture_output=True,
        text=True,
        check=check,
    )


def environment(extra):
    return os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings", "PYTHONPATH": str(ROOT)} | extra


class Server:
    def __init__(self, folder, *args, **env):
        self.folder, self.args = Path(folder), args
        self.env = {"PARLOUR_DATA": str(folder), "PARLOUR_RATE_LIMITS": "off", "PARLOUR_LOG": "full"} | env
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / f"server-{self.port}.log"

    def start(self):
        command = [sys.executable, "-m", "config", "serve", "--port", str(self.port), *self.args]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, env=environment(self.env), stdout=log, stderr=log)
        assert wait_for_port(self.port, self.process), self.log.read_text()
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.kill()

    def run(self, *args, **options):
        """Runs another `parlour` command on this server's data."""
        return parlour(*args, env=self.env, **options)

    def python(self, code):
        """Runs code in this server's Django shell, and returns what it prints."""
        return self.run("manage", "shell", "--verbosity", "0", "--command", code).stdout.strip()

    def add_user(self, *flags, name=None):
        """Creates an account with `PASSWORD`, and returns its name. That is random, since tests share a server."""
        name = name or f"user{uuid.uuid4().hex[:8]}"
        self.run("adduser", name, "--password-stdin", *flags, input=PASSWORD)
        return name
