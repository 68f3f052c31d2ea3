"""The parts of a page that the room adds to a game's own. Each is shown by the template partial that has its name."""

from typing import NamedTuple

from play.rules.base import Face
from play.rules.parts import Blank, Part, Person, Status


class Bar(NamedTuple):
    game: str
    code: Blank[str]  # none while it is hidden
    round: int = 0
    rounds: int = 0
    table: int = 0


class Row(NamedTuple):
    person: Person
    score: int = 0
    mark: str = ""  # host, chair, out, offline, away, gone, waiting or withdrawn
    chair: bool = False
    boxes: tuple[int, int] | None = None  # ticked and shaded
    points: int = 0


class Pad(NamedTuple):
    rows: Blank[tuple[Row, ...]]
    absent: tuple[str, ...] = ()
    lobby: bool = False


class Timer(NamedTuple):
    """The page is sent only the time that is left, so a phone's own clock does not matter."""

    due: Blank[int]
    total: int


class Awaited(NamedTuple):
    """Kept to one line, so that nothing moves under a thumb as the others finish."""

    you: bool
    names: tuple[Blank[str], ...]
    more: int = 0


class Cover(NamedTuple):
    person: Person
    move: Blank[str]


class WhoTookIt(NamedTuple):
    """The pawn, on a device that several share."""

    label: str
    takers: tuple[tuple[Person, Blank[str]], ...]
    open: bool


class EachOf(NamedTuple):
    """One button for each of those who share a device."""

    label: str
    takers: tuple[tuple[Person, Blank[str]], ...]


class Rating(NamedTuple):
    prompt: Blank[str]
    sides: tuple[tuple[Face, bool | None], ...]
    code: Blank[str]


class Place(NamedTuple):
    rank: int
    person: Person
    score: int
    winner: bool
    gone: bool = False
    withdrawn: bool = False


class Podium(NamedTuple):
    places: Blank[tuple[Place, ...]]
    recap: str = ""
    practice: bool = False


class Glance(NamedTuple):
    """One table of a crowd, as anybody may see it."""

    number: int
    status: Status | None
    round: int
    rounds: int
    places: Blank[tuple[Place, ...]]
    skip: Blank[str] = ""
    waiting: Blank[tuple[Place, ...]] = ()  # latecomers
    recap: str = ""


class Overview(NamedTuple):
    tables: Blank[tuple[Glance, ...]]
    people: int

    @classmethod
    def of(cls, tables: tuple[Glance, ...]) -> "Overview":
        return cls(tables, sum(len(glance.places) + len(glance.waiting) for glance in tables))


class Consent(NamedTuple):
    seat: int
    name: str  # only where a device is shared
    declined: bool = False
    late: bool = False


class Notice(NamedTuple):
    number: Blank[int]
    message: str
    name: Blank[str]
    other: Blank[str]


class Remark(NamedTuple):
    person: Person
    text: Blank[str]


class Chat(NamedTuple):
    lines: Blank[tuple[Remark, ...]]


class ChatBox(NamedTuple):
    reactions: tuple[str, ...]


class Play(NamedTuple):
    """The regions that follow the game. Each field is the id of one."""

    bar: Part | None = None
    pad: Part | None = None
    status: Part | None = None
    timer: Part | None = None
    tip: Part | None = None
    story: Part | None = None
    secret: Part | None = None
    prompt: Part | None = None
    entry: Part | None = None
    extra: Part | None = None
    pawn: Part | None = None
    awaited: Part | None = None
    skip: Part | None = None
    rating: Part | None = None
    notes: Part | None = None
    note_entry: Part | None = None
    chat_entry: Part | None = None
    cover: Part | None = None


class Frame(NamedTuple):
    """The regions that only follow the party."""

    me: Part | None = None
    invite: Part | None = None
    plan: Part | None = None
    absent_entry: Part | None = None
    news: Part | None = None
    chat: Part | None = None
    tools: Part | None = None
    roster: Part | None = None
    seats: Part | None = None
    companion_entry: Part | None = None
    offers: Part | None = None
