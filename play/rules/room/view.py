"""What each person sees of a room. Every page and socket message is made from what this gives, and nothing else."""

from functools import cached_property
from typing import NamedTuple

from play.rules.base import Refused, gettext_noop
from play.rules.parts import Button, People, Status, Tip
from play.rules.room import lobby, seating
from play.rules.room.felt import Felt, bar, chat_box
from play.rules.room.frame import SUGGEST_ABSENT_BELOW, Frames, person
from play.rules.room.moves import table_of
from play.rules.room.parts import Consent, Frame, Glance, Overview, Pad, Place, Play, Row
from play.rules.room.state import Member, Room, Who


class Viewer(NamedTuple):
    who: Who
    screen: bool = False


class Standing(NamedTuple):
    """What a viewer is in the party."""

    held: tuple[Member, ...]
    seats: tuple[int, ...]
    table: int
    host: bool
    gate: Consent | None
    frame: Frame


class Sights:
    """Everyone's sight of one state. Whatever is unchanged since the `earlier` one is not worked out again."""

    frames: Frames
    standings: dict[Viewer, Standing]
    felts: dict[int, Felt]
    people: People
    offline: frozenset[int]

    def __init__(self, room: Room, earlier: "Sights | None" = None) -> None:
        self.room, party = room, room.party
        if earlier and earlier.room.party is party and earlier.frames.phase == room.phase:
            self.frames, self.standings = earlier.frames, earlier.standings
            self.people, self.offline = earlier.people, earlier.offline
            self.felts = earlier.felts.copy()
        else:
            self.frames, self.standings, self.felts = Frames(room), {}, {}
            self.people = {member.seat: person(member) for member in party.members}
            self.offline = frozenset(member.seat for member in party.members if not member.online)

    def standing(self, viewer: Viewer) -> Standing | None:
        """None for somebody who is not in the room."""
        found = self.standings.get(viewer)
        if found is None and (found := self.find(viewer)):
            self.standings[viewer] = found
        return found

    def find(self, viewer: Viewer) -> Standing | None:
        party, held = self.room.party, self.room.party.held_by(viewer.who)
        if viewer.screen:
            if (agreed := dict(party.screens).get(viewer.who.device)) is None:
                return None
            agreed = agreed or any(member.consent for member in held)
            held, gate = (), Consent(0, "", late=True) if party.black and not agreed else None
        elif held:
            gate = self.gate(held) if party.black else None
        else:
            return None
        seats, frame = tuple(member.seat for member in held), self.frames.of(held, gated=bool(gate))
        return Standing(held, seats, table_of(self.room, held), party.host in seats, gate, frame)

    def gate(self, held: tuple[Member, ...]) -> Consent | None:
        for member in held:
            if not member.consent and (member.plays or not any(other.consent for other in held)):
                return Consent(member.seat, member.name * (len(held) > 1), member.consent is False, late=True)
        return None

    def felt(self, number: int) -> Felt:
        felt = self.felts.get(number)
        if felt is None or felt.table is not self.room.tables[number - 1]:
            felt = self.felts[number] = Felt(self.room, number, self.people, self.offline, felt)
        return felt

    def of(self, viewer: Viewer) -> tuple[Frame, Play] | None:
        if (standing := self.standing(viewer)) is None:
            return None
        play = self.play(standing)
        return standing.frame, play if standing.held or not play.chat_entry else play._replace(chat_entry=None)

    def play(self, standing: Standing) -> Play:
        party = self.room.party
        if not self.room.tables:
            return self.lobby(standing)
        if standing.gate:
            status = Status("consent", gettext_noop("This game has black cards"), yours=True)
            play = Play(bar(party), status=status, prompt=standing.gate)
        elif standing.table:
            felt = self.felt(standing.table)
            play = felt.of(standing.seats)
            skip = felt.skip(party.host) if standing.host and not play.skip else ""
            # Nobody needs to skip themselves, but a shared device may be in other hands.
            if skip and (len(standing.seats) > 1 or felt.awaited != standing.seats):
                play = play._replace(skip=Button(skip, gettext_noop("Skip whoever we are waiting for"), True))
        else:
            play = self.overview(party.host) if standing.host else self.public_overview
        if standing.host and party.paused:
            return play._replace(extra=Button("pause::off", gettext_noop("Go on with the game")))
        if standing.host and self.frames.phase == "over":
            again = gettext_noop("Reshuffle and play again") if party.setup.table_size else gettext_noop("Play again")
            assert isinstance(play.status, Status)
            return play._replace(status=play.status._replace(hint=""), extra=Button(f"again:{party.games}", again))
        return play

    @cached_property
    def public_overview(self) -> Play:
        return self.overview(0)

    def overview(self, host: int) -> Play:
        party = self.room.party
        status = Status("tables", gettext_noop("The tables are playing"))
        if self.frames.phase == "over":
            status = Status("over", gettext_noop("Every table has finished"))
        elif party.paused:
            status = Status("paused", gettext_noop("Paused"))
        glances = tuple(self.felt(number).glance(host) for number in range(1, len(self.room.tables) + 1))
        return Play(bar(party), status=status, story=Overview.of(glances), chat_entry=chat_box(party))

    @cached_property
    def obstacle(self) -> Refused | None:
        """Why the game could not start now."""
        try:
            seating.check(self.room.party)
        except Refused as refused:
            return refused
        missing = lobby.cards_missing(self.room.party)
        return lobby.too_few(missing) if missing else None

    @cached_property
    def lobby_pads(self) -> tuple[Pad, ...]:
        party = self.room.party

        def row(member: Member) -> Row:
            mark = "host" if member.seat == party.host else ""
            return Row(person(member), mark=mark if member.online else "offline")

        return tuple(Pad(tuple(map(row, seated)), party.setup.absent, lobby=True) for seated in self.frames.split)

    @cached_property
    def lobby_tables(self) -> Overview:
        return Overview.of(
            tuple(
                Glance(number, None, 0, 0, tuple(Place(0, person(member), 0, False) for member in seated))
                for number, seated in enumerate(self.frames.split, 1)
                if seated
            )
        )

    def lobby(self, standing: Standing) -> Play:
        party, setup, held = self.room.party, self.room.party.setup, standing.held
        host = self.people[party.host].name if party.host else ""
        play = Play(bar(party), self.lobby_pads[0], chat_entry=chat_box(party))
        if setup.table_size:
            mine = next((n for n, seated in enumerate(self.frames.split, 1) if held and held[0] in seated), 0)
            play = play._replace(bar=bar(party)._replace(table=mine), pad=self.lobby_pads[mine - 1] if mine else None)
            play = play._replace(story=self.lobby_tables if standing.host or not mine else None)
        if not held:
            hint = gettext_noop("%(name)s starts the game when everyone is in.") if host else ""
            return play._replace(status=Status("lobby", gettext_noop("Join on your phone"), hint, host))
        if setup.black and (asked := [member for member in held if member.plays and member.consent is None]):
            status = Status("lobby", gettext_noop("Shall we play with black cards?"), yours=True)
            return play._replace(status=status, prompt=Consent(asked[0].seat, asked[0].name * (len(held) > 1)))
        if not standing.host:
            title = gettext_noop("You’re in") if held[0].plays else gettext_noop("You are watching")
            hint = gettext_noop("%(name)s starts the game when everyone is in.") if host else ""
            if held[0].benched and not self.frames.free:
                hint = gettext_noop("Every seat is taken.")
            return play._replace(status=Status("lobby", title, hint, host))
        if setup.rules.ABSENT_TARGETS and len(party.players) + len(setup.absent) < SUGGEST_ABSENT_BELOW:
            tip = gettext_noop("With fewer than five players, add an absent Target or two: a friend or a character.")
            play = play._replace(tip=Tip(tip))
        if refused := self.obstacle:
            waiting = len(party.players) < setup.seats[0]
            title = gettext_noop("Invite your friends") if waiting else gettext_noop("Nearly ready")
            return play._replace(status=Status("lobby", title, refused.message, params=tuple(refused.params.items())))
        hint = gettext_noop("Start once everyone is in.")
        if setup.black and any(member.consent is None and not member.bot for member in party.players):
            hint = gettext_noop("Not everyone has answered about black cards. If you start now, they stay out.")
        status = Status("lobby", gettext_noop("Ready when you are"), hint)
        return play._replace(status=status, extra=Button(f"start:{party.games}", gettext_noop("Start the game")))
