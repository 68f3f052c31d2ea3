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
    """The files last asked for. Django's caches count entries, and one of ours may be a few bytes or 16 MB."""

    def __init__(self, room: int) -> None:
        self.room, self.used = room, 0
        self.files: OrderedDict[str, ExportFile] = OrderedDict()
        self.making: dict[str, threading.Lock] = {}
        self.lock = threading.Lock()

    def get(self, key: str, make: Callable[[], ExportFile]) -> ExportFile:
        """Those who ask for one file at once wait for the first of them to make it."""
        with self.lock:
            turn = self.making.setdefault(key, threading.Lock())
        if turn.locked():
            connections.release()
        try:
            with turn:
                file = self.files.get(key) or make()
                self.keep(key, file)
                return file
        finally:
            with self.lock:
                self.making.pop(key, None)

    def keep(self, key: str, file: ExportFile) -> None:
        with self.lock:
            if key not in self.files:
                self.files[key] = file
                self.used += self.cost(file)
            self.files.move_to_end(key)
            while self.used > self.room:
                self.used -= self.cost(self.files.popitem(last=False)[1])

    @staticmethod
    def cost(file: ExportFile) -> int:
        return len(file.data) + 512  # with its key and its wrapping


export_cache = ExportCache(CACHE_BYTES)
