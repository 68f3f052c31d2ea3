"""The labels that the PDF adds to the cards. The template gets them as data, already translated."""

from collections.abc import Callable
from typing import Any

from decks.kinds.base import ROUND, SET_UP, DeckKind
from decks.translation import gettext_noop

Translate = Callable[[str], str]

LABELS = {
    "standard": gettext_noop("Standard"),
    "extended": gettext_noop("Extended"),
    "adult": gettext_noop("18+"),
    "sources": gettext_noop("Sources:"),
    "target": gettext_noop("Target"),
    "answer": gettext_noop("Answer"),
    "name": gettext_noop("Name"),
    "score_pad": gettext_noop("Score pad"),
    "won": gettext_noop("Points won"),
    "lost": gettext_noop("Points lost"),
    "total": gettext_noop("Total"),
    "round": gettext_noop("Round"),
    "how_to_play": gettext_noop("How to play"),
    "target_hint": gettext_noop("Answer as the person with this number on the score pad."),
    "answer_hint": gettext_noop("One number a round. Cross out the last one."),
    "duplex": gettext_noop("Print at actual size, on both sides, flipping on the long edge."),
    "simplex": gettext_noop("Print at actual size."),
    "missing_title": gettext_noop("Some characters could not be printed"),
    "missing_text": gettext_noop(
        "No font on the computer that made this file has the characters below, so the cards show a box in their "
        "place. Install a font that covers them there, such as one of the Noto family, and make the file again."
    ),
    "missing_cards": gettext_noop("The cards affected, counting from the first in this file:"),
}
RESERVED = gettext_noop("All rights reserved")


def translated(kind: DeckKind, translate: Translate) -> dict[str, Any]:
    return {name: translate(label) for name, label in LABELS.items()} | {
        "game": translate(kind.title),
        "summary": translate(kind.printed.summary),
        "makers": translate(kind.printed.credits),
        "rules": [
            {"heading": translate(heading), "steps": [*map(translate, steps)], "ordered": heading in (SET_UP, ROUND)}
            for heading, steps in kind.printed.rules.items()
        ],
    }
