"""The mail that carries notices, and the signed link in it that turns such mail off."""

from email.utils import parseaddr

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.text import Truncator
from django.utils.translation import ngettext

from accounts import mail, site_urls
from accounts.models import Notice, NoticePreferences, User

MAX_LISTED = 20
SUBJECT_LENGTH = 180  # enough for a notice with a group's name and a deadline
SALT = "accounts.unsubscribe"


def address_of(user: User) -> str | None:
    """Return the confirmed address that notices go to, if the user has one and this server sends mail."""
    if not settings.PARLOUR_MAIL:
        return None
    address = EmailAddress.objects.filter(user=user, primary=True, verified=True).first()
    return str(address.email) if address else None


def send(preferences: NoticePreferences, notices: list[Notice]) -> None:
    if address := address_of(preferences.user):
        mail.send_now(compose(preferences, notices, address))


def compose(preferences: NoticePreferences, notices: list[Notice], address: str) -> EmailMessage:
    """Make one mail of these notices, in the active language and time zone."""
    site = site_urls.site_url(preferences.site_url)
    unsubscribe = site + reverse("accounts:unsubscribe", args=[unsubscribe_token(preferences.user)])
    kinds = {notice.kind for notice in notices}
    context = {
        "site": site,
        "items": [(notice.text(on_site=False), notice.url) for notice in notices[:MAX_LISTED]],
        "more": len(notices[MAX_LISTED:]),
        "unsubscribe": f"{unsubscribe}?kind={notices[0].kind}" if len(kinds) == 1 else unsubscribe,
    }
    headers = {
        "Auto-Submitted": "auto-generated",
        "List-Unsubscribe": f"<{unsubscribe}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Message-ID": message_id(notices),
    }
    body = render_to_string("accounts/notice_mail.txt", context)
    return EmailMessage(mail.subject(subject(notices)), body, mail.sender(), [address], headers=headers)


def subject(notices: list[Notice]) -> str:
    first = Truncator(" ".join(notices[0].text(on_site=False).split())).chars(SUBJECT_LENGTH)
    if not (others := len(notices) - 1):
        return first
    text = ngettext("%(first)s (and %(count)s more)", "%(first)s (and %(count)s more)", others)
    return text % {"first": first, "count": others}


def message_id(notices: list[Notice]) -> str:
    """The same notices give the same id, so a mailbox can drop a copy from a worker that died just after sending."""
    sent = str([(notice.pk, notice.created_at) for notice in notices])
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    return f"<{salted_hmac('accounts.message_id', sent, algorithm='sha256').hexdigest()[:32]}@{domain}>"


def unsubscribe_token(user: User) -> str:
    return signing.Signer(salt=SALT, sep=".").sign(str(user.pk))


def user_of_token(token: str) -> User | None:
    try:
        return User.objects.filter(pk=signing.Signer(salt=SALT, sep=".").unsign(token), deleted_at=None).first()
    except signing.BadSignature:
        return None
