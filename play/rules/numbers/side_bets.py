"""What By the Numbers offers beside its moves: a bet on the try that finds the card, and laughs once it is found."""

from play.rules.base import gettext_noop
from play.rules.match import AskedQuestion
from play.rules.numbers.state import ChoosingDummies, Game, Guessing, Reveal, deck_dummies
from play.rules.side_play import NOT_FOUND, Betting, SidePlay

BET_QUESTION = gettext_noop("A side bet: which try will find it?")


def side_play(game: Game) -> SidePlay:
    """Bets close at the first pick. Laughs wait for the reveal, since one could hint at the question."""
    round, chair = game.round, game.match.chair
    dummies = len(round.writers) + deck_dummies(len(round.writers) + 1)
    tries = (*range(1, dummies + 1), NOT_FOUND)
    match round.phase:
        case Reveal(outcome="void"):
            return SidePlay()
        case Reveal(outcome=outcome):
            numbers = tuple([(seat, number) for seat, number in round.numbers if number is not None])
            result = len(round.picks) if outcome == "found" else NOT_FOUND
            betting = Betting(BET_QUESTION, tries, open=False, result=result)
            return SidePlay((AskedQuestion(round.correct, None, numbers),), betting=betting)
        case Guessing():
            return SidePlay(betting=Betting(BET_QUESTION, tries, barred=(chair,), open=not round.picks))
        case ChoosingDummies() as choosing:
            return SidePlay(betting=Betting(BET_QUESTION, tries, barred=(chair, *choosing.awaited)))
    return SidePlay(betting=Betting(BET_QUESTION, tries, barred=(chair, *round.writers)))
