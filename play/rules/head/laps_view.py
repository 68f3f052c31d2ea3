"""What each person sees of In Your Head by turns. Who has moved is public, and what they chose is not."""

from typing import NamedTuple

from play.rules.base import CardFace, gettext_noop
from play.rules.head import laps, view
from play.rules.head.moments import RoundStart, target_person
from play.rules.head.state import Game, LapAnswering, LapAsking, LapGuessing, Reveal
from play.rules.head.view import AnswerBox, AnswerLine, Question, SecretTarget, WrongGuessLine
from play.rules.parts import Button, GameView, People, Person, Slot, Status

WORK_OUT_HINT = gettext_noop("%(name)s is answering as somebody on the score pad. Work out who.")
TARGET_HINT = gettext_noop("Look at your Target in secret. Answer each question as they would, and keep it short.")


class OpenQuestion(NamedTuple):
    face: CardFace
    asker: Slot[str]


class LapLog(NamedTuple):
    """The questions that await an answer, and then the round's answers and wrong guesses, newest first."""

    lap: int
    laps: int
    questions: Slot[tuple[OpenQuestion, ...]]
    lines: Slot[tuple[AnswerLine | WrongGuessLine, ...]]


class OwnQuestion(NamedTuple):
    face: CardFace


class OwnGuess(NamedTuple):
    named: Person | None
    last: bool


def common_view(game: Game, people: People) -> GameView:
    round = game.round
    if isinstance(round.phase, Reveal):
        return reveal_view(game, people)
    shown = round.phase.questions if isinstance(round.phase, LapAnswering) else ()
    questions = tuple(OpenQuestion(question.face, people[question.asker].name) for question in shown)
    story = LapLog(round.step + 1, game.options.questions, questions, view.round_lines(game, people))
    opening = None if questions or round.asked else RoundStart(game.match.prompt(), people[game.match.chair])
    return GameView(status(game, people), story, moment=opening)


def reveal_view(game: Game, people: People) -> GameView:
    """A reveal stays on the table only while the game waits for a third player."""
    common = view.common_view(game, people)
    right = [people[guess.seat].name for guess in game.round.guesses if guess.right]
    if len(right) < 2:
        return common
    title, hint = gettext_noop("Several of you got it!"), gettext_noop("Each of them scores 1, and so does %(name)s.")
    return common._replace(status=common.status._replace(title=title, hint=hint))


def status(game: Game, people: People) -> Status:
    chair = people[game.match.chair].name
    match game.round.phase:
        case LapAsking(again=True, owing=(asker,)):
            title = gettext_noop("%(other)s is choosing another question")
            return Status("asking", title, WORK_OUT_HINT, chair, people[asker].name)
        case LapAsking():
            return Status("asking", gettext_noop("Choosing questions for %(name)s"), WORK_OUT_HINT, chair)
        case LapAnswering():
            return Status("answering", gettext_noop("%(name)s is answering"), WORK_OUT_HINT, chair)
    hint = gettext_noop("Each asker names someone in secret, or waits. The guesses are shown together.")
    if laps.is_last_lap(game):
        hint = gettext_noop("The questions are used up. If nobody gets it, %(name)s loses a point.")
    return Status("guessing", gettext_noop("Who is %(name)s answering as?"), hint, chair)


def seat_views(game: Game, people: People, common: GameView) -> dict[int, GameView]:
    if isinstance(game.round.phase, Reveal):
        return {}
    views = {seat: asker_view(game, people, seat, common) for seat in game.match.left_of(game.match.chair)}
    return views | {game.match.chair: questioned_view(game, people, common)}


def questioned_view(game: Game, people: People, common: GameView) -> GameView:
    """One question at a time, with the others listed below it."""
    round, match = game.round, game.match
    own = common._replace(
        secret=SecretTarget(target_person(people, round.target), round.target == match.chair, match.round)
    )
    if isinstance(round.phase, LapGuessing):
        return own
    said = common.status._replace(title=gettext_noop("You are in someone’s head"), hint=TARGET_HINT)
    if not isinstance(round.phase, LapAnswering):
        return own._replace(status=said)
    assert isinstance(common.story, LapLog)
    question = round.phase.questions[0]
    prompt = laps.seat_prompt(game, question.asker)
    return own._replace(
        status=said._replace(yours=True),
        story=common.story._replace(questions=common.story.questions[1:]),
        prompt=Question(question.face, people[question.asker].name, prompt),
        entry=AnswerBox(question.face, prompt),
        extra=None if round.refused else Button(f"refuse:{prompt}", gettext_noop("Refuse this card"), plain=True),
    )


def asker_view(game: Game, people: People, seat: int, common: GameView) -> GameView:
    phase, said = game.round.phase, common.status
    if seat not in game.still_in:
        return common._replace(status=said._replace(hint=gettext_noop("You are out until the next round.")))
    match phase:
        case LapAsking() if seat in phase.owing:
            hint = gettext_noop("Tap a question. %(name)s answers it as somebody on the score pad would.")
            if phase.again:
                hint = gettext_noop("Your question was refused or taken down, so you have drawn another card.")
            said = said._replace(title=gettext_noop("Your turn: ask %(name)s"), hint=hint, yours=True)
            return common._replace(status=said, prompt=view.hand(game, seat, laps.ask_prompt(game, seat)))
        case LapAsking() if asked := [question.face for question in phase.questions if question.asker == seat]:
            return common._replace(secret=OwnQuestion(asked[0]))
        case LapGuessing() if seat in phase.owing:
            return guessing_view(game, people, seat, common)
        case LapGuessing() if seat in (named := dict(phase.named)):
            person = None if (target := named[seat]) is None else target_person(people, target)
            return common._replace(secret=OwnGuess(person, laps.is_last_lap(game)))
    return common


def guessing_view(game: Game, people: People, seat: int, common: GameView) -> GameView:
    prompt, said = laps.seat_prompt(game, seat), common.status
    if laps.is_last_lap(game):
        label = gettext_noop("I give up")
    else:
        label = gettext_noop("Wait for more answers")
        hint = gettext_noop("Name someone in secret, or wait. Get it wrong, and you sit this round out.")
        said = said._replace(hint=hint)
    choices, wait = view.name_choices(game, people, prompt), Button(f"pass:{prompt}", label, plain=True)
    return common._replace(status=said._replace(yours=True), prompt=choices, extra=wait)
