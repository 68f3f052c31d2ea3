"""What a room's log is made of. Anything that the rules cannot work out, such as a seed, arrives in one of these."""

from typing import NamedTuple

from play.rules.base import Shape
from play.rules.room.state import Setup, Supply, Who


class Act(NamedTuple):
    """A form's fields: `move` is `verb:prompt:choice`, and a shared device may add `:seat`."""

    who: Who
    move: str
    text: str = ""
    nonce: str = ""


class Join(NamedTuple):
    who: Who
    name: str
    watching: bool = False
    cohost: bool = False


class Screen(NamedTuple):
    """A device opens the shared screen, or agrees there to black cards."""

    who: Who
    consent: bool = False


class Configure(NamedTuple):
    who: Who
    setup: Setup


class Stock(NamedTuple):
    supply: Supply


class Start(NamedTuple):
    who: Who
    prompt: str
    pool: str
    shape: Shape
    black: bool
    seed: str
    nonce: str = ""


class Presence(NamedTuple):
    process: str
    arrived: tuple[int, ...] = ()
    left: tuple[int, ...] = ()


class Lapse(NamedTuple):
    """A process has died, so those who were connected to it have been offline since its last heartbeat."""

    process: str
    since: int


class Resume(NamedTuple):
    """No process could serve from `start` to `end`."""

    start: int
    end: int


class Tick(NamedTuple):
    pass


class Claim(NamedTuple):
    who: Who
    seat: int
    transfers: int


class Identify(NamedTuple):
    """A guest has signed in."""

    who: Who


class Expel(NamedTuple):
    """An account has been suspended or deleted."""

    user: int


class Regroup(NamedTuple):
    """The room has been saved as a group."""

    name: str


Event = (
    Act
    | Join
    | Screen
    | Configure
    | Stock
    | Start
    | Presence
    | Lapse
    | Resume
    | Tick
    | Claim
    | Identify
    | Expel
    | Regroup
)
