"""The end of a game: the podium's steps, the awards, and the way to the recap."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, Protocol, TypeVar

from play.rules.awards import Award
from play.rules.base import CardFace
from play.rules.parts import AnswerSlot, People, Person, Slot
from play.rules.room.events import SetAwards
from play.rules.room.parts import Place
from play.rules.room.state import Room, Table

STEPS = 3
MAX_ON_STEPS = 6  # unless more than that have won


class Ranked(Protocol):
    @property
    def rank(self) -> int: ...


T = TypeVar("T", bound=Ranked)


class Step(NamedTuple):
    rank: int
    score: int
    won: bool
    places: Slot[tuple[Place, ...]]


class Podium(NamedTuple):
    game: Slot[str]
    steps: Slot[tuple[Step, ...]]
    others: Slot[tuple[Place, ...]]

    @property
    def places(self) -> tuple[Place, ...]:
        return (*(place for step in self.steps for place in step.places), *self.others)


class AwardCard(NamedTuple):
    key: str
    holders: tuple[Person, ...]
    times: int
    out_of: int
    other: Slot[str]
    face: CardFace | None = None
    answer: AnswerSlot | None = None
    number: int | None = None


class Ending(NamedTuple):
    awards: Slot[tuple[AwardCard, ...]]
    recap: str
    practice: bool


def fill_steps(finishers: Sequence[T]) -> list[list[T]]:
    """Who stands on each step, given those who stayed to the end, best first. A tie shares a step, or is left off."""
    steps: list[list[T]] = []
    for rank, group in groupby(finishers, lambda place: place.rank):
        tied = list(group)
        if rank > STEPS or (steps and sum(map(len, steps)) + len(tied) > MAX_ON_STEPS):
            break
        steps.append(tied)
    return steps


def podium_of(table: Table, places: tuple[Place, ...]) -> Podium:
    groups = fill_steps([place for place in places if not place.gone] if table.match.winners else ())
    steps = tuple(Step(tied[0].rank, tied[0].score, tied[0].winner, tuple(tied)) for tied in groups)
    standing = {place for tied in groups for place in tied}
    return Podium(table.key, steps, tuple(place for place in places if place not in standing))


def award_card(award: Award, people: People) -> AwardCard:
    holders, other = tuple(people[seat] for seat in award.seats), people[award.other].name if award.other else ""
    card = AwardCard(award.key, holders, award.times, award.out_of, other, award.face)
    if isinstance(award.answer, str):
        return card._replace(answer=award.answer)
    return card._replace(number=award.answer)


def ending_of(table: Table, people: People, *, practice: bool) -> Ending:
    named = {0, *(seat for seat, person in people.items() if person.name)}
    awards = [a for a in table.awards or () if named.issuperset((*a.seats, a.other)) and (a.face or not a.side)]
    return Ending(tuple(award_card(award, people) for award in awards), table.key, practice)


def set_awards(room: Room, event: SetAwards) -> Room:
    for number, table in enumerate(room.tables, 1):
        if table.key == event.game and table.over and table.awards is None:
            return room.with_table(number, replace(table, awards=event.awards))
    return room


def without_quotes_of(room: Room, cards: Collection[int]) -> Room:
    """Take off the podiums any award that quotes one of these cards."""
    for number, table in enumerate(room.tables, 1):
        kept = tuple(award for award in table.awards or () if not (award.face and award.face.card in cards))
        if table.awards and kept != table.awards:
            room = room.with_table(number, replace(table, awards=kept))
    return room
