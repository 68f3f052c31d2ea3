"""The `Rules` protocol, which each game's package implements, and the table of games.

Code outside a game's package never asks which game it is: it calls the rules, or includes one of the game's templates.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

from play.rules import head, numbers
from play.rules.base import CardFace, Move, Option, PoolShape, Wait
from play.rules.chance import Dice
from play.rules.match import Match, RoundRecord
from play.rules.parts import GameView, PadMarks, People
from play.rules.results import PairAttempt, RoundData, SideCounter
from play.rules.side_play import SidePlay
from play.rules.typed import TypedText

Ranges = Callable[[CardFace], tuple[float, float]]


class Rules(Protocol):
    """What a game's package exports. Its state is a frozen dataclass, with a `match` that the room may replace."""

    __name__: str  # the package's, which is also the folder of its templates

    @property
    def SEATS(self) -> tuple[int, int]:
        """The fewest and the most players at a table."""

    @property
    def SIDES(self) -> str:
        """Which sides of the cards are played by default: "standard", "extended" or "mixed"."""

    @property
    def ABSENT_TARGETS(self) -> bool:
        """Whether the lobby may add the names of people who are not there."""

    @property
    def NOTES(self) -> bool:
        """Whether players pass each other notes."""

    @property
    def TYPED_ANSWERS(self) -> bool:
        """Whether players answer in their own words."""

    @property
    def OPTIONS(self) -> tuple[Option, ...]: ...

    @property
    def TAGS(self) -> Mapping[str, type]:
        """Every class in its state and options, by the tag that the class has in stored move logs."""

    @property
    def Options(self) -> Callable[..., Any]:
        """A frozen dataclass with a default for each of `OPTIONS`, `turns` among them."""

    @property
    def decide(self) -> Callable[[GameView, Ranges, Dice], Move | None] | None:
        """The function that chooses a computer player's move, or None if the game has no computer players."""

    # Estimates for the lobby

    def cards_needed(self, options: Any, players: int) -> int:
        """The fewest cards that a game can start with."""

    def cards_a_round(self, options: Any, players: int) -> int:
        """About how many cards a round uses up, beyond `cards_needed`."""

    def round_seconds(self, options: Any, players: int) -> int: ...

    # Playing

    def start(self, options: Any, match: Match, pool: PoolShape, seed: str, absent: tuple[str, ...]) -> Any: ...

    def apply(self, game: Any, seat: int, move: Move) -> Any:
        """Return the state after this move, or raise `MoveRefused`."""

    def waiting(self, game: Any) -> Wait: ...

    def default(self, game: Any, seat: int, present: bool) -> Any:
        """Go on without this seat, which has let its time run out, or has left."""

    def expire(self, game: Any) -> Any:
        """End an optional wait."""

    def take_down(self, game: Any, cards: tuple[int, ...], /) -> Any:
        """Never deal these cards again. Returns `game` itself if none of them is new."""

    def ran_out_of_cards(self, game: Any) -> bool:
        """Whether so many cards were taken down that the game cannot go on."""

    def side_play(self, game: Any) -> SidePlay:
        """The answers to laugh at, the side bet and the verdict that are on offer. `SidePlay()` offers none."""

    # What players type

    def question_for(self, game: Any, move: Move) -> CardFace | None:
        """The card that this move answers in words, which the host may have to approve. None for any other move."""

    def typed_answers(self, game: Any) -> Iterable[TypedText]:
        """The answers in words that are on show, oldest first."""

    def without(self, game: Any, struck: TypedText) -> Any:
        """Replace a struck text wherever the state holds it."""

    # Views

    def silent(self, game: Any) -> bool:
        """Whether the players must keep silent, which closes the chat."""

    def marks(self, game: Any) -> PadMarks: ...

    def common_view(self, game: Any, people: People) -> GameView:
        """The view with no secrets in it, which watchers and the shared screen get."""

    def seat_views(self, game: Any, people: People, common: GameView) -> Mapping[int, GameView]:
        """The common view, with what each seat knows and may do. A seat that is left out gets the common one."""

    # Results

    def record(self, game: Any) -> RoundRecord | None:
        """The round to store, while it is being revealed. None at any other time."""

    def pair_attempts(self, data: RoundData) -> Iterable[PairAttempt]:
        """What a stored round adds to the recap's "Who knows whom best"."""

    def count_sides(self, data: RoundData, counter: SideCounter) -> None:
        """Add a stored round to the statistics of the sides that were in it."""


# By the kind of deck that each is played with. `decks.kinds` has the rest, such as each game's title.
GAMES: Mapping[str, Rules] = {"personal": head, "number": numbers}
PRACTICE_KIND = "number"  # its game must have computer players


def cards_needed_by_players(rules: Rules) -> dict[int, int]:
    """How many cards a game needs at its default options, for each size of table."""
    fewest, most = rules.SEATS
    return {players: rules.cards_needed(rules.Options(), players) for players in range(fewest, most + 1)}
