"""Hands each of the room's calls to the live game or to the game by turns."""

from collections.abc import Mapping

from play.rules.base import Move, PoolShape, Wait
from play.rules.head import laps, laps_view, moves, view
from play.rules.head.state import Game, Options
from play.rules.match import Match
from play.rules.parts import GameView, People


def start(options: Options, match: Match, pool: PoolShape, seed: str, absent: tuple[str, ...]) -> Game:
    return (laps.start if match.by_turns else moves.start)(options, match, pool, seed, absent)


def apply(game: Game, seat: int, move: Move) -> Game:
    return (laps.apply if game.match.by_turns else moves.apply)(game, seat, move)


def waiting(game: Game) -> Wait:
    return (laps.waiting if game.match.by_turns else moves.waiting)(game)


def default(game: Game, seat: int, present: bool) -> Game:
    return (laps.default if game.match.by_turns else moves.default)(game, seat, present)


def expire(game: Game) -> Game:
    return (laps.expire if game.match.by_turns else moves.expire)(game)


def take_down(game: Game, down: tuple[int, ...]) -> Game:
    return (laps.take_down if game.match.by_turns else moves.take_down)(game, down)


def common_view(game: Game, people: People) -> GameView:
    return (laps_view.common_view if game.match.by_turns else view.common_view)(game, people)


def seat_views(game: Game, people: People, common: GameView) -> Mapping[int, GameView]:
    return (laps_view.seat_views if game.match.by_turns else view.seat_views)(game, people, common)
