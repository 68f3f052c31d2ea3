"""What each viewer may see of a room. Every page and socket message is rendered from this alone."""

from functools import cached_property
from typing import NamedTuple

from play.rules.base import gettext_noop
from play.rules.parts import Button, Status
from play.rules.room import approval_view
from play.rules.room.changes import PartyChange
from play.rules.room.frame import FrameViews, chat_at
from play.rules.room.lobby_view import LobbyView
from play.rules.room.moves import table_of
from play.rules.room.parts import Chat, Consent, FrameRegions, GameRegions, PlayAgain, TablesOverview, TableSummary
from play.rules.room.state import Identity, Member, Room
from play.rules.room.table_view import STAY_HINT, TableView, chat_box, top_bar
from play.rules.room.turns_view import with_turn_parts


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
    lobby: LobbyView | None
    viewer_infos: dict[Viewer, ViewerInfo]
    table_views: dict[int, TableView]
    chats: dict[int, Chat | None]
    change: PartyChange | None = None  # since `earlier`, if the party has changed and the phase has not

    def __init__(self, room: Room, earlier: "RoomViews | None" = None) -> None:
        self.room, self.phase = room, room.phase
        if earlier and earlier.phase == self.phase and earlier.room.party is room.party:
            self.frames, self.lobby, self.viewer_infos = earlier.frames, earlier.lobby, earlier.viewer_infos
            self.table_views, self.chats = earlier.table_views.copy(), earlier.chats
            return
        self.frames = FrameViews(room)
        self.lobby = None if room.tables else LobbyView(self.frames)
        self.viewer_infos, self.table_views, self.chats = {}, {}, {}
        if earlier and earlier.phase == self.phase:
            self.change = PartyChange.between(earlier.room.party, room.party)
            self.keep_untouched(earlier, self.change)

    def keep_untouched(self, earlier: "RoomViews", change: PartyChange) -> None:
        """Take over the views that a change to the party leaves as they were."""
        self.table_views = {
            number: view
            for number, view in earlier.table_views.items()
            # Watchers belong to no table, but the results of bets name them.
            if not change.touches_table(number) and not (change.members and view.table.bets)
        }
        self.chats = {n: chat for n, chat in earlier.chats.items() if not change.touches_chat(n)}
        if change.only_chat:
            self.frames, self.lobby, self.viewer_infos = earlier.frames, earlier.lobby, earlier.viewer_infos.copy()
        elif not change.everybody:
            seats = {self.room.party.host, *(member.seat for member in change.members)}
            self.viewer_infos = {v: info for v, info in earlier.viewer_infos.items() if seats.isdisjoint(info.seats)}

    def tables_changed_since(self, earlier: "RoomViews") -> list[int]:
        pairs = zip(earlier.room.tables, self.room.tables, strict=False)
        return [number for number, (old, new) in enumerate(pairs, 1) if old is not new]

    def table_shown_to(self, viewer: Viewer) -> int:
        """The number of the table that a viewer sees, or 0 if they see the overview of all, or nothing."""
        if (viewer_info := self.viewer_info(viewer)) is None:
            return 0
        return self.lobby.table_of(viewer_info.held) if self.lobby else viewer_info.table

    def table_of_member(self, member: Member) -> int:
        """The number of the table whose score pad lists a member, or 0."""
        return self.frames.table_numbers.get(member.seat, 0) if self.lobby else member.table

    def is_host(self, viewer: Viewer) -> bool:
        viewer_info = self.viewer_info(viewer)
        return bool(viewer_info and viewer_info.host)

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
        seats, frame = tuple(member.seat for member in held), self.frames.of(held)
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
            table_view = TableView(self.room, number, self.frames.people, self.frames.offline, table_view)
            self.table_views[number] = table_view
        return table_view

    def chat(self, table: int) -> Chat | None:
        if table not in self.chats:
            self.chats[table] = chat_at(self.room.party, table)
        return self.chats[table]

    def of(self, viewer: Viewer) -> tuple[FrameRegions, GameRegions] | None:
        """All of a viewer's regions, or None for somebody who is not in the room."""
        if (viewer_info := self.viewer_info(viewer)) is None:
            return None
        # A viewer who has yet to consent to this game's black cards gets no chat.
        chat = None if viewer_info.consent_prompt else self.chat(viewer_info.table)
        if viewer_info.frame.chat is not chat:
            viewer_info = self.viewer_infos[viewer] = viewer_info._replace(frame=viewer_info.frame._replace(chat=chat))
        regions = self.game_regions(viewer_info)
        if regions.chat_entry and not viewer_info.held:
            regions = regions._replace(chat_entry=None)
        return viewer_info.frame, regions

    def game_regions(self, viewer_info: ViewerInfo) -> GameRegions:
        party = self.room.party
        if self.lobby:
            return self.lobby.of(viewer_info.held, hosting=viewer_info.host)
        if viewer_info.consent_prompt:
            status = Status("consent", gettext_noop("This game has black cards"), yours=True)
            regions = GameRegions(top_bar(party), status=status, prompt=viewer_info.consent_prompt)
        elif viewer_info.table:
            table_view = self.table_view(viewer_info.table)
            regions = table_view.of(viewer_info.seats)
            if party.setup.by_turns:
                regions = with_turn_parts(regions, self.room, table_view, viewer_info.seats)
            skip = table_view.skip_move(party.host) if viewer_info.host and not regions.skip else ""
            # Nobody needs to skip themselves, but a shared device may be in other hands.
            if skip and (len(viewer_info.seats) > 1 or table_view.awaited != viewer_info.seats):
                regions = regions._replace(skip=Button(skip, gettext_noop("Skip whoever we are waiting for"), True))
        else:
            regions = self.overview(party.host) if viewer_info.host else self.public_overview
        if party.setup.approve_answers:
            regions = self.with_held_answers(regions, viewer_info)
        if viewer_info.host and party.paused:
            return regions._replace(extra=Button("pause::off", gettext_noop("Go on with the game")))
        if viewer_info.host and self.phase == "over":
            again = gettext_noop("Reshuffle and play again") if party.setup.table_size else gettext_noop("Play again")
            assert isinstance(regions.status, Status)
            status = regions.status._replace(hint="") if regions.status.hint == STAY_HINT else regions.status
            return regions._replace(status=status, extra=PlayAgain(f"again:{party.games}", again, party.code))
        return regions

    def with_held_answers(self, regions: GameRegions, viewer_info: ViewerInfo) -> GameRegions:
        number, sees_game = viewer_info.table, not viewer_info.consent_prompt
        if number and sees_game and self.room.tables[number - 1].held:
            regions = approval_view.for_table(regions, self.table_view(number), viewer_info.seats)
        return approval_view.for_host(regions, self.room, sees_cards=sees_game) if viewer_info.host else regions

    def summary(self, number: int) -> TableSummary:
        """All that anybody who is at no table may see of this one: with a Skip button, if that is the host."""
        host = self.room.party.member(self.room.party.host)
        return self.table_view(number).summary(host.seat if host and not host.plays else 0)

    @cached_property
    def public_overview(self) -> GameRegions:
        return self.overview(0)

    def overview(self, host: int) -> GameRegions:
        """The summary of all tables, for a viewer who is at none. Given the host's seat, it has Skip buttons."""
        party = self.room.party
        status = Status("tables", gettext_noop("The tables are playing"))
        if self.phase == "over":
            status = Status("over", gettext_noop("Every table has finished"))
        elif party.paused:
            status = Status("paused", gettext_noop("Paused"))
        summaries = tuple(self.table_view(number).summary(host) for number in range(1, len(self.room.tables) + 1))
        return GameRegions(
            top_bar(party), status=status, story=TablesOverview.of(summaries), chat_entry=chat_box(party)
        )
