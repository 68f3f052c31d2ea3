"""A computer player. It knows its own seat's view and the cards' public ranges, and nothing else."""

import math
from collections.abc import Callable, Iterable
from statistics import NormalDist

from play.rules.base import CardFace, Move
from play.rules.chance import Dice
from play.rules.numbers.view import Board, CardChoices, CorrectCard, LineupCard, NumberBox, WriterNumber
from play.rules.parts import GameView

# How far its judgement of a card strays, in units of log-likelihood.
JUDGEMENT_NOISE = 0.6


def decide(view: GameView, ranges: Callable[[CardFace], tuple[float, float]], dice: Dice) -> Move | None:
    if isinstance(view.entry, NumberBox) and isinstance(view.secret, CorrectCard):
        return Move(*view.entry.move.split(":"))._replace(text=str(pick_number(ranges(view.secret.face), dice)))
    if isinstance(view.prompt, CardChoices):
        options = [side for card in view.prompt.cards for side in card]
        slates = view.story.slates if isinstance(view.story, Board) else ()
    elif isinstance(view.prompt, Board):
        options = [(card.face, card.move) for card in view.prompt.cards if isinstance(card, LineupCard)]
        slates = view.prompt.slates
    else:
        return None
    _, move = max(
        options,
        key=lambda o: log_likelihood(ranges(o[0]), slates) + NormalDist(0, JUDGEMENT_NOISE).inv_cdf(dice.fraction()),
    )
    return Move(*move.split(":"))


def answer_distribution(span: tuple[float, float]) -> NormalDist:
    """People's answers bunch at the low end of a range, so they are taken to be normal on a logarithmic scale."""
    low, high = map(math.log1p, span)
    return NormalDist((low + high) / 2, max((high - low) / 3, 0.1))


def pick_number(span: tuple[float, float], dice: Dice) -> float:
    if math.ceil(span[0]) > span[1]:
        return round(span[0] + (span[1] - span[0]) * dice.fraction(), 2)
    usual = answer_distribution(span)
    low, high = (usual.cdf(math.log1p(end)) for end in span)
    value = round(math.expm1(usual.inv_cdf(low + (high - low) * dice.fraction())))
    # Nobody remembers more than two digits.
    return int(min(max(round(value, min(0, 2 - len(str(value)))), math.ceil(span[0])), span[1]))


def log_likelihood(span: tuple[float, float], slates: Iterable[WriterNumber]) -> float:
    usual = answer_distribution(span)
    values = (math.log1p(slate.hundredths / 100) for slate in slates if slate.hundredths is not None)
    return sum(-math.log(usual.stdev) - usual.zscore(value) ** 2 / 2 for value in values)
