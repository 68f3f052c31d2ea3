"""What to print, and how many cards fit a sheet. Lengths are in millimetres."""

from dataclasses import dataclass
from typing import Literal

from decks.pack import PackError, gettext_noop

PAPER_SIZES_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
POKER_WIDTH_MM, POKER_HEIGHT_MM = 63.0, 88.0
# Room for the cut marks and the credit line, inside what a home printer can reach.
MARGIN_X_MM, MARGIN_Y_MM = 9.5, 6.0
# The largest card still fits both papers.
MIN_SIZE_MM, MAX_WIDTH_MM, MAX_HEIGHT_MM = 40, 190, 265


@dataclass(frozen=True, slots=True)
class Layout:
    paper: str = "a4"
    width: float = POKER_WIDTH_MM
    height: float = POKER_HEIGHT_MM
    side: Literal["both", "standard", "extended"] = "both"  # with one side, no sheet has a back
    save_ink: bool = False
    box: bool = False  # add the rest of the game

    def __post_init__(self) -> None:
        for field, limit in (("width", MAX_WIDTH_MM), ("height", MAX_HEIGHT_MM)):
            if not MIN_SIZE_MM <= getattr(self, field) <= limit:
                message = gettext_noop("This must be between %(least)d and %(most)d mm.")
                raise PackError(message, field=field, least=MIN_SIZE_MM, most=limit)

    @property
    def columns(self) -> int:
        return int((PAPER_SIZES_MM[self.paper][0] - 2 * MARGIN_X_MM) // self.width)

    @property
    def rows(self) -> int:
        return int((PAPER_SIZES_MM[self.paper][1] - 2 * MARGIN_Y_MM) // self.height)
