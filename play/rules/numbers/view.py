"""What each person sees of By the Numbers."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple

from play.rules.base import CardFace, PoolShape, gettext_noop
from play.rules.numbers.state import DUMMY_POINTS, ChoosingDummies, ChoosingSide, Game, Guessing, Reveal, Writing
from play.rules.parts import AlikeSlot, Button, GameView, Note, PadMarks, People, Person, Slot, Status, Tip


class WriterNumber(NamedTuple):
    writer: Person
    hundredths: int | None


class LineupCard(NamedTuple):
    """A card of the line-up that has not been turned. It shows nothing but its text."""

    face: CardFace
    move: Slot[str] = ""


class TurnedCard(NamedTuple):
    face: CardFace
    owner: Slot[str] | None
    points: int  # paid to the owner
    picked: bool
    latest: bool


class Board(NamedTuple):
    numbers: Slot[tuple[WriterNumber, ...]]
    cards: AlikeSlot[tuple[LineupCard | TurnedCard, ...]] = ()
    attempt: int = 0
    worth: int = 0
    moment: str = ""  # line-up, or after a wrong pick dummy or dummy-paid
    id: Slot[str] = ""


class Solution(NamedTuple):
    correct: CardFace
    numbers: Slot[tuple[WriterNumber, ...]]
    dummies: Slot[tuple[TurnedCard, ...]]
    outcome: str = "found"
    id: Slot[str] = ""


class SilenceNotice(NamedTuple):
    """What the others watch while the writers prepare. It is the same from the draw to the line-up."""

    id: Slot[str]
    answerer: Person
    writers: tuple[Person, ...]
    worth: tuple[int, ...]  # of each try


class CorrectCard(NamedTuple):
    face: CardFace
    replaced: bool = False
    small: bool = False


class OwnNumber(NamedTuple):
    hundredths: int | None


class CardChoices(NamedTuple):
    """Cards to choose from. Each side comes with the move that picks it."""

    cards: tuple[tuple[tuple[CardFace, Slot[str]], ...], ...]


class NumberBox(NamedTuple):
    move: Slot[str]


class Notes(NamedTuple):
    notes: Slot[tuple[Note, ...]]


class NoteBox(NamedTuple):
    move: Slot[str]


SILENCE_HINT = gettext_noop("Silence, please. %(name)s must not learn the question.")
ANSWERER_WAITS = Status(
    "preparing",
    gettext_noop("You are the Answerer"),
    gettext_noop("Silence, please. The others are preparing, and you will see their numbers soon."),
)
ANSWERER_PICKS = Status(
    "guessing",
    gettext_noop("Which question did they answer?"),
    gettext_noop("Tap the one that fits their numbers."),
    yours=True,
)
SIDE_TIP = Tip(gettext_noop("Every card has two questions. You decide which one everybody answers this round."))
WRITE_TIP = Tip(
    gettext_noop("Answer for yourself, honestly. One player, the Answerer, must find this question from the numbers.")
)
DUMMY_TIP = Tip(
    gettext_noop("Now bluff. Pick the question that these numbers could be answering: it pays 2 if it fools anyone.")
)
WATCH_TIP = Tip(gettext_noop("Your dummy is in the line-up, beside the real question. Hope that it gets picked."))
WAIT_TIP = Tip(gettext_noop("As the Answerer, you must find the question from the others’ numbers alone."))
PICK_TIP = Tip(gettext_noop("One of these is the real question. The sooner you find it, the more you score."))
REVEAL_TIP = Tip(gettext_noop("That was a round. Everyone is the Answerer in turn, and the most points win."))


def marks(game: Game) -> PadMarks:
    return PadMarks(points=game.round.points)


def writer_numbers(game: Game, people: People) -> tuple[WriterNumber, ...]:
    return tuple([WriterNumber(people[seat], number) for seat, number in game.round.numbers])


def turned_card(game: Game, people: People, place: int) -> TurnedCard:
    card, picks = game.round.lineup[place], game.round.picks
    owner = None if card.owner is None else people[card.owner].name
    return TurnedCard(
        card.face, owner, DUMMY_POINTS if owner and place in picks else 0, place in picks, picks[-1:] == (place,)
    )


def board_moment(game: Game) -> str:
    if not game.round.picks:
        return "line-up"
    return "dummy" if game.round.lineup[game.round.picks[-1]].owner is None else "dummy-paid"


def silence_notice(game: Game, people: People) -> SilenceNotice:
    writers = tuple([people[seat] for seat in game.round.writers])
    worth = game.options.score_table[: max(len(writers), 4)]
    return SilenceNotice(game.match.prompt(), people[game.match.chair], writers, worth)


def common_view(game: Game, people: People) -> GameView:
    round, answerer = game.round, people[game.match.chair].name
    match round.phase:
        case Guessing():
            cards = tuple(
                turned_card(game, people, place) if place in round.picks else LineupCard(card.face)
                for place, card in enumerate(round.lineup)
            )
            attempt = len(round.picks) + 1
            title = gettext_noop("Which question did they answer, %(name)s?")
            status = Status("guessing", title, gettext_noop("Silence, please, until it is found."), answerer)
            numbers, worth = writer_numbers(game, people), game.options.worth(attempt)
            return GameView(status, Board(numbers, cards, attempt, worth, board_moment(game), game.pick_prompt))
        case Reveal(outcome="void"):
            hint = gettext_noop("A round needs its Answerer, and numbers from two writers. Nobody scores.")
            if game.too_few_cards:
                hint = gettext_noop("Too many cards have been taken down for the game to go on.")
            return GameView(Status("reveal", gettext_noop("This round does not count"), hint))
        case Reveal(outcome=outcome):
            dummies = tuple(
                turned_card(game, people, at) for at, card in enumerate(round.lineup) if card.face != round.correct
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
            solution = Solution(round.correct, writer_numbers(game, people), dummies, outcome, game.match.prompt())
            tip = REVEAL_TIP if game.match.round == 1 else None
            return GameView(Status("reveal", title, hint, answerer, points), solution, tip=tip)
    hint = gettext_noop("Silence, please. They are answering a question that %(name)s cannot see.")
    status = Status("preparing", gettext_noop("The writers are preparing"), hint, answerer)
    return GameView(status, silence_notice(game, people))


def seat_views(game: Game, people: People, common: GameView) -> dict[int, GameView]:
    if isinstance(game.round.phase, Reveal):
        return {}
    match = game.match
    # A tip is for a player's first round in each role.
    new = {p.seat for p in match.players if (p.turns if p.seat == match.chair else match.round - p.turns) == 1}
    views = dict(writer_views(game, people, common, new))
    views[match.chair] = answerer_view(game, common, match.chair in new)
    return views


def answerer_view(game: Game, common: GameView, new: bool) -> GameView:
    if not isinstance(board := common.story, Board):
        return GameView(ANSWERER_WAITS, board, tip=WAIT_TIP if new else None)
    prompt = game.pick_prompt
    cards = [
        LineupCard(card.face, f"pick:{prompt}:{place}") if isinstance(card, LineupCard) else card
        for place, card in enumerate(board.cards)
    ]
    return GameView(ANSWERER_PICKS, prompt=board._replace(cards=tuple(cards)), tip=PICK_TIP if new else None)


def writer_views(game: Game, people: People, common: GameView, new: set[int]) -> Iterator[tuple[int, GameView]]:
    round, answerer = game.round, common.status.name
    notes = Notes(tuple(Note(people[writer], text) for writer, text in round.notes)) if round.notes else None
    view = partial(GameView, notes=notes, note_entry=NoteBox(f"note:{game.match.prompt()}"))
    match round.phase:
        case ChoosingSide(chooser=chooser):
            faces = game.pool.faces(round.correct.card)
            sides = CardChoices((tuple((face, f"side:{game.card_prompt}:{face.side}") for face in faces),))
            status = Status("siding", gettext_noop("Pick the side to play"), SILENCE_HINT, answerer, yours=True)
            choosing = view(status, prompt=sides, tip=SIDE_TIP if chooser in new else None)
            title = gettext_noop("%(other)s is picking the side")
            waiting = view(Status("siding", title, SILENCE_HINT, answerer, people[chooser].name))
            for seat in round.writers:
                yield seat, choosing if seat == chooser else waiting
        case Writing():
            yield from writing_views(game, view, answerer, new)
        case ChoosingDummies() as phase:
            view = partial(
                view, story=Board(writer_numbers(game, people)), secret=CorrectCard(round.correct, small=True)
            )
            yield from choosing_views(game, phase, view, answerer, new)
        case _:
            watching = view(common.status, common.story)
            for seat in round.writers:
                yield seat, watching._replace(tip=WATCH_TIP) if seat in new else watching


def writing_views(game: Game, view: partial[GameView], answerer: str, new: set[int]) -> Iterator[tuple[int, GameView]]:
    round = game.round
    card, numbers, replaced = (
        CorrectCard(round.correct, bool(round.replaced)),
        dict(round.numbers),
        dict(round.replaced),
    )
    done = Status("writing", gettext_noop("Your number is in"), SILENCE_HINT, answerer)
    asked = Status("writing", gettext_noop("Your number. From memory."), SILENCE_HINT, answerer, yours=True)
    swap = Button(f"replace:{game.card_prompt}", gettext_noop("I can’t answer this one"), True)
    for seat in round.writers:
        if seat in numbers:
            yield seat, view(done, secret=card, entry=OwnNumber(numbers[seat]))
        else:
            box, tip = NumberBox(f"write:{game.prompt_for(seat)}"), WRITE_TIP if seat in new else None
            yield seat, view(asked, secret=card, entry=box, extra=None if seat in replaced else swap, tip=tip)


def choosing_views(
    game: Game, phase: ChoosingDummies, view: partial[GameView], answerer: str, new: set[int]
) -> Iterator[tuple[int, GameView]]:
    done = view(Status("choosing", gettext_noop("The others are picking dummies"), SILENCE_HINT, answerer))
    hint = gettext_noop("Which question could these numbers be answering? Fool %(name)s to score.")
    asked = Status("choosing", gettext_noop("Pick a dummy"), hint, answerer, yours=True)
    awaited, options = phase.awaited, dict(phase.options)
    for seat in game.round.writers:
        if seat in awaited:
            choices = dummy_choices(game.pool, options[seat], game.prompt_for(seat))
            yield seat, view(asked, prompt=choices, tip=DUMMY_TIP if seat in new else None)
        else:
            yield seat, done


@lru_cache(4096)  # one writer's pick leaves the others' choices as they were
def dummy_choices(pool: PoolShape, cards: tuple[int, ...], prompt: str) -> CardChoices:
    places = count()
    sides = (tuple((face, f"dummy:{prompt}:{next(places)}") for face in pool.faces(card)) for card in cards)
    return CardChoices(tuple(sides))
