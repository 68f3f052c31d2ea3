"""Picking an account's character, on the profile page."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.request_types import SignedInRequest
from play import devices
from play.results import favourite_characters
from play.rules.characters import CHARACTERS


@login_required
@require_POST
def pick(request: SignedInRequest) -> HttpResponse:
    if (character := request.POST.get("character", "")) in CHARACTERS:
        favourite_characters.save(who=devices.identify(request), character=character)
        messages.success(request, _("Your character is saved, for the next room that you join."))
    else:
        messages.error(request, _("There is no such character. Pick one of those shown."))
    return redirect("accounts:profile")
