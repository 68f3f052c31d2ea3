"""Admins' pages: users, roles and password resets."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts import personal_data, site_urls, usernames, users
from accounts.forms import DeletionForm
from accounts.models import Role, User
from accounts.request_types import SignedInRequest
from jobs import queue, waiting

DELETING = "deleting_account"  # in the session, the account whose deletion the admin is watching
View = Callable[..., HttpResponse]


def admin_required(view: View) -> View:
    @wraps(view)
    def checked(request: SignedInRequest, **kwargs: Any) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied
        return view(request, **kwargs)

    return never_cache(login_required(checked))


@admin_required
def user_list(request: SignedInRequest) -> HttpResponse:
    search = usernames.clean_display_name(request.GET.get("search", "")[:100])
    matches = Q(username__icontains=search) | Q(display_name__icontains=search) | Q(email__icontains=search)
    found = User.objects.filter(matches).order_by("-is_superuser", "-is_moderator", Lower("username"))
    page = Paginator(found, 50).get_page(request.GET.get("page"))
    return render(request, "accounts/people.html", {"page": page, "search": search})


@admin_required
def user_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    if request.session.get(DELETING) == pk and not User.objects.filter(pk=pk).exists():
        del request.session[DELETING]
        return deleted(request)
    user = get_object_or_404(User, pk=pk)
    if user.deleted_at:
        request.session[DELETING] = pk
        # Its job is gone if it failed long ago.
        job = personal_data.deletion_status(user) or queue.status(personal_data.start_deletion(user=user))
        return render(request, "accounts/leaving.html", {"job": job, "person": user})
    if user == request.user:
        # So an admin never takes away their own role, and a server always keeps one.
        return redirect("accounts:profile")
    deletion, reset_link = DeletionForm(person=user, by=request.user), None
    match request.POST.get("action"):
        case "appoint" if request.POST.get("role") in Role.values:
            users.appoint(user=user, role=Role(request.POST["role"]), by=request.user)
            messages.success(request, _("The role is saved."))
            return redirect("accounts:person", pk)
        case "reset":
            reset_link = site_urls.public_url(request, users.issue_reset(user=user, by=request.user))
        case "remove_second_factor":
            users.remove_second_factor(user=user, by=request.user)
            messages.success(request, _("Two-factor sign-in is off for this account."))
            return redirect("accounts:person", pk)
        case "delete":
            deletion = DeletionForm(request.POST, person=user, by=request.user)
            if deletion.is_valid():
                job = waiting.wait_for(personal_data.start_deletion(user=user), seconds=waiting.patience(request))
                if job and job.succeeded:
                    return deleted(request)
                request.session[DELETING] = pk
                return redirect("accounts:person", pk)
    context = {"person": user, "roles": Role.choices, "deletion": deletion, "reset_link": reset_link}
    return render(request, "accounts/person.html", context | {"two_factor": is_mfa_enabled(user)})


def deleted(request: SignedInRequest) -> HttpResponse:
    messages.success(request, _("The account is deleted."))
    return redirect("accounts:people")
