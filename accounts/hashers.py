"""The password hasher."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.db import connection

HASHING_SLOTS = threading.BoundedSemaphore(1)


@contextmanager
def hashing_slot() -> Iterator[None]:
    """Wait for a turn to hash, without holding one of PostgreSQL's connections. The next query takes another."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
    with HASHING_SLOTS:
        yield


class Argon2(Argon2PasswordHasher):
    """Argon2, one hash at a time, since a class may sign in at once.

    Django's default takes 100 MB and up to eight cores, which leaves none for the games. This takes one core, with the
    memory and the passes that RFC 9106 recommends where memory is short.
    """

    memory_cost = 64 * 1024
    time_cost = 3
    parallelism = 1

    def must_update(self, encoded: str) -> bool:
        """Keep a hash that is as strong, since replacing it would sign its owner out of their other browsers."""
        stored = self.decode(encoded)
        return bool(stored["memory_cost"] * stored["time_cost"] < self.memory_cost * self.time_cost)

    def encode(self, password: str, salt: str) -> str:
        with hashing_slot():
            return super().encode(password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        with hashing_slot():
            return super().verify(password, encoded)
