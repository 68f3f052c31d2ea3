"""Signing up and getting back in, on a server that sends mail."""

import re
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.test import Client

from accounts import invitations, mail
from accounts.models import User
from tests.support.http_players import Page
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db
WAITING = "/accounts/confirm-email/"


@pytest.fixture(autouse=True)
def with_mail(settings, monkeypatch):
    """What EMAIL_URL sets. Mail goes to `mailoutbox` at once, where it would wait for a commit."""
    settings.PARLOUR_MAIL = True
    settings.ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
    settings.ACCOUNT_LOGIN_METHODS = {"username", "email"}
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    monkeypatch.setattr(mail, "transaction", SimpleNamespace(on_commit=lambda call, robust: call()))


def sign_up(client, email, name="maya", password=PASSWORD):
    return client.post("/accounts/signup/", {"username": name, "email": email, "password1": password}, follow=True)


def sign_in(client, login="maya", password=PASSWORD):
    return client.post("/accounts/login/", {"login": login, "password": password}, follow=True)


def signed_in(client):
    return client.get("/accounts/").status_code == 200


def link_in(message):
    return re.search(r"http://testserver(/\S+)", message.body)[1]


def recipients(outbox):
    return [address for message in outbox for address in message.to]


def test_the_first_admin_is_let_in_at_once_and_is_sent_a_link(client, mailoutbox):
    client.get(invitations.invite_first_admin())
    sign_up(client, "maya@example.org")
    assert "Not confirmed" in client.get("/accounts/security/").text
    assert recipients(mailoutbox) == ["maya@example.org"]
    client.post(link_in(mailoutbox[0]))
    assert "Not confirmed" not in client.get("/accounts/security/").text


def test_somebody_who_has_signed_in_before_is_not_held_back_or_told_of_a_mail(client, make_user, mailoutbox):
    make_user("maya", email="maya@example.org", last_login="2020-01-01T00:00Z")
    sign_in(client)
    page = Page(client.get("/accounts/email/").text).says("main")
    assert ("is not confirmed yet" in page, "sent" in page, mailoutbox) == (True, False, [])


@pytest.mark.parametrize("way", ["at once", "signing in", "signing up again"])
def test_a_mistyped_address_is_corrected(client, mailoutbox, way):
    assert "<strong>maya@exmaple.org</strong>" in sign_up(client, "maya@exmaple.org").text
    if way != "at once":
        client = Client()
    if way == "signing in":
        sign_in(client)
    if way == "signing up again":
        page = sign_up(client, "maya@example.org")
    else:
        page = client.post(WAITING, {"email": "Maya@example.org"}, follow=True)
    assert "<strong>maya@example.org</strong>" in page.text
    assert recipients(mailoutbox) == ["maya@exmaple.org", "maya@example.org"]
    assert "no longer works" in Client().post(link_in(mailoutbox[0])).text
    assert not signed_in(client)
    client.post(link_in(mailoutbox[1]))
    assert signed_in(client)
    assert User.objects.get().email == "maya@example.org"
    assert client.get(WAITING).url == "/"


def test_only_the_password_changes_an_unconfirmed_address_and_nothing_here_a_confirmed_one(client, mailoutbox):
    sign_up(client, "maya@example.org")
    assert Client().post(WAITING, {"email": "other@example.org"}).url == "/accounts/login/"
    assert "same password" in sign_up(Client(), "other@example.org", password="four other odd words").text
    Client().post(link_in(mailoutbox[0]))
    assert client.post(WAITING, {"email": "other@example.org"}).url == "/accounts/login/"
    assert "username" in sign_up(Client(), "other@example.org").context["form"].errors
    assert (User.objects.get().email, len(mailoutbox)) == ("maya@example.org", 1)


def test_asking_again_too_soon_says_so_and_leaves_the_first_link_working(client, mailoutbox):
    sign_up(client, "maya@example.org")
    assert "a moment ago" in client.post(WAITING, {"email": "maya@example.org"}).text
    cache.clear()
    client.post(WAITING, {"email": "maya@example.org"})
    assert len(mailoutbox) == 2
    client.post(link_in(mailoutbox[0]))
    assert signed_in(client)


def test_signing_up_with_another_accounts_address_looks_the_same_and_changes_nothing(client, mailoutbox):
    first = sign_up(client, "maya@example.org")
    client.post(link_in(mailoutbox[0]))
    cache.clear()
    other = Client()
    assert Page(sign_up(other, "maya@example.org", name="kofi").text).says("main") == Page(first.text).says("main")
    assert other.post(WAITING, {"email": "kofi@example.org"}).url == "/accounts/signup/"
    assert list(User.objects.values_list("username", "email")) == [("maya", "maya@example.org")]


def test_a_reset_promises_no_mail_to_an_address_that_no_account_has(client, mailoutbox):
    page = client.post("/accounts/password/reset/", {"email": "nobody@example.org"}, follow=True)
    assert ("If an account has that address" in page.text, mailoutbox) == (True, [])


def test_a_reset_unlocks_the_address_and_its_link_works_once(client, mailoutbox):
    sign_up(client, "maya@example.org")
    client.post(link_in(mailoutbox[0]))
    client, new = Client(), "four new odd words"
    for _ in range(5):
        sign_in(client, "maya@example.org", "wrong")
    client.post("/accounts/password/reset/", {"email": "maya@example.org"})
    link = link_in(mailoutbox[-1])
    done = client.post(client.get(link).url, {"password1": new, "password2": new}, follow=True)
    assert Page(done.text).all("main a[href='/accounts/login/']")
    assert Page(client.get(link, follow=True).text).says("h1") == "This link no longer works"
    sign_in(client, "maya@example.org", new)
    assert signed_in(client)
