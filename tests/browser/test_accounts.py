"""Invitations, mail, two-factor and single sign-on, in a browser."""

import re
import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from playwright.sync_api import expect

from tests.support import mail_and_oidc
from tests.support.browsing import PHONE, assert_accessible, sign_in
from tests.support.server import PASSWORD


@pytest.fixture(scope="module")
def mail(tmp_path_factory):
    with mail_and_oidc.MailServer(tmp_path_factory.mktemp("mail")) as started:
        yield started


@pytest.fixture(scope="module")
def server(new_server, mail):
    """A club's server: sign-up by invitation or through its identity provider, and mail set up."""
    club = new_server(PARLOUR_SIGNUP="closed", PARLOUR_OIDC_NAME="Club ID", PARLOUR_OIDC_SIGNUP="open")
    with mail_and_oidc.IdentityProvider(club.url) as provider:
        club.env |= mail.env | provider.env | {"PARLOUR_URL": club.url}
        yield club.start()
        club.stop()
    assert "Traceback" not in club.log.read_text(), club.log.read_text()


def send(page, **fields):
    for name, value in fields.items():
        page.fill(f"main [name={name}]", value)
    with page.expect_navigation():
        page.press(f"main [name={name}]", "Enter")


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


def link_in(mail, subject):
    while subject not in (message := mail.inbox.get(timeout=20))["Subject"]:
        pass
    return re.search(r"http\S+", message.get_content())[0]


def test_from_the_first_admin_to_a_member_who_leaves(server, mail, new_page):
    admin, member = new_page(), new_page(PHONE)
    admin.goto(re.search(r"http\S+/invitation/\S+", server.log.read_text())[0])
    send(admin, username="host", email="host@example.org", password1=PASSWORD)
    admin.goto("/accounts/invitations/")
    send(admin, note="Maya", days="7")
    assert_accessible(admin)

    member.goto(admin.inner_text("#secret"))
    assert_accessible(member)
    send(member, username="maya", email="maya@exmaple.org", password1=PASSWORD)
    assert_accessible(member)
    send(member, email="maya@example.org")
    assert member.request.get("/accounts/", max_redirects=0).status == 302
    while (message := mail.inbox.get(timeout=20))["To"] != "maya@example.org":
        pass
    member.goto(re.search(r"http\S+", message.get_content())[0])
    click(member, "Confirm")

    member.goto("/accounts/security/")
    click(member, "Set up two-factor", "link")
    send(member, password=PASSWORD)
    assert_accessible(member)
    secret = member.inner_text("#secret")
    member.reload()
    send(member, code=format_hotp_value(hotp_value(secret, int(time.time()) // 30)))
    recovery_code = member.inner_text(".codes").split()[0]

    admin.goto("/accounts/people/")
    click(admin, "maya", "link")
    admin.get_by_label("Moderator").check()
    click(admin, "Save the role")
    assert link_in(mail, "now a moderator") == f"{server.url}/accounts/notices/"

    laptop = new_page()
    laptop.goto("/accounts/password/reset/")
    send(laptop, email="maya@example.org")
    laptop.goto(link_in(mail, "Password Reset"))
    send(laptop, password1=PASSWORD, password2=PASSWORD)
    sign_in(laptop, "maya@example.org")
    assert_accessible(laptop)
    send(laptop, code=recovery_code)
    laptop.goto("/accounts/data/")
    send(laptop, username="maya", password=PASSWORD)
    expect(laptop.get_by_text("Your account is deleted.")).to_be_visible()


def through_provider(page, name, button="Continue with Club ID"):
    page.get_by_role("button", name=button).click()
    send(page, person=name)


def test_somebody_signs_up_and_in_through_the_identity_provider(new_page):
    for first_time in (True, False):
        page = new_page()
        page.goto("/accounts/login/?next=/accounts/")
        through_provider(page, "kofi")
        if first_time:
            expect(page.locator("[name=username]")).to_have_value("kofi")
            click(page, "Sign up")
        expect(page.get_by_text("Your username is kofi.")).to_be_visible()


def test_somebody_with_an_account_connects_the_identity_provider(server, new_page):
    name, page, later = server.add_user(), new_page(), new_page()
    sign_in(page, name)
    page.goto("/accounts/3rdparty/")
    through_provider(page, "ines", "Connect Club ID")
    send(page, password=PASSWORD)
    expect(page.get_by_role("button", name="Disconnect")).to_be_visible()
    later.goto("/accounts/login/?next=/accounts/")
    through_provider(later, "ines")
    expect(later.get_by_text(f"Your username is {name}.")).to_be_visible()


def test_cancelling_at_the_identity_provider_signs_nobody_in(new_page):
    page = new_page()
    page.goto("/accounts/login/")
    through_provider(page, "")
    expect(page.get_by_role("heading", name="That sign-in was cancelled")).to_be_visible()
    assert page.request.get("/accounts/", max_redirects=0).status == 302
