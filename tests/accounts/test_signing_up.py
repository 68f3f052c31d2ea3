from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts import invitations, users
from accounts.models import Invitation, Role, User
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db


def sign_up(name, *, link=None, password=PASSWORD, client=None, **extra):
    client = client or Client()
    if link:
        client.get(link)
    return client.post("/accounts/signup/", {"username": name, "password1": password}, **extra)


def names():
    return set(User.objects.values_list("username", flat=True))


def test_a_name_and_a_password_make_an_account_and_sign_it_in(client):
    assert b'name="email"' not in client.get("/accounts/signup/").content
    assert sign_up("Maya", client=client).url == "/"
    assert client.get("/accounts/").context["user"].username == "Maya"
    assert User.objects.get().role == Role.MEMBER


@pytest.mark.parametrize("name", ["OWNER", "two words", "mаya", "<b>", "..", "a\x00", "x" * 41, ""])
def test_a_name_that_is_taken_or_could_pass_for_another_is_refused(owner, name):
    assert "username" in sign_up(name).context["form"].errors
    assert names() == {"owner"}


@pytest.mark.parametrize("password", ["short", "password123", "maya-maya"])
def test_a_weak_password_is_refused_and_the_name_is_kept(password):
    response = sign_up("maya-maya", password=password)
    assert "password1" in response.context["form"].errors
    assert b'value="maya-maya"' in response.content


def test_a_guest_keeps_their_session_and_their_word_on_being_an_adult(client):
    client.post("/accounts/adult/", {"adult": "on"})
    session = client.session
    session["seat"] = "mine"
    session.save()
    sign_up("maya", client=client)
    assert User.objects.get().is_adult
    assert client.session["seat"] == "mine"


def test_sign_ups_are_limited_by_address(settings):
    settings.PARLOUR_RATES = settings.PARLOUR_RATES | {"signups": "1/day"}
    sign_up("first")
    refused = sign_up("second")
    sign_up("third", REMOTE_ADDR="192.0.2.7")
    assert (refused.status_code, int(refused["Retry-After"]) > 0) == (429, True)
    assert names() == {"first", "third"}


def test_a_closed_server_admits_as_many_as_an_invitation_has_places(settings, admin, browser_of):
    settings.PARLOUR_SIGNUP_OPEN = False
    link = browser_of(admin).post("/accounts/invitations/", {"places": 2, "days": 1}).context["link"]
    assert b"by invitation" in sign_up("uninvited").content
    late = Client()
    late.get(link)
    sign_up("first", link=link)
    sign_up("second", link=link)
    sign_up("late", client=late)
    assert names() == {"admin", "first", "second"}
    assert Client().get(link).status_code == 404


def test_an_invitation_ends_when_it_runs_out_is_withdrawn_or_its_maker_steps_down(admin, browser_of, client):
    old, withdrawn, orphaned = (invitations.invite(by=admin, note=note) for note in ("old", "withdrawn", "orphaned"))
    Invitation.objects.filter(note="old").update(expires_at=timezone.now() - timedelta(seconds=1))
    browser_of(admin).post(f"/accounts/invitations/{Invitation.objects.get(note='withdrawn').pk}/withdraw/")
    assert [client.get(link).status_code for link in (old, withdrawn, orphaned)] == [404, 404, 302]
    invitations.delete_expired()
    assert Invitation.objects.get().note == "orphaned"
    users.set_role(user=admin, role=Role.MEMBER)
    assert client.get(orphaned).status_code == 404


def test_the_first_admins_link_works_once_and_only_until_the_next_start(settings, client):
    settings.PARLOUR_SIGNUP_OPEN = False
    stale, link = invitations.invite_first_admin(), invitations.invite_first_admin()
    assert client.get(stale).status_code == 404
    sign_up("maya", link=link)
    assert User.objects.get().role == Role.ADMIN
    assert client.get(link).status_code == 404
    assert invitations.invite_first_admin() is None


def test_somebody_who_signed_up_first_can_still_take_the_admins_link(owner, browser_of):
    link, client = invitations.invite_first_admin(), browser_of(owner)
    client.get(link)
    assert User.objects.get().role == Role.MEMBER
    client.post(link)
    assert User.objects.get().role == Role.ADMIN


def test_the_admins_link_is_remembered_for_somebody_who_signs_in_instead_of_up(owner, client):
    client.get(invitations.invite_first_admin())
    offer = client.post("/accounts/login/", {"login": "owner", "password": PASSWORD}).url
    assert "Make owner the admin" in client.get(offer).text
    assert Client().post(offer).status_code == 404
    client.post(offer)
    assert User.objects.get().role == Role.ADMIN


def test_somebody_invited_to_a_closed_server_finds_the_way_back_from_signing_in(settings, admin, client):
    settings.PARLOUR_SIGNUP_OPEN = False
    assert "Make an account" not in client.get("/accounts/login/").text
    client.get(invitations.invite(by=admin))
    assert "Make an account" in client.get("/accounts/login/").text
