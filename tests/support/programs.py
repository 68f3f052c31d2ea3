"""Real programs that the tests start, on loopback."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import pytest

TOOLS = Path.home() / ".cache/parlour/tools"  # where .ci/run puts the programs that Debian lacks


def find(*names):
    """Returns the path of the first of these programs that is installed. Without one, it skips the test."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([*map(str, debian), os.environ["PATH"], "/usr/sbin", str(TOOLS / "bin")])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    return pytest.skip(f"{names[0]} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process, seconds=90):
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return True
        time.sleep(0.05)
    return False


class Postgres:
    def __init__(self):
        self.bin = Path(find("initdb")).resolve().parent
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="parlour-postgres-"))
        # PostgreSQL refuses to run as root.
        self.user = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else None
        if self.user:
            os.chown(self.folder, self.user, -1)
        self.run("initdb", "-U", "parlour", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        self.start()

    def run(self, program, *args):
        command = [self.bin / program, "-D", self.folder / "data", *args]
        subprocess.run(command, check=True, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync=off -c max_connections=200"
        self.run("pg_ctl", "start", "-w", "-o", options, "-l", self.folder / "log")

    def stop(self):
        self.run("pg_ctl", "stop", "-w", "-m", "immediate")

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, name):
        return f"postgres://parlour@127.0.0.1:{self.port}/{name}"

    def new_database(self, copy_of=""):
        """Returns the URL of an empty database, or of a copy of the one at another URL."""
        name, template = f"parlour_{uuid.uuid4().hex}", copy_of.rpartition("/")[2] or "template1"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)


class PgBouncer:
    """Pools by transaction, and hands out its connections in rotation, so that nothing can rely on keeping one."""

    def __init__(self, postgres):
        self.postgres, self.port = postgres, free_port()
        (postgres.folder / "users.txt").write_text('"parlour" ""')
        settings = postgres.folder / f"pgbouncer-{self.port}.ini"
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            f"auth_type = trust\nauth_file = {postgres.folder}/users.txt\n"
            "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 4\n"
        )
        self.process = subprocess.Popen([find("pgbouncer"), "--quiet", settings], user=postgres.user)
        assert wait_for_port(self.port, self.process)

    def new_database(self):
        return self.postgres.new_database().replace(f":{self.postgres.port}/", f":{self.port}/")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Redis:
    def __init__(self):
        self.program = find("redis-server", "valkey-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = [self.program, "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        assert wait_for_port(self.port, self.process)

    def stop(self):
        self.process.kill()
        self.process.wait()
