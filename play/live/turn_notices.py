"""Tells accounts about their games by turns, and withdraws what has gone stale.

A notice is made from its reader's own `Summary`, so it can hold nothing that their page does not show.
"""

import logging
from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.utils import translation

from accounts import notices
from accounts.models import NoticeKind, User
from decks.models.columns import kind_choices
from play.live import wall_clock
from play.rules.base import gettext_noop
from play.rules.room.moves import table_of
from play.rules.room.state import Identity, Room
from play.rules.room.turns_view import Summary

TASKS = {
    "start": gettext_noop("Enough players have joined %(room)s. Start the game once everyone is in."),
    "move": gettext_noop("It is your turn in %(room)s, until %(until)s."),
    "approve": gettext_noop("An answer in %(room)s needs your approval, by %(until)s."),
    "consent": gettext_noop("There is a question for you in %(room)s."),
    "return": gettext_noop("You missed two turns in %(room)s, so the game is skipping you until you come back."),
}
NEEDED_BACK = gettext_noop("The game in %(room)s is short of players. It ends unless you come back by %(until)s.")
NUDGE = gettext_noop("A nudge: your friends in %(room)s are waiting for your move, until %(until)s.")
REMINDER = gettext_noop("Your time in %(room)s is nearly up. Make your move by %(until)s.")
ENDED = gettext_noop("Your game in %(room)s is over. See how it ended.")

log = logging.getLogger(__name__)


def about(room_id: int) -> str:
    return f"room:{room_id}"


def by_account(summaries: Iterable[Summary]) -> dict[int, Summary]:
    return {summary.user: summary for summary in summaries if summary.user}


def update(room_id: int, room: Room, old: dict[str, Summary], new: dict[str, Summary], mover: Identity | None) -> None:
    """Bring the notices up to date after a move. Whoever made it is at the table, and is told nothing new."""
    before, after = by_account(old.values()), by_account(new.values())
    changed = {user for user in before.keys() | after.keys() if gist(before.get(user)) != gist(after.get(user))}
    at_table = {member.user for member in room.party.held_by(mover)} if mover else set()
    try:
        with transaction.atomic():
            for user in User.objects.filter(pk__in=changed):
                was, summary = before.get(user.pk), after.get(user.pk)
                notices.withdraw(about=about(room_id), user=user, kind=NoticeKind.TURN)
                if summary is None or user.pk in at_table:
                    continue
                if summary.task:
                    tell_turn(room_id, room, user, summary, turn_message(summary))
                elif summary.plays and summary.phase == "over" and was and was.phase != "over":
                    tell_end(room_id, room, user)
    except Exception:
        log.exception("A room’s notices could not be made. The game goes on.")


def gist(summary: Summary | None) -> tuple[object, ...]:
    """The parts of a summary that its notices depend on."""
    if summary is None:
        return ()
    return (summary.step, summary.due, summary.nudged) if summary.task else (summary.phase == "over",)


def turn_message(summary: Summary) -> str:
    if summary.task == "return" and summary.due:
        return NEEDED_BACK
    return NUDGE if summary.nudged else TASKS[summary.task]


def remind(room_id: int, room: Room, summaries: Iterable[Summary]) -> None:
    """Tell these people that their deadline is near."""
    awaited = by_account(summary for summary in summaries if summary.task == "move")
    for user in User.objects.filter(pk__in=awaited):
        tell_turn(room_id, room, user, awaited[user.pk], REMINDER)


def room_name(room: Room, user: User) -> str:
    with translation.override(user.language or settings.LANGUAGE_CODE):
        names = {"game": kind_choices()[room.party.setup.kind], "room": room.party.group or room.party.code}
        return translation.gettext("“%(game)s” (%(room)s)") % names


def tell_turn(room_id: int, room: Room, user: User, summary: Summary, message: str) -> None:
    until = wall_clock.as_datetime(summary.due) if summary.due else None
    notices.tell(
        user=user,
        kind=NoticeKind.TURN,
        about=about(room_id),
        message=message,
        url=f"/r/{room.party.code}/",
        expires_at=until,
        room=room_name(room, user),
        until=until or "",
    )


def tell_end(room_id: int, room: Room, user: User) -> None:
    """The link is to the recap, since the room may close, or start another game, before it is followed."""
    held = tuple(member for member in room.party.members if member.user == user.pk and not member.gone)
    if held and (table := room.tables[table_of(room, held) - 1]).match.record_of(held[0].seat):
        name, url = room_name(room, user), f"/games/{table.key}/"
        notices.tell(user=user, kind=NoticeKind.GAME, about=about(room_id), message=ENDED, url=url, room=name)
