"""The state that all games share (players, scores and turn order), and the record of a finished round."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from play.rules.base import CardFace

QUORUM = 3


@dataclass(frozen=True)
class Player:
    seat: int
    won: int = 0
    lost: int = 0
    turns: int = 0
    misses: int = 0  # turns missed in a row
    gone: bool = False

    @property
    def score(self) -> int:
        return self.won - self.lost

    @property
    def away(self) -> bool:
        return self.misses >= 2

    @property
    def active(self) -> bool:
        return not self.gone and self.misses < 2


@dataclass(frozen=True)
class Match:
    """A game's players and progress. Whoever leaves stays in `players` until the round ends.

    `chair` is the seat whose round it is, such as the questioned player or the Answerer.
    """

    number: int  # among the room's games
    players: tuple[Player, ...]  # clockwise
    turns: int
    capacity: int
    limit: int = 0  # of rounds, if any
    latecomers: tuple[int, ...] = ()
    round: int = 0
    chair: int = 0
    winners: tuple[int, ...] | None = None  # None while the game goes on
    left: tuple[Player, ...] = ()  # players who left in earlier rounds, kept in case they come back
    by_turns: bool = False  # each step lasts hours or days, so nothing may be a race

    def prompt(self, *steps: object) -> str:
        """An id for one step of this round. A move must name the prompt that it answers."""
        prompt = f"{self.number}.{self.round}"
        for step in steps:
            prompt += f".{step}"
        return prompt

    def player(self, seat: int | None) -> Player | None:
        for player in self.players:
            if player.seat == seat:
                return player
        return None

    def record_of(self, seat: int) -> Player | None:
        """The score and turns of anyone who has played in this game, even if they left in an earlier round."""
        return self.player(seat) or next((player for player in self.left if player.seat == seat), None)

    @cached_property
    def active(self) -> frozenset[int]:
        return frozenset([player.seat for player in self.players if player.active])

    @cached_property
    def seated(self) -> frozenset[int]:
        """The seats of the players who have not left."""
        return frozenset([player.seat for player in self.players if not player.gone])

    def is_active(self, seat: int) -> bool:
        return seat in self.active

    def has(self, seat: int) -> bool:
        return seat in self.seated

    def with_player(self, seat: int, **changes: Any) -> "Match":
        return replace(self, players=tuple(replace(p, **changes) if p.seat == seat else p for p in self.players))

    def scored(self, points: Mapping[int, int]) -> "Match":
        players = tuple(
            replace(p, won=p.won + max(got, 0), lost=p.lost - min(got, 0)) if (got := points.get(p.seat)) else p
            for p in self.players
        )
        return replace(self, players=players)

    def left_of(self, seat: int) -> tuple[int, ...]:
        """Everyone else, clockwise from this seat."""
        seats = [player.seat for player in self.players]
        at = seats.index(seat)
        return (*seats[at + 1 :], *seats[:at])

    @property
    def has_quorum(self) -> bool:
        active = len(self.active)
        return active >= QUORUM or active + min(len(self.latecomers), self.capacity - len(self.seated)) >= QUORUM

    @cached_property
    def rounds(self) -> int:
        """How many rounds the game will have had, if nobody else comes or goes."""
        owed = self.round + sum(self.turns - player.turns for player in self.players if player.active)
        return min(owed, self.limit) if self.limit else owed

    def will_seat(self, latecomer: int) -> bool:
        """Whether another round is to come, with a free seat for this latecomer."""
        return self.round < self.rounds and latecomer in self.latecomers[: self.capacity - len(self.seated)]

    def last_round(self) -> "Match":
        """Make the current round the last."""
        return replace(self, limit=self.round)

    def first_round(self, chair: int) -> "Match":
        return replace(self.with_player(chair, turns=1), round=1, chair=chair)

    def next_round(self) -> "Match":
        """Seat latecomers, clear leavers and move the chair."""
        assert self.round < self.rounds
        staying = [player for player in self.players if not player.gone]
        free = self.capacity - len(staying)
        lap = min(player.turns for player in staying if player.active)
        arriving = self.latecomers[:free]
        players = (*staying, *(self.newly_seated(seat, lap) for seat in arriving))
        left = (*(p for p in self.left if p.seat not in arriving), *(p for p in self.players if p.gone))
        order = [player.seat for player in self.players] + list(arriving)
        at = order.index(self.chair) + 1
        match = replace(self, players=players, latecomers=self.latecomers[free:], round=self.round + 1, left=left)
        for seat in order[at:] + order[:at]:
            player = match.player(seat)
            if player and player.turns < self.turns:
                # Someone who is away loses the turn, so that the game does not grow longer for their absence.
                match = match.with_player(seat, turns=player.turns + 1)
                if player.active:
                    break
        return replace(match, chair=seat)

    def newly_seated(self, seat: int, lap: int) -> Player:
        """The player for a seat that joins. One who is back keeps their score; a latecomer gets no earlier turns."""
        earlier = self.record_of(seat)
        return replace(earlier, misses=0, gone=False) if earlier else Player(seat, turns=lap)

    def with_those_back(self) -> "Match":
        """For the end of the game: put back the scores of those who returned too late to play another round."""
        back = [seat for seat in self.latecomers[: self.capacity - len(self.seated)] if self.record_of(seat)]
        if not back:
            return self
        return replace(
            self.last_round(),
            players=(*self.players, *(self.newly_seated(seat, 0) for seat in back)),
            latecomers=tuple(seat for seat in self.latecomers if seat not in back),
            left=tuple(player for player in self.left if player.seat not in back),
        )

    @property
    def leaders(self) -> tuple[int, ...]:
        staying = [player for player in self.players if not player.gone]
        best = max((player.score for player in staying), default=0)
        return tuple(player.seat for player in staying if player.score == best)

    def ended(self, winners: tuple[int, ...] | None = None) -> "Match":
        return replace(self, winners=self.leaders if winners is None else winners)


@dataclass(frozen=True)
class AskedQuestion:
    """A question and its answers by seat. An answer is text, a number in hundredths, or None if spoken or missed."""

    face: CardFace
    by: int | None
    answers: tuple[tuple[int, str | int | None], ...]
    verdict: str = ""  # the Target's: "so-me" or "never"
    instead: str = ""  # what the Target would have said


@dataclass(frozen=True)
class Guess:
    seat: int
    name: int | str | None  # a seat, an absent Target, or None if time ran out
    right: bool
    after: int  # how many questions had been answered


@dataclass(frozen=True)
class Dummy:
    face: CardFace
    owner: int | None  # None if it was dealt from the deck
    picked: bool = False


@dataclass(frozen=True)
class RoundRecord:
    """A finished round, for recaps and statistics. Each game fills in the parts that it has."""

    round: int
    chair: int
    outcome: str  # found, failed or void
    points: tuple[tuple[int, int], ...]
    asked: tuple[AskedQuestion, ...]
    refused: tuple[CardFace, ...]  # cards that a player refused, or had replaced
    # Each side that was in a hand when a player chose, and whether it was chosen.
    offered: tuple[tuple[CardFace, bool], ...] = ()
    target: int | str | None = None
    guesses: tuple[Guess, ...] = ()
    dummies: tuple[Dummy, ...] = ()
    laps: int = 0  # in a round whose questions were asked several at a time
