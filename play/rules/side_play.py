"""What a game offers beside its moves: answers to laugh at, a side bet and the Target's verdict.

None of them scores or holds anything up. The room keeps the laughs and the bets (`room/side_play.py`).
"""

from typing import NamedTuple

from play.rules.match import AskedQuestion

SO_ME, NEVER, INSTEAD = "so-me", "never", "instead"  # the verdict's verbs. The first two are also its marks.
VERDICT_VERBS = (SO_ME, NEVER, INSTEAD)
NOT_FOUND = 0  # the bet that no try will find the card

Pick = int | str  # what a bet is on: a seat, an absent Target's name, or a try


class Betting(NamedTuple):
    """The round's side bet."""

    question: str
    picks: tuple[Pick, ...]  # the same all through the round, since a move names one by its index
    names: bool = False  # the picks are Targets, and not tries
    barred: tuple[int, ...] = ()  # the seats that have something else to do, or that know the result
    ruled_out: tuple[Pick | None, ...] = ()
    open: bool = True
    result: Pick | None = None  # known at the reveal


class Judging(NamedTuple):
    """The answers that a Target may give a verdict on."""

    seat: int
    round: int  # an earlier one, in a game by turns
    prompt: str
    chair: int
    asked: tuple[AskedQuestion, ...]


class SidePlay(NamedTuple):
    """What is on offer now. Only `betting.barred` may depend on a secret."""

    asked: tuple[AskedQuestion, ...] = ()  # any of their answers may get a laugh
    shown_from: int = 0  # the questions before this one have no button any more
    betting: Betting | None = None
    judging: Judging | None = None
