"""Web Push, through a stand-in for a push service."""

import json
import logging
import zipfile
from datetime import timedelta
from io import BytesIO

import pytest
import requests
from django.templatetags.static import static
from django.utils import timezone

from accounts import notices, personal_data, suspension
from accounts.models import NoticeKind, PushSubscription
from accounts.push import hosts, keys, subscriptions
from tests.support.push_service import PushService
from tests.support.server import PASSWORD

PUSH = "/accounts/push/"


@pytest.fixture
def service(settings, clock):
    with PushService() as started:
        settings.PARLOUR_PUSH_HOSTS = [started.host]
        yield started


@pytest.fixture
def subscribe(service, browser_of, owner):
    """Returns a function that signs the owner in on a new browser and turns push on."""

    def make():
        client = browser_of(owner)
        device = service.new_device(client.get(PUSH).json()["key"])
        assert client.post(PUSH, device.fields).status_code == 204
        device.client = client
        return device

    return make


@pytest.fixture
def no_network(monkeypatch):
    """The requests that were about to be made. None is."""
    attempts = []

    def refuse(adapter, request, **options):
        attempts.append((request.url, options["timeout"]))
        raise requests.ConnectTimeout(request.url)

    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", refuse)
    return attempts


def tell(user, message="Hello.", kind=NoticeKind.GROUP, **more):
    user.refresh_from_db()
    notices.tell(user=user, kind=kind, message=message, **more)


def bodies(device):
    return [message["body"] for message in device.take()]


def test_a_push_is_signed_and_encrypted_leads_to_its_page_and_is_kept_no_longer_than_it_is_true(
    subscribe, owner, after
):
    phone, laptop = subscribe(), subscribe()
    deadline = timezone.now() + timedelta(hours=1)
    tell(owner, "Play, 真由.", NoticeKind.TURN, url="/r/ABCDE/", about="room:1", expires_at=deadline)
    after(seconds=20)
    expected = {"title": "Your turn", "body": "Play, 真由.", "url": "/r/ABCDE/", "tag": "turn:room:1", "lang": "en"}
    expected["icon"] = static("img/icon-192.png")
    assert phone.take() == laptop.take() == [expected | {"ttl": 3580}]


def test_many_long_notices_make_one_push_that_a_service_takes(subscribe, owner, after):
    phone = subscribe()
    for number in range(9):
        tell(owner, "🎲" * 2000, url=f"/g/{number}/")
    after()
    assert [(message["title"], message["url"]) for message in phone.take()] == [("9 notices", "/accounts/notices/")]


def test_push_obeys_the_kinds_and_the_quiet_hours(subscribe, owner, after):
    phone = subscribe()
    hours = {"quiet": "on", "quiet_from": "11:00", "quiet_until": "13:00"}
    phone.client.post("/accounts/notifications/", {"group_push": "on", **hours})
    tell(owner, "Wanted.")
    tell(owner, "Unwanted.", NoticeKind.DECK)
    after(minutes=59)
    assert bodies(phone) == []
    after(minutes=1)
    assert bodies(phone) == ["Wanted."]


def test_when_one_service_fails_only_its_device_is_tried_again(subscribe, owner, after):
    busy, fine = subscribe(), subscribe()
    busy.status = 503
    tell(owner, "First.")
    with pytest.raises(OSError, match="answered 503"):
        after()
    busy.status = 201
    tell(owner, "Second.")
    after(minutes=1)
    assert (bodies(busy), bodies(fine)) == (["Second.\nFirst."], ["First.", "Second."])


@pytest.mark.parametrize(("status", "kept"), [(404, False), (410, False), (400, True), (307, True)])
def test_a_dead_subscription_is_dropped_and_no_refusal_or_redirect_leads_to_another_request(
    subscribe, owner, after, caplog, status, kept
):
    phone = subscribe()
    phone.status = status
    tell(owner)
    with caplog.at_level(logging.WARNING):
        after()
        after(hours=1)
    assert (phone.requests, PushSubscription.objects.exists(), f"status {status}" in caplog.text) == (1, kept, kept)


@pytest.mark.parametrize(
    "endpoint",
    [
        "https://fcm.googleapis.com/fcm/send/a:b-c_d",
        "https://updates.push.services.mozilla.com/wpush/v2/gAAAA=",
        "https://web.push.apple.com/QGx",
        "https://wns2-par02p.notify.windows.com/w/?token=BQ%2b%3d",
        "https://push.example.org/a",
        "http://localhost:8090/a",
    ],
)
def test_the_makers_services_and_named_hosts_are_allowed(settings, endpoint):
    settings.PARLOUR_PUSH_HOSTS = ["push.example.org", "localhost:8090"]
    assert hosts.is_allowed(endpoint)


@pytest.mark.slow
def test_no_other_address_is_taken_or_connected_to(subscribe, owner, after, settings, no_network):
    settings.PARLOUR_PUSH_HOSTS = [*settings.PARLOUR_PUSH_HOSTS, "push.example"]
    for endpoint in [
        "https://other.example/a",
        "http://push.example/a",
        "https://push.example:8443/a",
        "http://fcm.googleapis.com/a",
        "https://fcm.googleapis.com:8443/a",
        "https://fcm.googleapis.com.other.example/a",
        "https://fcm.googleapis.com@other.example/a",
        "https://other.example\\.push.apple.com/a",
        "https://other.example#.push.apple.com/a",
        "https://push.example/a\nb",
        "http://127.0.0.1/a",
    ]:
        phone = subscribe()
        assert "push" in phone.client.post(PUSH, phone.fields | {"endpoint": endpoint}).json()["error"]
        PushSubscription.objects.update(endpoint=endpoint)  # as if the operator had allowed it before
        tell(owner)
        after(minutes=1)
        assert (no_network, PushSubscription.objects.exists()) == ([], False), endpoint


def test_a_request_has_a_timeout_and_its_failure_does_not_quote_the_address(subscribe, owner, after, no_network):
    phone = subscribe()
    tell(owner)
    with pytest.raises(OSError, match=r"^The push service 127.0.0.1 was not reached \(ConnectTimeout\).$"):
        after()
    assert no_network == [(phone.fields["endpoint"], 10)]


def test_keys_that_could_not_be_encrypted_to_are_refused(subscribe):
    phone = subscribe()
    for bad in [{"public_key": "B" + "A" * 86}, {"public_key": "é"}, {"auth_key": "AAAA"}, {"auth_key": ""}]:
        assert phone.client.post(PUSH, phone.fields | bad).status_code == 400


def test_with_push_off_nothing_is_offered_taken_or_sent(subscribe, owner, after, settings):
    phone = subscribe()
    tell(owner)
    settings.PARLOUR_PUSH = False
    after()
    assert (phone.requests, phone.client.post(PUSH, phone.fields).status_code) == (0, 404)
    assert "Push" not in phone.client.get("/accounts/notifications/").text


def test_the_key_is_the_same_wherever_the_secret_key_is(settings):
    settings.SECRET_KEY = "one"
    assert keys.public_key().startswith("BCKqSGgoRZIUqR_MyD5e")  # another would end everybody's subscription
    settings.SECRET_KEY = "two"
    assert not keys.public_key().startswith("BCKqSGgoRZIUqR_MyD5e")


def change_account(client):
    del client.cookies["sessionid"]  # it has expired
    client.post("/accounts/login/", {"login": "stranger", "password": PASSWORD})


def change_password(client):
    new = "four new odd words"
    client.post("/accounts/password/change/", {"oldpassword": PASSWORD, "password1": new, "password2": new})


@pytest.mark.parametrize(
    ("action", "still_told"),
    [
        (lambda client: client.post("/accounts/logout/"), "there"),
        (lambda client: client.post("/accounts/push/stop/"), "there"),
        (change_account, "there"),
        (lambda client: client.post("/accounts/security/sign-out-elsewhere/"), "here"),
        (lambda client: client.post("/accounts/push/stop-elsewhere/"), "here"),
        (change_password, "here"),
    ],
)
def test_a_browser_that_is_signed_out_or_turned_off_is_told_no_more(
    subscribe, owner, stranger, after, action, still_told
):
    devices = {"here": subscribe(), "there": subscribe()}
    tell(owner)
    action(devices["here"].client)
    tell(stranger)
    after()
    assert [name for name, device in devices.items() for _ in device.take()] == [still_told]


def test_a_suspended_account_is_pushed_nothing(subscribe, owner, after):
    phone = subscribe()
    tell(owner)
    suspension.suspend(user=owner)
    after()
    assert (phone.requests, PushSubscription.objects.exists()) == (0, False)


def test_a_browser_has_one_subscription_and_an_account_keeps_its_newest(subscribe, service, monkeypatch):
    monkeypatch.setattr(subscriptions, "MAX_PER_ACCOUNT", 2)
    _oldest, second, third = subscribe(), subscribe(), subscribe()
    renewed = service.new_device(third.server_key)
    for _ in range(2):
        third.client.post(PUSH, renewed.fields)
    kept = set(PushSubscription.objects.values_list("endpoint", flat=True))
    assert kept == {second.fields["endpoint"], third.client.get(PUSH).json()["endpoint"]}
    assert renewed.fields["endpoint"] in kept


def test_a_download_names_the_service_and_no_key_and_deleting_the_account_sends_nothing(subscribe, owner, after):
    phone = subscribe()
    text = zipfile.ZipFile(BytesIO(personal_data.build_archive(owner))).read("account.json").decode()
    assert json.loads(text)["push_subscriptions"][0]["service"] == "127.0.0.1"
    assert not any(value in text for value in phone.fields.values())
    tell(owner)
    personal_data.start_deletion(user=owner)
    after()
    assert (phone.requests, PushSubscription.objects.exists()) == (0, False)
