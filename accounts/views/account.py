"""A person's own settings, notices and data."""

from allauth.account.utils import has_verified_email
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import personal_data, ratelimit, sessions
from accounts.forms import DeletionForm, ProfileForm
from accounts.models import Notice, User
from accounts.push import subscriptions
from accounts.request_limits import Limits, Work
from accounts.request_types import SignedInRequest, form_data
from accounts.storage_faults import skipped_if_disk_is_full
from jobs import queue, waiting

DELETION_JOB = "deletion_job"


@login_required
def profile(request: SignedInRequest) -> HttpResponse:
    # A form writes into its instance even when it refuses, and the menu would show that.
    form = ProfileForm(form_data(request), instance=User.objects.get(pk=request.user.pk))
    if form.is_valid():
        form.instance.save(update_fields=list(form.fields))
        messages.success(request, _("Your profile is saved."))
        return redirect("accounts:profile")
    return render(request, "accounts/profile.html", {"form": form})


@login_required
def security(request: SignedInRequest) -> HttpResponse:
    context = {"two_factor": is_mfa_enabled(request.user), "confirmed": has_verified_email(request.user)}
    return render(request, "accounts/security.html", context)


@login_required
@require_POST
def sign_out_elsewhere(request: SignedInRequest) -> HttpResponse:
    sessions.end_all(user=request.user)
    auth.update_session_auth_hash(request, request.user)
    subscriptions.keep_here(request=request, user=request.user)
    messages.success(request, _("You are signed out everywhere but here."))
    return redirect("accounts:security")


@login_required
@never_cache
def notices(request: SignedInRequest) -> HttpResponse:
    page = Paginator(Notice.objects.current().filter(user=request.user, listed=True), 30).get_page(
        request.GET.get("page")
    )
    if new := [notice.pk for notice in page if notice.read_at is None]:
        with skipped_if_disk_is_full():
            request.user.notices.filter(pk__in=new).update(read_at=timezone.now())
    return render(request, "accounts/notices.html", {"page": page})


@login_required
def data(request: SignedInRequest) -> HttpResponse:
    needed = personal_data.is_only_admin(request.user)
    form = DeletionForm(form_data(request), person=request.user, by=request.user)
    if not needed and form.is_valid():
        job_id = personal_data.start_deletion(user=request.user)
        auth.logout(request)
        job = waiting.wait_for(job_id, seconds=waiting.patience(request))
        if job and job.succeeded:
            return deleted(request)
        request.session[DELETION_JOB] = job_id
        return redirect("accounts:leaving")
    return render(request, "accounts/data.html", {"form": form, "needed": needed})


@never_cache
def leaving(request: HttpRequest) -> HttpResponse:
    """Show the progress of the deletion that this browser asked for."""
    if DELETION_JOB not in request.session:
        return redirect("/")
    if (job := queue.status(request.session[DELETION_JOB])) and not job.succeeded:
        return render(request, "accounts/leaving.html", {"job": job})
    del request.session[DELETION_JOB]
    return deleted(request)


def deleted(request: HttpRequest) -> HttpResponse:
    messages.success(request, _("Your account is deleted."))
    return redirect("/")


@Limits(work=Work.HEAVY)
@login_required
@never_cache
def download(request: SignedInRequest) -> HttpResponse:
    if seconds := ratelimit.hit("downloads", str(request.user.pk)):
        return ratelimit.too_many_requests(request, seconds)
    disposition = content_disposition_header(True, f"parlour-{request.user.username}.zip")
    return HttpResponse(
        personal_data.build_archive(request.user), "application/zip", headers={"Content-Disposition": disposition}
    )
