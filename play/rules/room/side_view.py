"""What each viewer sees of laughs, side bets and the Target's verdict."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from play.rules.base import STRUCK, CardFace
from play.rules.match import AskedQuestion
from play.rules.parts import AnswerSlot, Part, People, Slot
from play.rules.room.side_play import answer_key
from play.rules.room.state import Table
from play.rules.side_play import Betting, Pick, SidePlay

MAX_TALLIED = 3
MAX_BET_ROWS = 4
MAX_BET_NAMES = 3
NOBODY = 0  # seats are counted from 1


class LaughButton(NamedTuple):
    face: CardFace
    answer: AnswerSlot | None  # None for a number, or if it was said aloud
    answerer: Slot[str]  # only for a number
    laughs: Slot[int]
    move: Slot[str] = ""  # empty where it is only counted
    pressed: bool = False
    by: Slot[str] = ""  # whose button it is, on a shared device
    with_question: bool = False


class Laughs(NamedTuple):
    buttons: Slot[tuple[LaughButton, ...]]
    titled: bool
    collapsible: bool  # a lap's answers, which the page has just listed
    begun: bool

    @classmethod
    def of(cls, buttons: Iterable[LaughButton]) -> "Laughs":
        shown = tuple(buttons)
        titled = len(shown) > 1 or any(button.answerer for button in shown)
        collapsible = any(button.with_question for button in shown)
        return cls(shown, titled, collapsible, collapsible and any(button.pressed or button.laughs for button in shown))


class LaughTally(NamedTuple):
    """The answers with the most laughs, for the shared screen and for whoever gave them."""

    answers: Slot[tuple[LaughButton, ...]]


class BetButton(NamedTuple):
    move: Slot[str]
    name: Slot[str]  # of a Target
    attempt: int
    pressed: bool


class BetForm(NamedTuple):
    question: str
    buttons: Slot[tuple[BetButton, ...]]
    placed: bool
    by: Slot[str] = ""  # on a shared device, which never shows what the bet is on


class PlacedBet(NamedTuple):
    """A bet that can no longer be changed."""

    name: Slot[str]
    attempt: int


class BetRow(NamedTuple):
    name: Slot[str]
    attempt: int
    right: bool
    bettors: tuple[Slot[str], ...]
    more: Slot[int]


class BetForms(NamedTuple):
    forms: Slot[tuple[BetForm, ...]]


class BetResults(NamedTuple):
    rows: Slot[tuple[BetRow, ...]]
    others: Slot[int]  # the bets that have no row


class VerdictRow(NamedTuple):
    face: CardFace
    answer: AnswerSlot | None
    verdict: str
    instead: Slot[str]
    fields: Slot[str] = ""  # its moves, after the verb; empty for those who only read it


class VerdictForm(NamedTuple):
    chair: Slot[str]
    rows: Slot[tuple[VerdictRow, ...]]
    judge: Slot[str] = ""  # on a shared device
    round: Slot[int] = 0  # if it is an earlier one
    begun: bool = False


class LateVerdict(NamedTuple):
    """The verdict on an earlier round, for everybody but the Target."""

    judge: Slot[str]
    round: Slot[int]
    rows: Slot[tuple[VerdictRow, ...]]


SideRegions = tuple[Part | None, Part | None, Part | None]  # verdict, laughs and bets
NOTHING: SideRegions = (None, None, None)


class SideView:
    """Builds the three regions for one state of a table. People who have done the same share one value."""

    def __init__(
        self, offer: SidePlay, table: Table, people: People, earlier: "SideView | None", *, public: bool
    ) -> None:
        """`public` says whether everybody may know who is awaited."""
        self.offer, self.table, self.people, self.public = offer, table, people, public
        self.prompt, self.bets, self.laughs = table.match.prompt(), dict(table.bets), dict(table.laughs)
        self.built: dict[tuple[int, ...], SideRegions] = {}
        self.laugh_parts: dict[tuple[object, ...], Laughs] = {}
        # Each answer that has a button: its key, who gave it, and its question.
        self.answers = [
            (answer_key(at, seat), seat, asked)
            for at, asked in enumerate(offer.asked[offer.shown_from :], offer.shown_from)
            for seat, given in asked.answers
            if given != STRUCK
        ]
        self.answerers = {seat for _, seat, _ in self.answers}
        # The forms of devices with one seat, by their bet. They outlast most moves.
        self.own_forms: dict[Pick | None, BetForms] = {}
        self.choices_id = offer.betting and (self.prompt, offer.betting.picks, offer.betting.ruled_out)
        if earlier and earlier.choices_id == self.choices_id:
            self.own_forms = earlier.own_forms

    def fits(self, offer: SidePlay, table: Table, *, public: bool) -> bool:
        """Whether it still holds for a later state of the table."""
        old = self.table
        return (
            (old.bets is table.bets and old.laughs is table.laughs and old.game.match is table.game.match)
            and (self.public == public and (self.offer is offer or self.offer == offer))
            and not (offer.judging and (offer.judging.seat in old.ready) != (offer.judging.seat in table.ready))
        )

    def of(self, held: tuple[int, ...]) -> SideRegions:
        """The regions for a device that holds these seats, or for the shared screen if it holds none."""
        if (regions := self.built.get(held)) is None:
            offer = self.offer
            verdict = self.verdict_part(held) if offer.judging else None
            laughs = self.laugh_part(held) if self.answers else None
            bets = self.bet_part(offer.betting, held) if offer.betting else None
            regions = self.built[held] = (verdict, laughs, bets) if verdict or laughs or bets else NOTHING
        return regions

    def verdict_part(self, held: tuple[int, ...]) -> VerdictForm | LateVerdict | None:
        if not (judging := self.offer.judging) or not held or judging.seat in self.table.ready:
            return None
        judge, earlier = self.people[judging.seat].name, judging.round * (judging.round < self.table.match.round)
        judged = [asked for asked in judging.asked if asked.verdict]
        if judging.seat not in held:
            rows = tuple(VerdictRow(q.face, text_of(q.answers[0][1]), q.verdict, q.instead) for q in judged if earlier)
            return LateVerdict(judge, earlier, rows) if rows else None
        rows = tuple(
            VerdictRow(q.face, text_of(q.answers[0][1]), q.verdict, q.instead, f"{judging.prompt}:{at}:{judging.seat}")
            for at, q in enumerate(judging.asked)
        )
        return VerdictForm(self.people[judging.chair].name, rows, judge * (len(held) > 1), earlier, bool(judged))

    def laugh_part(self, held: tuple[int, ...]) -> Laughs | LaughTally | None:
        if not held or (len(held) == 1 and self.answerers == {held[0]}):
            return self.tally if self.laughs else None
        if len(held) > 1:
            return Laughs.of(self.laugh_buttons(held))
        if not self.laughs and held[0] not in self.answerers:
            return self.untouched
        if not self.laughs:
            pairs = zip(self.answers, self.untouched.buttons, strict=True)
            return Laughs.of(button for answer, button in pairs if answer[1] != held[0])
        seat = held[0]
        laughed = [seat in seats for seats in self.laughs.values()]
        key = (seat * (seat in self.answerers), self.table.match.has(seat), *laughed)
        if key not in self.laugh_parts:
            self.laugh_parts[key] = Laughs.of(self.laugh_buttons(held))
        return self.laugh_parts[key]

    @cached_property
    def untouched(self) -> Laughs:
        """A button for every answer, before anybody has laughed."""
        return Laughs.of(self.laugh_buttons((NOBODY,)))

    def laugh_buttons(self, held: tuple[int, ...]) -> Iterator[LaughButton]:
        # Watchers are sent no counts, or each laugh would cost a message for every one of them.
        counted, shared = not self.table.match.seated.isdisjoint(held), len(held) > 1
        several = len(self.offer.asked) - self.offer.shown_from > 1
        for key, answerer, asked in self.answers:
            laughed, said = self.laughs.get(key, ()), self.said(asked, answerer)
            if laughed and held == (answerer,):
                yield LaughButton(*said, len(laughed))
            for seat in held:
                if seat != answerer:
                    move = f"laugh:{self.prompt}-{key}:{'off' if seat in laughed else 'on'}{f':{seat}' * shared}"
                    by = self.people[seat].name if shared else ""
                    yield LaughButton(*said, len(laughed) * counted, move, seat in laughed, by, several)

    def said(self, asked: AskedQuestion, answerer: int) -> tuple[CardFace, str | None, str]:
        """The first three fields of a `LaughButton`."""
        given = dict(asked.answers)[answerer]
        return asked.face, text_of(given), self.people[answerer].name if isinstance(given, int) else ""

    @cached_property
    def tally(self) -> LaughTally | None:
        """During the round it has only the answers that have a button, and at the reveal any."""
        offer = self.offer
        first = offer.shown_from if offer.betting and offer.betting.result is None else 0
        laughed_at = [
            LaughButton(*self.said(asked, seat), len(self.laughs[key]))
            for at, asked in enumerate(offer.asked[first:], first)
            for seat, _ in asked.answers
            if (key := answer_key(at, seat)) in self.laughs
        ]
        laughed_at.sort(key=lambda button: -button.laughs)
        return LaughTally(tuple(laughed_at[:MAX_TALLIED])) if laughed_at else None

    def bet_part(self, betting: Betting, held: tuple[int, ...]) -> BetResults | BetForms | PlacedBet | None:
        if betting.result is not None:
            return self.bet_results if self.bets else None
        if len(held) == 1:
            pick = self.bets.get(held[0])
            if not betting.open:
                return None if pick is None else PlacedBet(*self.label(betting, pick))
            if held[0] in betting.barred:
                return None
            if pick not in self.own_forms:
                buttons = self.bet_buttons(betting, pick)
                placed = any(button.pressed for button in buttons)
                self.own_forms[pick] = BetForms((BetForm(betting.question, buttons, placed),))
            return self.own_forms[pick]
        # Which of a shared device's seats may bet would show who is done.
        seats = [seat for seat in held if seat not in betting.barred] if self.public and betting.open else []
        return BetForms(tuple(self.shared_bet_form(betting, seat) for seat in seats)) if seats else None

    def shared_bet_form(self, betting: Betting, seat: int) -> BetForm:
        buttons = self.bet_buttons(betting, None, named_seat=f":{seat}")
        return BetForm(betting.question, buttons, seat in self.bets, self.people[seat].name)

    def bet_buttons(self, betting: Betting, pressed: Pick | None, named_seat: str = "") -> tuple[BetButton, ...]:
        return tuple(
            BetButton(f"bet:{self.prompt}:{at}{named_seat}", *self.label(betting, pick), pick == pressed)
            for at, pick in enumerate(betting.picks)
            if pick not in betting.ruled_out
        )

    @cached_property
    def bet_results(self) -> BetResults | None:
        """The bets by what they were on: the right one first, and then the most popular."""
        betting = self.offer.betting
        assert betting
        bettors: dict[Pick, list[str]] = {}
        for seat, pick in sorted(self.table.bets):
            if seat in self.people:  # a watcher who has left is forgotten
                bettors.setdefault(pick, []).append(self.people[seat].name)
        order = sorted(bettors, key=lambda pick: (pick != betting.result, -len(bettors[pick])))
        rows = []
        for pick in order[:MAX_BET_ROWS]:
            names = tuple(bettors[pick][:MAX_BET_NAMES])
            more = len(bettors[pick]) - len(names)
            rows.append(BetRow(*self.label(betting, pick), pick == betting.result, names, more))
        return BetResults(tuple(rows), sum(len(bettors[pick]) for pick in order[MAX_BET_ROWS:])) if rows else None

    def label(self, betting: Betting, pick: Pick) -> tuple[str, int]:
        """A pick as a name, or else as a try."""
        if isinstance(pick, str):
            return pick, 0
        return (self.people[pick].name, 0) if betting.names else ("", pick)


def text_of(answer: str | int | None) -> str | None:
    return answer if isinstance(answer, str) else None
