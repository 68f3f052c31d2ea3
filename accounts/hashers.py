"""The password hasher."""

import threading

from django.contrib.auth.hashers import Argon2PasswordHasher

HASHING_SLOTS = threading.BoundedSemaphore(2)


class Argon2(Argon2PasswordHasher):
    """Argon2, limited to two hashes at a time. Each takes 100 MB, and a whole class may sign in at once."""

    def encode(self, password: str, salt: str) -> str:
        with HASHING_SLOTS:
            return super().encode(password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        with HASHING_SLOTS:
            return super().verify(password, encoded)
