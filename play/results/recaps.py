"""Builds the recap of a finished game, with only the cards that its reader may see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from decks import access
from play.models import Game, RoundResult, Seat
from play.results import pair_scores
from play.rules import ranking
from play.rules.results import RoundData, SideData


class Player(NamedTuple):
    seat: int
    name: str
    bot: bool = False
    anonymous: bool = False


class PlayersBySeat(dict[int, Player]):
    """The players by seat. One whose name was erased, or who has no `Seat` row, is shown as "Player 3"."""

    def __init__(self, seats: Sequence[Seat]) -> None:
        super().__init__({seat.number: Player(seat.number, seat.name, seat.bot) for seat in seats if seat.name})

    def __missing__(self, seat: int) -> Player:
        return Player(seat, _("Player %(number)d") % {"number": seat}, anonymous=True)

    def target(self, named: int | str | None) -> Player | None:
        """The player for a seat number or for an absent Target's name, who gets seat 0."""
        return self[named] if isinstance(named, int) else Player(0, named) if named else None


class VisibleSide(NamedTuple):
    text: str = ""
    extended: bool = False
    black: bool = False
    hidden: str = ""  # "down" or "black", and then it has no text


def sides_in(data: RoundData) -> Iterator[SideData]:
    yield from (part["side"] for part in (*data["asked"], *data["dummies"]))
    yield from data["refused"]


class CardFilter:
    """Hides a finished game's cards that this reader may not see. Every stored question is read through it."""

    def __init__(self, game: Game, rounds: Sequence[RoundResult], *, played: bool, adult: bool) -> None:
        # Nobody has a seat in a game with black cards without having agreed to them.
        self.adult = access.shows_black(adult=adult or (played and game.black))
        keys = {side["key"] for result in rounds for side in sides_in(result.data)}
        self.rulings = access.SideRulings(game.decks, keys)
        self.black: set[str] = set()  # the keys of the black sides that have been read

    def over(self, side: SideData) -> VisibleSide:
        """The stored side as this reader sees it."""
        if self.rulings.is_down(side["deck"], side["key"]):
            return VisibleSide(hidden="down")
        if black := side["black"] or self.rulings.is_black(side["deck"], side["key"]):
            self.black.add(side["key"])
        if black and not self.adult:
            return VisibleSide(black=True, hidden="black")
        return VisibleSide(side["text"], side["extended"], black)


class Guess(NamedTuple):
    by: Player
    named: Player | None
    right: bool


class Question(NamedTuple):
    side: VisibleSide
    by: Player | None
    answers: list[tuple[Player, str | int | None]]
    guesses: list[Guess]  # made once it had been answered


class Dummy(NamedTuple):
    side: VisibleSide
    owner: Player | None
    picked: bool


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    outcome: str
    chair: Player
    target: Player | None
    questions: list[Question]
    dummies: list[Dummy]
    points: list[tuple[Player, int]]

    @property
    def tries(self) -> int:
        return 1 + sum(dummy.picked for dummy in self.dummies)


class Place(NamedTuple):
    player: Player
    rank: int  # 0 for someone who left
    score: int
    won: bool


@dataclass(frozen=True, slots=True)
class Recap:
    places: list[Place]
    scores: list[tuple[Player, dict[int, int]]]  # after each round, by its number
    rounds: list[Round]
    bonds: list[tuple[Player, Player | None, pair_scores.PairScore]]
    black: int  # how many black sides it has

    @property
    def winners(self) -> list[Player]:
        return [place.player for place in self.places if place.won]


def build_round(result: RoundResult, cast: PlayersBySeat, veil: CardFilter) -> Round:
    data, questions = result.data, []
    # A card that was drawn and never played was never shown to the table.
    for count, asked in enumerate((asked for asked in data["asked"] if asked["answers"]), 1):
        side = veil.over(asked["side"])
        answers = [(cast[seat], answer) for seat, answer in asked["answers"] if not side.hidden]
        guesses = [
            Guess(cast[guess["seat"]], cast.target(guess["name"]), guess["right"])
            for guess in data["guesses"]
            if guess["after"] == count
        ]
        questions.append(Question(side, cast.target(asked["by"]), answers, guesses))
    points: dict[int, int] = {}
    for seat, got in data["points"]:
        points[seat] = points.get(seat, 0) + got
    return Round(
        result.number,
        data["outcome"],
        cast[data["chair"]],
        cast.target(data["target"]),
        questions,
        [Dummy(veil.over(dummy["side"]), cast.target(dummy["owner"]), dummy["picked"]) for dummy in data["dummies"]],
        [(cast[seat], got) for seat, got in points.items() if got],
    )


def rank_seats(seats: Sequence[Seat]) -> list[tuple[Seat, int]]:
    """The seats in finishing order, each with its rank. Those who left have rank 0."""
    ranked = ranking.rank({seat: ranking.Result(seat.won, not seat.left, seat.score) for seat in seats})
    return [(seat, 0 if seat.left else rank) for seat, rank in ranked]


def build_recap(game: Game, *, played: bool, adult: bool) -> Recap:
    seats, results = list(game.seats.order_by("number")), list(game.rounds.order_by("number"))
    cast, veil = PlayersBySeat(seats), CardFilter(game, results, played=played, adult=adult)
    scores: dict[int, dict[int, int]] = {seat.number: {} for seat in seats}
    for result in results:
        for number, score in result.data["scores"]:
            scores.setdefault(number, {})[result.number] = score
    for after in filter(None, scores.values()):
        after.setdefault(min(after) - 1, 0)
    places = [Place(cast[seat.number], rank, seat.score, seat.won) for seat, rank in rank_seats(seats)]
    rounds = [build_round(result, cast, veil) for result in results]
    pairs = pair_scores.best_pairs(game.kind, [result.data for result in results])
    return Recap(
        places,
        [(place.player, after) for place in places if (after := scores[place.player.seat])],
        rounds,
        [(cast[pair.who], cast.target(pair.whom), pair) for pair in pairs],
        len(veil.black),
    )
