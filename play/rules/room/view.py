"""What each viewer may see of a room. Every page and socket message is rendered from this alone."""

from functools import cached_property
from typing import NamedTuple

from play.rules.base import MoveRefused, gettext_noop
from play.rules.parts import Button, People, Status, Tip
from play.rules.room import lobby, seating
from play.rules.room.frame import SUGGEST_ABSENT_BELOW, FrameViews, person_of
from play.rules.room.moves import table_of
from play.rules.room.parts import (
    Consent,
    FrameRegions,
    GameRegions,
    Place,
    ScorePad,
    ScoreRow,
    TablesOverview,
    TableSummary,
)
from play.rules.room.state import Identity, Member, Room
from play.rules.room.table_view import TableView, chat_box, top_bar


class Viewer(NamedTuple):
    who: Identity
    screen: bool = False


class ViewerInfo(NamedTuple):
    """A viewer's place in the room, and their frame regions. It depends only on the party and the phase."""

    held: tuple[Member, ...]
    seats: tuple[int, ...]
    table: int
    host: bool
    consent_prompt: Consent | None
    frame: FrameRegions


class RoomViews:
    """Builds each viewer's regions for one state of a room, reusing whatever is unchanged since `earlier`."""

    frames: FrameViews
    viewer_infos: dict[Viewer, ViewerInfo]
    table_views: dict[int, TableView]
    people: People
    offline: frozenset[int]

    def __init__(self, room: Room, earlier: "RoomViews | None" = None) -> None:
        self.room, party = room, room.party
        if earlier and earlier.room.party is party and earlier.frames.phase == room.phase:
            self.frames, self.viewer_infos = earlier.frames, earlier.viewer_infos
            self.people, self.offline = earlier.people, earlier.offline
            self.table_views = earlier.table_views.copy()
        else:
            self.frames, self.viewer_infos, self.table_views = FrameViews(room), {}, {}
            self.people = {member.seat: person_of(member) for member in party.members}
            self.offline = frozenset(member.seat for member in party.members if not member.online)

    def viewer_info(self, viewer: Viewer) -> ViewerInfo | None:
        """The cached `ViewerInfo`, or None for somebody who is not in the room."""
        found = self.viewer_infos.get(viewer)
        if found is None and (found := self.build_viewer_info(viewer)):
            self.viewer_infos[viewer] = found
        return found

    def build_viewer_info(self, viewer: Viewer) -> ViewerInfo | None:
        party, held = self.room.party, self.room.party.held_by(viewer.who)
        if viewer.screen:
            if (agreed := dict(party.screens).get(viewer.who.device)) is None:
                return None
            agreed = agreed or any(member.consent for member in held)
            held, consent_prompt = (), Consent(0, "", late=True) if party.black and not agreed else None
        elif held:
            consent_prompt = self.consent_prompt(held) if party.black else None
        else:
            return None
        seats, frame = tuple(member.seat for member in held), self.frames.of(held, needs_consent=bool(consent_prompt))
        return ViewerInfo(held, seats, table_of(self.room, held), party.host in seats, consent_prompt, frame)

    def consent_prompt(self, held: tuple[Member, ...]) -> Consent | None:
        """The prompt for the first of these members who must consent to black cards before the game is shown."""
        for member in held:
            if not member.consent and (member.plays or not any(other.consent for other in held)):
                return Consent(member.seat, member.name * (len(held) > 1), member.consent is False, late=True)
        return None

    def table_view(self, number: int) -> TableView:
        table_view = self.table_views.get(number)
        if table_view is None or table_view.table is not self.room.tables[number - 1]:
            table_view = self.table_views[number] = TableView(self.room, number, self.people, self.offline, table_view)
        return table_view

    def of(self, viewer: Viewer) -> tuple[FrameRegions, GameRegions] | None:
        """All of a viewer's regions, or None for somebody who is not in the room."""
        if (viewer_info := self.viewer_info(viewer)) is None:
            return None
        regions = self.game_regions(viewer_info)
        return viewer_info.frame, regions if viewer_info.held or not regions.chat_entry else regions._replace(
            chat_entry=None
        )

    def game_regions(self, viewer_info: ViewerInfo) -> GameRegions:
        party = self.room.party
        if not self.room.tables:
            return self.lobby_regions(viewer_info)
        if viewer_info.consent_prompt:
            status = Status("consent", gettext_noop("This game has black cards"), yours=True)
            regions = GameRegions(top_bar(party), status=status, prompt=viewer_info.consent_prompt)
        elif viewer_info.table:
            table_view = self.table_view(viewer_info.table)
            regions = table_view.of(viewer_info.seats)
            skip = table_view.skip_move(party.host) if viewer_info.host and not regions.skip else ""
            # Nobody needs to skip themselves, but a shared device may be in other hands.
            if skip and (len(viewer_info.seats) > 1 or table_view.awaited != viewer_info.seats):
                regions = regions._replace(skip=Button(skip, gettext_noop("Skip whoever we are waiting for"), True))
        else:
            regions = self.overview(party.host) if viewer_info.host else self.public_overview
        if viewer_info.host and party.paused:
            return regions._replace(extra=Button("pause::off", gettext_noop("Go on with the game")))
        if viewer_info.host and self.frames.phase == "over":
            again = gettext_noop("Reshuffle and play again") if party.setup.table_size else gettext_noop("Play again")
            assert isinstance(regions.status, Status)
            return regions._replace(
                status=regions.status._replace(hint=""), extra=Button(f"again:{party.games}", again)
            )
        return regions

    @cached_property
    def public_overview(self) -> GameRegions:
        return self.overview(0)

    def overview(self, host: int) -> GameRegions:
        """The summary of all tables, for a viewer who is at none. Given the host's seat, it has Skip buttons."""
        party = self.room.party
        status = Status("tables", gettext_noop("The tables are playing"))
        if self.frames.phase == "over":
            status = Status("over", gettext_noop("Every table has finished"))
        elif party.paused:
            status = Status("paused", gettext_noop("Paused"))
        summaries = tuple(self.table_view(number).summary(host) for number in range(1, len(self.room.tables) + 1))
        return GameRegions(
            top_bar(party), status=status, story=TablesOverview.of(summaries), chat_entry=chat_box(party)
        )

    @cached_property
    def start_error(self) -> MoveRefused | None:
        """Why the game cannot start yet, or None if it can."""
        try:
            seating.check_can_start(self.room.party)
        except MoveRefused as refused:
            return refused
        missing = lobby.cards_missing(self.room.party)
        return lobby.too_few_cards_error(missing) if missing else None

    @cached_property
    def lobby_pads(self) -> tuple[ScorePad, ...]:
        party = self.room.party

        def row(member: Member) -> ScoreRow:
            mark = "host" if member.seat == party.host else ""
            return ScoreRow(person_of(member), mark=mark if member.online else "offline")

        return tuple(ScorePad(tuple(map(row, seated)), party.setup.absent, lobby=True) for seated in self.frames.split)

    @cached_property
    def lobby_tables(self) -> TablesOverview:
        return TablesOverview.of(
            tuple(
                TableSummary(number, None, 0, 0, tuple(Place(0, person_of(member), 0, False) for member in seated))
                for number, seated in enumerate(self.frames.split, 1)
                if seated
            )
        )

    def lobby_regions(self, viewer_info: ViewerInfo) -> GameRegions:
        party, setup, held = self.room.party, self.room.party.setup, viewer_info.held
        host = self.people[party.host].name if party.host else ""
        regions = GameRegions(top_bar(party), self.lobby_pads[0], chat_entry=chat_box(party))
        if setup.table_size:
            own_table = next((n for n, seated in enumerate(self.frames.split, 1) if held and held[0] in seated), 0)
            regions = regions._replace(
                bar=top_bar(party)._replace(table=own_table), pad=self.lobby_pads[own_table - 1] if own_table else None
            )
            regions = regions._replace(story=self.lobby_tables if viewer_info.host or not own_table else None)
        if not held:
            hint = gettext_noop("%(name)s starts the game when everyone is in.") if host else ""
            return regions._replace(status=Status("lobby", gettext_noop("Join on your phone"), hint, host))
        if setup.black and (asked := [member for member in held if member.plays and member.consent is None]):
            status = Status("lobby", gettext_noop("Shall we play with black cards?"), yours=True)
            return regions._replace(status=status, prompt=Consent(asked[0].seat, asked[0].name * (len(held) > 1)))
        if not viewer_info.host:
            title = gettext_noop("You’re in") if held[0].plays else gettext_noop("You are watching")
            hint = gettext_noop("%(name)s starts the game when everyone is in.") if host else ""
            if held[0].benched and not self.frames.has_free_seat:
                hint = gettext_noop("Every seat is taken.")
            return regions._replace(status=Status("lobby", title, hint, host))
        if setup.rules.ABSENT_TARGETS and len(party.players) + len(setup.absent) < SUGGEST_ABSENT_BELOW:
            tip = gettext_noop("With fewer than five players, add an absent Target or two: a friend or a character.")
            regions = regions._replace(tip=Tip(tip))
        if refused := self.start_error:
            waiting = len(party.players) < setup.seats[0]
            title = gettext_noop("Invite your friends") if waiting else gettext_noop("Nearly ready")
            return regions._replace(
                status=Status("lobby", title, refused.message, params=tuple(refused.params.items()))
            )
        hint = gettext_noop("Start once everyone is in.")
        if setup.black and any(member.consent is None and not member.bot for member in party.players):
            hint = gettext_noop("Not everyone has answered about black cards. If you start now, they stay out.")
        status = Status("lobby", gettext_noop("Ready when you are"), hint)
        return regions._replace(status=status, extra=Button(f"start:{party.games}", gettext_noop("Start the game")))
