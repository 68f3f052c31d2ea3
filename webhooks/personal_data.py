"""Downloading and deleting a person's webhooks."""

from accounts.models import User
from jobs import queue
from webhooks.models import Webhook

DELIVERY_FIELDS = ("event", "state", "attempts", "status", "problem", "created_at")


def download(user: User) -> dict[str, object]:
    """Without the secrets or the whole addresses, since the file may be kept carelessly."""
    webhooks = [
        {name: getattr(webhook, name) for name in ("address", "events", "format", "active", "created_at")}
        | {"deliveries": list(webhook.deliveries.values(*DELIVERY_FIELDS))}
        for webhook in Webhook.objects.filter(user=user)
    ]
    return {"webhooks": webhooks} if webhooks else {}


def forget(user: User) -> None:
    for webhook in Webhook.objects.filter(user=user):
        queue.cancel(webhook=webhook.pk)
        webhook.delete()
