"""The toy game's one part. `view.html` shows it."""

from typing import NamedTuple

from play.rules.base import CardFace


class Question(NamedTuple):
    face: CardFace
