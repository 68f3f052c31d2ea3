"""Adding a webhook, testing it, and expiring its log. The page and the API both call these."""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import outgoing
from accounts.models import Token, User
from decks.core import batch_writes
from decks.errors import Refused
from webhooks import sending
from webhooks.models import SUBSCRIBABLE, Delivery, Event, Webhook

MAX_WEBHOOKS = 10
LOG_KEPT = timedelta(days=7)


@transaction.atomic
def add(
    *, user: User, url: str, events: Collection[str], format: str, site: str, token: Token | None = None
) -> Webhook:
    url += "/" * (url.count("/") == 2)  # an address may end with its host
    check_address(url)
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # so that two at once are counted one after the other
    if Webhook.objects.filter(user=user, url=url).exists():
        raise Refused(_("You already have a webhook with this address. Remove it first."), field="url")
    if Webhook.objects.filter(user=user).count() >= MAX_WEBHOOKS:
        raise Refused(_("You have as many webhooks as an account may. Remove one first."))
    chosen = [event.value for event in SUBSCRIBABLE if event in events]
    return Webhook.objects.create(user=user, url=url, events=chosen, format=format, site=site.rstrip("/"), token=token)


def check_address(url: str) -> None:
    if not (hosts := settings.PARLOUR_WEBHOOK_HOSTS):
        raise Refused(_("Webhooks are off on this server. Its operator can turn them on."))
    if sending.is_allowed(url):
        return
    if not outgoing.host_of(url) or sending.is_allowed(url.replace("http:", "https:", 1)):
        message = _("Give an address that starts with https:// and has no space, @ or # in it.")
    else:
        message = _("This server sends webhooks only to these hosts: %(hosts)s.") % {"hosts": ", ".join(hosts)}
    raise Refused(message, field="url")


@transaction.atomic
def send_test(*, webhook: Webhook) -> Delivery:
    """Queue a test, unless one is already waiting."""
    waiting = webhook.deliveries.filter(event=Event.TEST, due_at__isnull=False).first()
    return waiting or sending.enqueue(webhook=webhook, event=Event.TEST, about=webhook.slug)


def delete_old_deliveries() -> None:
    batch_writes.delete_in_batches(Delivery.objects.filter(created_at__lt=timezone.now() - LOG_KEPT))
