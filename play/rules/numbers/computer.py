"""A computer player. It knows its own seat's view and the cards' public ranges, and nothing else."""

import math
from collections.abc import Callable, Iterable
from statistics import NormalDist

from play.rules.base import CardFace, Move
from play.rules.chance import Dice
from play.rules.numbers.view import Board, CardChoices, CorrectCard, LineupCard, NumberBox, WriterNumber
from play.rules.parts import GameView

# The standard deviation of the noise added to each card's log-likelihood, so that it makes mistakes.
JUDGEMENT_NOISE = 0.6


def decide(view: GameView, ranges: Callable[[CardFace], tuple[float, float]], dice: Dice) -> Move | None:
    if isinstance(view.entry, NumberBox) and isinstance(view.secret, CorrectCard):
        return Move(*view.entry.move.split(":"))._replace(text=str(pick_number(ranges(view.secret.face), dice)))
    if isinstance(view.prompt, CardChoices):
        options = [side for card in view.prompt.cards for side in card]
        numbers = view.story.numbers if isinstance(view.story, Board) else ()
    elif isinstance(view.prompt, Board):
        options = [(card.face, card.move) for card in view.prompt.cards if isinstance(card, LineupCard)]
        numbers = view.prompt.numbers
    else:
        return None
    _, move = max(
        options,
        key=lambda o: log_likelihood(ranges(o[0]), numbers) + NormalDist(0, JUDGEMENT_NOISE).inv_cdf(dice.fraction()),
    )
    return Move(*move.split(":"))


def answer_distribution(span: tuple[float, float]) -> NormalDist:
    """The distribution of log(1 + answer). It is taken to be normal, since answers bunch at a range's low end."""
    low, high = map(math.log1p, span)
    return NormalDist((low + high) / 2, max((high - low) / 3, 0.1))


def pick_number(span: tuple[float, float], dice: Dice) -> float:
    if math.ceil(span[0]) > span[1]:
        return round(span[0] + (span[1] - span[0]) * dice.fraction(), 2)
    usual = answer_distribution(span)
    low, high = (usual.cdf(math.log1p(end)) for end in span)
    value = round(math.expm1(usual.inv_cdf(low + (high - low) * dice.fraction())))
    # Round to two significant digits, as a person would.
    return int(min(max(round(value, min(0, 2 - len(str(value)))), math.ceil(span[0])), span[1]))


def log_likelihood(span: tuple[float, float], numbers: Iterable[WriterNumber]) -> float:
    usual = answer_distribution(span)
    values = (math.log1p(number.hundredths / 100) for number in numbers if number.hundredths is not None)
    return sum(-math.log(usual.stdev) - usual.zscore(value) ** 2 / 2 for value in values)
