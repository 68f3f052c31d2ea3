"""An in-memory cache of exported files, limited by size."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from decks.core import connections

CACHE_BYTES = 64 << 20


@dataclass(frozen=True, slots=True)
class ExportFile:
    data: bytes
    missing: str = ""  # characters that a PDF could not print


class ExportCache:
    """An LRU cache of at most `room` bytes.

    Django's caches limit the number of entries, and a file may be anything from a few bytes to 16 MB.
    """

    def __init__(self, room: int) -> None:
        self.room, self.used_bytes = room, 0
        self.files: OrderedDict[str, ExportFile] = OrderedDict()
        self.key_locks: dict[str, threading.Lock] = {}
        self.lock = threading.Lock()

    def get(self, key: str, make: Callable[[], ExportFile]) -> ExportFile:
        """The cached file, or else the result of `make()`. Concurrent callers for one key wait for the first."""
        with self.lock:
            key_lock = self.key_locks.setdefault(key, threading.Lock())
        if key_lock.locked():
            connections.release()
        try:
            with key_lock:
                file = self.files.get(key) or make()
                self.keep(key, file)
                return file
        finally:
            with self.lock:
                self.key_locks.pop(key, None)

    def keep(self, key: str, file: ExportFile) -> None:
        with self.lock:
            if key not in self.files:
                self.files[key] = file
                self.used_bytes += self.cost(file)
            self.files.move_to_end(key)
            while self.used_bytes > self.room:
                self.used_bytes -= self.cost(self.files.popitem(last=False)[1])

    @staticmethod
    def cost(file: ExportFile) -> int:
        return len(file.data) + 512  # allows for the key and the objects around the data


export_cache = ExportCache(CACHE_BYTES)
