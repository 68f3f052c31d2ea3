"""What an entry in the table of deck kinds holds. Every text in it is untranslated."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from decks.translation import gettext_noop


@dataclass(frozen=True, slots=True)
class SideExtra:
    """Something optional that a side carries besides its question, and the editor's words for it."""

    field: Literal["choices", "range"]  # of `pack.Side`
    label: str
    extended_label: str
    help_text: str
    add_button: str
    placeholder: str


CHOICES = SideExtra(
    field="choices",
    label=gettext_noop("Choices"),
    extended_label=gettext_noop("Choices on the Extended side"),
    help_text=gettext_noop("Optional: up to six, such as Window | Aisle."),
    add_button=gettext_noop("+ choices"),
    placeholder=gettext_noop("Choices, such as Window | Aisle"),
)
RANGE = SideExtra(
    field="range",
    label=gettext_noop("Usual answers"),
    extended_label=gettext_noop("Usual answers on the Extended side"),
    help_text=gettext_noop("Optional: a range, such as 2 – 10."),
    add_button=gettext_noop("+ range"),
    placeholder=gettext_noop("Usual answers, such as 2 – 10"),
)
SIDE_EXTRAS = (CHOICES, RANGE)

# The headings of the printed rules, and a step that every game has.
SET_UP = gettext_noop("Setting up")
ROUND = gettext_noop("A round")
SCORING = gettext_noop("Scoring")
END = gettext_noop("The end")
BLACK_CARDS = gettext_noop("Black cards, marked 18+, are for adults. Take them out unless everyone agrees to them.")


@dataclass(frozen=True, slots=True)
class PrintedGame:
    """What a PDF of the whole game adds to the cards. formats/writers/pdf/box.typ draws the pieces and the pad."""

    summary: str
    rules: Mapping[str, tuple[str, ...]]  # the steps under each heading
    credits: str
    pieces: Literal["target_cards", "answer_cards"]
    score_pad: Literal["row_per_player", "row_per_round"]


@dataclass(frozen=True, slots=True)
class DeckKind:
    key: str  # stored in the database and in packs; at most 10 characters
    title: str  # the game's
    colour: str  # in print; pages style the CSS class that is named as the key
    extra: SideExtra
    wrong_extra_message: str  # for a card that carries another
    starter: str  # the slug of its deck in decks/starter/, or "" for none
    measures: tuple[str, ...]  # the values of `stats.measures.Measure` that its authors are shown
    tagline: str
    example_question: str
    first_card_hint: str
    printed: PrintedGame

    @property
    def forbidden_extras(self) -> list[SideExtra]:
        return [extra for extra in SIDE_EXTRAS if extra is not self.extra]
