import io
import json
import sys
import zipfile
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.forms.models import model_to_dict
from django.utils import timezone

from accounts import notices, tokens
from accounts.models import Notice, Role, Token, User
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db


@pytest.fixture
def mine(owner, browser_of):
    return browser_of(owner)


@pytest.fixture
def provider(settings, monkeypatch):
    module = SimpleNamespace(forgotten=[], download=lambda user: {"a.txt": b"[1]", "b": [2]})
    module.forget = lambda user: module.forgotten.append(user.username)
    monkeypatch.setitem(sys.modules, "provider", module)
    settings.PERSONAL_DATA_PROVIDERS = [*settings.PERSONAL_DATA_PROVIDERS, "provider"]
    return module


@pytest.mark.parametrize(
    ("typed", "shown"), [("  Zoe\u0308 \t K ", "Zoë K"), ("\u202eabc", "abc"), ("\u200b", "owner"), ("まや", "まや")]
)
def test_a_display_name_is_one_tidy_line(mine, typed, shown):
    mine.post("/accounts/", {"display_name": typed, "is_superuser": "on"})
    user = User.objects.get()
    assert (user.name, user.is_adult, user.role) == (shown, False, Role.MEMBER)


def test_a_site_without_black_cards_neither_asks_about_them_nor_forgets_the_answer(mine, settings):
    settings.PARLOUR_ADULT = False
    assert b"18 or over" not in mine.get("/accounts/").content
    mine.post("/accounts/", {"display_name": "O"})
    assert User.objects.get().is_adult


@pytest.mark.parametrize(("back", "goes"), [("/decks/?a=1", "/decks/?a=1"), ("//example.org", "/"), ("home", "/")])
def test_the_adult_switch_goes_back_only_to_our_own_pages(client, back, goes):
    assert client.post("/accounts/adult/", {"adult": "on", "next": back}).url == goes


def test_a_token_is_shown_once_kept_hashed_and_revoked_by_its_owner_alone(mine, stranger, browser_of):
    secret = mine.post("/accounts/tokens/", {"name": "<b>bot</b>", "access": "read"}).context["secret"]
    page = mine.get("/accounts/tokens/").text
    assert (secret in page, "<b>bot" in page, "Never used" in page) == (False, False, True)
    token = tokens.authenticate(secret)
    assert not token.writes
    assert secret[8:] not in str(Token.objects.values().get())
    assert "Last used" in mine.get("/accounts/tokens/").text
    assert browser_of(stranger).post(f"/accounts/tokens/{token.pk}/revoke/").status_code == 404
    mine.post(f"/accounts/tokens/{token.pk}/revoke/")
    assert tokens.authenticate(secret) is None


def test_notices_are_counted_until_read_and_swept_long_after(mine, owner, stranger):
    notices.notify(user=owner, message="About %(deck)s.", deck="<i>100%s</i>")
    notices.notify(user=stranger, message="Not for the owner.")
    assert "1 notice<" in mine.get("/accounts/").text
    page = mine.get("/accounts/notices/").text
    assert ("About &lt;i&gt;100%s&lt;/i&gt;." in page, "Not for" in page) == (True, False)
    assert (notices.unread_count(owner), notices.unread_count(stranger)) == (0, 1)
    owner.notices.update(read_at=timezone.now() - timedelta(days=200))
    notices.delete_old()
    assert Notice.objects.get().user == stranger


def test_the_download_holds_what_every_app_knows_and_no_secret(mine, owner, provider, make_deck):
    deck = make_deck()
    token, _ = tokens.issue(user=owner, name="bot", writes=True)
    files = zipfile.ZipFile(io.BytesIO(mine.get("/accounts/data/download/").content))
    account = files.read("account.json").decode()
    assert json.loads(account)["tokens"][0]["name"] == "bot"
    assert (files.read("a.txt"), json.loads(files.read("b.json"))) == (b"[1]", [2])
    assert b"Standard question 0?" in files.read(f"decks/{deck.slug}/working-copy.json")
    assert token.digest not in account
    assert owner.password not in account


def test_deleting_an_account_takes_its_name_and_password(
    mine, owner, provider, dropped, make_deck, django_capture_on_commit_callbacks
):
    deck = make_deck(visibility="public")
    for wrong in ({"username": "other", "password": PASSWORD}, {"username": "owner", "password": "wrong"}):
        assert mine.post("/accounts/data/", wrong).context["form"].errors
    assert provider.forgotten == []
    with django_capture_on_commit_callbacks(execute=True):
        mine.post("/accounts/data/", {"username": "owner", "password": PASSWORD})
    assert (provider.forgotten, set(dropped)) == (["owner"], {owner.pk})
    assert not User.objects.filter(pk=owner.pk).exists()
    assert mine.get(deck.get_absolute_url()).status_code == 404


def test_the_only_admin_must_appoint_another_before_leaving(admin, owner, browser_of):
    client, leaving = browser_of(admin), {"username": "admin", "password": PASSWORD}
    assert "only admin" in client.post("/accounts/data/", leaving).text
    client.post(f"/accounts/people/{admin.pk}/", {"action": "appoint", "role": "member"})
    client.post(f"/accounts/people/{owner.pk}/", {"action": "appoint", "role": "admin"})
    client.post("/accounts/data/", leaving)
    assert [(user.username, user.role) for user in User.objects.all()] == [("owner", Role.ADMIN)]


def test_an_admin_finds_somebody_appoints_them_and_can_delete_them(admin, owner, browser_of):
    client = browser_of(admin)
    assert list(client.get("/accounts/people/", {"search": "OWN\x00"}).context["page"]) == [owner]
    client.post(f"/accounts/people/{owner.pk}/", {"action": "appoint", "role": "moderator"})
    owner.refresh_from_db()
    assert (owner.moderates, owner.is_staff) == (True, False)
    assert "now a moderator" in str(owner.notices.get())
    client.post(f"/accounts/people/{owner.pk}/", {"action": "delete", "username": "owner", "password": PASSWORD})
    assert User.objects.get() == admin


def test_a_moderator_may_not_manage_people(moderator, owner, browser_of):
    client, before = browser_of(moderator), model_to_dict(owner)
    for url in ("people/", f"people/{owner.pk}/", "invitations/", "invitations/1/withdraw/"):
        assert client.post(f"/accounts/{url}", {"action": "appoint", "role": "admin"}).status_code == 403
    assert model_to_dict(User.objects.get(pk=owner.pk)) == before
