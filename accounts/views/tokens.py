from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import links, tokens
from accounts.forms import TokenForm
from accounts.requests import SignedInRequest, posted

MOST = 50


@login_required
@never_cache
def page(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.is_valid() and request.user.tokens.count() >= MOST:
        form.add_error(None, _("You have as many tokens as an account may. Revoke one first."))
    if form.is_valid():
        writes = form.cleaned_data["access"] == "write"
        secret = tokens.issue(user=request.user, name=form.cleaned_data["name"], writes=writes)[1]
        form = TokenForm()
    context = {"form": form, "secret": secret, "api": links.public_url(request, "/api/v1/")}
    return render(request, "accounts/tokens.html", context | {"tokens": request.user.tokens.all()})


@login_required
@require_POST
def revoke(request: SignedInRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("accounts:tokens")
