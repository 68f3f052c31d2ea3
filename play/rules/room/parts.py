"""The parts of a page that the room adds to a game's own. Each is shown by the template partial that has its name."""

from typing import NamedTuple

from play.rules.base import CardFace
from play.rules.parts import Part, Person, Slot, Status


class TopBar(NamedTuple):
    game: str
    code: Slot[str]  # none while it is hidden
    round: int = 0
    rounds: int = 0
    table: int = 0


class ScoreRow(NamedTuple):
    person: Person
    score: int = 0
    mark: str = ""  # host, chair, out, offline, away, gone, waiting or withdrawn
    chair: bool = False
    boxes: tuple[int, int] | None = None  # ticked and shaded
    points: int = 0


class ScorePad(NamedTuple):
    rows: Slot[tuple[ScoreRow, ...]]
    absent: tuple[str, ...] = ()
    lobby: bool = False


class Timer(NamedTuple):
    """The page is sent only the time that is left, so a phone's own clock does not matter."""

    due: Slot[int]
    total: int


class WaitingFor(NamedTuple):
    """Kept to one line, so that nothing moves under a thumb as the others finish."""

    you: bool
    names: tuple[Slot[str], ...]
    more: int = 0


class Cover(NamedTuple):
    person: Person
    move: Slot[str]


class SharedPawn(NamedTuple):
    """The pawn, on a device that several share."""

    label: str
    takers: tuple[tuple[Person, Slot[str]], ...]
    open: bool


class SharedButton(NamedTuple):
    """One button for each of those who share a device."""

    label: str
    takers: tuple[tuple[Person, Slot[str]], ...]


class Rating(NamedTuple):
    prompt: Slot[str]
    sides: tuple[tuple[CardFace, bool | None], ...]
    code: Slot[str]


class Place(NamedTuple):
    rank: int
    person: Person
    score: int
    winner: bool
    gone: bool = False
    withdrawn: bool = False


class Podium(NamedTuple):
    places: Slot[tuple[Place, ...]]
    recap: str = ""
    practice: bool = False


class TableSummary(NamedTuple):
    """One table of a crowd, as anybody may see it."""

    number: int
    status: Status | None
    round: int
    rounds: int
    places: Slot[tuple[Place, ...]]
    skip: Slot[str] = ""
    waiting: Slot[tuple[Place, ...]] = ()  # latecomers
    recap: str = ""


class TablesOverview(NamedTuple):
    tables: Slot[tuple[TableSummary, ...]]
    people: int

    @classmethod
    def of(cls, tables: tuple[TableSummary, ...]) -> "TablesOverview":
        return cls(tables, sum(len(summary.places) + len(summary.waiting) for summary in tables))


class Consent(NamedTuple):
    seat: int
    name: str  # only where a device is shared
    declined: bool = False
    late: bool = False


class NewsLine(NamedTuple):
    number: Slot[int]
    message: str
    name: Slot[str]
    other: Slot[str]


class ChatLine(NamedTuple):
    person: Person
    text: Slot[str]


class Chat(NamedTuple):
    lines: Slot[tuple[ChatLine, ...]]


class ChatBox(NamedTuple):
    reactions: tuple[str, ...]


class GameRegions(NamedTuple):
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


class FrameRegions(NamedTuple):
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
