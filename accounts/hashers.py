import threading

from django.contrib.auth.hashers import Argon2PasswordHasher

HASHING_SLOTS = threading.BoundedSemaphore(2)


class Argon2(Argon2PasswordHasher):
    """Each hash takes 100 MB and each request has a thread, so a class that signs in together has to take turns."""

    def encode(self, password: str, salt: str) -> str:
        with HASHING_SLOTS:
            return super().encode(password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        with HASHING_SLOTS:
            return super().verify(password, encoded)
