"""Builds one table's page regions for each viewer: the game's own view, plus the room's parts."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from play.rules import ranking
from play.rules.base import Pace, Wait, gettext_noop
from play.rules.match import Match
from play.rules.parts import Button, GameView, PadMarks, Pawn, People, Person, Status
from play.rules.room import clock, table, turns
from play.rules.room.moves import REACTIONS, is_chat_silenced
from play.rules.room.parts import (
    ChatBox,
    Cover,
    GameRegions,
    Place,
    RatedSide,
    Rating,
    ScorePad,
    ScoreRow,
    SharedButton,
    SharedPawn,
    TableSummary,
    Timer,
    TopBar,
    WaitingFor,
)
from play.rules.room.podium import ending_of, podium_of
from play.rules.room.side_view import NOTHING, SideRegions, SideView
from play.rules.room.state import OFFLINE_GRACE_MS, Party, Room

MAX_AWAITED_NAMES = 3
CHAT_BOX = ChatBox(REACTIONS)
COVER_BUTTON = Button("cover", gettext_noop("Cover the screen again"), plain=True)
STAY_HINT = gettext_noop("Stay at the table, and the host can start another game.")
PAUSED_STATUS = Status(
    "paused", gettext_noop("Paused"), gettext_noop("The host has paused the game. The clocks are stopped.")
)
NO_QUORUM_STATUS = Status(
    "waiting",
    gettext_noop("Waiting for a third player"),
    gettext_noop("If nobody comes back or joins in two minutes, the game ends on these scores."),
)


def top_bar(party: Party) -> TopBar:
    return TopBar(party.setup.kind, "" if party.code_hidden or party.practice else party.code)


def chat_box(party: Party) -> ChatBox | None:
    return None if party.classroom or party.practice else CHAT_BOX


def podium_places(match: Match, people: People) -> tuple[Place, ...]:
    winners = match.winners or ()
    results = {p: ranking.Result(p.seat in winners, not p.gone, p.score) for p in match.players}
    return tuple(
        Place(rank, people[p.seat], p.score, p.seat in winners, gone=p.gone, withdrawn=not people[p.seat].name)
        for p, rank in ranking.rank(results)
    )


def with_away_prompt(regions: GameRegions, seats: tuple[int, ...]) -> GameRegions:
    """Add the button with which a player who is being skipped rejoins the game."""
    back = Button("return", gettext_noop("I’m back"))
    if len(seats) > 1:
        return regions._replace(skip=back)
    assert isinstance(regions.status, Status)
    hint = gettext_noop("You missed two turns, so the game is skipping you until you are back.")
    return regions._replace(status=regions.status._replace(title=gettext_noop("Still there?"), hint=hint), extra=back)


class TableView:
    """Builds each viewer's `GameRegions` for one state of a table. `common` is what the least informed viewer sees."""

    def __init__(
        self, room: Room, number: int, people: People, offline: frozenset[int], earlier: "TableView | None"
    ) -> None:
        self.party, self.table, self.number, self.people = room.party, room.tables[number - 1], number, people
        party, game_table, match = self.party, self.table, self.table.match
        self.rules = party.setup.rules
        if game_table.over and game_table.withdrawn:
            self.people = people = {
                **people,
                **{seat: Person(seat, "") for seat in game_table.withdrawn if seat in people},
            }
        silenced = is_chat_silenced(room, number)
        self.top: TopBar
        self.scores: ScorePad
        self.marks: PadMarks = self.rules.marks(game_table.game)
        # Most moves leave the scores alone. Reusing the same objects makes the check for changed regions fastest.
        if earlier and earlier.table.match is match and earlier.marks == self.marks and not game_table.withdrawn:
            top, pad = earlier.top, earlier.scores
        else:
            rounds = match.round if game_table.over else match.rounds
            top = top_bar(party)._replace(round=match.round, rounds=rounds, table=number * (len(room.tables) > 1))
            pad = self.score_pad(self.marks, offline)
        self.top, self.scores, self.chat_box = top, pad, None if silenced else chat_box(party)
        self.running = False
        self.common: GameRegions
        if game_table.over:
            podium = podium_of(game_table, podium_places(match, people))
            ending = ending_of(game_table, people, practice=party.practice)
            self.common = GameRegions(
                top, pad, self.result_status(), story=podium, awards=ending, chat_entry=self.chat_box
            )
            return
        self.wait: Wait
        self.view: GameView
        self.views: Mapping[int, GameView]
        self.reveal: tuple[Button, Rating | None] | None
        if earlier and earlier.table.game is game_table.game:
            self.view, self.views, self.reveal = earlier.view, earlier.views, earlier.reveal
            self.wait = earlier.wait
        else:
            self.wait = clock.current_wait(party, game_table)
            self.view = self.rules.common_view(game_table.game, people)
            self.views, self.reveal = self.rules.seat_views(game_table.game, people, self.view), self.reveal_parts()
        self.side: SideView = self.side_view(earlier)
        wait = self.wait
        self.running = not party.paused and wait is not clock.QUORUM_WAIT
        self.timer: Timer | None = None
        if game_table.alarm:
            self.timer = Timer(
                game_table.alarm,
                game_table.clock.total if game_table.alarm == game_table.clock.due else OFFLINE_GRACE_MS,
            )
        self.awaited = self.awaited_at_reveal() if self.reveal else wait.seats
        self.status_omits_awaited = len(self.awaited) > 1 or wait.privy is not None or bool(self.reveal)
        names = [people[seat].name for seat in self.awaited]
        more = len(names) - 2 if len(names) > MAX_AWAITED_NAMES else 0
        self.waiting_for_others = (
            WaitingFor(False, tuple(names[: len(names) - more]), more) if names and self.running else None
        )
        self.common = self.with_room_parts(self.view, ())

    def side_view(self, earlier: "TableView | None") -> SideView:
        """The view of laughs, bets and the verdict. Most moves leave it as it was."""
        old = earlier.side if earlier and not earlier.table.over else None
        same_game = old and earlier and earlier.table.game is self.table.game
        offer = old.offer if old and same_game else self.rules.side_play(self.table.game)
        public = self.rules.waiting(self.table.game).privy is None if self.wait.interrupts else self.wait.privy is None
        if old and old.fits(offer, self.table, public=public):
            return old
        return SideView(offer, self.table, self.people, old, public=public)

    def awaited_at_reveal(self) -> tuple[int, ...]:
        """The seats that a reveal waits for, including offline ones that are still in their grace period.

        Also corrects `timer` to the deadline that will end the reveal.
        """
        if self.party.setup.by_turns:
            return turns.awaited_seats(self.table, self.wait)
        game_table, unready = self.table, clock.not_ready(self.party, self.table)
        if self.timer and game_table.alarm != game_table.clock.due and any(member.via for member in unready):
            # While online players are not ready, the end of a grace period will not end the reveal.
            self.timer = Timer(game_table.clock.due, game_table.clock.total) if game_table.clock.total else None
        return tuple([m.seat for m in unready if m.via or clock.grace_deadline(m) >= game_table.alarm > 0])

    def score_pad(self, marks: PadMarks, offline: frozenset[int]) -> ScorePad:
        match, rows = self.table.match, []
        for player in match.players:
            seat = player.seat
            mark = "out" if seat in marks.out else ""
            mark = "gone" if player.gone else "away" if player.away else "offline" if seat in offline else mark
            boxes = (player.won, player.lost) if marks.boxes else None
            points = sum(got for scorer, got in marks.points if scorer == seat)
            rows.append(ScoreRow(self.people[seat], player.score, mark, seat == match.chair, boxes, points))
        if self.table.over:
            return ScorePad(
                tuple(ScoreRow(r.person, r.score, "" if r.person.name else "withdrawn", boxes=r.boxes) for r in rows)
            )
        return ScorePad(tuple(rows), marks.absent)

    def result_status(self) -> Status:
        names = [self.people[seat].name for seat in self.table.match.winners or ()]
        hint = "" if self.party.practice or self.party.setup.by_turns else STAY_HINT
        if self.rules.ran_out_of_cards(self.table.game):
            hint = gettext_noop("Too many cards have been taken down for the game to go on.")
        if not names or not all(names):
            return Status("over", gettext_noop("The game is over"), hint)
        if len(names) == 1:
            return Status("over", gettext_noop("%(name)s wins!"), hint, names[0])
        if len(names) > 2:
            return Status("over", gettext_noop("The win is shared!"), hint)
        return Status("over", gettext_noop("%(name)s and %(other)s share the win!"), hint, names[0], names[1])

    def with_room_parts(self, view: GameView, seats: tuple[int, ...], side: SideRegions = NOTHING) -> GameRegions:
        """Add the room's parts to a game's view. The timer and who is awaited go only to seats that may know them."""
        status, story, secret, prompt, entry, extra, pawn, notes, note_entry, tip, moment = view
        privy, awaited, rating = self.is_privy(seats), None, None
        if self.party.setup.notes_off:
            notes = note_entry = None
        if not self.running:
            # The input stays during a pause, so that half-typed text is kept.
            status, prompt, extra, pawn = PAUSED_STATUS if self.party.paused else NO_QUORUM_STATUS, None, None, None
        # The common status names one person who is awaited, but a seat's own may be about something else.
        elif privy and (self.status_omits_awaited or not (status.yours or status.title is self.view.status.title)):
            # On a shared device "you" could be anyone, so there everybody is named.
            awaited = (
                self.waiting_with(seats[0]) if len(seats) == 1 and seats[0] in self.awaited else self.waiting_for_others
            )
        if self.reveal and self.running and seats:
            extra, rating = self.reveal
            if rating and (thumbs := {face: up for seat, face, up in self.table.thumbs if seat == seats[0]}):
                rating = rating._replace(sides=tuple(it._replace(up=thumbs.get(it.face)) for it in rating.sides))
            if seats[0] in self.table.ready or (self.party.setup.by_turns and set(seats).isdisjoint(self.awaited)):
                extra = None
        return GameRegions(
            self.top,
            self.scores,
            status,
            self.timer if privy else None,
            tip if self.party.practice else None,
            story,
            secret,
            prompt,
            entry,
            extra,
            pawn,
            awaited,
            None,
            rating,
            notes,
            note_entry,
            self.chat_box,
            None,
            moment,
            None,
            *side,
        )

    def is_privy(self, seats: tuple[int, ...]) -> bool:
        """Whether a device with these seats may see the timer and who is awaited.

        If only some of a shared device's seats may, it shows them only while one of those is active.
        """
        if (privy := self.wait.privy) is None:
            return True
        if len(seats) == 1:
            return seats[0] in privy
        return bool(seats) and (set(seats) <= set(privy) or table.active_seat(self.table, self.wait, seats) in privy)

    def waiting_with(self, seat: int) -> WaitingFor:
        if len(self.awaited) > 2:  # a count is the same for all of them, and so is rendered once
            return WaitingFor(True, (), len(self.awaited) - 1)
        return WaitingFor(True, tuple([self.people[other].name for other in self.awaited if other != seat]))

    def of(self, held: tuple[int, ...]) -> GameRegions:
        """The regions for a device that holds these seats."""
        match = self.table.match
        if match.winners is not None:
            return self.common
        side = self.side.of(held)
        if not (seats := held if match.seated.issuperset(held) else tuple(filter(match.has, held))):
            late = [seat for seat in match.latecomers if seat in held]
            regions = self.latecomer_regions(late[0]) if late else self.common
            return regions if side is NOTHING else regions._replace(laughs=side[1], bets=side[2])
        if len(seats) == 1:
            regions = self.with_room_parts(self.views.get(seats[0], self.view), seats, side)
        else:
            regions = self.with_room_parts(self.shared_view(seats), seats, side)
            if self.wait.secret and table.active_seat(self.table, self.wait, seats):
                regions = regions._replace(cover=COVER_BUTTON)
        return regions if match.active.issuperset(seats) else with_away_prompt(regions, seats)

    def latecomer_regions(self, seat: int) -> GameRegions:
        """The common regions, with a hint that tells a latecomer when they will play."""
        assert isinstance(self.common.status, Status)
        match = self.table.match
        if match.will_seat(seat):
            hint = gettext_noop("You are watching for now, and will take a free seat when a round begins.")
        elif match.round >= match.rounds and match.with_those_back().has(seat):
            hint = gettext_noop("This is the last round, so you are watching. Your score still counts.")
        elif match.round >= match.rounds:
            hint = gettext_noop("This is the last round, so you are watching. You can play in the next game.")
        else:
            hint = gettext_noop("This table is full, so you are watching. You will play if a seat comes free.")
        return self.common._replace(status=self.common.status._replace(hint=hint))

    def reveal_parts(self) -> tuple[Button, Rating | None] | None:
        """The Ready button and the rating form, or None outside a reveal."""
        if self.wait.pace is not Pace.REVEAL:
            return None
        prompt, record = self.table.match.prompt(), self.rules.record(self.table.game)
        faces = table.rateable_sides(record) if record and not self.party.practice else ()
        sides = tuple([RatedSide(face, f"{prompt}:{at}", self.party.code) for at, face in enumerate(faces)])
        label = gettext_noop("See who won") if self.wait.final else gettext_noop("Ready for the next round")
        return Button(f"ready:{prompt}", label), Rating(prompt, sides) if sides else None

    def shared_view(self, seats: tuple[int, ...]) -> GameView:
        """The view for a device with several seats: public information only, until one of them is active."""
        views = {seat: self.views.get(seat, self.view) for seat in seats}
        awaited = [seat for seat in self.wait.seats if seat in seats]
        holder, view = table.active_seat(self.table, self.wait, seats), self.view
        if holder and self.wait.secret:
            view = views[holder]
        elif awaited and self.wait.secret:
            status = Status(view.status.phase, gettext_noop("Pass to %(name)s"), name=self.people[awaited[0]].name)
            hint = gettext_noop("Only %(name)s may look at what comes next.")
            cover = Cover(self.people[awaited[0]], f"uncover:{self.wait.key}::{awaited[0]}")
            view = view._replace(status=status._replace(hint=hint, yours=True), prompt=cover)
        elif holder and len(awaited) == 1:
            own = views[holder]
            # No cover names the player, so "you" would be ambiguous, except to a player who has just taken the pawn.
            status = own.status if self.wait.pace is Pace.FIXED else view.status._replace(yours=own.status.yours)
            view = own._replace(status=status, secret=None, notes=None, note_entry=None)
        elif buttons := [(seat, extra) for seat in awaited if isinstance(extra := views[seat].extra, Button)]:
            view = view._replace(extra=SharedButton(buttons[0][1].label, self.moves_by_person(buttons)))
        if pawns := [(seat, pawn) for seat in seats if isinstance(pawn := views[seat].pawn, Pawn)]:
            return view._replace(pawn=SharedPawn(pawns[0][1].label, self.moves_by_person(pawns), self.wait.final))
        return view

    def moves_by_person(self, buttons: Sequence[tuple[int, Button | Pawn]]) -> tuple[tuple[Person, str], ...]:
        """(person, move) for each seat's button on a shared device."""
        return tuple((self.people[seat], f"{button.move}::{seat}") for seat, button in buttons)

    def skip_move(self, host: int) -> str:
        """The move for the host's Skip button, or "" if nothing can be skipped."""
        if self.table.over or not table.may_skip(self.party, self.table, self.wait):
            return ""
        return f"skip:{table.skip_prompt(self.table, self.wait, host)}:{self.number - 1}"

    @cached_property
    def public_summary(self) -> TableSummary:
        match, status = self.table.match, self.common.status
        assert isinstance(status, Status)
        rounds, recap = (0, self.table.key) if self.table.over else (match.rounds, "")
        waiting = tuple(Place(0, self.people[seat], 0, False) for seat in match.latecomers)
        return TableSummary(
            self.number, status, match.round, rounds, podium_places(match, self.people), "", waiting, recap
        )

    def summary(self, host: int = 0) -> TableSummary:
        """The table's entry in the overview. Given the host's seat, it has a Skip button."""
        skip = self.skip_move(host) if host else ""
        return self.public_summary._replace(skip=skip) if skip else self.public_summary
