"""What each person is shown of a game by turns, besides the game: at the table, and on the home page."""

from typing import NamedTuple

from play.rules.base import gettext_noop
from play.rules.parts import Slot
from play.rules.room import approval, clock, held_answers, turns
from play.rules.room.moves import table_of
from play.rules.room.parts import GameRegions
from play.rules.room.state import Member, Room
from play.rules.room.table_view import NO_QUORUM_STATUS, TableView

MAX_NAMES = 3
QUORUM_HINT = gettext_noop("If nobody comes back or joins in time, the game ends on these scores.")


class Deadline(NamedTuple):
    due: Slot[int]


class StepLength(NamedTuple):
    """Stands in for the deadline, for somebody who may not know which step the game is at."""

    pace: str


class NudgeButton(NamedTuple):
    move: Slot[str]  # empty once the step's nudge has been used


class Nudged(NamedTuple):
    pass


class Missed(NamedTuple):
    """What happened since a player last moved. Its rounds, `first` to `last`, are read from the game's results."""

    first: Slot[int]
    last: Slot[int]
    move: Slot[str]  # says that they have been seen
    timed_out: bool


def with_turn_parts(regions: GameRegions, room: Room, view: TableView, seats: tuple[int, ...]) -> GameRegions:
    """Add the deadline, the nudge and the missed reveals to the regions of a device that holds these seats."""
    party, table = room.party, view.table
    regions = regions._replace(missed=missed_part(view, seats))
    if table.over:
        return regions
    if party.paused:
        return regions._replace(timer=Deadline(turns.pause_deadline(room)))
    if regions.status is NO_QUORUM_STATUS:
        regions = regions._replace(status=NO_QUORUM_STATUS._replace(hint=QUORUM_HINT))
    awaited = not set(view.awaited).isdisjoint(seats)
    if regions.timer:
        others = None if awaited else view.waiting_for_others
        regions = regions._replace(timer=Deadline(table.alarm), awaited=regions.awaited or others)
    elif not table.stopped:
        regions = regions._replace(timer=StepLength(party.setup.pace))
    if prompt := turns.nudge_prompt(party, table, seats):
        return regions._replace(nudge=NudgeButton("" if prompt in table.nudged else f"nudge:{prompt}"))
    return regions._replace(nudge=Nudged()) if awaited and view.wait.key in table.nudged else regions


def missed_part(view: TableView, seats: tuple[int, ...]) -> Missed | None:
    if not seats:
        return None
    table = view.table
    seen, last = turns.rounds_seen(table, seats), turns.finished_rounds(table)
    player = table.match.player(seats[0]) if len(seats) == 1 else None
    timed_out = bool(player and player.misses and not player.away and not table.over)
    if seen >= last and not timed_out:
        return None
    return Missed(seen + 1, last, f"seen:{table.match.number}:{last}", timed_out)


class Summary(NamedTuple):
    """Where one device stands in a room by turns. It holds only what that device's page shows."""

    user: int
    kind: str
    group: str
    others: tuple[str, ...]  # the first few of the other players
    more: int
    phase: str  # lobby, playing, paused or over
    plays: bool
    round: int = 0
    rounds: int = 0
    task: str = ""  # move, consent, start, approve or return, if it is their turn
    step: str = ""  # changes with each new thing that they are asked for
    due: int = 0
    awaited: tuple[str, ...] = ()
    nudged: bool = False


def summaries(room: Room) -> dict[str, Summary]:
    """Each device's summary. A live room has none."""
    if not room.party.setup.by_turns:
        return {}
    by_device: dict[str, tuple[Member, ...]] = {}
    for member in room.party.members:
        if not (member.gone or member.bot):
            by_device[member.device] = (*by_device.get(member.device, ()), member)
    return {device: summary(room, held) for device, held in by_device.items()}


def summary(room: Room, held: tuple[Member, ...]) -> Summary:
    party, number, seats = room.party, table_of(room, held), tuple(member.seat for member in held)
    others = [m.name for m in party.players if m.seat not in seats and (not number or m.table == number)]
    user, plays = max(member.user for member in held), any(member.plays for member in held)
    more = max(0, len(others) - MAX_NAMES)
    found = Summary(user, party.setup.kind, party.group, tuple(others[:MAX_NAMES]), more, room.phase, plays)
    asks_consent = party.black and room.phase == "playing" if room.tables else party.setup.black
    if asks_consent and any(member.plays and member.consent is None for member in held):
        return found._replace(task="consent", step=f"consent.{party.games}")
    if not room.tables and party.host in seats and len(party.players) >= party.setup.seats[0]:
        return found._replace(task="start", step=f"start.{party.games}")
    if party.host in seats and (due := approval.deadline(room)):
        return found._replace(task="approve", step="approve", due=due)
    if not number or (party.black and not any(member.consent for member in held)):
        return found
    table = room.tables[number - 1]
    if table.over:
        return found._replace(phase="over")
    match, wait = table.match, clock.current_wait(party, table)
    found = found._replace(round=match.round, rounds=match.rounds)
    if party.paused:
        return found._replace(phase="paused")
    awaited = turns.awaited_seats(table, wait)
    if table.unapproved and held_answers.has_answered_all(party, table, awaited):
        return found._replace(awaited=tuple(member.name for member in party.members if member.seat == party.host))
    if not set(awaited).isdisjoint(seats):
        return found._replace(task="move", step=wait.key, due=table.alarm, nudged=wait.key in table.nudged)
    if any(match.has(seat) and not match.is_active(seat) for seat in seats):
        due = table.alarm if wait is clock.QUORUM_WAIT else 0
        return found._replace(task="return", step=f"return.{match.number}.{due}", due=due)
    if not turns.is_privy(wait, seats):
        return found
    names = tuple(member.name for member in party.members if member.seat in awaited)
    return found._replace(due=table.alarm, awaited=names if len(names) <= MAX_NAMES else ())
