"""The types and input checks that the room and every game share."""

import unicodedata
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from play.rules import names

STRUCK = "[…]"  # stands for a text that the host has struck, or has not approved. It reads the same in any language.


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogue. It is translated when it is shown, in each reader's language."""
    return message


class MoveRefused(Exception):
    """Raised for a move that is not allowed. `message` is untranslated, with `%(name)s` for each of `params`."""

    def __init__(self, message: str, **params: object) -> None:
        super().__init__(message % params)
        self.message, self.params = message, params


def stale_move_error() -> MoveRefused:
    return MoveRefused(gettext_noop("The game has moved on, so that did not count."))


class Move(NamedTuple):
    """What a form sends: `verb:prompt:choice` in its `move` field, and whatever was typed."""

    verb: str
    prompt: str = ""
    choice: str = ""
    text: str = ""

    def expect(self, prompt: str) -> None:
        """Refuse the move unless it answers this prompt, so that a late or repeated move does nothing."""
        if self.prompt != prompt:
            raise stale_move_error()

    def choice_index(self, count: int) -> int:
        """The choice as an index among `count` options. Any other choice is refused as stale."""
        if self.choice not in map(str, range(count)):
            raise stale_move_error()
        return int(self.choice)


class CardFace(NamedTuple):
    """One side of a card of the pool. `side` counts only the sides in play, so the first may be an Extended one."""

    card: int
    side: int = 0


@dataclass(frozen=True)
class PoolShape:
    """All that the rules know of a pool: its cards are numbered from 0, and the first `double` have two sides."""

    size: int
    double: int = 0
    asked: tuple[int, ...] = ()  # cards that these people have had before, which fill a short pool

    def faces(self, card: int) -> tuple[CardFace, ...]:
        return (CardFace(card, 0), CardFace(card, 1)) if card < self.double else (CardFace(card, 0),)


class Pace(Enum):
    """How long a wait lasts. The room's timer setting turns it into seconds."""

    ACT = auto()
    BRIEF = auto()
    REVEAL = auto()  # the room asks everyone whether they are ready
    FIXED = auto()  # runs whatever the room's timers are set to


class Wait(NamedTuple):
    """What a game is waiting for. The room keeps the time, and starts a new clock whenever `key` changes."""

    key: str
    seats: tuple[int, ...] = ()
    pace: Pace = Pace.ACT
    millis: int = 0  # for a fixed pace
    optional: bool = False  # letting it run out is not a missed turn
    interrupts: bool = False  # pauses the previous wait's clock, which resumes afterwards
    secret: bool = False  # the awaited seats see a secret, so a shared device covers it
    privy: tuple[int, ...] | None = None  # the seats that may see its clock and who is awaited; None means all
    final: bool = False  # no round follows, so the game needs no quorum
    long: bool = False  # it gets twice its pace's time


class Option(NamedTuple):
    """One of a game's settings, for the lobby's form: a whole number, a yes or no, or text that fits a pattern."""

    name: str
    label: str
    help: str = ""
    between: tuple[int, int] = (0, 0)
    pattern: str = ""


def clean_typed_text(text: str) -> str:
    """A player's text on one line, in NFC, without control characters or direction overrides.

    Stored moves are replayed through this, so it is kept apart from the cleaning of cards and of usernames.
    """
    spaced = " ".join(names.without_overrides(text).split())
    kept = "".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cs"))
    return unicodedata.normalize("NFC", kept).strip()


def require_text(text: str, limit: int) -> str:
    """The cleaned text. Refuses it if it is blank or too long."""
    text = clean_typed_text(text)
    if names.is_blank(text):
        raise MoveRefused(gettext_noop("Type something first."))
    if len(text) > limit:
        raise MoveRefused(gettext_noop("That is too long: the limit is %(limit)d characters."), limit=limit)
    return text
