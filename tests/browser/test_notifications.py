"""Turning on push, getting one through a real worker and service worker, mail, and installing the site.

Chromium's own `subscribe` would call its maker's service, so here it hands out an address on the stand-in.
"""

import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, PHONE, assert_accessible, sign_in
from tests.support.mail_and_oidc import MailServer
from tests.support.push_service import PushService

CHOICES = "/accounts/notifications/"
ON = "Notify me on this device"
PUSH_MANAGER = """
const stored = () => localStorage.subscription && {
  endpoint: JSON.parse(localStorage.subscription).endpoint,
  toJSON: () => JSON.parse(localStorage.subscription),
  unsubscribe: async () => delete localStorage.subscription,
};
PushManager.prototype.getSubscription = async () => stored() ?? null;
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  localStorage.subscription = await newSubscription(applicationServerKey);
  return stored();
};
"""
TAP = """async () => {
  const [notification] = await registration.getNotifications();
  const opened = new Promise((resolve) => (clients.openWindow = resolve));
  dispatchEvent(new NotificationEvent("notificationclick", { notification }));
  return opened;
}"""
SCRIPT = """
import sys
from allauth.account.models import EmailAddress
from accounts import notices
from accounts.models import User
from jobs import waiting
waiting.OwnWorker.started = True  # leave the mail to the server's worker
user = User.objects.get(username="maya")
EmailAddress.objects.create(user=user, email="maya@example.org", primary=True, verified=True)
notices.tell(user=user, kind="invitation", message="真由 invites you at %(at)s.", url="/decks/", at=user.date_joined)
import config.asgi, config.urls
print("pywebpush" in sys.modules or "webhooks.transport" in sys.modules)
"""


@pytest.fixture(scope="module")
def service():
    with PushService() as started:
        yield started


@pytest.fixture(scope="module")
def mail(tmp_path_factory):
    with MailServer(tmp_path_factory.mktemp("mail")) as started:
        yield started


@pytest.fixture(scope="module")
def server(new_server, service, mail):
    started = new_server(PARLOUR_PUSH_HOSTS=service.host, **mail.env).start()
    started.add_user(name="maya")
    yield started
    started.stop()
    assert "Traceback" not in started.log.read_text(), started.log.read_text()


@pytest.fixture
def settings_page(new_page, service):
    """Returns a function that opens Maya's choices. `script` runs before the page's own."""

    def make(device=PHONE, *, script="", endpoint=None, **options):
        page = new_page(device, **{"permissions": ["notifications"]} | options)

        def new_subscription(key):
            page.device = service.new_device(key)
            fields = page.device.fields
            keys = {"p256dh": fields["public_key"], "auth": fields["auth_key"]}
            return json.dumps({"endpoint": endpoint or fields["endpoint"], "keys": keys})

        page.expose_function("newSubscription", new_subscription)
        page.add_init_script(PUSH_MANAGER + script)
        sign_in(page, "maya")
        page.goto(CHOICES)
        return page

    return make


def status(page):
    return page.locator("[data-push] [role=status] > :visible")


def test_one_press_turns_push_on_and_a_notice_comes_by_push_and_by_mail(settings_page, server, mail):
    page = settings_page(timezone_id="Asia/Tokyo")
    expect(page.locator("main")).to_contain_text("Your time zone is Asia/Tokyo")
    assert page.evaluate("navigator.serviceWorker.getRegistrations()") == []
    devtools, registrations = page.context.new_cdp_session(page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    page.get_by_role("button", name=ON).click()
    expect(status(page)).to_have_text("Push is on for this device.")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    assert server.python(SCRIPT) == "False"
    pushed = page.device.inbox.get(timeout=60)
    assert re.fullmatch(r"真由 invites you at .* JST\.", pushed["body"])
    target = {"origin": server.url, "registrationId": registrations[0]["registrationId"]}
    devtools.send("ServiceWorker.deliverPushMessage", target | {"data": json.dumps(pushed)})
    [worker] = page.context.service_workers
    while not (shown := worker.evaluate("registration.getNotifications().then((all) => all.map((n) => n.body))")):
        page.wait_for_timeout(100)
    assert shown == [pushed["body"]]
    assert worker.evaluate(TAP) == f"{server.url}/decks/"

    responses = []
    page.on("response", lambda response: responses.append(response.from_service_worker))
    page.reload()
    expect(status(page)).to_have_text("Push is on for this device.")
    assert (set(responses), page.evaluate("caches.keys()")) == ({False}, [])
    assert page.evaluate("navigator.serviceWorker.controller.scriptURL").endswith("/static/js/service-worker.js")

    message = mail.inbox.get(timeout=60)
    assert message.get_content().splitlines()[:2] == [pushed["body"], f"{server.url}/decks/"]
    [link] = re.fullmatch(r"\s*<(\S+)>", dict(message.raw_items())["List-Unsubscribe"]).groups()
    name, _, value = message["List-Unsubscribe-Post"].partition("=")
    box = page.get_by_role("checkbox", name="Invitations Email")
    page.goto(link)
    assert_accessible(page)
    page.goto(CHOICES)
    expect(box).to_be_checked()
    assert httpx.post(link, data={name: value}).status_code == 200
    page.goto(CHOICES)
    expect(box).not_to_be_checked()

    page.get_by_role("button", name="Turn off on this device").click()
    expect(page.get_by_role("button", name=ON)).to_be_focused()
    assert page.request.get("/accounts/push/").json()["endpoint"] is None


def test_the_page_says_why_push_cannot_work(settings_page):
    page = settings_page(DESKTOP, endpoint="https://push.other.example/a", color_scheme="dark")
    page.get_by_role("button", name=ON).click()
    expect(status(page)).to_contain_text("does not send to your browser’s push service, push.other.example")
    assert_accessible(page)
    page.evaluate(
        "() => { PushManager.prototype.subscribe = () => Promise.reject(new DOMException('', 'AbortError')) }"
    )
    page.get_by_role("button", name=ON).click()
    expect(status(page)).to_contain_text("could not sign up with its push service")
    iphone = "navigator.standalone = false; Object.defineProperty(navigator, 'maxTouchPoints', { value: 5 })"
    for script, reason in [
        ("Object.defineProperty(Notification, 'permission', { value: 'denied' })", "are blocked"),
        ("delete window.PushManager", "does not offer push"),
        (iphone, "Add to Home Screen"),
        ("Object.defineProperty(window, 'isSecureContext', { value: false })", "only on https"),
    ]:
        page.add_init_script(script)
        page.reload()
        expect(status(page)).to_contain_text(reason)
        expect(page.get_by_role("button", name=ON)).to_be_hidden()


def test_the_offer_goes_once_it_is_taken_or_put_off_and_returns_after_signing_out(settings_page):
    page = settings_page()
    page.goto("/accounts/notices/")
    page.get_by_role("button", name=ON).click()
    expect(status(page)).to_contain_text("Push is on for this device.")
    with page.expect_response("**/accounts/push/"):
        page.reload()
    page.locator(".masthead summary").click()
    expect(page.locator("[data-push]")).to_be_hidden()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in").first).to_be_visible()
    sign_in(page, "maya")
    page.goto("/accounts/notices/")
    page.get_by_role("button", name="Not now").click()
    page.reload(wait_until="networkidle")
    expect(page.locator("[data-push]")).to_be_hidden()


def test_the_site_can_be_installed(new_page):
    page = new_page(PHONE)
    page.goto("/")
    devtools = page.context.new_cdp_session(page)
    manifest = devtools.send("Page.getAppManifest")
    faults = {error["errorId"] for error in devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]}
    assert (manifest["errors"], faults - {"in-incognito"}) == ([], set())
    icons = [icon["url"] for icon in manifest["manifest"]["icons"]]
    for url in [*icons, page.locator("[rel=apple-touch-icon]").get_attribute("href")]:
        assert page.request.get(url).body().startswith(b"\x89PNG")
    assert len(icons) == 3
