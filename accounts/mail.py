"""Sending mail as a job, so that no request waits for the mail server or fails with it.

A waiting mail may hold a reset link, so it is encrypted with a key made from `SECRET_KEY`, which could forge such a
link anyway. The database, its backups and the admin's list of jobs then show neither the link nor the address.
"""

import base64
import json
import logging
import time
from email.headerregistry import Address
from email.utils import make_msgid, parseaddr
from functools import partial

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.db import transaction
from django.utils.crypto import salted_hmac
from django_tasks import task

from accounts.branding import reading
from accounts.models import User
from jobs import queue, waiting

LIFETIME_SECONDS = 3 * 24 * 3600  # as long as a link in it works

log = logging.getLogger(__name__)


def subject(text: str) -> str:
    return f"[{reading.current().name}] {text}"


def sender() -> str:
    """The From header. It has the site's name, unless `PARLOUR_MAIL_FROM` gives another."""
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    user, _, domain = address.rpartition("@")
    return str(Address(reading.current().name if name in ("", reading.DEFAULT_NAME) else name, user, domain))


def send_on_commit(message: EmailMessage, user: User | None = None) -> None:
    """Queue a message, without attachments, in the caller's transaction. It is dropped if `user` is deleted first."""
    # If a worker dies between sending it and recording that, the id lets a mailbox tell that the second is a copy.
    domain = parseaddr(message.from_email)[1].rpartition("@")[2]
    fields = {name: getattr(message, name) for name in ("from_email", "to", "cc", "bcc", "reply_to")} | {
        "subject": str(message.subject),
        "body": str(message.body),
        "headers": {"Message-ID": make_msgid(domain=domain)} | message.extra_headers,
        "alternatives": getattr(message, "alternatives", []),
    }
    sealed = cipher().encrypt(json.dumps(fields).encode()).decode()
    job_id = queue.enqueue(send, sealed=sealed, user=user.pk if user else None)
    transaction.on_commit(partial(waiting.run_unless_worker, job_id), robust=True)


@task(queue_name=queue.MAIL)
def send(*, sealed: str, user: int | None) -> None:
    try:
        fields = json.loads(cipher().decrypt(sealed))
    except InvalidToken:
        raise ValueError("This mail was queued under another SECRET_KEY. Every machine needs the same one.") from None
    if time.time() - cipher().extract_timestamp(sealed) > LIFETIME_SECONDS:
        log.warning("A mail that had waited for over three days was dropped.")
        return
    send_now(EmailMultiAlternatives(**fields))


def send_now(message: EmailMessage) -> None:
    """Send a message from within a job, which a failure makes try again."""
    try:
        message.send()
    except OSError as error:
        # The error's own text may quote the address. `parlour jobs` shows it.
        log.error("A mail could not be sent (%s). Check EMAIL_URL.", error.strerror or type(error).__name__)
        raise


def cipher() -> Fernet:
    key = salted_hmac("accounts.mail", "", settings.SECRET_KEY, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
