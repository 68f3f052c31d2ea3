"""What a held answer adds to the pages of its writer and the host. The others see only that the host is awaited."""

from typing import NamedTuple

from play.rules.base import CardFace, Pace, gettext_noop
from play.rules.parts import Part, Person, Slot, Status
from play.rules.room import approval, held_answers
from play.rules.room.frame import person_of
from play.rules.room.parts import GameRegions, Timer, WaitingFor
from play.rules.room.state import Room
from play.rules.room.table_view import TableView
from play.rules.room.turns_view import Deadline


class AnswerToApprove(NamedTuple):
    writer: Person
    face: CardFace | None
    text: Slot[str]
    prompt: Slot[str]
    table: Slot[int]
    crowd: bool


class OwnHeldAnswer(NamedTuple):
    text: Slot[str]
    returned: bool


class HeldAnswers(NamedTuple):
    answers: Slot[tuple[Part, ...]]


def for_table(regions: GameRegions, view: TableView, seats: tuple[int, ...]) -> GameRegions:
    """The regions of a device at a table that holds answers."""
    party, table = view.party, view.table
    if table.unapproved and table.stopped and view.running and party.host in view.people:
        due = held_answers.first_deadline(party, table)
        hosting = party.host in seats
        timer = Deadline(due) if party.setup.by_turns else Timer(due, held_answers.time_limit_ms(party))
        regions = regions._replace(
            timer=timer if due else None,
            awaited=WaitingFor(hosting, () if hosting else (view.people[party.host].name,)),
            nudge=None,
        )
        if held_answers.has_answered_all(party, table, view.wait.seats):
            assert isinstance(regions.status, Status)
            title = gettext_noop("The host is reading %(name)s’s answer")
            if hosting:
                title = gettext_noop("Read %(name)s’s answer")
            name = view.people[table.unapproved[0].seat].name
            regions = regions._replace(status=regions.status._replace(title=title, hint="", name=name, yours=False))
    if own := tuple(OwnHeldAnswer(it.move.text, it.returned) for it in table.held if it.seat in seats):
        regions = without_answered(regions._replace(approvals=HeldAnswers(own)), view, seats)
    return regions


def without_answered(regions: GameRegions, view: TableView, seats: tuple[int, ...]) -> GameRegions:
    """Take away the forms for what the writer has answered already."""
    own = [it for it in view.table.unapproved if it.seat in seats]
    if not own or view.wait.pace is Pace.REVEAL:
        return regions
    if held_answers.has_answered_all(view.party, view.table, seats):
        assert isinstance(regions.status, Status)
        status = Status(regions.status.phase, gettext_noop("The host is reading your answer"))
        regions = regions._replace(prompt=None, entry=None, extra=None, cover=None)
        return regions._replace(status=status) if view.running else regions
    if not regions.entry:
        return regions
    game = held_answers.game_ahead(view.party, view.table, seats)
    ahead = view.rules.seat_views(game, view.people, view.view)[own[0].seat]
    if not view.running:
        return regions._replace(entry=ahead.entry)
    return regions._replace(prompt=ahead.prompt, entry=ahead.entry, extra=ahead.extra)


def for_host(regions: GameRegions, room: Room, *, sees_cards: bool) -> GameRegions:
    """Add the answers that wait at any table, oldest first, so that a new one never moves those being read."""
    party, waiting = room.party, list[tuple[int, Part]]()
    for number, table in enumerate(room.tables, 1):
        for answer in table.unapproved:
            writer = party.member(answer.seat)
            assert writer
            face = party.setup.rules.question_for(table.game, answer.move) if sees_cards else None
            prompt, crowd = approval.prompt_of(table, answer), len(room.tables) > 1
            waiting.append(
                (answer.since, AnswerToApprove(person_of(writer), face, answer.move.text, prompt, number, crowd))
            )
    if not waiting:
        return regions
    assert isinstance(regions.status, Status)
    queue = HeldAnswers(tuple(part for _, part in sorted(waiting, key=lambda pair: pair[0])))
    return regions._replace(approvals=queue, status=regions.status._replace(yours=True))
