"""Between asking for an account's deletion and its end."""

import pytest
from allauth.account.models import EmailAddress
from django.db import connection

from accounts import notices, personal_data, suspension
from accounts.models import User
from decks import access, publishing
from decks.core import batch_writes
from jobs import queue, waiting
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def busy_worker(settings, monkeypatch):
    settings.PARLOUR_WORKER = "separate"
    monkeypatch.setattr(waiting, "PROGRAM_SECONDS", 0)


def test_an_account_is_locked_and_hidden_at_once_but_games_keep_its_cards(client, owner, make_deck, run_jobs):
    deck = make_deck()
    client.force_login(owner)
    page = client.post("/accounts/data/", {"username": "owner", "password": PASSWORD}, follow=True)
    assert "Deleting your account" in page.text
    suspension.reinstate(user=owner)
    client.post("/accounts/login/", {"login": "owner", "password": PASSWORD})
    assert client.get("/accounts/").status_code == 302
    assert client.get(f"/decks/{deck.slug}/").status_code == 404
    assert access.taken_down_deck_ids([deck.pk]) == set()
    run_jobs()
    assert "Your account is deleted." in client.get("/accounts/data/deleting/", follow=True).text
    assert not User.objects.filter(username="owner").exists()


def test_an_admin_watches_a_deletion_on_the_persons_page(client, stranger, make_user, run_jobs):
    client.force_login(make_user("root", is_superuser=True))
    url = f"/accounts/people/{stranger.pk}/"
    page = client.post(url, {"action": "delete", "username": "stranger", "password": PASSWORD}, follow=True)
    assert "Deleting stranger’s account" in page.text
    assert "Being deleted" in client.get("/accounts/people/").text
    run_jobs()
    assert "The account is deleted." in client.get(url, follow=True).text


def test_mail_that_waits_for_a_deleted_account_is_dropped(stranger, settings, run_jobs, mailoutbox):
    settings.PARLOUR_MAIL = True
    EmailAddress.objects.create(user=stranger, email="gone@example.org", primary=True, verified=True)
    notices.notify(user=stranger, message="Hello")
    assert queue.counts()["waiting"] == 1
    personal_data.start_deletion(user=stranger)
    run_jobs()
    assert mailoutbox == []


@pytest.mark.slow
@pytest.mark.own_database  # only SQLite counts its steps; bench/deleting.py times PostgreSQL
def test_the_databases_work_grows_in_proportion_to_the_versions(make_user, make_deck, monkeypatch):
    def steps_to_delete(versions):
        user, steps = make_user(f"author{versions}"), []
        deck = make_deck(100, by=user)
        for _ in range(versions - 1):
            publishing.publish(deck=deck, by=user)
        with monkeypatch.context() as patch:
            patch.setattr(batch_writes, "BATCH_SIZE", 20)
            connection.connection.set_progress_handler(lambda: steps.append(1), 100)
            personal_data.delete_account(user=user)
            connection.connection.set_progress_handler(None, 0)
        return len(steps)

    assert steps_to_delete(30) < 3 * steps_to_delete(10)
