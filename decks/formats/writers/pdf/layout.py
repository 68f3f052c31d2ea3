"""What to print, and how many cards fit a sheet. Lengths are in millimetres."""

from dataclasses import dataclass
from typing import Literal

from decks.pack import PackError, gettext_noop

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
POKER_WIDTH, POKER_HEIGHT = 63.0, 88.0
# Room for the cut marks and the credit line, inside what a home printer can reach.
MARGIN_X, MARGIN_Y = 9.5, 6.0
# The largest card still fits both papers.
MIN_SIZE, MAX_WIDTH, MAX_HEIGHT = 40, 190, 265


@dataclass(frozen=True, slots=True)
class Layout:
    paper: str = "a4"
    width: float = POKER_WIDTH
    height: float = POKER_HEIGHT
    side: Literal["both", "standard", "extended"] = "both"  # with one side, no sheet has a back
    save_ink: bool = False
    box: bool = False  # add the rest of the game

    def __post_init__(self) -> None:
        for field, limit in (("width", MAX_WIDTH), ("height", MAX_HEIGHT)):
            if not MIN_SIZE <= getattr(self, field) <= limit:
                message = gettext_noop("This must be between %(least)d and %(most)d mm.")
                raise PackError(message, field=field, least=MIN_SIZE, most=limit)

    @property
    def columns(self) -> int:
        return int((PAPERS[self.paper][0] - 2 * MARGIN_X) // self.width)

    @property
    def rows(self) -> int:
        return int((PAPERS[self.paper][1] - 2 * MARGIN_Y) // self.height)
