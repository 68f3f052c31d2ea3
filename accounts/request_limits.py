"""What a view declares about its requests: which threads serve them, and how large a body they may have.

The server reads this before it reads the body. A view that declares nothing is a page, and takes a small form.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeVar

View = TypeVar("View")

SMALL_BYTES = 64 * 1024
LONG_FORM_BYTES = 1024 * 1024  # a tick on every card of the largest deck
FILE_BYTES = 16 * 1024 * 1024


class Work(Enum):
    """A kind of request. Each kind has its own threads, so that none waits behind another."""

    PAGE = auto()
    GAME = auto()
    PROBE = auto()
    STATIC = auto()
    PASSWORD = auto()
    HEAVY = auto()  # reads or makes a whole file
    LARGE_BODY = auto()  # chosen by the server, from the body's size


@dataclass(frozen=True, slots=True)
class Limits:
    """A decorator for a view, or a view's class: `@Limits(work=Work.HEAVY, body=FILE_BYTES, methods=("POST",))`.

    A body of more than `SMALL_BYTES` is read only from somebody who is signed in or has a token, unless `guests` is
    set. With `methods`, requests by any other method keep the defaults.
    """

    work: Work = Work.PAGE
    body: int = SMALL_BYTES
    guests: bool = False
    methods: tuple[str, ...] = ()

    def __call__(self, view: View) -> View:
        view.limits = self  # type: ignore[attr-defined]
        return view


def declared_by(view: Callable[..., object], method: str) -> Limits:
    limits: Limits | None = getattr(getattr(view, "view_class", view), "limits", None)
    return limits if limits and (not limits.methods or method in limits.methods) else Limits()
