"""The current time in milliseconds, as the rules and the move log count it."""

import time
from datetime import UTC, datetime


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def as_datetime(millis: int) -> datetime:
    return datetime.fromtimestamp(millis / 1000, UTC)
