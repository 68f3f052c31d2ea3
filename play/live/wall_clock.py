"""The current time in milliseconds, as the rules and the move log count it."""

import time


def now_ms() -> int:
    return time.time_ns() // 1_000_000
