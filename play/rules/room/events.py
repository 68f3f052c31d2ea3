"""What a room's log is made of. Anything that the rules cannot work out, such as a seed, arrives in one of these."""

from typing import NamedTuple

from play.rules.base import PoolShape
from play.rules.room.state import CardSupply, Identity, Setup


class Act(NamedTuple):
    """A form's fields: `move` is `verb:prompt:choice`, and a shared device may add `:seat`."""

    who: Identity
    move: str
    text: str = ""
    nonce: str = ""


class Join(NamedTuple):
    who: Identity
    name: str
    watching: bool = False
    cohost: bool = False


class ScreenRefused(NamedTuple):
    """A locked room has kept out a device that wants to be the shared screen, so the host is asked."""

    who: Identity


class OpenScreen(NamedTuple):
    """A device opens the shared screen, or agrees there to black cards."""

    who: Identity
    consent: bool = False


class Configure(NamedTuple):
    who: Identity
    setup: Setup


class SetSupply(NamedTuple):
    supply: CardSupply


class Start(NamedTuple):
    who: Identity
    prompt: str
    pool: str
    shape: PoolShape
    black: bool
    seed: str
    nonce: str = ""


class Presence(NamedTuple):
    process: str
    arrived: tuple[int, ...] = ()
    left: tuple[int, ...] = ()


class ProcessDied(NamedTuple):
    """A process has died, so those who were connected to it have been offline since its last heartbeat."""

    process: str
    since: int


class Outage(NamedTuple):
    """No process could serve from `start` to `end`."""

    start: int
    end: int


class Tick(NamedTuple):
    pass


class ClaimSeat(NamedTuple):
    who: Identity
    seat: int
    transfers: int


class LinkAccount(NamedTuple):
    """A guest has signed in."""

    who: Identity


class ExpelAccount(NamedTuple):
    """An account has been suspended or deleted."""

    user: int


class SetGroupName(NamedTuple):
    """The room has been saved as a group."""

    name: str


class SetHosts(NamedTuple):
    """The accounts that may host the room's group, as the database has them now."""

    users: tuple[int, ...]


class AskSeat(NamedTuple):
    """A browser with no seat asks for the one with this name. An empty name takes the request back."""

    who: Identity
    name: str


class SetAddress(NamedTuple):
    """The host picks the address that the QR code leads to."""

    who: Identity
    address: str


class TakeDown(NamedTuple):
    """These cards of the pool have been taken down, and may not be dealt again."""

    pool: str
    cards: tuple[int, ...]


class Withdraw(NamedTuple):
    """A player has taken their name out of a finished game."""

    game: str
    seat: int


Event = (
    Act
    | Join
    | OpenScreen
    | ScreenRefused
    | Configure
    | SetSupply
    | Start
    | Presence
    | ProcessDied
    | Outage
    | Tick
    | ClaimSeat
    | LinkAccount
    | ExpelAccount
    | SetGroupName
    | SetHosts
    | AskSeat
    | SetAddress
    | TakeDown
    | Withdraw
)
