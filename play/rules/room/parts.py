"""The page parts that a room adds to a game's own. Each is rendered by the template partial of the same name."""

from typing import NamedTuple

from play.rules.base import CardFace
from play.rules.parts import Part, Person, Slot, Status


class TopBar(NamedTuple):
    kind: str
    code: Slot[str]  # empty while it is hidden
    round: int = 0
    rounds: int = 0
    table: Slot[int] = 0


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
    """A countdown. `due` is in server time, which the page tracks, so a phone's own clock does not matter."""

    due: Slot[int]
    total: int


class WaitingFor(NamedTuple):
    """Who the table is waiting for. It is kept to one line, so that buttons do not shift as players finish."""

    you: bool
    names: tuple[Slot[str], ...]
    more: int = 0


class Cover(NamedTuple):
    """Hides a seat's secret on a shared device until that player taps it."""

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


class PlayAgain(NamedTuple):
    """The host's choice at the podium: the same game again, or another."""

    move: Slot[str]
    label: str
    code: str


class RatedSide(NamedTuple):
    face: CardFace
    choice: Slot[str]  # its moves, after the verb
    code: Slot[str]
    up: bool | None = None


class Rating(NamedTuple):
    """The thumbs up and down for each side played in the round, with the viewer's choices."""

    prompt: Slot[str]
    sides: Slot[tuple[RatedSide, ...]]


class Place(NamedTuple):
    rank: int
    person: Person
    score: int
    winner: bool
    gone: bool = False
    withdrawn: bool = False


class TableSummary(NamedTuple):
    """The public summary of one table in a room with several."""

    number: Slot[int]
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
    """The prompt that asks whether to play with black cards."""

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
    """The page regions that change with the game. Each field's name is a region's id."""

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
    moment: Part | None = None
    awards: Part | None = None
    verdict: Part | None = None
    laughs: Part | None = None
    bets: Part | None = None
    missed: Part | None = None
    nudge: Part | None = None
    approvals: Part | None = None


class FrameRegions(NamedTuple):
    """The page regions that change only with the party. Each field's name is a region's id."""

    me: Part | None = None
    invite: Part | None = None
    plan: Part | None = None
    explainer: Part | None = None
    absent_entry: Part | None = None
    news: Part | None = None
    chat: Part | None = None
    tools: Part | None = None
    roster: Part | None = None
    seats: Part | None = None
    companion_entry: Part | None = None
    offers: Part | None = None
    characters: Part | None = None
    card_count: Part | None = None
    card_entry: Part | None = None
    own_cards: Part | None = None
    card_review: Part | None = None
    card_keeping: Part | None = None
