"""What players type in By the Numbers, for the host to strike. A number needs no approval, which leaves the notes."""

from dataclasses import replace

from play.rules.base import CardFace, Move
from play.rules.numbers.state import Game
from play.rules.typed import ALL_NOTES, NOTE, TypedText

NOTES = True
TYPED_ANSWERS = False


def question_for(game: Game, move: Move) -> CardFace | None:
    return None


def typed_answers(game: Game) -> tuple[TypedText, ...]:
    return ()


def without(game: Game, struck: TypedText) -> Game:
    notes = (note for note in game.round.notes if struck not in (ALL_NOTES, TypedText(NOTE, note[1], note[0])))
    return replace(game, round=replace(game.round, notes=tuple(notes)))
