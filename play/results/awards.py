"""Chooses a finished game's awards from its stored rounds. The podium, the recap and its picture all show these."""

from collections.abc import Callable, Collection, Sequence
from hashlib import blake2b

from play.models import Seat
from play.results import award_candidates as candidates
from play.rules.awards import Award
from play.rules.base import STRUCK
from play.rules.results import RoundData, SideData

MAX_AWARDS = 3
MAX_HOLDERS = 3
# These are for a low figure, or for something rare, so once is enough.
NOTABLE_ONCE = frozenset({"quick", "alike", "oracle"})
# Awards for much the same thing. A game gives one of each kind.
KINDS = {"quick": "mind-reader", "bold": "mind-reader", "kindred": "mind-reader", "small": "big"}


def is_slight(award: Award) -> bool:
    """Whether an award is faint praise, to be given only for want of a better."""
    if award.key == "detective":
        return award.times > 2
    return award.key == "bold" or (award.times < 2 and award.key not in NOTABLE_ONCE)


def choose(
    key: str,
    rounds: Sequence[RoundData],
    seats: Sequence[Seat],
    may_quote: Callable[[SideData], bool],
    withdrawn: Collection[int] = (),
) -> tuple[Award, ...]:
    """Up to three awards, of which the last quotes an answer if there is one that everybody may read.

    An award whose holder has withdrawn is not passed on, since it would not be true of the runner-up.
    """
    named = {seat.number for seat in seats if seat.name and seat.number not in withdrawn}
    winners, bots = [seat.number for seat in seats if seat.won], {seat.number for seat in seats if seat.bot}
    rounds = [data for data in rounds if data["outcome"] != "void"]

    def may_show(award: Award) -> bool:
        return 0 < len(award.seats) <= MAX_HOLDERS and named.issuperset({*award.seats, award.other} - {0})

    whole = (quote for quote in candidates.quotes(rounds) if STRUCK not in (quote.award.answer, quote.side["text"]))
    quotes = (quote for quote in whole if quote.award.answer is not None)
    quoted = next(([quote.award] for quote in quotes if may_show(quote.award) and may_quote(quote.side)), [])
    found = [
        *candidates.for_guessing(rounds),
        *candidates.for_targets(rounds),
        *candidates.for_line_ups(rounds),
        *candidates.for_numbers(asked for data in rounds for asked in data["asked"] if may_quote(asked["side"])),
        *candidates.for_scores(rounds, winners),
    ]
    # What the whole table did is nobody's award.
    left = [award for award in found if may_show(award) and len(award.seats) < len(seats)]
    chosen: list[Award] = []

    def drawbacks(award: Award) -> tuple[object, ...]:
        """Sorts people before computers, and spreads the awards about. The game's key decides between the rest."""
        honoured = {seat for given in (*chosen, *quoted) for seat in given.seats}
        return (
            bots.issuperset(award.seats),
            not honoured.isdisjoint(award.seats),
            is_slight(award) + (len(award.seats) > 1) + (award.key != "comeback" and award.seats[0] in winners) / 2,
            blake2b(f"{key}/{award.key}/{award.seats}/{award.other}".encode(), digest_size=4).digest(),
        )

    while left and len(chosen) + len(quoted) < MAX_AWARDS:
        chosen.append(best := min(left, key=drawbacks))
        left = [award for award in left if KINDS.get(award.key, award.key) != KINDS.get(best.key, best.key)]
    return (*chosen, *quoted)
