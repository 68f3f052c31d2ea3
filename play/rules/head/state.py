"""The options, phases and state of In Your Head."""

from dataclasses import dataclass
from functools import cached_property

from play.rules.base import CardFace, Option, PoolShape, gettext_noop
from play.rules.match import QUORUM, AskedQuestion, Guess, Match

MAX_NAMES = 18
WINNING_SCORE = 10
MAX_ANSWER = 80

Target = int | str  # a seat, or an absent person's name


@dataclass(frozen=True)
class Options:
    turns: int = 2
    hand: int = 3
    questions: int = 3
    share_ties: bool = False


OPTIONS = (
    Option("turns", gettext_noop("Turns each"), between=(1, 5)),
    Option("hand", gettext_noop("Cards in a hand"), between=(1, 6)),
    Option("questions", gettext_noop("Questions each in a round"), between=(1, 6)),
    Option("share_ties", gettext_noop("Share a tied win, with no duel")),
)


def cards_needed(options: Options, players: int) -> int:
    return players * max(options.hand, options.questions)


def cards_a_round(options: Options, players: int) -> int:
    """An estimate for the lobby: a Target is usually found within seven questions."""
    return min(7, (players - 1) * options.questions)


def round_seconds(options: Options, players: int) -> int:
    return 30 + 20 * cards_a_round(options, players)


@dataclass(frozen=True)
class Asking:
    asker: int
    again: bool = False  # their last card was refused


@dataclass(frozen=True)
class Answering:
    asker: int
    face: CardFace
    earlier_guesses: int = 0  # how many were made before it was asked


@dataclass(frozen=True)
class LastChance:
    given_up: tuple[int, ...] = ()


@dataclass(frozen=True)
class LapAsking:
    """By turns, everybody chooses a question at once. Each is a secret until all have chosen."""

    owing: tuple[int, ...]
    questions: tuple[Answering, ...] = ()
    asking_again: tuple[int, ...] = ()  # those who will, once these questions have been answered
    again: bool = False  # their last cards were refused or taken down


@dataclass(frozen=True)
class LapAnswering:
    questions: tuple[Answering, ...]  # not yet answered
    asking_again: tuple[int, ...] = ()


@dataclass(frozen=True)
class LapGuessing:
    owing: tuple[int, ...]
    named: tuple[tuple[int, Target | None], ...] = ()  # secret, by seat; None for one who waits


@dataclass(frozen=True)
class Reveal:
    outcome: str
    points: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Duel:
    tied: tuple[int, ...]
    counter: int | None
    delay: int  # between "two" and "three"
    run: int = 1
    count: int = 0
    out: tuple[int, ...] = ()


@dataclass(frozen=True)
class Round:
    target: Target
    phase: Asking | Answering | LastChance | LapAsking | LapAnswering | LapGuessing | Reveal | Duel
    step: int = 0  # how many turns to ask, or by turns how many laps, have passed
    holder: int | None = None  # who has the pawn; questions and answers go on meanwhile
    grabs: int = 0
    asked: tuple[AskedQuestion, ...] = ()
    guesses: tuple[Guess, ...] = ()
    refused: tuple[CardFace, ...] = ()
    offered: tuple[tuple[CardFace, bool], ...] = ()
    redeals: int = 0  # how often a takedown, or by turns a refusal, has forced a new deal

    def asks(self, seat: int) -> bool:
        return isinstance(self.phase, Asking) and self.phase.asker == seat

    @property
    def out(self) -> tuple[int, ...]:
        return tuple(guess.seat for guess in self.guesses if not guess.right)


@dataclass(frozen=True)
class PreviousRound:
    """By turns, the round before this one, whose Target may still give their verdict."""

    number: int
    chair: int
    target: int
    asked: tuple[AskedQuestion, ...]


@dataclass(frozen=True)
class Game:
    options: Options
    match: Match
    pool: PoolShape
    seed: str
    absent: tuple[str, ...]
    round: Round
    rolls: int = 0
    hands: tuple[tuple[int, tuple[int, ...]], ...] = ()
    discards: tuple[int, ...] = ()
    taken_down: tuple[int, ...] = ()
    previous: PreviousRound | None = None

    @property
    def card_count(self) -> int:
        return self.pool.size - len(self.taken_down)

    @property
    def too_few_cards(self) -> bool:
        """Whether so many were taken down that the askers of a round would run out."""
        return self.card_count < cards_needed(self.options, max(QUORUM, len(self.match.players)) - 1)

    @property
    def pad(self) -> tuple[Target, ...]:
        """Everyone on the score pad, any of whom may be the Target."""
        return (*(player.seat for player in self.match.players), *self.absent)

    def hand(self, seat: int) -> tuple[int, ...]:
        return dict(self.hands).get(seat, ())

    def faces(self, seat: int) -> tuple[CardFace, ...]:
        return tuple(face for card in self.hand(seat) for face in self.pool.faces(card))

    @cached_property
    def still_in(self) -> tuple[int, ...]:
        """The askers who may yet guess."""
        out = self.round.out + (self.round.phase.given_up if isinstance(self.round.phase, LastChance) else ())
        return tuple(
            p.seat for p in self.match.players if p.active and p.seat != self.match.chair and p.seat not in out
        )

    @property
    def judge(self) -> int | None:
        """The Target's seat, if this is a reveal at which they may give their verdict."""
        target = self.round.target
        if not (isinstance(self.round.phase, Reveal) and self.round.asked and isinstance(target, int)):
            return None
        return target if target != self.match.chair and self.match.has(target) else None

    @property
    def question_prompt(self) -> str:
        prompt = self.match.prompt(self.round.step, len(self.round.refused))
        return f"{prompt}-{self.round.redeals}" if self.round.redeals else prompt

    @property
    def pawn_prompt(self) -> str:
        return self.match.prompt("pawn", self.round.grabs)


# The tag that each class has in stored move logs. A class may be renamed or moved, but its tag never changes.
TAGS: dict[str, type] = {
    "head.state.Options": Options,
    "head.state.Asking": Asking,
    "head.state.Answering": Answering,
    "head.state.LastChance": LastChance,
    "head.state.LapAsking": LapAsking,
    "head.state.LapAnswering": LapAnswering,
    "head.state.LapGuessing": LapGuessing,
    "head.state.PreviousRound": PreviousRound,
    "head.state.Reveal": Reveal,
    "head.state.Duel": Duel,
    "head.state.Round": Round,
    "head.state.Game": Game,
}
