"""The page for creating and revoking API tokens."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import site_urls, tokens
from accounts.request_types import SignedInRequest, form_data
from accounts.token_form import TokenForm

MAX_TOKENS = 50


@login_required
@never_cache
def token_list(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(form_data(request)), None
    if form.is_valid() and request.user.tokens.count() >= MAX_TOKENS:
        form.add_error(None, _("You have as many tokens as an account may. Revoke one first."))
    if form.is_valid():
        name, scopes, access = (form.cleaned_data[field] for field in ("name", "scopes", "access"))
        secret = tokens.issue(user=request.user, name=name, writes=access == "write", scopes=scopes)[1]
        form = TokenForm()
    context = {"form": form, "secret": secret, "api": site_urls.public_url(request, "/api/v1/")}
    return render(request, "accounts/tokens.html", context | {"tokens": request.user.tokens.all()})


@login_required
@require_POST
def revoke(request: SignedInRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("accounts:tokens")
