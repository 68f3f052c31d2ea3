"""The Target's verdict on the answers that were given for them, and what else there is to do beside the game."""

from dataclasses import replace

from play.rules.base import Move, gettext_noop, require_text
from play.rules.head.state import MAX_ANSWER, Duel, Game, PreviousRound, Reveal
from play.rules.match import AskedQuestion
from play.rules.side_play import INSTEAD, NEVER, Betting, Judging, SidePlay

BET_QUESTION = gettext_noop("A side bet: who is the Target?")


def judged(asked: tuple[AskedQuestion, ...], move: Move) -> tuple[AskedQuestion, ...]:
    """The answers, with the one that the move names marked. The Target's own answer goes with "Never!"."""
    at = move.choice_index(len(asked))
    if move.verb == INSTEAD:
        question = replace(asked[at], verdict=NEVER, instead=require_text(move.text, MAX_ANSWER))
    else:
        question = replace(asked[at], verdict=move.verb, instead=asked[at].instead if move.verb == NEVER else "")
    return (*asked[:at], question, *asked[at + 1 :])


def previous_prompt(game: Game, previous: PreviousRound) -> str:
    return f"{game.match.number}.{previous.number}"


def late_judging(game: Game) -> Judging | None:
    if not (previous := game.previous) or not game.match.has(previous.target):
        return None
    return Judging(previous.target, previous.number, previous_prompt(game, previous), previous.chair, previous.asked)


def betting(game: Game) -> Betting:
    """The bet on the Target, for those who can no longer name them."""
    round = game.round
    if isinstance(round.phase, Reveal):
        return Betting(BET_QUESTION, game.pad, names=True, open=False, result=round.target)
    tried = tuple([guess.name for guess in round.guesses])
    return Betting(BET_QUESTION, game.pad, names=True, barred=(game.match.chair, *game.still_in), ruled_out=tried)


def side_play(game: Game) -> SidePlay:
    """Only the latest answer has a button for a laugh, or by turns the latest lap's worth."""
    round, match = game.round, game.match
    if isinstance(round.phase, Duel):
        return SidePlay()
    judging = late_judging(game) if game.previous else None
    if isinstance(round.phase, Reveal):
        judging = Judging(game.judge, match.round, match.prompt(), match.chair, round.asked) if game.judge else None
    latest = len(match.players) - 1 if match.by_turns else 1
    return SidePlay(round.asked, max(0, len(round.asked) - latest), betting(game), judging)
