"""Builds the page regions around a game: the invitation, the setup summary, the chat and the menu."""

from functools import cached_property
from typing import NamedTuple

from play.rules.parts import Part, People, Person, Slot
from play.rules.room import host_handover, lobby, seating, striking
from play.rules.room.character_picking import character_of, in_use
from play.rules.room.character_view import CharacterPickers, picker_for
from play.rules.room.own_card_view import OwnCardViews
from play.rules.room.parts import Chat, ChatLine, FrameRegions, NewsLine
from play.rules.room.state import CHAT_LINES, Member, Party, Room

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
    pace: str
    turns: int
    answered: tuple[int, int] | None  # how many have answered about black cards, and out of how many
    classroom: bool
    absent: tuple[str, ...]
    robots: bool
    notes_off: bool
    themes: tuple[str, ...]
    word_filter: bool = False
    approves_answers: bool = False
    unavailable: tuple[str, ...] = ()


class Explainer(NamedTuple):
    """The game's aim and scoring, in three pictures."""

    kind: str
    by_turns: bool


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
    word_filter: bool = False
    approves_answers: bool | None = None  # None in a game whose answers are not words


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
    table: Slot[int]
    new_table: Slot[int]  # the number that one more table would have, in a crowd's lobby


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
    return Person(member.seat, member.name, member.bot, character_of(member))


def chat_at(party: Party, table: int) -> Chat | None:
    """The latest lines of chat that a table sees, newest first."""
    lines = [line for line in party.chat if line.table in (0, table)][-CHAT_LINES:]
    speakers = {line.seat for line in lines}
    faces = {member.seat: character_of(member) for member in party.members if member.seat in speakers}
    newest_first = tuple(
        [ChatLine(Person(line.seat, line.name, False, faces.get(line.seat, "")), line.text) for line in reversed(lines)]
    )
    return Chat(newest_first) if newest_first else None


class FrameViews:
    """Builds each viewer's `FrameRegions`, but for the chat. Shared parts are computed once, when first needed."""

    def __init__(self, room: Room) -> None:
        self.party, self.phase = room.party, room.phase
        self.own_cards = OwnCardViews(room)

    @cached_property
    def people(self) -> People:
        return {member.seat: person_of(member) for member in self.party.members}

    @cached_property
    def offline(self) -> frozenset[int]:
        members = () if self.party.setup.by_turns else self.party.members
        return frozenset(member.seat for member in members if not member.online)

    @cached_property
    def split(self) -> seating.Tables:
        """The players at each table of the lobby."""
        return seating.split_players(self.party) if self.phase == "lobby" else ()

    @cached_property
    def table_numbers(self) -> dict[int, int]:
        """Each player's table in the lobby, by seat."""
        return {member.seat: number for number, seated in enumerate(self.split, 1) for member in seated}

    @cached_property
    def characters_in_use(self) -> dict[int, frozenset[str]]:
        return in_use(self.party, self.split)

    @cached_property
    def has_free_seat(self) -> bool:
        return len(self.party.players) < self.party.setup.capacity

    @cached_property
    def public(self) -> FrameRegions:
        party = self.party
        frame = FrameRegions(news=party.news and NewsLine(*party.news))
        if self.phase != "lobby":
            return frame
        frame = frame._replace(explainer=Explainer(party.setup.kind, party.setup.by_turns))
        frame = frame._replace(card_count=self.own_cards.count)
        invite = Invite(*(("", "") if party.code_hidden else (party.code, party.address)), party.locked)
        return frame._replace(invite=None if party.practice else invite, plan=setup_summary(party))

    def of(self, held: tuple[Member, ...]) -> FrameRegions:
        """The regions for a device that holds these members, or for the shared screen if it holds none."""
        party, frame = self.party, self.public
        if not held:
            return frame
        host = next((member for member in held if member.seat == party.host), None)
        frame = frame._replace(
            me=OwnNames(tuple(map(person_of, held)), bool(host)),
            seats=OwnSeats(tuple(map(self.own_seat, held)), party.code),
            companion_entry=CompanionBox() if self.has_free_seat and not party.practice else None,
            offers=self.offers(held, hosting=bool(host)),
            characters=self.pickers(held) if self.phase == "lobby" else None,
        )
        frame = self.own_cards.added_to(frame, held, host)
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
            word_filter=party.filters_words,
            approves_answers=party.setup.approve_answers if party.setup.rules.TYPED_ANSWERS else None,
        )
        frame = frame._replace(tools=tools, roster=self.roster(host))
        if isinstance(frame.plan, SetupSummary):
            absent = AbsentBox() if party.setup.rules.ABSENT_TARGETS else None
            frame = frame._replace(plan=frame.plan._replace(host=True), absent_entry=absent)
        if isinstance(frame.invite, Invite):
            frame = frame._replace(invite=frame.invite._replace(host=True))
        return frame

    def offers(self, held: tuple[Member, ...], *, hosting: bool) -> Offers | None:
        party, offers = self.party, list[Part]()
        if hosting:
            for request in party.requests:
                if member := party.member(request.seat):
                    offers.append(SeatRequest(request.number, person_of(member), member.online))
                elif party.locked:
                    offers.append(ScreenRequest(request.number))
            unseated = len(lobby.waiting_for_seats(party))
            too_many = len(party.players) + unseated > party.setup.capacity
            if too_many and self.phase == "lobby" and not party.setup.table_size:
                offers.append(SplitOffer(unseated, party.setup.capacity))
        elif party.hosting_open and (host := party.member(party.host)):
            takers = [member.seat for member in held if host_handover.may_take_hosting(party, member)]
            offers += [TakeHosting(seat, person_of(host)) for seat in takers[:1]]
        return Offers(tuple(offers)) if offers else None

    def pickers(self, held: tuple[Member, ...]) -> CharacterPickers:
        used, shared = self.characters_in_use, len(held) > 1
        return CharacterPickers(tuple(picker_for(person_of(m), used[m.seat], shared=shared) for m in held if not m.bot))

    def own_seat(self, member: Member) -> OwnSeat:
        party, in_lobby = self.party, self.phase == "lobby"
        return OwnSeat(
            person_of(member),
            may_sit=not member.plays and self.has_free_seat,
            may_watch=member.plays and in_lobby,
            may_reclaim=member.cohost and member.seat != party.host,
            may_reconsider=in_lobby and party.setup.black and member.consent is not None,
        )

    def roster(self, host: Member) -> Roster:
        party = self.party
        new_table = len(self.split) + 1 if party.setup.table_size and self.split else 0
        return Roster(
            tuple(
                RosterRow(
                    party.code,
                    person_of(member),
                    member.plays,
                    member.seat not in self.offline,
                    host=member is host,
                    own=member.device == host.device,
                    protected=host_handover.is_protected(party, member),
                    renamable=striking.may_rename(party, member),
                    movable=member.plays and self.phase == "lobby",
                    table=self.table_numbers.get(member.seat, member.table) if party.setup.table_size else 0,
                    new_table=new_table,
                )
                for member in party.members
                if not member.gone
            )
        )


def setup_summary(party: Party) -> SetupSummary:
    setup, supply = party.setup, party.setup.supply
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
        repeats=bool(supply.asked) and supply.fresh + lobby.own_cards_in(party) < lobby.cards_wanted(party),
        minutes=lobby.estimated_minutes(party),
        sides=setup.sides,
        timers=setup.timers,
        pace=setup.pace,
        turns=setup.options.turns,
        answered=answered if setup.black else None,
        classroom=party.classroom,
        absent=setup.absent,
        robots=bool(setup.rules.decide) and len(party.players) < setup.capacity,
        notes_off=setup.notes_off,
        themes=supply.themes,
        word_filter=party.filters_words,
        approves_answers=setup.approve_answers and setup.rules.TYPED_ANSWERS,
        unavailable=supply.unavailable,
    )
