"""Builds the page regions around a game: the invitation, the setup summary, the chat and the menu."""

from typing import NamedTuple

from play.rules.parts import Part, Person, Slot
from play.rules.room import host_handover, lobby, seating
from play.rules.room.moves import table_of
from play.rules.room.parts import Chat, ChatLine, FrameRegions, NewsLine
from play.rules.room.state import CHAT_LINES, Member, Room

SUGGEST_ABSENT_BELOW = 5


class OwnNames(NamedTuple):
    """The members whose seats this device holds."""

    people: tuple[Person, ...]
    host: bool


class Invite(NamedTuple):
    code: str  # empty while it is hidden
    address: str
    locked: bool
    host: bool = False


class SetupSummary(NamedTuple):
    code: str
    host: bool
    group: str
    decks: tuple[str, ...]
    cards: int
    missing: int
    black_would_help: bool
    fresh: int | None  # sides not yet asked; None until some have been asked
    repeats: bool
    minutes: int
    sides: str
    timers: str
    turns: int
    answered: tuple[int, int] | None  # how many have answered about black cards, and out of how many
    classroom: bool
    absent: tuple[str, ...]
    robots: bool
    notes_off: bool


class AbsentBox(NamedTuple):
    """The host's form for adding an absent Target."""


class HostTools(NamedTuple):
    code: str
    phase: str
    games: int
    paused: bool
    locked: bool
    hidden: bool
    crowd: bool
    group: str
    practice: bool
    notes: bool | None  # whether notes are on; None where the host cannot switch them
    may_close: bool
    may_save: bool  # as a group


class RosterRow(NamedTuple):
    code: str
    person: Person
    plays: bool
    online: bool
    host: bool
    own: bool
    protected: bool
    renamable: bool
    movable: bool
    table: int
    tables: int


class Roster(NamedTuple):
    guests: Slot[tuple[RosterRow, ...]]


class OwnSeat(NamedTuple):
    person: Person
    may_sit: bool
    may_watch: bool
    may_reclaim: bool
    may_reconsider: bool


class OwnSeats(NamedTuple):
    seats: tuple[OwnSeat, ...]
    code: str


class CompanionBox(NamedTuple):
    """The form for adding another player on this device."""


class SeatRequest(NamedTuple):
    number: Slot[int]
    person: Person
    online: bool


class ScreenRequest(NamedTuple):
    number: Slot[int]


class TakeHosting(NamedTuple):
    seat: int
    host: Person


class SplitOffer(NamedTuple):
    unseated: int
    seats: int


class Offers(NamedTuple):
    """Prompts that are shown prominently but do not block the game, such as a request for a seat."""

    offers: Slot[tuple[Part, ...]]


def person_of(member: Member) -> Person:
    return Person(member.seat, member.name, member.bot)


class FrameViews:
    """Builds each viewer's `FrameRegions` for one state of the party. Shared parts are computed once."""

    def __init__(self, room: Room) -> None:
        self.room, party = room, room.party
        self.phase, self.split = room.phase, () if room.tables else seating.split_players(party)
        self.has_free_seat = len(party.players) < party.setup.capacity
        self.chats: dict[int, Chat | None] = {}
        self.public = FrameRegions(news=party.news and NewsLine(*party.news))
        if not room.tables:
            invite = Invite(*(("", "") if party.code_hidden else (party.code, party.address)), party.locked)
            self.public = self.public._replace(invite=None if party.practice else invite, plan=setup_summary(room))

    def of(self, held: tuple[Member, ...], *, needs_consent: bool) -> FrameRegions:
        """The regions for a device that holds these members, or for the shared screen if it holds none.

        A viewer who has yet to consent to this game's black cards gets no chat.
        """
        party, number = self.room.party, table_of(self.room, held) if len(self.room.tables) > 1 else 0
        frame = self.public._replace(chat=None if needs_consent else self.chat(number))
        if not held:
            return frame
        host = next((member for member in held if member.seat == party.host), None)
        frame = frame._replace(
            me=OwnNames(tuple(map(person_of, held)), bool(host)),
            seats=OwnSeats(tuple(map(self.own_seat, held)), party.code),
            companion_entry=CompanionBox() if self.has_free_seat and not party.practice else None,
            offers=self.offers(held, hosting=bool(host)),
        )
        if host is None:
            return frame
        crowd = bool(party.setup.table_size)
        tools = HostTools(
            party.code,
            self.phase,
            party.games,
            party.paused,
            party.locked,
            party.code_hidden,
            crowd,
            party.group,
            party.practice,
            not party.setup.notes_off if party.classroom else None,
            may_close=host_handover.may_close(party),
            may_save=not party.absent_host,
        )
        frame = frame._replace(tools=tools, roster=self.roster(host))
        if isinstance(frame.plan, SetupSummary):
            absent = AbsentBox() if party.setup.rules.ABSENT_TARGETS else None
            frame = frame._replace(plan=frame.plan._replace(host=True), absent_entry=absent)
        if isinstance(frame.invite, Invite):
            frame = frame._replace(invite=frame.invite._replace(host=True))
        return frame

    def offers(self, held: tuple[Member, ...], *, hosting: bool) -> Offers | None:
        party, offers = self.room.party, list[Part]()
        if hosting:
            for request in party.requests:
                if member := party.member(request.seat):
                    offers.append(SeatRequest(request.number, person_of(member), member.online))
                elif party.locked:
                    offers.append(ScreenRequest(request.number))
            unseated = len(lobby.waiting_for_seats(party))
            too_many = len(party.players) + unseated > party.setup.capacity
            if too_many and not (self.room.tables or party.setup.table_size):
                offers.append(SplitOffer(unseated, party.setup.capacity))
        elif party.hosting_open and (host := party.member(party.host)):
            takers = [member.seat for member in held if host_handover.may_take_hosting(party, member)]
            offers += [TakeHosting(seat, person_of(host)) for seat in takers[:1]]
        return Offers(tuple(offers)) if offers else None

    def chat(self, table: int) -> Chat | None:
        if table not in self.chats:
            lines = [line for line in self.room.party.chat if line.table in (0, table)][-CHAT_LINES:]
            newest_first = tuple(ChatLine(Person(line.seat, line.name), line.text) for line in reversed(lines))
            self.chats[table] = Chat(newest_first) if newest_first else None
        return self.chats[table]

    def own_seat(self, member: Member) -> OwnSeat:
        party, in_lobby = self.room.party, not self.room.tables
        return OwnSeat(
            person_of(member),
            may_sit=not member.plays and self.has_free_seat,
            may_watch=member.plays and in_lobby,
            may_reclaim=member.cohost and member.seat != party.host,
            may_reconsider=in_lobby and party.setup.black and member.consent is not None,
        )

    def roster(self, host: Member) -> Roster:
        party = self.room.party
        tables = len(self.split) if party.setup.table_size else 0
        numbers = {member.seat: number for number, seated in enumerate(self.split, 1) for member in seated}
        return Roster(
            tuple(
                RosterRow(
                    party.code,
                    person_of(member),
                    member.plays,
                    member.online,
                    host=member is host,
                    own=member.device == host.device,
                    protected=host_handover.is_protected(party, member),
                    renamable=party.classroom,
                    movable=member.plays and not self.room.tables,
                    table=numbers.get(member.seat, member.table) if party.setup.table_size else 0,
                    tables=tables,
                )
                for member in party.members
                if not member.gone
            )
        )


def setup_summary(room: Room) -> SetupSummary:
    party, setup, supply = room.party, room.party.setup, room.party.setup.supply
    people = [member for member in party.players if not member.bot]
    answered = sum(member.consent is not None for member in people), len(people)
    return SetupSummary(
        party.code,
        host=False,
        group=party.group,
        decks=tuple(source.title for source in setup.sources),
        cards=supply.cards,
        missing=lobby.plain_cards_missing(party),
        black_would_help=lobby.cards_missing(party) < lobby.plain_cards_missing(party),
        fresh=supply.sides if supply.asked else None,
        repeats=bool(supply.asked) and supply.fresh < lobby.cards_wanted(party),
        minutes=lobby.estimated_minutes(party),
        sides=setup.sides,
        timers=setup.timers,
        turns=setup.options.turns,
        answered=answered if setup.black else None,
        classroom=party.classroom,
        absent=setup.absent,
        robots=bool(setup.rules.decide) and len(party.players) < setup.capacity,
        notes_off=setup.notes_off,
    )
