"""Creating notices, and sending them by mail."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.text import Truncator

from accounts import mail, site_urls
from accounts.models import Notice, User

KEPT_ONCE_READ = timedelta(days=180)


def notify(*, user: User, message: str, url: str = "", **params: str | int) -> Notice:
    """Create a notice, and mail it if the user wants that.

    Mark `message` with `gettext_noop`, and put no card's text in it: the page at `url` shows that.
    """
    notice = Notice.objects.create(user=user, message=message, params=params, url=url)
    if settings.PARLOUR_MAIL and user.mail_notices:
        address = EmailAddress.objects.filter(user=user, primary=True, verified=True).first()
        if address:
            mail.send_on_commit(as_mail(notice, address.email))
    return notice


def as_mail(notice: Notice, address: str) -> EmailMessage:
    with translation.override(notice.user.language or settings.LANGUAGE_CODE):
        subject = settings.EMAIL_SUBJECT_PREFIX + Truncator(" ".join(str(notice).split())).chars(70)
        body = render_to_string("accounts/notice_mail.txt", {"notice": notice, "site": site_urls.site_url()})
    return EmailMessage(subject, body, to=[address], headers={"Auto-Submitted": "auto-generated"})


def unread_count(user: User) -> int:
    return user.notices.filter(read_at=None).count()


def delete_old() -> None:
    Notice.objects.filter(read_at__lt=timezone.now() - KEPT_ONCE_READ).delete()
