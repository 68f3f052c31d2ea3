"""The options, phases and state of By the Numbers."""

import re
from dataclasses import dataclass
from functools import cached_property

from play.rules.base import CardFace, Option, PoolShape, gettext_noop
from play.rules.match import QUORUM, Dummy, Match

MAX_PLAYERS = 6
DUMMY_POINTS = 2
MAX_NOTE = 120
MAX_NOTES = 12

Numbers = tuple[tuple[int, int | None], ...]  # by seat, in hundredths; None is "No answer"


@dataclass(frozen=True)
class Options:
    turns: int = 1
    scores: str = "4, 3, 2, 1, 0, 0"

    @cached_property
    def score_table(self) -> tuple[int, ...]:
        """The Answerer's points for each try. Those that the setting leaves out are worth nothing."""
        return (*map(int, re.findall("[0-9]+", self.scores)), *[0] * MAX_PLAYERS)

    def worth(self, attempt: int) -> int:
        """The Answerer's points for finding the question on this try, counted from 1."""
        return self.score_table[attempt - 1]


OPTIONS = (
    Option("turns", gettext_noop("Turns each"), between=(1, 2)),
    Option(
        "scores",
        gettext_noop("The Answerer’s points for each try"),
        gettext_noop("Up to six numbers from 0 to 99, first try first. The last card left scores nothing."),
        pattern=r"[0-9]{1,2}([, ]+[0-9]{1,2}){0,5}",
    ),
)


def deck_dummies(players: int) -> int:
    return max(0, 5 - players)


def cards_for_round(players: int) -> int:
    return 1 + 2 * (players - 1) + deck_dummies(players)


def max_players(cards: int) -> int:
    """How many can play a round with this many cards."""
    return max((n for n in range(1, MAX_PLAYERS + 1) if cards_for_round(n) <= cards), default=0)


def cards_needed(options: Options, players: int) -> int:
    return options.turns * players - 1 + cards_for_round(players)


def cards_a_round(options: Options, players: int) -> int:
    """Zero, since `cards_needed` already allows for every round."""
    return 0


def round_seconds(options: Options, players: int) -> int:
    """An estimate for the lobby."""
    return 90 + 5 * players


@dataclass(frozen=True)
class ChoosingSide:
    chooser: int


@dataclass(frozen=True)
class Writing:
    pass


@dataclass(frozen=True)
class ChoosingDummies:
    options: tuple[tuple[int, tuple[int, ...]], ...]
    chosen: tuple[Dummy, ...] = ()

    @property
    def awaited(self) -> tuple[int, ...]:
        done = [dummy.owner for dummy in self.chosen]
        return tuple([seat for seat, _ in self.options if seat not in done])


@dataclass(frozen=True)
class Guessing:
    pass


@dataclass(frozen=True)
class Reveal:
    outcome: str


@dataclass(frozen=True)
class Round:
    writers: tuple[int, ...]  # from the Answerer's left
    correct: CardFace
    phase: ChoosingSide | Writing | ChoosingDummies | Guessing | Reveal
    numbers: Numbers = ()
    notes: tuple[tuple[int, str], ...] = ()
    replaced: tuple[tuple[int, CardFace], ...] = ()
    lineup: tuple[Dummy, ...] = ()  # includes the correct card, with no owner
    picks: tuple[int, ...] = ()
    points: tuple[tuple[int, int], ...] = ()
    redeals: int = 0  # how often a takedown has forced a new deal

    @property
    def unwritten(self) -> tuple[int, ...]:
        done = dict(self.numbers)
        return tuple([seat for seat in self.writers if seat not in done])


@dataclass(frozen=True)
class Game:
    options: Options
    match: Match
    pool: PoolShape
    seed: str
    round: Round
    rolls: int = 0
    played: tuple[int, ...] = ()  # correct cards of earlier rounds, oldest first
    spurned: tuple[int, ...] = ()  # replaced cards
    taken_down: tuple[int, ...] = ()

    @property
    def out_of_play(self) -> tuple[int, ...]:
        return (*self.played, *self.spurned, *self.taken_down)

    @property
    def too_few_cards(self) -> bool:
        """Whether so many were taken down that no further round can be dealt."""
        return max_players(self.pool.size - len(self.taken_down)) < max(QUORUM, len(self.match.players))

    @property
    def card_prompt(self) -> str:
        """The prompt for the current card. It reveals how many were replaced, so only writers may be shown it."""
        prompt = self.match.prompt(len(self.round.replaced))
        return f"{prompt}-{self.round.redeals}" if self.round.redeals else prompt

    def prompt_for(self, writer: int) -> str:
        """One writer's prompt. It names the seat, so a shared device's repeated move cannot count for the next one."""
        return f"{self.card_prompt}.{writer}"

    @property
    def pick_prompt(self) -> str:
        return self.match.prompt("try", len(self.round.picks))

    def options_of(self, choosing: ChoosingDummies, seat: int) -> tuple[CardFace, ...]:
        return tuple(face for card in dict(choosing.options)[seat] for face in self.pool.faces(card))


# The tag that each class has in stored move logs. A class may be renamed or moved, but its tag never changes.
TAGS: dict[str, type] = {
    "numbers.state.Options": Options,
    "numbers.state.Siding": ChoosingSide,
    "numbers.state.Writing": Writing,
    "numbers.state.Choosing": ChoosingDummies,
    "numbers.state.Guessing": Guessing,
    "numbers.state.Reveal": Reveal,
    "numbers.state.Round": Round,
    "numbers.state.Game": Game,
}
