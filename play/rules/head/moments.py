"""The moment of In Your Head that has the screen: the latest thing that everybody saw happen.

Each part's `id` differs from that of every other moment in the room, so that a page can tell a new one.
"""

from typing import NamedTuple

from play.rules.base import CardFace
from play.rules.head.state import Answering, Game, Reveal, Target
from play.rules.parts import AnswerSlot, Part, People, Person, Slot

LONG_ANSWER_CHARS = 32  # past which an answer is set smaller


class RoundStart(NamedTuple):
    id: Slot[str]
    questioned: Person


class QuestionAsked(NamedTuple):
    id: Slot[str]
    face: CardFace
    asker: Person


class AnswerGiven(NamedTuple):
    id: Slot[str]
    face: CardFace
    answer: AnswerSlot | None
    speaker: Person
    long: bool


class PawnTaken(NamedTuple):
    id: Slot[str]
    holder: Person


class WrongName(NamedTuple):
    id: Slot[str]
    guesser: Person
    named: Person | None


class TargetShown(NamedTuple):
    id: Slot[str]
    target: Person
    outcome: str
    judged: Slot[str]  # whose answers the Target may give a verdict on


def target_person(people: People, target: Target) -> Person:
    return people[target] if isinstance(target, int) else Person(0, target)


def moment(game: Game, people: People) -> Part:
    round, match = game.round, game.match
    if isinstance(round.phase, Reveal):
        judged = "" if game.judge is None else people[match.chair].name
        return TargetShown(match.prompt("reveal"), target_person(people, round.target), round.phase.outcome, judged)
    if round.holder is not None:
        return PawnTaken(game.pawn_prompt, people[round.holder])
    question = round.phase if isinstance(round.phase, Answering) else None
    guesses = round.guesses[question.earlier_guesses if question else 0 :]
    if guesses and (guess := guesses[-1]).after == len(round.asked):
        named = None if guess.name is None else target_person(people, guess.name)
        return WrongName(match.prompt("guess", len(round.guesses)), people[guess.seat], named)
    if question:
        return QuestionAsked(game.question_prompt, question.face, people[question.asker])
    if round.asked:
        face, text = round.asked[-1].face, round.asked[-1].answers[0][1]
        answer, long = None if text is None else str(text), len(str(text)) > LONG_ANSWER_CHARS
        return AnswerGiven(match.prompt("answer", len(round.asked)), face, answer, people[match.chair], long)
    return RoundStart(match.prompt(), people[match.chair])
