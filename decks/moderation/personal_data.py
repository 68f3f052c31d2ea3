"""Exporting, deleting and expiring what moderation stores about a user."""

import json
from datetime import timedelta

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from decks.models.moderation import Action, Appeal, Case, CitedCard, Decision, Report

CHAT_RETENTION = timedelta(days=90)
ORPHANED = Q(deck=None, person=None)  # a case or decision whose deck and author have both been deleted


def download(user: User) -> dict[str, bytes]:
    """Return the user's own reports and appeals, and the decisions about them. Others' reports are left out."""
    decisions = Decision.objects.filter(person=user).exclude(action=Action.DISMISS)
    data = {
        "reports": list(Report.objects.filter(reporter=user).values("case__kind", "ground", "text", "made_at")),
        "appeals": list(Appeal.objects.filter(by=user).values("text", "state", "answer", "waiting_since")),
        "decisions": list(decisions.values("action", "reason", "made_at", "undone_at")),
    }
    return {"moderation.json": json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2).encode()}


def forget(user: User) -> None:
    """Anonymize the user's reports, and erase their texts. An open report or appeal keeps its text, to be acted on."""
    reports = Report.objects.filter(reporter=user)
    reports.filter(answer__isnull=False).update(text="")
    reports.update(reporter=None, source="")
    Appeal.objects.filter(Q(by=user), ~Q(state=Appeal.State.WAITING)).update(text="")
    Case.objects.filter(person=user, kind=Case.Kind.COLLECTION).update(collection_text="")
    erase_cited_cards(Q(deck__owner=user) | Q(deck=None, person=user))


@transaction.atomic
def erase_cited_cards(about: Q = ORPHANED) -> None:
    """Erase the copies of reported cards from these cases and decisions.

    A copy is kept while a report of it waits, or a ruling on it stands that another deck's author could appeal.
    """
    ruled = Decision.objects.filter(action__in=[Action.BLACKEN, Action.CARD_DOWN], undone_at=None)
    needed = Q(card__in=ruled.exclude(card=None).values("card"))
    for rows in (Case.objects.filter(waiting_since=None), Decision.objects.all()):
        rows.filter(about, card__isnull=False).exclude(needed).update(card=None, version=None)
    unused = CitedCard.objects.all()
    for model in (Case, Decision):
        unused = unused.exclude(pk__in=model.objects.exclude(card=None).values("card"))
    unused.delete()


def delete_expired() -> None:
    erase_cited_cards()
    Report.objects.filter(room__isnull=False, answer__made_at__lt=timezone.now() - CHAT_RETENTION).update(room=None)
