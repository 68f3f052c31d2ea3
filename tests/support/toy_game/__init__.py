"""Same as Me, a toy game: all answer yes or no, and whoever agrees with the player in the chair scores.

It shows that a game needs nothing but its package, its templates and a kind of deck.
"""

from dataclasses import dataclass, replace

from play.rules.base import CardFace, Option, Pace, Wait, stale_move_error
from play.rules.chance import Dice
from play.rules.match import AskedQuestion, Match, RoundRecord
from play.rules.parts import Button, GameView, PadMarks, Status
from play.rules.results import PairAttempt
from play.rules.side_play import SidePlay
from tests.support.toy_game.view import Question

SEATS = (3, 4)
SIDES = "standard"
NOTES = TYPED_ANSWERS = False
ABSENT_TARGETS = False
OPTIONS = (Option("turns", "Turns each", between=(1, 2)), Option("prize", "Points for agreeing", between=(1, 9)))
decide = None


@dataclass(frozen=True)
class Options:
    turns: int = 1
    prize: int = 1


@dataclass(frozen=True)
class Game:
    options: Options
    match: Match
    pile: tuple[int, ...]  # the round's card comes first
    votes: tuple[tuple[int, str | None], ...] = ()

    @property
    def awaited(self):
        return tuple(player.seat for player in self.match.players if player.seat not in dict(self.votes))

    @property
    def points(self):
        chair, vote = self.match.chair, dict(self.votes)[self.match.chair]
        return tuple((seat, self.options.prize) for seat, said in self.votes if seat != chair and vote and said == vote)


TAGS = {"toy.Options": Options, "toy.Game": Game}


def cards_needed(options, players):
    return options.turns * players


def cards_a_round(options, players):
    return 0


def round_seconds(options, players):
    return 20


def start(options, match, pool, seed, absent):
    return Game(options, match.first_round(match.chair), Dice(seed).shuffled(range(pool.size)))


def apply(game, seat, move):
    move.expect(game.match.prompt(seat))
    if move.verb not in ("yes", "no") or seat not in game.awaited:
        raise stale_move_error()
    return vote(game, seat, move.verb)


def vote(game, seat, answer):
    game = replace(game, votes=(*game.votes, (seat, answer)))
    return game if game.awaited else replace(game, match=game.match.scored(dict(game.points)))


def waiting(game):
    match = game.match
    if game.awaited:
        return Wait(match.prompt("vote"), game.awaited)
    return Wait(match.prompt("reveal"), pace=Pace.REVEAL, optional=True, final=match.round >= match.rounds)


def default(game, seat, present):
    return vote(game, seat, None) if seat in game.awaited else game


def expire(game):
    if game.match.round >= game.match.rounds:
        return replace(game, match=game.match.ended())
    return Game(game.options, game.match.next_round(), (*game.pile[1:], game.pile[0]))


def ran_out_of_cards(game):
    return False


def take_down(game, cards):
    pile = (game.pile[0], *(card for card in game.pile[1:] if card not in cards))
    return game if pile == game.pile else replace(game, pile=pile)


def side_play(game):
    return SidePlay()


def silent(game):
    return False


def marks(game):
    return PadMarks()


def question_for(game, move):
    return None


def typed_answers(game):
    return ()


def without(game, struck):
    return game


def common_view(game, people):
    status = Status("voting", "Yes or no?") if game.awaited else Status("reveal", "The votes are in")
    return GameView(status, Question(CardFace(game.pile[0])))


def seat_views(game, people, common):
    prompts = {seat: game.match.prompt(seat) for seat in game.awaited}
    return {
        seat: common._replace(prompt=Button(f"yes:{prompt}", "Yes"), extra=Button(f"no:{prompt}", "No"))
        for seat, prompt in prompts.items()
    }


def record(game):
    if game.awaited:
        return None
    asked = AskedQuestion(CardFace(game.pile[0]), None, game.votes)
    return RoundRecord(
        game.match.round, game.match.chair, "found" if game.points else "failed", game.points, (asked,), ()
    )


def pair_attempts(data):
    agreed = dict(data["points"])
    return [PairAttempt(seat, data["chair"], seat in agreed) for seat, _ in data["asked"][0]["answers"]]


def count_sides(data, counter):
    for _, answer in data["asked"][0]["answers"]:
        counter.add(data["asked"][0]["side"], "chosen", answer == "yes")
