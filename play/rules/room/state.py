"""A room's state, as immutable values. Field names are stored in snapshots, so they must not change."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from play.rules.awards import Award
from play.rules.base import CardFace, Move
from play.rules.games import GAMES, Rules
from play.rules.match import Match
from play.rules.typed import TypedText

MAX_NAME = 24
MAX_CHAT = 200
MAX_WATCHERS = 200
MAX_CROWD = 200
CHAT_LINES = 30
OFFLINE_GRACE_MS = 30_000  # how long a game waits for an offline player or host
HOST_GRACE_MS = 120_000  # how long a host may be offline between games before any player may take over
LIVE = "live"
HOUR_MS = 3_600_000
STEP_MS = {"12h": 12 * HOUR_MS, "1d": 24 * HOUR_MS, "3d": 72 * HOUR_MS}  # each step's time in a game by turns


class Identity(NamedTuple):
    """A browser, and the account that is signed in on it, if any."""

    device: str
    user: int = 0


@dataclass(frozen=True)
class DeckSource:
    """A deck that the pool is made from. It is read with the rights of whoever chose it."""

    deck: int
    title: str
    chooser: int = 0
    draft: bool = False
    filler: int = 0  # if set, the deck only tops the pool up, with this many cards
    link: str = ""  # the slug that it was chosen by, which is what grants access to a deck shared by link


@dataclass(frozen=True)
class CardSupply:
    """The card counts of the chosen decks, as last computed."""

    cards: int = 0
    black: int = 0  # black cards, which `cards` leaves out
    fresh: int = 0  # cards with a side that has not been asked here
    sides: int = 0  # sides that have not been asked here
    asked: int = 0  # sides that have been asked here
    themes: tuple[str, ...] = ()  # the wanted tags that some card carries, black cards aside
    unavailable: tuple[str, ...] = ()  # the titles of the chosen decks that can no longer be played


@dataclass(frozen=True)
class Setup:
    """The host's choices for the next game."""

    kind: str
    options: Any
    sources: tuple[DeckSource, ...]
    sides: str
    timers: str = "relaxed"
    off: tuple[str, ...] = ()  # keys of cards that are switched off
    absent: tuple[str, ...] = ()  # names of absent Targets
    minutes: int = 0
    rounds: int = 0
    black: bool = False  # black cards are proposed
    table_size: int = 0  # players per table; 0 keeps everyone at one table
    uncounted: bool = False
    supply: CardSupply = CardSupply()
    notes_off: bool = False
    tags: tuple[str, ...] = ()  # the themes to play, and with a leading "-" those to leave out
    audience: str = ""  # who is playing; empty for anyone
    pace: str = LIVE  # or a key of `STEP_MS`
    own_cards: str = "on"  # whether players write cards: `on`, `off`, or `approve` if the host reads them first
    word_filter: bool | None = None  # None leaves it to `Party.filters_words`
    approve_answers: bool = False

    @property
    def rules(self) -> Rules:
        return GAMES[self.kind]

    @property
    def by_turns(self) -> bool:
        return self.pace != LIVE

    @property
    def seats(self) -> tuple[int, int]:
        """The fewest and the most players at one table."""
        fewest, most = self.rules.SEATS
        return fewest, most - len(self.absent)

    @property
    def capacity(self) -> int:
        return MAX_CROWD if self.table_size else self.seats[1]


@dataclass(frozen=True)
class Member:
    """A player, watcher or computer player. `seat` is their id in the room."""

    seat: int
    name: str
    device: str
    user: int = 0
    plays: bool = False
    bot: bool = False
    companion: bool = False  # plays on somebody else's device, so is not the account signed in there
    cohost: bool = False  # opened the room or hosts its group: may take the hosting, and no stand-in may remove them
    opener: bool = False  # opened the room before it had a group, so stays a co-host whoever hosts the group
    via: str = ""  # the id of the server process that they are connected to; empty while offline
    offline_since: int = 0
    gone: bool = False
    played: bool = False  # left this game once, and stays listed for its results
    consent: bool | None = None  # to black cards; None until they answer
    table: int = 0  # counted from 1, once tables are fixed
    transfers: int = 0  # rises with each link for moving the seat, so that only the newest works, and only once
    moved: bool = False  # the seat was moved, so only its device holds it, and signing in to its account is not enough
    benched: bool = False  # watches only because there was no seat, and takes one when the lobby has more
    character: str = ""  # empty if it is the one that goes with the seat's number
    favourite: str = ""  # the character that they picked or came with, which they have unless it is taken

    @property
    def online(self) -> bool:
        return self.bot or bool(self.via)


class AdmissionRequest(NamedTuple):
    """A device's pending request to the host: for a seat, or if `seat` is 0, to be a shared screen."""

    number: int
    who: Identity
    seat: int = 0


class News(NamedTuple):
    """The room's latest announcement, such as who has joined."""

    number: int
    message: str
    name: str = ""
    other: str = ""


class ChatMessage(NamedTuple):
    seat: int
    name: str
    text: str
    table: int = 0
    user: int = 0


class StruckText(NamedTuple):
    """A text that the host has struck. No view shows it, but a report on the room gives it to the moderators."""

    typed: TypedText
    name: str = ""
    writer: Identity | None = None


class HeldAnswer(NamedTuple):
    """A typed answer that waits for the host's approval, or that they have sent back."""

    number: int
    seat: int
    move: Move
    since: int  # 0 while the game is held up
    returned: bool = False


@dataclass(frozen=True)
class OwnCard:
    """A card that a player has written in the lobby. A new wording gets a new number."""

    number: int
    seat: int
    kind: str
    text: str
    withheld: bool = False  # from being kept after the game
    shown: bool = False  # to a host, for approval
    passed: bool | None = None
    judge: int = 0  # the host who passed or rejected it
    left_on: str = ""  # the device of a writer who has left, which gets it back on joining again


@dataclass(frozen=True)
class Party:
    """All of a room's state except its games.

    A move in a game leaves it unchanged, so the other tables' views need not be rebuilt.
    """

    code: str
    address: str
    setup: Setup
    classroom: bool = False
    practice: bool = False
    group: str = ""  # the name of the group that meets here
    members: tuple[Member, ...] = ()  # clockwise
    seats_given: int = 0
    host: int = 0
    absent_host: int = 0  # lost the hosting by being offline, and gets it back on returning
    hosting_open: bool = False  # the host has been offline for so long that any player may take over
    locked: bool = False
    code_hidden: bool = False
    paused: bool = False
    banned: tuple[Identity, ...] = ()
    screens: tuple[tuple[str, bool], ...] = ()  # each device, and whether it has agreed to black cards
    requests: tuple[AdmissionRequest, ...] = ()
    requests_made: int = 0
    news: News | None = None
    chat: tuple[ChatMessage, ...] = ()
    games: int = 0
    pool: str = ""
    black: bool = False  # this game's pool has black cards
    own_cards: tuple[OwnCard, ...] = ()  # written for the next game
    cards_written: int = 0
    cards_to_keep: bool = False  # players wrote cards for this game that its host may keep
    language: str = ""  # its opener's, which tells the word filter how to take a word like "bite"
    struck: tuple[StruckText, ...] = ()
    expelled: tuple[int, ...] = ()  # the accounts among `banned` that were suspended or deleted

    def member(self, seat: int) -> Member | None:
        for member in self.members:
            if member.seat == seat:
                return member
        return None

    def held_by(self, who: Identity) -> tuple[Member, ...]:
        """The members whose seats this device or account holds."""
        device, user = who
        held = [m for m in self.members if (m.device == device or (m.user == user > 0 and not m.moved)) and not m.gone]
        return tuple(held)

    def is_hosted_by(self, who: Identity) -> bool:
        return any(member.seat == self.host for member in self.held_by(who))

    def bans_on(self, who: Identity) -> list[Identity]:
        """The bans that keep somebody out. An expelled account that is signed in has been reinstated."""
        bans = [out for out in self.banned if out.device == who.device or (who.user and out.user == who.user)]
        return [out for out in bans if not (out.user == who.user and who.user in self.expelled)]

    @property
    def banned_users(self) -> set[int]:
        """The accounts that the host has banned."""
        return {who.user for who in self.banned}.difference(self.expelled)

    def without_expelled(self, user: int) -> "Party":
        return replace(self, expelled=tuple(other for other in self.expelled if other != user))

    def is_banned(self, who: Identity) -> bool:
        return bool(self.bans_on(who))

    @property
    def players(self) -> tuple[Member, ...]:
        return tuple([member for member in self.members if member.plays and not member.gone])

    @property
    def all_agree(self) -> bool:
        """Whether black cards are proposed and allowed, and every player has consented."""
        return self.setup.black and not self.classroom and all(m.bot or m.consent for m in self.players)

    @property
    def for_class_or_work(self) -> bool:
        return self.classroom or self.setup.audience in ("class", "work")

    @property
    def filters_words(self) -> bool:
        """Whether the word filter is on. Until a host switches it, it is on for a class or for work."""
        return self.for_class_or_work if self.setup.word_filter is None else self.setup.word_filter

    def with_member(self, seat: int, **changes: Any) -> "Party":
        return replace(self, members=tuple(replace(m, **changes) if m.seat == seat else m for m in self.members))

    def with_news(self, message: str, name: str = "", other: str = "") -> "Party":
        return replace(self, news=News(self.news.number + 1 if self.news else 1, message, name, other))


@dataclass(frozen=True)
class Clock:
    """The timer for one `Wait`, identified by its key. Times are in milliseconds."""

    key: str = ""
    total: int = 0  # 0 with timers off
    due: int = 0
    woke: int = 0  # when it was started or last resumed
    uncovered: tuple[int, ...] = ()  # seats on shared devices whose owner has the device in hand
    extended: bool = False  # by turns: its deadline has been put back after an outage, which happens only once


@dataclass(frozen=True)
class Table:
    """One game in a room, with its clock."""

    key: str  # names the game in results and recaps
    game: Any
    clock: Clock = Clock()
    parked: tuple[tuple[Clock, int], ...] = ()  # interrupted clocks, with the time that each had left
    stopped: int = 0  # when the clock was stopped; 0 while it runs
    ends: int = 0  # the game's time limit, if any: the round under way at this time is the last
    alarm: int = 0  # the next deadline; 0 if there is none
    ready: tuple[int, ...] = ()
    thumbs: tuple[tuple[int, CardFace, bool], ...] = ()
    skips: int = 0
    withdrawn: tuple[int, ...] = ()  # seats whose names the podium leaves out
    awards: tuple[Award, ...] | None = None  # None until they have been worked out, once the game is over
    bets: tuple[tuple[int, int | str], ...] = ()  # this round's side bets: each seat, and what it bet on
    laughs: tuple[tuple[str, tuple[int, ...]], ...] = ()  # this round's: each answer's key, and the seats that laughed
    passed: tuple[Any, ...] = ()  # by turns: the `Table` at each reveal just passed, so that its round is stored
    seen: tuple[tuple[int, int], ...] = ()  # by turns: each seat, with the last round whose reveal it has seen
    nudged: tuple[str, ...] = ()  # by turns: the prompts of this round's nudges
    held: tuple[HeldAnswer, ...] = ()
    answers_held: int = 0
    approved: int = 0  # when the host last let an answer through

    @property
    def match(self) -> Match:
        match: Match = self.game.match
        return match

    @property
    def over(self) -> bool:
        return self.game.match.winners is not None

    @property
    def unapproved(self) -> tuple[HeldAnswer, ...]:
        return tuple([answer for answer in self.held if not answer.returned])

    def with_match(self, match: Match) -> "Table":
        return replace(self, game=replace(self.game, match=match))


@dataclass(frozen=True)
class Room:
    party: Party
    tables: tuple[Table, ...] = ()
    resumed: int = 0  # outages before this time have already been applied
    # The nonces of each device's latest moves, to recognise a move that a browser resends after getting no reply.
    nonces: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def phase(self) -> str:
        if not self.tables:
            return "lobby"
        for table in self.tables:
            if not table.over:
                return "playing"
        return "over"

    def has_seen_nonce(self, who: Identity, nonce: str) -> bool:
        return bool(nonce) and nonce in dict(self.nonces).get(who.device, ())

    def with_party(self, party: Party) -> "Room":
        return self if party == self.party else replace(self, party=party)

    def with_table(self, number: int, table: Table) -> "Room":
        return replace(self, tables=(*self.tables[: number - 1], table, *self.tables[number:]))
