"""The pages for adding a webhook, testing it, reading its log and removing it."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import ratelimit
from accounts.request_types import SignedInRequest, form_data
from accounts.site_urls import public_url
from decks.views.form_errors import errors_on_form
from webhooks import sending, subscriptions
from webhooks.forms import WebhookForm
from webhooks.models import Event, Format, Webhook

PAGE_SIZE = 25
SECRET_SESSION_KEY = "new_webhook"  # the id of the one whose secret its page has yet to show


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def webhook_list(request: SignedInRequest) -> HttpResponse:
    form = WebhookForm(form_data(request))
    if form.is_valid():
        with errors_on_form(form):
            webhook = subscriptions.add(user=request.user, site=public_url(request, "/"), **form.cleaned_data)
            if webhook.format == Format.JSON:  # a chat checks no signature
                request.session[SECRET_SESSION_KEY] = webhook.slug
            messages.success(request, _("The webhook is added."))
            return redirect(webhook)
    own = Webhook.objects.filter(user=request.user)
    webhooks = [(each, sending.is_allowed(each.url), each.deliveries.first()) for each in own]
    context = {"form": form, "webhooks": webhooks, "enabled": bool(settings.PARLOUR_WEBHOOK_HOSTS)}
    return render(request, "webhooks/list.html", context)


@login_required
@never_cache
@require_safe
def webhook_detail(request: SignedInRequest, webhook_id: str) -> HttpResponse:
    webhook = get_object_or_404(Webhook, user=request.user, slug=webhook_id)
    page = Paginator(webhook.deliveries.all(), PAGE_SIZE).get_page(request.GET.get("page", "")[:9])
    context = {
        "webhook": webhook,
        "allowed": sending.is_allowed(webhook.url),
        "page": page,
        "testing": any(each.event == Event.TEST and each.due_at for each in page),
        "days": subscriptions.LOG_KEPT.days,
    }
    if request.session.get(SECRET_SESSION_KEY) == webhook.slug:
        del request.session[SECRET_SESSION_KEY]
        context["secret"] = webhook.secret
    return render(request, "webhooks/detail.html", context)


@login_required
@require_POST
def send_test(request: SignedInRequest, webhook_id: str) -> HttpResponse:
    webhook = get_object_or_404(Webhook, user=request.user, slug=webhook_id)
    if wait := ratelimit.hit("webhook_tests", str(request.user.pk)):
        return ratelimit.too_many_requests(request, wait)
    subscriptions.send_test(webhook=webhook)
    return redirect(webhook)


@login_required
@require_POST
def remove(request: SignedInRequest, webhook_id: str) -> HttpResponse:
    Webhook.objects.filter(user=request.user, slug=webhook_id).delete()
    messages.success(request, _("The webhook is removed."))
    return redirect("webhooks:list")
