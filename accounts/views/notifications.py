"""The page of preferences for notices, and unsubscribing from their mail."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from accounts import notice_mail, preferences
from accounts.models import NoticeKind
from accounts.preferences_form import PreferencesForm
from accounts.push import subscriptions
from accounts.request_types import SignedInRequest, form_data


@login_required
def choices(request: SignedInRequest) -> HttpResponse:
    form = PreferencesForm(form_data(request), user=request.user)
    if form.is_valid():
        form.save()
        messages.success(request, _("Your choices are saved."))
        return redirect("accounts:notifications")
    elsewhere = subscriptions.of_account(request.user).exclude(subscriptions.from_browser(request)).count()
    context = {"form": form, "address": notice_mail.address_of(request.user), "elsewhere": elsewhere}
    return render(request, "accounts/notifications.html", context)


@csrf_exempt  # the signed address is the proof, and a mail program posts with no cookie (RFC 8058)
@never_cache
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Ask on GET, since mail scanners follow links. On POST, stop all mail of notices, or `only` one kind."""
    if not (reader := notice_mail.user_of_token(token)):
        return render(request, "accounts/unsubscribe.html", status=404)
    done = request.method == "POST"
    asked = request.POST.get("only") if done else request.GET.get("kind")
    kind = NoticeKind(asked) if asked in NoticeKind.values else None
    if done and kind:
        preferences.stop_mail_of_kind(user=reader, kind=kind)
    elif done:
        preferences.set_mail(user=reader, on=False)
    return render(request, "accounts/unsubscribe.html", {"reader": reader, "kind": kind, "done": done})
