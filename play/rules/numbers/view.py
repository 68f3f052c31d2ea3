"""What each person sees of By the Numbers."""

from typing import NamedTuple

from play.rules.base import Face, gettext_noop
from play.rules.numbers.state import DUMMY_POINTS, Choosing, Game, Guessing, Reveal, Siding, Writing
from play.rules.parts import Button, Marks, Note, People, Status, Tip, View


class Slate(NamedTuple):
    name: str
    hundredths: int | None


class Suspect(NamedTuple):
    """A card of the line-up that has not been turned. It shows nothing but its text."""

    face: Face
    move: str = ""


class Turned(NamedTuple):
    face: Face
    owner: str | None
    points: int  # paid to the owner
    picked: bool
    latest: bool


class Board(NamedTuple):
    slates: tuple[Slate, ...]
    cards: tuple[Suspect | Turned, ...] = ()
    attempt: int = 0
    worth: int = 0


class Solution(NamedTuple):
    correct: Face
    slates: tuple[Slate, ...]
    dummies: tuple[Turned, ...]


class Hush(NamedTuple):
    pass


class Correct(NamedTuple):
    face: Face
    replaced: bool = False
    small: bool = False


class Written(NamedTuple):
    hundredths: int | None


class Cards(NamedTuple):
    """Cards to choose a side of: each side, with its move."""

    cards: tuple[tuple[tuple[Face, str], ...], ...]


class NumberBox(NamedTuple):
    move: str


class Notes(NamedTuple):
    notes: tuple[Note, ...]


class NoteBox(NamedTuple):
    move: str


SIDE_TIP = Tip(gettext_noop("Every card has two questions. You decide which one everybody answers this round."))
WRITE_TIP = Tip(
    gettext_noop("Answer for yourself, honestly. The Answerer will see your number, but not this question.")
)
DUMMY_TIP = Tip(
    gettext_noop("Now bluff. Pick the question that these numbers could be answering: it pays 2 if it fools anyone.")
)
WATCH_TIP = Tip(gettext_noop("Your dummy is in the line-up, beside the real question. Hope that it gets picked."))
WAIT_TIP = Tip(gettext_noop("You are the Answerer. The others are answering a question that you cannot see."))
PICK_TIP = Tip(gettext_noop("One of these is the real question. The sooner you find it, the more you score."))
REVEAL_TIP = Tip(gettext_noop("That was a round. Everyone is the Answerer in turn, and the most points win."))


def marks(game: Game) -> Marks:
    return Marks(points=game.round.points)


def slates(game: Game, people: People) -> tuple[Slate, ...]:
    return tuple(Slate(people[seat].name, number) for seat, number in game.round.numbers)


def turned(game: Game, people: People, place: int) -> Turned:
    card, picks = game.round.lineup[place], game.round.picks
    owner = None if card.owner is None else people[card.owner].name
    return Turned(
        card.face, owner, DUMMY_POINTS if owner and place in picks else 0, place in picks, picks[-1:] == (place,)
    )


def common_view(game: Game, people: People) -> View:
    round, answerer = game.round, people[game.match.chair].name
    match round.phase:
        case Guessing():
            cards = tuple(
                turned(game, people, place) if place in round.picks else Suspect(card.face)
                for place, card in enumerate(round.lineup)
            )
            attempt = len(round.picks) + 1
            title = gettext_noop("Which question did they answer, %(name)s?")
            status = Status("guessing", title, gettext_noop("Silence, please, until it is found."), answerer)
            return View(status, Board(slates(game, people), cards, attempt, game.options.worth(attempt)))
        case Reveal(outcome="void"):
            hint = gettext_noop("Too few people were here to play it. Nobody scores.")
            return View(Status("reveal", gettext_noop("This round does not count"), hint))
        case Reveal(outcome=outcome):
            dummies = tuple(
                turned(game, people, at) for at, card in enumerate(round.lineup) if card.face != round.correct
            )
            if outcome == "found":
                first = len(round.picks) == 1
                title = gettext_noop("%(name)s found it first try!") if first else gettext_noop("%(name)s found it!")
                hint, points = gettext_noop("Points for %(name)s: %(other)s."), str(round.points[-1][1])
            else:
                title, hint, points = (
                    gettext_noop("%(name)s did not find it"),
                    gettext_noop("Here is what they answered."),
                    "",
                )
            solution = Solution(round.correct, slates(game, people), dummies)
            tip = REVEAL_TIP if game.match.round == 1 else None
            return View(Status("reveal", title, hint, answerer, points), solution, tip=tip)
    hint = gettext_noop("Silence, please. They are answering a question that %(name)s cannot see.")
    return View(Status("preparing", gettext_noop("The writers are preparing"), hint, answerer), Hush())


def seat_view(game: Game, people: People, seat: int, common: View) -> View:
    if isinstance(game.round.phase, Reveal):
        return common
    player = game.match.player(seat)
    assert player is not None
    if seat == game.match.chair:
        view, first = answerer_view(game, common), player.turns == 1
    elif seat in game.round.writers:
        view, first = writer_view(game, people, seat, common), game.match.round - player.turns == 1
    else:
        return common
    return view if first else view._replace(tip=None)


def answerer_view(game: Game, common: View) -> View:
    if not isinstance(common.story, Board):
        hint = gettext_noop("Silence, please. The others are preparing, and you will see their numbers soon.")
        return common._replace(status=Status("preparing", gettext_noop("You are the Answerer"), hint), tip=WAIT_TIP)
    cards = tuple(
        card._replace(move=f"pick:{game.pick_prompt}:{place}") if isinstance(card, Suspect) else card
        for place, card in enumerate(common.story.cards)
    )
    title, hint = gettext_noop("Which question did they answer?"), gettext_noop("Tap the one that fits their numbers.")
    return View(Status("guessing", title, hint, yours=True), prompt=common.story._replace(cards=cards), tip=PICK_TIP)


def writer_view(game: Game, people: People, seat: int, common: View) -> View:
    round, answerer = game.round, common.status.name
    quiet = gettext_noop("Silence, please. %(name)s must not learn the question.")
    match round.phase:
        case Siding(chooser=chooser) if seat == chooser:
            sides = tuple(
                (face, f"side:{game.card_prompt}:{face.side}") for face in game.pool.faces(round.correct.card)
            )
            status = Status("siding", gettext_noop("Pick the side to play"), quiet, answerer, yours=True)
            view = View(status, prompt=Cards((sides,)), tip=SIDE_TIP)
        case Siding(chooser=chooser):
            view = View(
                Status("siding", gettext_noop("%(other)s is picking the side"), quiet, answerer, people[chooser].name)
            )
        case Writing():
            view = writing_view(game, seat, Status("writing", gettext_noop("Your number is in"), quiet, answerer))
        case Choosing() as choosing:
            status = Status("choosing", gettext_noop("The others are picking dummies"), quiet, answerer)
            view = View(status, Board(slates(game, people)), Correct(round.correct, small=True))
            if seat in choosing.awaited:
                prompt = game.prompt_for(seat)
                moves = {face: f"dummy:{prompt}:{at}" for at, face in enumerate(game.options_of(choosing, seat))}
                cards = tuple(tuple((f, moves[f]) for f in game.pool.faces(c)) for c in dict(choosing.options)[seat])
                hint = gettext_noop("Which question could these numbers be answering? Fool %(name)s to score.")
                status = Status("choosing", gettext_noop("Pick a dummy"), hint, answerer, yours=True)
                view = view._replace(status=status, prompt=Cards(cards), tip=DUMMY_TIP)
        case _:
            view = common._replace(tip=WATCH_TIP)
    notes = Notes(tuple(Note(people[writer], text) for writer, text in round.notes)) if round.notes else None
    return view._replace(notes=notes, note_entry=NoteBox(f"note:{game.match.prompt()}"))


def writing_view(game: Game, seat: int, status: Status) -> View:
    round, prompt = game.round, game.card_prompt
    card, numbers = Correct(round.correct, bool(round.replaced)), dict(round.numbers)
    if seat in numbers:
        return View(status, secret=card, entry=Written(numbers[seat]))
    status = status._replace(title=gettext_noop("Your number. From memory."), yours=True)
    swap = (
        None
        if seat in dict(round.replaced)
        else Button(f"replace:{prompt}", gettext_noop("I can’t answer this one"), True)
    )
    return View(status, secret=card, entry=NumberBox(f"write:{game.prompt_for(seat)}"), extra=swap, tip=WRITE_TIP)
