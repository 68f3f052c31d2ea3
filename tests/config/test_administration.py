"""The admins' overview, and the account of what the server stores."""

from datetime import timedelta

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from accounts import users
from accounts.models import Role, SitePage, User
from config.administration import stored_data
from config.backups import automatic
from decks.drafts import authoring
from jobs import queue
from play.models import Game, Room


@pytest.fixture
def admin(db, client):
    client.force_login(user := users.add(name="admin", password="a long password", role=Role.ADMIN))
    return user


@pytest.mark.parametrize("path", ["overview/", "overview/retry-jobs/", "site/", "site/privacy/", "invitations/"])
def test_only_admins_are_let_in(db, client, moderator, path):
    assert client.post(f"/accounts/{path}").url.startswith("/accounts/login/")
    client.force_login(moderator)
    assert client.post(f"/accounts/{path}").status_code == 403


def test_the_overview_counts_what_the_server_is_doing(client, admin, make_deck, settings, tmp_path):
    settings.PARLOUR_DATA, now = tmp_path, timezone.now()
    client.post("/report/", {"ground": "abuse"}, query_params={"deck": make_deck(visibility="public").slug})
    Room.objects.bulk_create([Room(), Room(due_at=1), Room(closed_at=now)])
    ended = [now, now, now - timedelta(weeks=2), now - timedelta(weeks=13), None]
    Game.objects.bulk_create(Game(key=str(number), ended_at=at) for number, at in enumerate(ended))
    Game.objects.create(key="practice", ended_at=now, practice=True)
    job = DBTaskResult.objects.filter(pk=queue.enqueue(automatic.save_nightly, name="tonight.zip"))
    job.update(status="FAILED", traceback="Traceback\nOSError: No space left\n")

    page = client.get("/accounts/overview/")
    assert (page.context["rooms"], page.context["waiting"]) == ({"all": 2, "by_turns": 1}, 1)
    assert [week[1:] for week in page.context["weeks"].rows] == [(2, User.objects.count()), (0, 0), (1, 0)]
    assert "OSError: No space left" in page.text
    assert "None yet" in page.text

    client.post("/accounts/overview/retry-jobs/")
    assert job.get().status == "READY"


def test_the_account_of_what_is_stored_follows_the_code_and_the_settings(client, admin, settings, monkeypatch):
    def added_to(text):
        return client.post("/accounts/site/privacy/", {"text": text, "stored_data": ""}).context["form"]["text"].value()

    text = added_to("We are a school.")
    assert text.startswith("We are a school.\n\n## ")
    edited = text.replace("We store", "We keep").replace("\n", "\r\n")
    again = client.post("/accounts/site/privacy/", {"text": edited, "stored_data": ""})
    assert again.context["form"]["text"].value() == edited
    assert "We store the name" in again.text
    assert not SitePage.objects.exists()
    assert not any(words in text for words in ("Your email address", "each night", "41 days"))

    monkeypatch.setattr(authoring, "BIN_RETENTION", timedelta(days=41))
    settings.PARLOUR_MAIL, settings.PARLOUR_BACKUPS, settings.ON_SQLITE = True, "/backups", True
    settings.PARLOUR_WEBHOOK_HOSTS = ["chat.example"]
    text = added_to("")
    assert "sent to chat.example" in text
    assert all(words in text for words in ("Your email address", "keep the last 7", "cards are kept for 41 days"))
    assert all(stored_data.in_words(period) in text for period in stored_data.periods().values())
    settings.PARLOUR_PUSH = False
    assert "push" not in added_to("").lower()
