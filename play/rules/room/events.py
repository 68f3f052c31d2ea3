"""The events in a room's move log. Every input that the rules cannot compute, such as a seed, arrives in one."""

from typing import NamedTuple

from play.rules.awards import Award
from play.rules.base import PoolShape
from play.rules.room.state import CardSupply, Identity, Setup
from play.rules.typed import TypedText


class Act(NamedTuple):
    """A move submitted by a form. `move` is `verb:prompt:choice`, and a shared device may add `:seat`."""

    who: Identity
    move: str
    text: str = ""
    nonce: str = ""
    tapped: bool = False  # the text is one of its card's choices. Only a room that screens text works this out.


class Join(NamedTuple):
    who: Identity
    name: str
    watching: bool = False
    cohost: bool = False
    character: str = ""  # the one that they would like


class ScreenRefused(NamedTuple):
    """A locked room has refused a device as a shared screen, so the host is asked to let it in."""

    who: Identity


class OpenScreen(NamedTuple):
    """A device opens the shared screen, or consents on it to black cards."""

    who: Identity
    consent: bool = False


class Configure(NamedTuple):
    who: Identity
    setup: Setup


class SetSupply(NamedTuple):
    """The chosen decks have been counted again."""

    supply: CardSupply


class Start(NamedTuple):
    who: Identity
    prompt: str
    pool: str
    shape: PoolShape
    black: bool
    seed: str
    nonce: str = ""
    own_cards: tuple[int, ...] = ()  # the numbers of the players' cards that the pool was built with


class Presence(NamedTuple):
    """Seats that have connected to a server process, or disconnected from it."""

    process: str
    arrived: tuple[int, ...] = ()
    left: tuple[int, ...] = ()


class ProcessDied(NamedTuple):
    """A server process has died. Its members count as offline since its last heartbeat."""

    process: str
    since: int


class Outage(NamedTuple):
    """The whole server was down from `start` to `end`."""

    start: int
    end: int


class Tick(NamedTuple):
    """A deadline has passed."""


class ClaimSeat(NamedTuple):
    """A device uses a link that moves a seat to it. The link is valid while `transfers` matches the member's."""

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
    """The room's group has been created or renamed. An empty name means that it has been deleted."""

    name: str


class SetHosts(NamedTuple):
    """The accounts that may host the room's group, as the database has them now."""

    users: tuple[int, ...]


class AskSeat(NamedTuple):
    """A browser with no seat asks the host for the seat with this name. An empty name cancels the request."""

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


class SetAwards(NamedTuple):
    """A finished game's awards have been worked out."""

    game: str
    awards: tuple[Award, ...]


class Strike(NamedTuple):
    """The host has struck these texts. A recap's host need not be the room's any more, so the rules do not ask."""

    who: Identity
    texts: tuple[TypedText, ...]
    nonce: str = ""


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
    | SetAwards
    | Strike
)
