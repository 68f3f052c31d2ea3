"""The page for lifting an account's suspension. For an active account it redirects to the report page."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.models import User
from accounts.request_types import SignedInRequest
from decks.errors import Refused
from decks.moderation import decisions, permissions
from decks.pack import tidy
from decks.views.moderation.decorators import moderators_only
from decks.views.moderation.forms import ReasonForm


@require_http_methods(["GET", "HEAD", "POST"])
@moderators_only
def account_page(request: SignedInRequest, name: str) -> HttpResponse:
    person = get_object_or_404(User, username__iexact=tidy(name), deleted_at=None)
    if person.is_active and request.method != "POST":
        return redirect(reverse("decks:report", query={"author": person.username}))
    form = ReasonForm(request.POST or None)
    form.fields["reason"].help_text = _("They read this, and the log keeps it.")
    log = reverse("decks:log", query={"q": person.username})
    if person.is_active:
        messages.info(request, _("This account is not suspended."))
        return redirect(log)
    if form.is_valid():
        try:
            decisions.lift_suspension(person=person, by=request.user, reason=form.cleaned_data["reason"])
        except Refused as error:
            form.refuse(error)
        else:
            messages.success(request, _("%(name)s is no longer suspended.") % {"name": person.username})
            return redirect(log)
    context = {
        "person": person,
        "form": form,
        "log": log,
        "suspension": decisions.active_suspensions(person).select_related("by").last(),
        "may_lift": permissions.may_reinstate(request.user, person),
    }
    return render(request, "decks/moderation/account.html", context, status=400 if form.errors else 200)
