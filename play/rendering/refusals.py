"""The message of a refused move, in the reader's language."""

from django.utils import translation

from play.rules.base import MoveRefused


def translate(refused: MoveRefused) -> str:
    return translation.gettext(refused.message) % refused.params
