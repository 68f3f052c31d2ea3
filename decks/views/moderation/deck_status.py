"""The page that shows authors their deck's moderation status, and takes their appeal."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from accounts.request_types import SignedInRequest
from decks import access
from decks.errors import Refused
from decks.moderation import appeals
from decks.views.moderation.forms import reason_field


class AppealForm(forms.Form):
    decision = forms.IntegerField(min_value=1, max_value=2**63 - 1)
    text = reason_field(_("Why should this be undone?"))


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def deck_status_page(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.editable_deck(request.user, deck_id)
    form = AppealForm(request.POST or None)
    if form.is_valid():
        try:
            asked = form.cleaned_data
            appeals.submit(decision_id=asked["decision"], deck=deck, by=request.user, text=asked["text"])
        except Refused as error:
            form.add_error("text", str(error))
        else:
            messages.success(request, _("Your appeal has been sent."))
            return redirect("decks:standing", deck.slug)
    context = {"deck": deck, "form": form}
    return render(request, "decks/moderation/deck_status_page.html", context, status=400 if form.errors else 200)
