"""The counts in the account menu. A higher app registers its own.

They are read once for a request, before a cached page is looked up, and are part of its key. So their tables need no
write stamp, and a count is never stale.
"""

from collections.abc import Callable

from django.http import HttpRequest

from accounts import notices


def count_notices(request: HttpRequest) -> int:
    return notices.unread_count(request.user) if request.user.is_authenticated else 0


counters: dict[str, Callable[[HttpRequest], int]] = {"notices": count_notices}


def register_count(name: str, count: Callable[[HttpRequest], int]) -> None:
    """Add a count. It is called for visitors too, and must make no query for one whom it knows nothing of."""
    counters[name] = count


def counts(request: HttpRequest) -> dict[str, int]:
    if "menu_counts" not in vars(request):
        vars(request)["menu_counts"] = {name: count(request) for name, count in counters.items()}
    found: dict[str, int] = vars(request)["menu_counts"]
    return found
