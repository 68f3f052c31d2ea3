"""What the room asks of a game. To add one, write a package like these, and its templates."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from play.rules import head, numbers
from play.rules.base import CardFace, Move, Option, PoolShape, Wait
from play.rules.chance import Dice
from play.rules.match import Match, RoundRecord
from play.rules.parts import GameView, PadMarks, People

Ranges = Callable[[CardFace], tuple[float, float]]


class Rules(Protocol):
    """A game's state is a frozen dataclass of its own, with a `match` that the room may replace."""

    @property
    def TITLE(self) -> str: ...

    @property
    def SEATS(self) -> tuple[int, int]: ...

    @property
    def SIDES(self) -> str:
        """Those in play, unless the host says otherwise."""

    @property
    def ABSENT_TARGETS(self) -> bool: ...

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
        """A computer player, where the game can have one."""

    def cards_needed(self, options: Any, players: int) -> int: ...
    def cards_a_round(self, options: Any, players: int) -> int: ...
    def round_seconds(self, options: Any, players: int) -> int: ...
    def start(self, options: Any, match: Match, pool: PoolShape, seed: str, absent: tuple[str, ...]) -> Any: ...
    def apply(self, game: Any, seat: int, move: Move) -> Any: ...
    def waiting(self, game: Any) -> Wait: ...

    def default(self, game: Any, seat: int, present: bool) -> Any:
        """Go on without this seat, which has let its time run out, or has left."""

    def expire(self, game: Any) -> Any:
        """End an optional wait."""

    def take_down(self, game: Any, cards: tuple[int, ...], /) -> Any:
        """Never deal these cards again. Returns `game` itself if none of them is new."""

    def record(self, game: Any) -> RoundRecord | None:
        """The round, while it is being revealed."""

    def silent(self, game: Any) -> bool: ...
    def marks(self, game: Any) -> PadMarks: ...

    def common_view(self, game: Any, people: People) -> GameView:
        """What the least informed player knows."""

    def seat_views(self, game: Any, people: People, common: GameView) -> Mapping[int, GameView]:
        """The common view, with what each seat knows and may do. A seat that is left out gets the common one."""


# By the kind of deck that each is played with.
GAMES: Mapping[str, Rules] = {"personal": head, "number": numbers}
