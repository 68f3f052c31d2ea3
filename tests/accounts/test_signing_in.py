import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.contrib.auth.hashers import Argon2PasswordHasher
from django.test import Client

from accounts import suspension, tokens
from accounts.notices import notify
from config import settings as real_settings
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db


def signed_in(client):
    return client.get("/accounts/").status_code == 200


def sign_in(name, password=PASSWORD, **extra):
    client = Client()
    return client, client.post("/accounts/login/", {"login": name, "password": password}, **extra)


def code(secret, ahead=0):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + ahead))


@pytest.fixture
def second_factor(admin, browser_of):
    client = browser_of(admin)
    client.post(client.get("/accounts/2fa/totp/activate/").url, {"password": PASSWORD})
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    assert client.post("/accounts/2fa/totp/activate/", {"code": code(secret)}).status_code == 302
    return secret, client.get("/accounts/2fa/recovery-codes/").context["unused_codes"]


def test_passwords_are_hashed_with_argon2(settings, make_user):
    settings.PASSWORD_HASHERS = real_settings.PASSWORD_HASHERS
    assert make_user("maya").password.startswith("argon2$argon2id$v=19$m=65536,t=3,p=1$")


@pytest.mark.slow
def test_signing_in_with_a_hash_of_djangos_default_cost_ends_no_other_session(settings, owner, browser_of):
    settings.PASSWORD_HASHERS = real_settings.PASSWORD_HASHERS
    owner.password = Argon2PasswordHasher().encode(PASSWORD, "s" * 22)
    owner.save()
    laptop = browser_of(owner)
    assert signed_in(sign_in("owner")[0])
    assert signed_in(laptop)


def test_a_name_signs_in_whatever_its_case_and_signs_out_by_a_post(owner):
    client, _ = sign_in("Owner")
    client.get("/accounts/logout/")
    assert signed_in(client)
    client.post("/accounts/logout/")
    assert not signed_in(client)


def test_five_wrong_passwords_lock_one_account_and_not_its_neighbours(owner, stranger):
    for n in range(5):
        sign_in("owner", "wrong", HTTP_HOST=f"localhost:{8000 + n}", REMOTE_ADDR=f"192.0.2.{n}")
    client, response = sign_in("OWNER")
    assert not signed_in(client)
    assert b"Too many" in response.content
    assert signed_in(sign_in("stranger")[0])


def test_a_new_password_ends_the_other_sessions(owner, browser_of):
    here, there = browser_of(owner), browser_of(owner)
    new = {"password1": "four new odd words", "password2": "four new odd words"}
    here.post("/accounts/password/change/", {"oldpassword": PASSWORD} | new)
    assert (signed_in(here), signed_in(there)) == (True, False)
    assert signed_in(sign_in("owner", "four new odd words")[0])


def test_signing_out_elsewhere_keeps_this_browser(owner, browser_of):
    here, there = browser_of(owner), browser_of(owner)
    here.post("/accounts/security/sign-out-elsewhere/")
    assert (signed_in(here), signed_in(there)) == (True, False)


def test_with_two_factor_on_a_password_is_not_enough(second_factor):
    secret, recovery_codes = second_factor
    attempts = [("nonsense", False), (code(secret, 1), True), (recovery_codes[0], True), (recovery_codes[0], False)]
    for attempt, works in attempts:
        client, response = sign_in("admin")
        assert not signed_in(client)
        client.post(response.url, {"code": attempt})
        assert signed_in(client) == works


def test_the_django_admin_has_no_way_in_of_its_own(admin, owner, client, browser_of):
    response = client.post("/admin/login/", {"username": "admin", "password": PASSWORD})
    assert response.url.startswith("/accounts/login/")
    assert not signed_in(client)
    assert browser_of(owner).get("/admin/", follow=True).status_code == 403
    operator = browser_of(admin)
    pages = [model["admin_url"] for app in operator.get("/admin/").context["app_list"] for model in app["models"]]
    for url in [*pages, f"/admin/accounts/user/{owner.pk}/change/"]:
        assert operator.get(url).status_code == 200, url


def test_suspension_ends_sessions_and_sockets_and_only_pauses_tokens(
    owner, browser_of, dropped, django_capture_on_commit_callbacks
):
    client, secret = browser_of(owner), tokens.issue(user=owner, name="bot", writes=True)[1]
    with django_capture_on_commit_callbacks(execute=True):
        suspension.suspend(user=owner)
        assert dropped == []
    assert dropped == [owner.pk]
    notify(user=owner, message=suspension.NOTICE, reason="spam")
    assert b"suspended your account: spam" in sign_in("owner")[1].content
    assert b"spam" not in sign_in("owner", "wrong")[1].content
    assert tokens.authenticate(secret) is None
    suspension.reinstate(user=owner)
    assert not signed_in(client)
    assert tokens.authenticate(secret).user == owner
    assert signed_in(sign_in("owner")[0])


def test_an_admin_helps_back_in_somebody_who_lost_password_and_phone(second_factor, admin, make_user, browser_of):
    helper = browser_of(make_user("helper", is_superuser=True))
    helper.post(f"/accounts/people/{admin.pk}/", {"action": "remove_second_factor"})
    link = helper.post(f"/accounts/people/{admin.pk}/", {"action": "reset"}).context["reset_link"]
    client = Client()
    assert b"Ask one of its admins" in client.get("/accounts/password/reset/").content
    client.post(client.get(link).url, {"password1": "four new odd words", "password2": "four new odd words"})
    assert Client().get(link, follow=True).context["token_fail"]
    assert signed_in(sign_in("admin", "four new odd words")[0])
    assert ["helper" in str(notice) for notice in admin.notices.all()] == [True, True]


def test_right_passwords_never_lock_an_account(owner):
    assert all(signed_in(sign_in("owner")[0]) for _ in range(7))


def test_the_two_factor_key_outlasts_a_reload_and_is_never_offered_again_once_used(admin, browser_of):
    client, page = browser_of(admin), "/accounts/2fa/totp/activate/"
    client.post(client.get(page).url, {"password": PASSWORD})
    secret, reloaded = client.get(page).context["form"].secret, client.get(page).context["form"]
    assert (reloaded.secret, reloaded.errors) == (secret, {})
    assert client.post(page, {"code": code(secret)}).status_code == 302
    assert "recovery codes will stop working" in client.get("/accounts/2fa/totp/deactivate/").text
    client.post("/accounts/2fa/totp/deactivate/")
    assert client.get(page).context["form"].secret != secret


def test_both_prompts_for_a_code_mention_recovery_codes(second_factor):
    client, response = sign_in("admin")
    assert "one of your recovery codes" in client.get(response.url).text
    client.post(response.url, {"code": second_factor[1][0]})
    assert "one of your recovery codes" in client.get("/accounts/2fa/reauthenticate/").text
