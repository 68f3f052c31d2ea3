"""Builds the lobby's page regions for each viewer."""

from functools import cached_property

from play.rules.base import MoveRefused, gettext_noop
from play.rules.parts import Button, Status, Tip
from play.rules.room import lobby, own_cards, seating
from play.rules.room.frame import SUGGEST_ABSENT_BELOW, FrameViews, person_of
from play.rules.room.parts import Consent, GameRegions, Place, ScorePad, ScoreRow, TablesOverview, TableSummary
from play.rules.room.state import Member
from play.rules.room.table_view import chat_box, top_bar


class LobbyView:
    """Builds each viewer's `GameRegions` for one state of the lobby. Shared parts are computed once."""

    def __init__(self, frames: FrameViews) -> None:
        self.frames, self.party = frames, frames.party
        self.pads: dict[int, ScorePad] = {}

    @cached_property
    def host_name(self) -> str:
        host = self.party.member(self.party.host)
        return host.name if host else ""

    @cached_property
    def start_error(self) -> MoveRefused | None:
        """Why the game cannot start yet, or None if it can."""
        try:
            seating.check_can_start(self.party)
        except MoveRefused as refused:
            return refused
        missing = lobby.cards_missing(self.party)
        return lobby.too_few_cards_error(missing) if missing else None

    def pad(self, number: int) -> ScorePad:
        """The list of a table's players."""
        if number not in self.pads:
            rows = tuple(map(self.row, self.frames.split[number - 1]))
            self.pads[number] = ScorePad(rows, self.party.setup.absent, lobby=True)
        return self.pads[number]

    def row(self, member: Member) -> ScoreRow:
        mark = "host" if member.seat == self.party.host else ""
        return ScoreRow(person_of(member), mark="offline" if member.seat in self.frames.offline else mark)

    def table_of(self, held: tuple[Member, ...]) -> int:
        """The table whose players are listed for a device that holds these members. In a crowd, a watcher's is 0."""
        if not self.party.setup.table_size:
            return 1
        return self.frames.table_numbers.get(held[0].seat, 0) if held else 0

    @cached_property
    def overview(self) -> TablesOverview:
        return TablesOverview.of(
            tuple(
                TableSummary(number, None, 0, 0, tuple(Place(0, person_of(member), 0, False) for member in seated))
                for number, seated in enumerate(self.frames.split, 1)
                if seated
            )
        )

    def of(self, held: tuple[Member, ...], *, hosting: bool) -> GameRegions:
        """The regions for a device that holds these members, or for the shared screen if it holds none."""
        party, setup, number = self.party, self.party.setup, self.table_of(held)
        host = self.host_name
        regions = GameRegions(top_bar(party), self.pad(number) if number else None, chat_entry=chat_box(party))
        if setup.table_size:
            story = self.overview if hosting or not number else None
            regions = regions._replace(bar=top_bar(party)._replace(table=number), story=story)
        if not held:
            hint = gettext_noop("%(name)s starts the game when everyone is in.") if host else ""
            title = gettext_noop("Join on your phone")
            if own_cards.is_on(party):
                title = gettext_noop("Join on your phone, and write a question")
                hint = gettext_noop("Add up to three cards of your own. Nobody is told who wrote what.")
            return regions._replace(status=Status("lobby", title, hint, host))
        if setup.black and (asked := [member for member in held if member.plays and member.consent is None]):
            status = Status("lobby", gettext_noop("Shall we play with black cards?"), yours=True)
            return regions._replace(status=status, prompt=Consent(asked[0].seat, asked[0].name * (len(held) > 1)))
        if not hosting:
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
        if own_cards.with_status(party, "waiting"):
            hint = gettext_noop("Some cards are waiting for approval. If you start now, they wait for the next game.")
        if setup.black and any(member.consent is None and not member.bot for member in party.players):
            hint = gettext_noop("Not everyone has answered about black cards. If you start now, they stay out.")
        status = Status("lobby", gettext_noop("Ready when you are"), hint)
        return regions._replace(status=status, extra=Button(f"start:{party.games}", gettext_noop("Start the game")))
