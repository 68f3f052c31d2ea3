"""The parts that a view is made of. Each is small, frozen and shown by the template partial that has its name."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, TypeVar

T = TypeVar("T")
Part = tuple[Any, ...]
# Marks a field that is filled in after rendering, so a template may only print it or test whether it is empty.
Slot = Annotated[T, "blank"]
# A slot for an answer to the card in an earlier field. One of the card's choices is shown in the reader's language.
AnswerSlot = Annotated[str, "answer"]
# A slot for parts whose cards, each in a field `face`, must not be told apart. They are all shown in one language.
AlikeSlot = Annotated[T, "alike"]


class Person(NamedTuple):
    seat: int
    name: str
    bot: bool = False
    character: str = ""  # empty for an absent Target, and for a name that was taken out


People = Mapping[int, Person]


class Status(NamedTuple):
    """What is happening, and what to do about it. Both messages may use `%(name)s` and `%(other)s`."""

    phase: str
    title: str
    hint: str = ""
    name: Slot[str] = ""
    other: Slot[str] = ""
    yours: bool = False
    params: tuple[tuple[str, object], ...] = ()  # any other placeholders in the messages


class Tip(NamedTuple):
    """Advice for the first time that a step comes up. Only a practice game shows it."""

    message: str


class Button(NamedTuple):
    move: Slot[str]
    label: str
    plain: bool = False


class Pawn(NamedTuple):
    move: Slot[str]
    label: str


class Note(NamedTuple):
    who: Person
    text: Slot[str]


class GameView(NamedTuple):
    """What one viewer sees of a game. Everything that moves the game on is in `prompt`, `entry`, `extra` or `pawn`.

    `entry` holds the one input, and changes only with the prompt that it answers, so that typing is never lost.
    """

    status: Status
    story: Part | None = None
    secret: Part | None = None
    prompt: Part | None = None
    entry: Part | None = None
    extra: Part | None = None
    pawn: Part | None = None
    notes: Part | None = None
    note_entry: Part | None = None
    tip: Tip | None = None
    moment: Part | None = None  # what has the screen, if that is not the story


class PadMarks(NamedTuple):
    """What a game adds to the score pad."""

    out: tuple[int, ...] = ()
    boxes: bool = False
    absent: tuple[str, ...] = ()
    points: tuple[tuple[int, int], ...] = ()  # scored in this round, by seat
