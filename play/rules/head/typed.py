"""What players type in In Your Head, for the host to approve or strike."""

from collections.abc import Iterator
from dataclasses import replace

from play.rules.base import CardFace, Move
from play.rules.head import laps, verdict
from play.rules.head.state import Answering, Game, LapAnswering, LapGuessing, PreviousRound, Round
from play.rules.match import AskedQuestion
from play.rules.side_play import INSTEAD
from play.rules.typed import ANSWER, TypedText

NOTES = False
TYPED_ANSWERS = True


def question_for(game: Game, move: Move) -> CardFace | None:
    match move.verb, game.round.phase:
        case "answer", Answering(face=face):
            return face
        case "answer", LapAnswering(questions=questions):
            return next((it.face for it in questions if move.prompt == laps.seat_prompt(game, it.asker)), None)
    judging = verdict.side_play(game).judging if move.verb == INSTEAD else None
    return next((it.face for at, it in enumerate(judging.asked if judging else ()) if str(at) == move.choice), None)


def typed_answers(game: Game) -> Iterator[TypedText]:
    for round in filter(None, (game.previous, game.round)):
        assert isinstance(round, Round | PreviousRound)
        for question in round.asked:
            yield from (TypedText(ANSWER, text, seat) for seat, text in question.answers if isinstance(text, str))
            if question.instead and isinstance(round.target, int):
                yield TypedText(ANSWER, question.instead, round.target)


def without(game: Game, struck: TypedText) -> Game:
    round, phase, previous = game.round, game.round.phase, game.previous
    if isinstance(phase, LapGuessing):
        phase = replace(phase, named=tuple((seat, struck.name(named)) for seat, named in phase.named))
    round = replace(
        round,
        phase=phase,
        target=struck.name(round.target),
        asked=asked_without(round, struck),
        guesses=tuple(replace(guess, name=struck.name(guess.name)) for guess in round.guesses),
    )
    previous = previous and replace(previous, asked=asked_without(previous, struck))
    return replace(game, absent=tuple(map(struck.name, game.absent)), round=round, previous=previous)


def asked_without(round: Round | PreviousRound, struck: TypedText) -> tuple[AskedQuestion, ...]:
    return tuple(
        replace(
            question,
            answers=tuple((seat, struck.answer(seat, text)) for seat, text in question.answers),
            instead=struck.answer(round.target, question.instead),
        )
        for question in round.asked
    )
