"""Submitting and declining appeals. An author may appeal a decision once, and `decisions.undo` grants it."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.models import User
from decks.core.notifications import notify_authors
from decks.errors import Refused
from decks.models import Deck
from decks.models.moderation import Action, Appeal, Decision
from decks.moderation import audit, deck_status
from decks.moderation.notifications import notify_moderators


@transaction.atomic
def submit(*, decision_id: int, deck: Deck, by: User, text: str) -> Appeal:
    # Lock the decision. If it were undone between this check and the insert, the appeal would wait for ever.
    decision = Decision.objects.select_for_update().filter(pk=decision_id).first()
    if not deck_status.decisions_against(deck).filter(pk=decision_id).exists():
        raise Refused(_("This decision no longer stands against your deck."))
    defaults = {"by": by, "text": audit.require_reason(text)}
    appeal, new = Appeal.objects.get_or_create(decision=decision, deck=deck, defaults=defaults)
    if not new:
        raise Refused(_("A decision can be appealed once, and this one has been."))
    notify_moderators()
    return appeal


@transaction.atomic
def decline(*, appeal: Appeal, by: User, reason: str) -> None:
    reason = audit.require_reason(reason)
    waiting = Appeal.objects.filter(pk=appeal.pk, state=Appeal.State.WAITING)
    if not waiting.update(state=Appeal.State.DECLINED, answer=reason):
        raise audit.already_answered_error(appeal.decision, by)
    audit.record_decision(action=Action.UPHOLD, by=by, reason=reason, decision=appeal.decision)
    notify_authors(appeal.deck, gettext_noop("Your appeal about “%(title)s” was declined. See why."))
