"""Sending mail without making a request wait for the mail server, or fail with it."""

import logging
from concurrent.futures import ThreadPoolExecutor

from django.core.mail import EmailMessage
from django.db import transaction

log = logging.getLogger(__name__)
executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="mail")


def send_on_commit(message: EmailMessage) -> None:
    transaction.on_commit(lambda: executor.submit(deliver, message))


def deliver(message: EmailMessage) -> None:
    try:
        message.send()
    except (OSError, ValueError) as error:
        log.error("A mail could not be sent (%s: %s). Check EMAIL_URL.", type(error).__name__, error)
