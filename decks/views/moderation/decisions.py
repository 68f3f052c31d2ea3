"""The page for undoing a decision, or answering an appeal against it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.request_types import SignedInRequest
from decks.errors import Refused
from decks.models.moderation import Action, Appeal, AuditEntry, Decision
from decks.moderation import appeals, decisions, permissions
from decks.views.moderation.cases import evidence_context
from decks.views.moderation.decorators import moderators_only
from decks.views.moderation.forms import ReasonForm
from decks.views.moderation.queue import next_item_url


def apply_action(request: SignedInRequest, decision: Decision, reason: str) -> None:
    if "decline" in request.POST:
        named = [appeal for appeal in decision.appeals.all() if str(appeal.pk) == request.POST["decline"]]
        if not named:
            raise Refused(_("This appeal is gone, with its deck."))
        appeals.decline(appeal=named[0], by=request.user, reason=reason)
        messages.success(request, _("The appeal about “%(title)s” is declined.") % {"title": named[0].deck.title})
    elif "undo" in request.POST:
        waiting = decision.appeals.filter(state=Appeal.State.WAITING).order_by("pk").first()
        decisions.undo(decision=decision, by=request.user, reason=reason, appealed=request.POST["undo"] == "appeal")
        # After an appeal the next one opens, so the message has to say which it is about.
        granted = waiting and _("The appeal about “%(title)s” is granted.") % {"title": waiting.deck.title}
        messages.success(request, granted or _("The decision is undone."))
    else:
        raise Refused(_("Choose what to do."))


@require_http_methods(["GET", "HEAD", "POST"])
@moderators_only
def decision_page(request: SignedInRequest, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(permissions.decisions_for(request.user), pk=decision_id)
    waiting = decision.appeals.filter(state=Appeal.State.WAITING).order_by("pk")
    since = waiting.values_list("waiting_since", flat=True).first()
    form = ReasonForm(request.POST or None)
    if form.is_valid():
        try:
            apply_action(request, decision, form.cleaned_data["reason"])
        except Refused as error:
            form.refuse(error)
            decision.refresh_from_db()
        else:
            return redirect(next_item_url(request.user, since) if since else decision)
    # After a decision is undone, moderators have no more reason to see the version's cards.
    version = decision.version if decision.undone_at is None else None
    keys = set(decision.rulings.values_list("key", flat=True)) if decision.action != Action.DECK_DOWN else set()
    context = {
        "decision": decision,
        "form": form,
        "appeal": waiting.first(),
        "appeals": decision.appeals.select_related("by").order_by("pk"),
        "entries": AuditEntry.objects.filter(decision_number=decision.pk).order_by("pk"),
        "at_fault": keys,
        "onward": next_item_url(request.user, since),
    } | evidence_context(request, decision.card_id, version, decision.rulings.values("key") if keys else None)
    return render(request, "decks/moderation/decision.html", context, status=400 if form.errors else 200)
