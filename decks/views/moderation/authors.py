"""The page that tells authors where their deck stands, and takes their appeal."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from accounts.requests import SignedInRequest
from decks import access, appeals
from decks.errors import Refused
from decks.views.moderation.desk import prose


class AppealForm(forms.Form):
    decision = forms.IntegerField(min_value=1, max_value=2**63 - 1)
    text = prose(_("Why should this be undone?"))


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def standing_page(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.editable_deck(request.user, deck_id)
    form = AppealForm(request.POST or None)
    if form.is_valid():
        try:
            asked = form.cleaned_data
            appeals.lodge(decision_id=asked["decision"], deck=deck, by=request.user, text=asked["text"])
        except Refused as error:
            form.add_error("text", str(error))
        else:
            messages.success(request, _("Your appeal has been sent."))
            return redirect("decks:standing", deck.slug)
    context = {"deck": deck, "form": form}
    return render(request, "decks/moderation/standing_page.html", context, status=400 if form.errors else 200)
