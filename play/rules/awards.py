"""An award at the end of a game. `play.results.awards` works them out, for the podium and the recap alike."""

from typing import NamedTuple

from play.rules.base import CardFace


class Award(NamedTuple):
    key: str  # picks its words in `templates/play/results/award_wording.html`
    seats: tuple[int, ...]  # several in a tie
    times: int = 0
    out_of: int = 0
    other: int = 0  # the seat of somebody else whom it names
    answer: str | int | None = None  # the one that it quotes: text, or a number in hundredths
    side: str = ""  # the key of the side that this answered
    face: CardFace | None = None  # that side in the game's pool, for the podium
