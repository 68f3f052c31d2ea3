"""Builds the recap of a finished game, with only the cards that its reader may see."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from decks import access
from decks.cards.tokenizer import base_language
from play.models import Game, RoundResult, Seat
from play.results import awards, pair_scores, side_play
from play.rules import characters, ranking
from play.rules.awards import Award
from play.rules.results import RoundData, SideData
from play.wordings import Wording


class Player(NamedTuple):
    seat: int
    name: str
    bot: bool = False
    anonymous: bool = False
    character: str = ""

    @classmethod
    def of(cls, seat: Seat) -> "Player":
        return cls(seat.number, seat.name, seat.bot, character=characters.of_seat(seat.number, seat.character))


class PlayersBySeat(dict[int, Player]):
    """The players by seat. One whose name was erased, or who has no `Seat` row, is shown as "Player 3"."""

    def __init__(self, seats: Sequence[Seat]) -> None:
        super().__init__({seat.number: Player.of(seat) for seat in seats if seat.name})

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
    language: str = ""


def sides_in(data: RoundData) -> Iterator[SideData]:
    yield from (part["side"] for part in (*data["asked"], *data["dummies"]))
    yield from data["refused"]


def wordings_of(side: SideData) -> list[Wording]:
    """A stored side as its deck has it, and then in its other languages."""
    own = Wording(side["text"], side["key"], side.get("choices"), side["deck"], side.get("language", ""))
    return [own, *(Wording(*fields) for fields in side.get("translations", {}).values())]


class CardFilter:
    """Words a finished game's cards for one reader, and hides those that they may not see.

    Every stored question is read through it. `languages` are those that they prefer, and by default the page's.
    """

    def __init__(
        self, game: Game, rounds: Sequence[RoundResult], *, played: bool, adult: bool, languages: Sequence[str] = ()
    ) -> None:
        # Nobody has a seat in a game with black cards without having agreed to them.
        self.adult = access.shows_black(adult=adult or (played and game.black))
        self.languages = languages or [base_language(get_language())]
        sides = [side for result in rounds for side in sides_in(result.data)]
        quoted = {(wording.deck, wording.key) for side in sides for wording in wordings_of(side)}
        quoted.update(tuple(side["original"]) for side in sides if "original" in side)
        self.rulings = access.SideRulings(
            {*game.decks, *(deck for deck, _key in quoted)}, {key for _deck, key in quoted}
        )
        self.black: set[str] = set()  # the keys of the black sides that have been read

    def wording(self, side: SideData) -> Wording:
        """The side in the reader's language, unless it has no such wording that they may see."""
        own, *others = wordings_of(side)
        shown = {
            wording.language: wording
            for wording in others
            if not self.rulings.is_down(wording.deck, wording.key)
            and (self.adult or not self.rulings.is_black(wording.deck, wording.key))
        } | {own.language: own}
        return next((shown[language] for language in self.languages if language in shown), own)

    def over(self, side: SideData) -> VisibleSide:
        """The stored side as this reader sees it."""
        wording = self.wording(side)
        quoted = [(side["deck"], side["key"]), (wording.deck, wording.key)]
        quoted += [side["original"]] if "original" in side else []
        if any(self.rulings.is_down(deck, key) for deck, key in quoted):
            return VisibleSide(hidden="down")
        if black := side["black"] or any(self.rulings.is_black(deck, key) for deck, key in quoted):
            self.black.add(side["key"])
        if black and not self.adult:
            return VisibleSide(black=True, hidden="black")
        return VisibleSide(wording.text, side["extended"], black, language=wording.language)

    def answer(self, side: SideData, given: str | int | None) -> str | int | None:
        """An answer to the side. One of its choices is in the same language as its text."""
        return self.wording(side).answer(given, side.get("choices")) if isinstance(given, str) else given


class Guess(NamedTuple):
    by: Player
    named: Player | None
    right: bool


class Question(NamedTuple):
    side: VisibleSide
    by: Player | None
    answers: list[tuple[Player, str | int | None]]
    guesses: list[Guess]  # made once it had been answered
    verdict: str = ""
    instead: str = ""
    laughs: Sequence[tuple[Player, int]] = ()  # by whose answer got them


class Bet(NamedTuple):
    """The side bets on one Target, or on one try."""

    target: Player | None
    attempt: int
    right: bool
    players: list[Player]
    watchers: int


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
    bets: Sequence[Bet] = ()
    laps: int = 0

    @property
    def tries(self) -> int:
        return 1 + sum(dummy.picked for dummy in self.dummies)


class Place(NamedTuple):
    player: Player
    rank: int  # 0 for someone who left
    score: int
    won: bool


class ShownAward(NamedTuple):
    award: Award
    holders: list[Player]
    other: Player | None
    side: VisibleSide | None  # that the quoted answer was given to
    answer: str | int | None

    @property
    def quotes_number(self) -> bool:
        return isinstance(self.answer, int)


@dataclass(frozen=True, slots=True)
class Recap:
    places: list[Place]
    scores: list[tuple[Player, dict[int, int]]]  # after each round, by its number
    rounds: list[Round]
    bonds: list[tuple[Player, Player | None, pair_scores.PairScore]]
    black: int  # how many black sides it has
    awards: list[ShownAward] = field(default_factory=list)

    @property
    def winners(self) -> list[Player]:
        return [place.player for place in self.places if place.won]


def build_round(result: RoundResult, cast: PlayersBySeat, veil: CardFilter) -> Round:
    data, questions = result.data, []
    # A card that was drawn and never played was never shown to the table.
    for count, asked in enumerate((asked for asked in data["asked"] if asked["answers"]), 1):
        side = veil.over(asked["side"])
        answers = [
            (cast[seat], veil.answer(asked["side"], answer)) for seat, answer in asked["answers"] if not side.hidden
        ]
        guesses = [
            Guess(cast[guess["seat"]], cast.target(guess["name"]), guess["right"])
            for guess in data["guesses"]
            if guess["after"] == count
        ]
        shown = {} if side.hidden else asked
        laughs = [(cast[seat], count) for seat, count in shown.get("laughs", ())]
        verdict, instead = shown.get("verdict", ""), shown.get("instead", "")
        questions.append(Question(side, cast.target(asked["by"]), answers, guesses, verdict, instead, laughs))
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
        build_bets(data, cast),
        data.get("laps", 0),
    )


def build_bets(data: RoundData, cast: PlayersBySeat) -> list[Bet]:
    found = []
    for bets in side_play.bets_by_pick(data):
        pick, players = bets[0]["on"], [cast[bet["seat"]] for bet in bets if bet["seat"]]
        target, attempt = (None, pick) if data["target"] is None else (cast.target(pick), 0)
        found.append(Bet(target, attempt, bets[0]["right"], players, len(bets) - len(players)))
    return found


def rank_seats(seats: Sequence[Seat]) -> list[tuple[Seat, int]]:
    """The seats in finishing order, each with its rank. Those who left have rank 0."""
    ranked = ranking.rank({seat: ranking.Result(seat.won, not seat.left, seat.score) for seat in seats})
    return [(seat, 0 if seat.left else rank) for seat, rank in ranked]


def awards_of(
    game: Game, seats: Sequence[Seat], results: Sequence[RoundResult], *, withdrawn: Collection[int] = ()
) -> tuple[Award, ...]:
    """The game's awards. They are the same for every reader, so none draws on a black card or one that is down."""
    strictest = CardFilter(game, results, played=False, adult=False, languages=("",))
    rounds = [result.data for result in results]
    return awards.choose(game.key, rounds, seats, lambda side: not strictest.over(side).hidden, withdrawn)


def show_award(award: Award, results: Sequence[RoundResult], cast: PlayersBySeat, veil: CardFilter) -> ShownAward:
    shown = ShownAward(award, [cast[seat] for seat in award.seats], cast.target(award.other or None), None, None)
    sides = (asked["side"] for result in results for asked in result.data["asked"])
    if side := next((side for side in sides if side["key"] == award.side), None):
        return shown._replace(side=veil.over(side), answer=veil.answer(side, award.answer))
    return shown


def build_recap(game: Game, *, played: bool, adult: bool, languages: Sequence[str] = ()) -> Recap:
    seats, results = list(game.seats.order_by("number")), list(game.rounds.order_by("number"))
    cast, veil = PlayersBySeat(seats), CardFilter(game, results, played=played, adult=adult, languages=languages)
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
        [show_award(award, results, cast, veil) for award in awards_of(game, seats, results)],
    )
