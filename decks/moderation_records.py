"""What moderation holds about a person, and for how long."""

import json
from datetime import timedelta

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from decks.models.moderation import Action, Appeal, Decision, Report

CHAT_IS_KEPT = timedelta(days=90)


def download(user: User) -> dict[str, bytes]:
    """Their own reports and appeals, and what was decided about them. Nothing of what others reported."""
    decisions = Decision.objects.filter(person=user).exclude(action=Action.DISMISS)
    held = {
        "reports": list(Report.objects.filter(reporter=user).values("case__kind", "ground", "text", "made_at")),
        "appeals": list(Appeal.objects.filter(by=user).values("text", "state", "answer", "waiting_since")),
        "decisions": list(decisions.values("action", "reason", "made_at", "undone_at")),
    }
    return {"moderation.json": json.dumps(held, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2).encode()}


def forget(user: User) -> None:
    """A report that still waits keeps its words, since somebody may need it acted on."""
    reports = Report.objects.filter(reporter=user)
    reports.filter(answer__isnull=False).update(text="")
    reports.update(reporter=None, source="")
    Appeal.objects.filter(Q(by=user), ~Q(state=Appeal.State.WAITING)).update(text="")


def sweep() -> None:
    Report.objects.filter(room__isnull=False, answer__made_at__lt=timezone.now() - CHAT_IS_KEPT).update(room=None)
