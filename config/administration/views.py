"""The overview, the site's settings and the editor of its pages."""

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.branding import editing, markdown
from accounts.models import SitePage, SiteSettings
from accounts.request_limits import FILE_BYTES, LONG_FORM_BYTES, Limits, Work
from accounts.request_types import SignedInRequest, form_data
from accounts.views.admin import admin_required
from config.administration import overview, stored_data
from config.administration.forms import PageForm, SettingsForm, digest
from jobs import queue


@admin_required
def show_overview(request: SignedInRequest) -> HttpResponse:
    context = {
        "rooms": overview.open_rooms(),
        "waiting": overview.moderation_queue(request.user),
        "weeks": overview.weeks(),
        "jobs": overview.jobs(),
        "disk": overview.disk(),
        "backup": overview.backup(),
        "version": overview.version(),
    }
    return render(request, "administration/overview.html", context)


@admin_required
@require_POST
def retry_jobs(request: SignedInRequest) -> HttpResponse:
    if queue.retry_failed():
        messages.success(request, _("The jobs will be tried again now."))
    return redirect("administration:overview")


@Limits(work=Work.HEAVY, body=FILE_BYTES, methods=("POST",))
@admin_required
def site_settings(request: SignedInRequest) -> HttpResponse:
    form = SettingsForm(form_data(request), request.FILES or None, instance=SiteSettings.objects.first())
    if form.is_valid():
        given = form.cleaned_data
        with transaction.atomic():
            editing.change_settings(**form.changes())
            if given["logo"] or given["remove_logo"]:
                editing.set_logo(pictures=given["logo"] or {})
        messages.success(request, _("The site’s settings are saved."))
        return redirect("administration:site")
    written = SitePage.objects.defer("text").in_bulk()
    pages = [written.get(kind) or SitePage(kind=kind) for kind in SitePage.Kind.values]
    return render(request, "administration/site.html", {"form": form, "pages": pages})


@Limits(body=LONG_FORM_BYTES, methods=("POST",))
@admin_required
def edit_page(request: SignedInRequest, page_kind: str) -> HttpResponse:
    if page_kind not in SitePage.Kind.values:
        raise Http404
    page = SitePage.objects.filter(kind=page_kind).first() or SitePage(kind=page_kind)
    form = PageForm(form_data(request), initial={"text": page.text, "based_on": digest(page.text)})
    preview = to_compare = None
    if form.is_valid():
        text = form.cleaned_data["text"]
        if "stored_data" in request.POST:
            account = stored_data.as_markdown()
            if stored_data.shares_a_heading(text, account):
                to_compare = account
            else:
                form = PageForm(initial=form.cleaned_data | {"text": f"{text}\n\n{account}".strip()})
        elif "preview" in request.POST:
            preview = markdown.render_page(text, title=page.get_kind_display())
        elif text != page.text and form.cleaned_data["based_on"] != digest(page.text):
            form = PageForm({"text": text, "based_on": digest(page.text)})
            form.add_error(None, _("This page was changed after you opened it. Save again to replace it with yours."))
        else:
            editing.set_page(kind=page_kind, text=text)
            messages.success(request, _("The page is saved.") if text else _("The page is removed."))
            return redirect("administration:site")
    context = {"form": form, "page": page, "preview": preview, "to_compare": to_compare}
    return render(request, "administration/page.html", context)
