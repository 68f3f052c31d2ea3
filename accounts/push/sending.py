"""Sending a person's notices, as one message, to each of their browsers."""

import json
import logging
from http import HTTPStatus

from django.urls import reverse
from django.utils import timezone, translation
from django.utils.text import Truncator
from django.utils.translation import ngettext

from accounts import outgoing
from accounts.branding import reading
from accounts.models import Notice, NoticePreferences, PushSubscription
from accounts.push import hosts, subscriptions

MAX_LINES = 3
LINE_LENGTH = 200  # a push service takes 4 KB
KEPT_SECONDS = 24 * 3600  # by the service, for a phone that is off

log = logging.getLogger(__name__)


def send(preferences: NoticePreferences, notices: list[Notice]) -> None:
    """Try every browser, and then raise OSError if one should be tried again. Those that were reached will not be."""
    user, failure = preferences.user, None
    user.push_subscriptions.exclude(session_digest=subscriptions.session_digest(user)).delete()
    for subscription in subscriptions.of_account(user):
        row = PushSubscription.objects.filter(pk=subscription.pk)
        if not (new := [notice for notice in notices if notice.pk not in subscription.sent_notices]):
            continue
        try:
            alive = hosts.is_allowed(subscription.endpoint) and send_to(subscription, new)
        except OSError as error:
            failure = error
            continue
        if alive:
            row.update(sent_notices=[notice.pk for notice in notices])
        else:
            row.delete()
    if failure:
        raise failure


def send_to(subscription: PushSubscription, notices: list[Notice]) -> bool:
    """Send one message, and return whether the subscription is still alive."""
    from accounts.push import transport  # only a worker loads pywebpush

    data = json.dumps(compose(notices), ensure_ascii=False).encode()
    status = transport.post(subscription, data, ttl=max(map(seconds_to_keep, notices)))
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return False
    host = outgoing.host_of(subscription.endpoint)
    if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise OSError(f"The push service {host} answered {status}.")
    if status >= HTTPStatus.MULTIPLE_CHOICES:
        log.warning("The push service %s refused a message with status %d.", host, status)
    return True


def seconds_to_keep(notice: Notice) -> int:
    left = (notice.expires_at - timezone.now()).total_seconds() if notice.expires_at else KEPT_SECONDS
    return max(0, min(int(left), KEPT_SECONDS))


def compose(notices: list[Notice]) -> dict[str, str]:
    """Return what `static/js/service-worker.js` shows, in the active language and time zone."""
    newest, count = notices[0], len(notices)
    lines = [Truncator(" ".join(each.text(on_site=False).split())).chars(LINE_LENGTH) for each in notices[:MAX_LINES]]
    several = ngettext("%(count)s notice", "%(count)s notices", count) % {"count": count}
    needs_list = any(each.url != newest.url for each in notices) and all(each.listed for each in notices)
    return {
        "title": several if count > 1 else newest.get_kind_display(),
        "body": "\n".join(lines),
        "url": reverse("accounts:notices") if needs_list or not newest.url else newest.url,
        # A notification replaces the one with its tag, so a copy or a later word on the same thing does not pile up.
        "tag": f"{newest.kind}:{newest.about}" if count == 1 and newest.about else f"notice:{newest.pk}",
        "icon": reading.current().picture_url("icon-192"),
        "lang": translation.get_language(),
    }
