"""The job that sends a webhook's deliveries, and when it tries them again.

A webhook has one job, which makes one attempt and then goes to the back of the queue. So webhooks take turns, however
much one has waiting. A receiver's failure goes in its owner's log, and not among the operator's failed jobs.
"""

from datetime import datetime, timedelta
from http import HTTPStatus

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation
from django_tasks import task

from accounts import outgoing
from jobs import queue
from webhooks import signing
from webhooks.models import Delivery, Event, Webhook

RETRY_WAITS = [timedelta(seconds=seconds) for seconds in (5, 60, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600)]
CLAIM = timedelta(seconds=30)  # longer than a request may take
State, Problem = Delivery.State, Delivery.Problem


def is_allowed(url: str) -> bool:
    return outgoing.is_listed(url, settings.PARLOUR_WEBHOOK_HOSTS)


def enqueue(*, webhook: Webhook, event: Event, about: str) -> Delivery:
    """Add a delivery and its job, in the caller's transaction."""
    delivery = Delivery.objects.create(webhook=webhook, event=event, about=about)
    queue.enqueue(send_next, webhook=webhook.pk)
    return delivery


@task(queue_name=queue.WEBHOOKS)
def send_next(*, webhook: int) -> None:
    if not Webhook.objects.filter(pk=webhook).exists():
        Delivery.objects.filter(webhook=webhook).delete()  # any that were added while it was being removed
        return
    waiting = Delivery.objects.filter(webhook=webhook, due_at__isnull=False).order_by("due_at", "pk")
    delivery = waiting.filter(due_at__lte=timezone.now()).select_related("webhook__user").first()
    # Putting it off first keeps a second worker from it, and has it sent again if this one is killed.
    if delivery and waiting.filter(pk=delivery.pk, due_at=delivery.due_at).update(due_at=timezone.now() + CLAIM):
        attempt(delivery)
    if due_at := waiting.values_list("due_at", flat=True).first():
        queue.enqueue(send_next, at=max(due_at, timezone.now()), webhook=webhook)


def attempt(delivery: Delivery) -> None:
    from webhooks import bodies, messages, transport  # only a worker loads httpx, and most commands need no games

    webhook = delivery.webhook
    if not is_allowed(webhook.url):
        return drop(delivery, Problem.HOST_NOT_ALLOWED)
    if not (webhook.user.is_active and (webhook.active or delivery.event == Event.TEST)):
        return drop(delivery, Problem.STOPPED)
    with translation.override(webhook.user.language or settings.LANGUAGE_CODE):
        if (message := messages.for_delivery(delivery)) is None:
            return drop(delivery, Problem.OUT_OF_DATE)
        body = bodies.build(delivery, message)
    headers = signing.headers(secret=webhook.secret, message_id=delivery.slug, body=body)
    try:
        answer = transport.post(webhook.url, body, headers)
    except OSError as error:
        return record(delivery, problem=Problem.TIMEOUT if isinstance(error, TimeoutError) else Problem.UNREACHABLE)
    return record(delivery, status=answer.status, retry_after=answer.retry_after)


def drop(delivery: Delivery, problem: Delivery.Problem) -> None:
    Delivery.objects.filter(pk=delivery.pk).update(state=State.DROPPED, problem=problem, due_at=None)


@transaction.atomic
def record(delivery: Delivery, *, status: int | None = None, problem: str = "", retry_after: int = 0) -> None:
    """Log an attempt. An answer of 410 stops the webhook, and a test that gets through starts it again."""
    delivered = status is not None and HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES
    gone, is_test = status == HTTPStatus.GONE, delivery.event == Event.TEST
    if gone or (delivered and is_test):
        Webhook.objects.filter(pk=delivery.webhook_id).update(active=delivered)
    due_at = None if delivered or gone or is_test else retry_time(delivery, retry_after)
    state = State.DELIVERED if delivered else State.WAITING if due_at else State.FAILED
    outcome = {"state": state, "status": status, "problem": problem, "due_at": due_at}
    Delivery.objects.filter(pk=delivery.pk).update(attempts=delivery.attempts + 1, **outcome)


def retry_time(delivery: Delivery, retry_after: int) -> datetime | None:
    if delivery.attempts >= len(RETRY_WAITS):
        return None
    asked_for = min(timedelta(seconds=retry_after), RETRY_WAITS[-1])
    return timezone.now() + max(RETRY_WAITS[delivery.attempts], asked_for)
