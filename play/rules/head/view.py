"""What each person sees of In Your Head."""

from typing import NamedTuple

from play.rules.base import CardFace, gettext_noop
from play.rules.head import duel
from play.rules.head.state import Answering, Asking, Duel, Game, LastChance, Reveal, Target
from play.rules.parts import Button, GameView, PadMarks, Pawn, People, Person, Slot, Status


class AnswerLine(NamedTuple):
    face: CardFace
    answer: Slot[str] | None


class WrongGuessLine(NamedTuple):
    who: Slot[str]
    name: Slot[str] | None


class RoundLog(NamedTuple):
    """The round's answers and wrong guesses, newest first."""

    question: CardFace | None
    asker: Slot[str]
    lines: Slot[tuple[AnswerLine | WrongGuessLine, ...]]
    target: Person | None = None


class DuelCount(NamedTuple):
    said: int
    tied: tuple[tuple[Person, bool], ...]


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


def target_person(people: People, target: Target) -> Person:
    return people[target] if isinstance(target, int) else Person(0, target)


def marks(game: Game) -> PadMarks:
    phase = game.round.phase
    out = phase.out if isinstance(phase, Duel) else game.round.out
    return PadMarks(out, True, game.absent, phase.points if isinstance(phase, Reveal) else ())


def common_view(game: Game, people: People) -> GameView:
    round = game.round
    if isinstance(round.phase, Duel):
        tied = tuple((people[seat], seat in round.phase.out) for seat in round.phase.tied)
        return GameView(duel_status(round.phase, people), DuelCount(round.phase.count, tied))
    lines: list[AnswerLine | WrongGuessLine] = []
    for answered, asked in enumerate(round.asked, 1):
        text = asked.answers[0][1]
        lines.append(AnswerLine(asked.face, None if text is None else str(text)))
        for guess in round.guesses:
            if guess.after == answered and not guess.right:
                named = None if guess.name is None else target_person(people, guess.name).name
                lines.append(WrongGuessLine(people[guess.seat].name, named))
    story = RoundLog(None, "", tuple(reversed(lines)))
    if isinstance(round.phase, Answering):
        story = story._replace(question=round.phase.face, asker=people[round.phase.asker].name)
    elif isinstance(round.phase, Reveal):
        story = story._replace(target=target_person(people, round.target))
    return GameView(status(game, people), story)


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
            return Status("reveal", title, hint, chair, people[round.guesses[-1].seat].name)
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
        story=common.story._replace(question=None),
        prompt=Question(round.phase.face, people[round.phase.asker].name, game.question_prompt),
        entry=AnswerBox(round.phase.face, game.question_prompt),
        extra=OtherAnswers(game.question_prompt, not round.refused),
    )


def asker_view(game: Game, people: People, seat: int, common: GameView) -> GameView:
    round, said = game.round, common.status
    if seat == round.holder:
        tried = {guess.name for guess in round.guesses}
        options = tuple(
            (target_person(people, target), f"name:{game.pawn_prompt}:{place}")
            for place, target in enumerate(game.pad)
            if target not in tried
        )
        title, hint = (
            gettext_noop("Who is %(name)s answering as?"),
            gettext_noop("Get it wrong, and you sit this round out."),
        )
        return common._replace(status=said._replace(title=title, hint=hint, yours=True), prompt=NameChoices(options))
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


def hand(game: Game, seat: int, prompt: str) -> Hand:
    moves = {face: f"ask:{prompt}:{place}" if prompt else "" for place, face in enumerate(game.faces(seat))}
    return Hand(tuple(tuple((f, moves[f]) for f in game.pool.faces(card)) for card in game.hand(seat)), bool(prompt))
