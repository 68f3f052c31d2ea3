"""Fixtures for the tests of webhooks."""

import pytest

from tests.support.webhook_receiver import Receiver
from webhooks import subscriptions
from webhooks.models import SUBSCRIBABLE


@pytest.fixture
def receiver(settings):
    with Receiver() as started:
        settings.PARLOUR_WEBHOOK_HOSTS = [started.host]
        yield started


@pytest.fixture
def subscribe(receiver):
    def add(user, events=SUBSCRIBABLE, format="json"):
        url = f"{receiver.url}?{user.webhooks.count()}"
        return subscriptions.add(user=user, url=url, events=events, format=format, site="http://testserver/")

    return add


@pytest.fixture
def webhook(subscribe, owner):
    return subscribe(owner)


@pytest.fixture
def received(receiver, webhook, run_jobs):
    """Returns a function that runs the jobs, and returns the new bodies. Each must have the owner's signature."""

    def take():
        run_jobs()
        return receiver.take(webhook.secret)

    return take
