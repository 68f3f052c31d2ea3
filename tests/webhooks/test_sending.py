"""Sending, retrying and logging, to a receiver on loopback."""

import json
import zipfile
from datetime import timedelta
from io import BytesIO

import pytest
import time_machine
from django.utils import timezone
from standardwebhooks import WebhookVerificationError

from accounts import personal_data, suspension
from decks import publishing
from decks.errors import Refused
from jobs import queue
from tests.support.webhook_receiver import Receiver
from webhooks import sending, signing, subscriptions, transport
from webhooks.models import Delivery, Webhook


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as traveller:
        yield traveller


@pytest.fixture
def delivery(webhook, make_deck):
    make_deck()
    return Delivery.objects.get()


def logged(delivery):
    delivery.refresh_from_db()
    return delivery.state, delivery.attempts, delivery.status or delivery.problem


def test_the_signature_fits_no_other_secret(delivery, receiver, run_jobs):
    assert queue.unfinished_or_failed().filter(queue_name=queue.WEBHOOKS).count() == 1
    run_jobs()

    with pytest.raises(WebhookVerificationError):
        receiver.take(signing.new_secret())


def test_a_failure_is_tried_again_under_the_same_id_and_then_given_up(clock, delivery, receiver, received):
    receiver.status = 500
    assert len(received()) == 1
    for wait in sending.RETRY_WAITS:
        clock.shift(wait - timedelta(seconds=3))
        assert received() == []
        clock.shift(timedelta(seconds=4))
        assert len(received()) == 1

    assert logged(delivery) == ("failed", 8, 500)
    assert not queue.unfinished_or_failed().filter(queue_name=queue.WEBHOOKS).exists()


def test_a_receiver_may_ask_for_a_longer_wait(clock, delivery, receiver, run_jobs):
    receiver.status, receiver.reply_headers = 429, {"Retry-After": "120"}
    run_jobs()
    receiver.status = 204
    for seconds, outcome in ((100, ("waiting", 1, 429)), (30, ("delivered", 2, 204))):
        clock.shift(seconds)
        run_jobs()
        assert logged(delivery) == outcome

    assert [headers["webhook-id"] for headers, _body in receiver.requests] == [delivery.slug] * 2


def test_webhooks_take_turns(subscribe, receiver, run_jobs, make_deck, owner, stranger):
    subscribe(owner)
    subscribe(stranger)
    for title, by in (("A1", owner), ("A2", owner), ("A3", owner), ("B1", stranger)):
        make_deck(title=title, by=by)
    run_jobs()

    assert [json.loads(body)["data"]["title"] for _headers, body in receiver.requests] == ["A1", "B1", "A2", "A3"]


def test_a_redirect_is_not_followed_even_to_an_allowed_host(delivery, receiver, run_jobs, settings):
    with Receiver() as other:
        settings.PARLOUR_WEBHOOK_HOSTS += [other.host]
        receiver.status, receiver.reply_headers = 307, {"Location": other.url}
        run_jobs()

    assert (other.requests, logged(delivery)) == ([], ("waiting", 1, 307))


def test_an_endless_answer_is_not_read(delivery, receiver, run_jobs):
    receiver.endless = "body"
    run_jobs()

    assert logged(delivery) == ("delivered", 1, 200)


def test_a_receiver_that_trickles_its_answer_runs_out_of_time(delivery, receiver, run_jobs, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 0.3)
    receiver.endless = "headers"
    run_jobs()

    assert logged(delivery) == ("waiting", 1, "timeout")


def test_a_receiver_that_does_not_speak_http_is_unreachable(delivery, receiver, run_jobs):
    receiver.status = 0
    run_jobs()

    assert logged(delivery) == ("waiting", 1, "unreachable")


def test_gone_stops_a_webhook_until_a_test_gets_through(delivery, webhook, receiver, received, make_deck):
    receiver.status = 410
    deck = make_deck()
    assert len(received()) == 1
    publishing.publish(deck=deck, by=deck.owner)
    assert [each.state for each in webhook.deliveries.all()] == ["dropped", "failed"]

    receiver.status = 200
    assert subscriptions.send_test(webhook=webhook) == subscriptions.send_test(webhook=webhook)
    assert [body["type"] for body in received()] == ["webhook.test"]
    publishing.publish(deck=deck, by=deck.owner)
    assert len(received()) == 1


@pytest.mark.parametrize(
    "url",
    [
        "http://bot.example/",
        "https://bot.example:8443/",
        "https://sub.bot.example/",
        "https://bot.example.other.example/",
        "https://bot.example@other.example/",
        "https://bot.example\\@other.example/",
        "https://other.example#@bot.example/",
        "https://other.example/bot.example/",
        "https://bot.example/\nHost: other.example",
        "ftp://bot.example/",
        "bot.example",
    ],
)
def test_an_address_must_be_on_a_listed_host(url, settings):
    """Nothing is sent: the check only reads the text."""
    settings.PARLOUR_WEBHOOK_HOSTS = ["bot.example"]
    subscriptions.check_address("https://bot.example/hook?key=1")

    with pytest.raises(Refused):
        subscriptions.check_address(url)


def test_the_host_is_checked_again_at_sending(delivery, received, settings, make_deck):
    settings.PARLOUR_WEBHOOK_HOSTS = []
    make_deck()

    assert received() == []
    assert logged(Delivery.objects.get()) == ("dropped", 0, "host_not_allowed")


def test_a_suspended_account_s_webhook_is_silent_until_it_is_reinstated(received, webhook, owner, make_deck):
    subscriptions.send_test(webhook=webhook)
    suspension.suspend(user=owner)
    assert received() == []

    suspension.reinstate(user=owner)
    make_deck()
    assert len(received()) == 1


def test_the_download_has_no_secret_and_deletion_leaves_nothing(delivery, webhook, received, owner):
    saved = zipfile.ZipFile(BytesIO(personal_data.build_archive(owner))).read("webhooks.json").decode()
    assert json.loads(saved)[0]["deliveries"][0]["event"] == "deck.published"
    assert webhook.secret not in saved
    assert "hidden-path" not in saved

    personal_data.start_deletion(user=owner)
    assert received() == []
    assert (Webhook.objects.count(), Delivery.objects.count()) == (0, 0)


def test_the_log_expires(clock, delivery):
    for days, left in ((6, 1), (2, 0)):
        clock.shift(timedelta(days=days))
        subscriptions.delete_old_deliveries()
        assert Delivery.objects.count() == left


def test_a_delivery_that_was_added_as_its_webhook_was_removed_is_forgotten(webhook):
    Webhook.objects.all().delete()
    Delivery.objects.create(webhook_id=webhook.pk, event="game.finished", about="any")

    sending.send_next.call(webhook=webhook.pk)

    assert not queue.unfinished_or_failed().filter(queue_name=queue.WEBHOOKS).exists()
    assert not Delivery.objects.exists()
