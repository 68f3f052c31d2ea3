"""Making a decision, and writing it in the log."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import connection
from django.utils.translation import gettext as _

from accounts.models import User
from decks.errors import Refused
from decks.models.moderation import Act, Action, AuditEntry, Decision
from decks.pack import tidy

DECISION_LOCK = int.from_bytes(b"decision")


def lock_decisions() -> None:
    """Call first in a decision's transaction. Two that each hold several decks could otherwise wait for each other."""
    if connection.vendor == "postgresql":  # SQLite's writers take turns anyway
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [DECISION_LOCK])


def require_reason(reason: str) -> str:
    if not (reason := tidy(reason)):
        raise Refused(_("Give a reason."), field="reason")
    return reason


def create_decision(*, action: Action, by: User, reason: str, **about: Any) -> Decision:
    decision = Decision(action=action, by=by, reason=reason, **about)
    if decision.person is None and decision.deck:
        decision.person = decision.deck.owner
    decision.save()
    record_decision(action=action, by=by, reason=reason, decision=decision)
    return decision


def record_decision(*, action: Action, by: User, reason: str, decision: Decision) -> None:
    titled = decision.version or decision.deck
    subject = titled.title if titled else decision.case.room_code if decision.case else ""
    write_entry(
        action, by, subject=subject, reason=reason, decision_number=decision.pk, person_number=decision.person_id
    )


def already_answered_error(decision: Decision, by: User) -> Refused:
    """The refusal for a second answer to an appeal, which may be the same moderator's second tap."""
    last = AuditEntry.objects.filter(decision_number=decision.pk).order_by("pk").last()
    if last and last.moderator == by.username:
        return Refused(_("You have already answered this appeal."))
    return Refused(_("Another moderator has just answered this appeal."))


def record_role(*, user: User, by: User, **_signal: object) -> None:
    write_entry(Act(user.role.value), by, person_number=user.pk)


def write_entry(action: Action | Act, by: User, **columns: Any) -> None:
    """Every act of moderation passes through here, inside its transaction. So this is where the right to it is held."""
    if not by.moderates:
        raise PermissionDenied
    AuditEntry.objects.create(moderator=by.username, action=action, **columns)
