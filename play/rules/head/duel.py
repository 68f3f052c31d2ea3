"""The race for the pawn that settles a tie for first."""

from dataclasses import replace

from play.rules.base import Move, Pace, Wait, stale_move_error
from play.rules.chance import Dice
from play.rules.head.state import Duel, Game

BEAT_MS = 1_000
TIMEOUT_MS = 10_000  # to start the count, and to take the pawn after "three"


def begin(game: Game, run: int = 1) -> Game:
    """Start a duel between the tied leaders, or end the game if there is to be none. A duel is run at most twice."""
    match = game.match
    tied = tuple(filter(match.is_active, match.leaders))
    if len(match.leaders) == 1 or len(tied) < 2 or game.options.share_ties or match.by_turns or run > 2:
        return replace(game, match=match.ended())
    others = [player for player in match.players if player.active and player.seat not in tied]
    counter = min(others, key=lambda player: player.score).seat if others else None
    dice = Dice(game.seed, game.rolls)
    duel = Duel(tied, counter, delay=BEAT_MS + dice.roll(2_500), run=run)
    return replace(with_duel(game, duel), rolls=dice.count)


def with_duel(game: Game, duel: Duel) -> Game:
    return replace(game, round=replace(game.round, phase=duel))


def prompt(game: Game, duel: Duel) -> str:
    return game.match.prompt("duel", duel.run)


def waiting(game: Game, duel: Duel) -> Wait:
    wait = Wait(f"{prompt(game, duel)}.{duel.count}", pace=Pace.FIXED, millis=TIMEOUT_MS, optional=True, final=True)
    if duel.count == 0:
        return wait._replace(seats=(duel.counter,)) if duel.counter else wait._replace(millis=TIMEOUT_MS // 2)
    if duel.count == 3:
        return wait
    return wait._replace(millis=BEAT_MS if duel.count == 1 else duel.delay, privy=())


def apply(game: Game, duel: Duel, seat: int, move: Move) -> Game:
    move.expect(prompt(game, duel))
    if move.verb == "count" and seat == duel.counter and duel.count == 0:
        return expire(game, duel)
    if move.verb != "grab" or seat not in duel.tied or seat in duel.out:
        raise stale_move_error()
    return replace(game, match=game.match.ended((seat,))) if duel.count == 3 else eliminate(game, duel, seat)


def eliminate(game: Game, duel: Duel, seat: int) -> Game:
    if seat == duel.counter and duel.count == 0:
        return expire(game, duel)
    if seat not in duel.tied or seat in duel.out:
        return game
    duel = replace(duel, out=(*duel.out, seat))
    return begin(game, duel.run + 1) if len(duel.out) == len(duel.tied) else with_duel(game, duel)


def expire(game: Game, duel: Duel) -> Game:
    return begin(game, duel.run + 1) if duel.count == 3 else with_duel(game, replace(duel, count=duel.count + 1))
