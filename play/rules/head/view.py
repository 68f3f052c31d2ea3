"""What each person sees of In Your Head."""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

from play.rules.base import CardFace, PoolShape, gettext_noop
from play.rules.head import duel
from play.rules.head.moments import QuestionAsked, moment, target_person
from play.rules.head.state import Answering, Asking, Duel, Game, LastChance, Reveal
from play.rules.parts import AnswerSlot, Button, GameView, PadMarks, Pawn, People, Person, Slot, Status


class AnswerLine(NamedTuple):
    face: CardFace
    answer: AnswerSlot | None
    verdict: str = ""
    instead: Slot[str] = ""


class WrongGuessLine(NamedTuple):
    who: Slot[str]
    name: Slot[str] | None


class RoundLog(NamedTuple):
    """The round's answers and wrong guesses, newest first, and an open question that another moment has displaced."""

    question: CardFace | None
    asker: Slot[str]
    lines: Slot[tuple[AnswerLine | WrongGuessLine, ...]]
    target: Person | None = None


class DuelCount(NamedTuple):
    said: int
    tied: tuple[tuple[Person, bool], ...]
    id: Slot[str] = ""


class SecretTarget(NamedTuple):
    target: Person
    own: bool
    round: Slot[int]  # so that the same Target, drawn again, is covered again


class Hand(NamedTuple):
    """Each card's sides, with the move that asks it while it is this player's turn."""

    cards: tuple[tuple[tuple[CardFace, Slot[str]], ...], ...]
    playable: bool


class Question(NamedTuple):
    face: CardFace
    asker: Slot[str]
    prompt: Slot[str]


class AnswerBox(NamedTuple):
    face: CardFace
    prompt: Slot[str]


class OtherAnswers(NamedTuple):
    prompt: Slot[str]
    may_refuse: bool


class NameChoices(NamedTuple):
    options: tuple[tuple[Person, Slot[str]], ...]


def marks(game: Game) -> PadMarks:
    phase = game.round.phase
    out = phase.out if isinstance(phase, Duel) else game.round.out
    return PadMarks(out, True, game.absent, phase.points if isinstance(phase, Reveal) else ())


def common_view(game: Game, people: People) -> GameView:
    round = game.round
    if isinstance(round.phase, Duel):
        tied = tuple((people[seat], seat in round.phase.out) for seat in round.phase.tied)
        counted = DuelCount(round.phase.count, tied, duel.prompt(game, round.phase))
        return GameView(duel_status(round.phase, people), counted)
    story, latest = RoundLog(None, "", round_lines(game, people)), moment(game, people)
    if isinstance(round.phase, Answering) and not isinstance(latest, QuestionAsked):
        story = story._replace(question=round.phase.face, asker=people[round.phase.asker].name)
    elif isinstance(round.phase, Reveal):
        story = story._replace(target=target_person(people, round.target))
    return GameView(status(game, people), story, moment=latest)


def round_lines(game: Game, people: People) -> tuple[AnswerLine | WrongGuessLine, ...]:
    round = game.round
    lines: list[AnswerLine | WrongGuessLine] = []
    for answered, asked in enumerate(round.asked, 1):
        text = asked.answers[0][1]
        lines.append(AnswerLine(asked.face, None if text is None else str(text), asked.verdict, asked.instead))
        for guess in round.guesses:
            if guess.after == answered and not guess.right:
                named = None if guess.name is None else target_person(people, guess.name).name
                lines.append(WrongGuessLine(people[guess.seat].name, named))
    return tuple(reversed(lines))


def status(game: Game, people: People) -> Status:
    round, chair = game.round, people[game.match.chair].name
    if round.holder is not None:
        title, hint = gettext_noop("%(other)s has the pawn!"), gettext_noop("They have a few seconds to name someone.")
        return Status("naming", title, hint, chair, people[round.holder].name)
    hint = gettext_noop("%(name)s is answering as somebody on the score pad. Work out who.")
    match round.phase:
        case Asking(asker=asker, again=again):
            title = gettext_noop("%(other)s is choosing a question")
            if again:
                title = gettext_noop("%(name)s refused that card. %(other)s asks again")
            return Status("asking", title, hint, chair, people[asker].name)
        case Answering():
            return Status("answering", gettext_noop("%(name)s is answering"), hint, chair)
        case Reveal(outcome="found"):
            title, hint = gettext_noop("%(other)s got it!"), gettext_noop("%(other)s and %(name)s score 1 each.")
            return Status("reveal", title, hint, chair, next(people[g.seat].name for g in round.guesses if g.right))
        case Reveal(outcome="failed"):
            return Status("reveal", gettext_noop("Nobody got it"), gettext_noop("%(name)s loses a point."), chair)
        case Reveal():
            hint = gettext_noop("Nobody scores.")
            if game.too_few_cards:
                hint = gettext_noop("Too many cards have been taken down for the game to go on.")
            return Status("reveal", gettext_noop("This round does not count"), hint)
    hint = gettext_noop("The questions are used up. If nobody gets it, %(name)s loses a point.")
    return Status("last-chance", gettext_noop("Last chance to guess"), hint, chair)


def duel_status(running: Duel, people: People) -> Status:
    if running.count:
        title = (gettext_noop("One…"), gettext_noop("Two…"), gettext_noop("Three!"))[running.count - 1]
    else:
        title = gettext_noop("A tie! It takes a duel") if running.run == 1 else gettext_noop("Nobody won. Once more")
    if running.counter is None:
        return Status("duel", title, gettext_noop("On three, the first to take the pawn wins. Too early is out."))
    hint = gettext_noop("%(name)s counts. On three, the first to take the pawn wins. Too early is out.")
    return Status("duel", title, hint, people[running.counter].name)


def seat_views(game: Game, people: People, common: GameView) -> dict[int, GameView]:
    return {player.seat: seat_view(game, people, player.seat, common) for player in game.match.players}


def seat_view(game: Game, people: People, seat: int, common: GameView) -> GameView:
    phase = game.round.phase
    if isinstance(phase, Duel):
        prompt = duel.prompt(game, phase)
        if seat == phase.counter and phase.count == 0:
            start = Button(f"count:{prompt}", gettext_noop("Count to three"))
            return common._replace(status=common.status._replace(yours=True), prompt=start)
        if seat in phase.tied and seat not in phase.out:
            return common._replace(pawn=Pawn(f"grab:{prompt}", gettext_noop("Take it on three")))
        return common
    if isinstance(phase, Reveal):
        return common
    return questioned_view(game, people, common) if seat == game.match.chair else asker_view(game, people, seat, common)


def questioned_view(game: Game, people: People, common: GameView) -> GameView:
    round = game.round
    secret = SecretTarget(target_person(people, round.target), round.target == game.match.chair, game.match.round)
    view = common._replace(secret=secret)
    if round.holder is None and not isinstance(round.phase, LastChance):
        hint = gettext_noop("Look at your Target in secret. Answer each question as they would, and keep it short.")
        title = gettext_noop("You are in someone’s head")
        view = view._replace(status=common.status._replace(title=title, hint=hint))
    if not isinstance(round.phase, Answering):
        return view
    assert isinstance(common.story, RoundLog)
    return view._replace(
        status=view.status._replace(yours=round.holder is None),
        story=common.story._replace(question=None, asker=""),
        moment=None if isinstance(common.moment, QuestionAsked) else common.moment,
        prompt=Question(round.phase.face, people[round.phase.asker].name, game.question_prompt),
        entry=AnswerBox(round.phase.face, game.question_prompt),
        extra=OtherAnswers(game.question_prompt, not round.refused),
    )


def asker_view(game: Game, people: People, seat: int, common: GameView) -> GameView:
    round, said = game.round, common.status
    if seat == round.holder:
        choices = name_choices(game, people, game.pawn_prompt)
        title, hint = (
            gettext_noop("Who is %(name)s answering as?"),
            gettext_noop("Get it wrong, and you sit this round out."),
        )
        return common._replace(status=said._replace(title=title, hint=hint, yours=True), prompt=choices)
    if seat not in game.still_in:
        return common._replace(status=said._replace(hint=gettext_noop("You are out until the next round.")))
    view = common
    if round.asked and round.holder is None:
        view = view._replace(pawn=Pawn(f"grab:{game.pawn_prompt}", gettext_noop("I know who!")))
    if isinstance(round.phase, LastChance):
        give_up = Button(f"pass:{game.match.prompt()}", gettext_noop("I give up"), plain=True)
        return view._replace(status=said._replace(yours=round.holder is None), extra=give_up)
    if not round.asks(seat):
        return view._replace(secret=hand(game, seat, "") if game.hand(seat) else None)
    if round.holder is None:
        hint = gettext_noop("Tap a question. %(name)s answers it as somebody on the score pad would.")
        if isinstance(round.phase, Asking) and round.phase.again:
            hint = gettext_noop("%(name)s refused that card, so you have drawn another.")
        view = view._replace(status=said._replace(title=gettext_noop("Your turn: ask %(name)s"), hint=hint, yours=True))
    return view._replace(prompt=hand(game, seat, game.question_prompt))


def name_choices(game: Game, people: People, prompt: str) -> NameChoices:
    tried = {guess.name for guess in game.round.guesses}
    untried = [(place, target) for place, target in enumerate(game.pad) if target not in tried]
    return NameChoices(tuple((target_person(people, target), f"name:{prompt}:{place}") for place, target in untried))


def hand(game: Game, seat: int, prompt: str) -> Hand:
    return hand_of(game.pool, game.hand(seat), prompt)


@lru_cache(4096)  # most moves leave every hand but one as it was
def hand_of(pool: PoolShape, cards: tuple[int, ...], prompt: str) -> Hand:
    places = count()
    sides = (tuple((face, prompt and f"ask:{prompt}:{next(places)}") for face in pool.faces(card)) for card in cards)
    return Hand(tuple(sides), bool(prompt))
