"""What visitors and the log are told when something is wrong."""

import logging
from datetime import timedelta
from pathlib import Path

import pytest
from django.core import checks
from django.db import connection
from django.test import Client

from accounts import invitations
from accounts.models import Invitation, User
from config.backups import restoring, tables
from config.log_format import RedactingFormatter
from config.server import periodic
from jobs import queue
from tests.support.server import parlour


def logged(caplog):
    return "\n".join(map(RedactingFormatter().format, caplog.records))


def test_a_fault_is_logged_with_its_place_and_without_what_it_held(db, monkeypatch, caplog):
    def fail(secret):
        try:
            {}[secret]
        except KeyError as error:
            raise ValueError(secret) from error

    monkeypatch.setattr(invitations, "find", fail)
    response = Client(raise_request_exception=False).get("/accounts/invitation/hunter2/?answer=hunter2")
    assert (response.status_code, "Something went wrong" in response.text) == (500, True)
    assert "hunter2" in caplog.text
    assert "hunter2" not in logged(caplog)
    for clue in ("500 for GET /accounts/invitation/<slug:secret>/", "in fail", "KeyError", "ValueError"):
        assert clue in logged(caplog)


def test_tokens_and_passwords_are_hidden_in_any_line(caplog):
    logging.getLogger("any").error("%s, redis://me:hunter2@host and Bearer hunter2", "parlour_" + "ab" * 24)
    assert logged(caplog) == "parlour_[hidden], redis://[hidden]@host and Bearer [hidden]"


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_a_full_disk_is_explained_and_what_was_saved_stays(tmp_path):
    needed = tables.applied_migrations()
    with restoring.scratch_database(tmp_path / "database"), connection.cursor() as cursor:
        restoring.migrate_to(needed)
        client = Client(raise_request_exception=False)
        client.force_login(User.objects.create_user("maya"))
        cursor.execute("PRAGMA max_page_count = 1")  # no page more than it has, which SQLite reports as a full disk
        answers = [client.post("/accounts/tokens/", {"name": "😀" * 60, "access": "read"}) for _ in range(20)]
        assert (answers[-1].status_code, "disk is full" in answers[-1].text) == (503, True)
        saved = sum(answer.status_code == 200 for answer in answers)
        assert len(client.get("/accounts/tokens/").context["tokens"]) == saved > 0


@pytest.mark.django_db(transaction=True)
def test_every_sweeper_runs_even_after_one_has_failed(settings, caplog, owner):
    invitations.invite(by=owner, days=-1)
    settings.SWEEPERS = ["os.getenv", *settings.SWEEPERS]
    periodic.run_sweepers()
    assert [record.args for record in caplog.records] == [("os.getenv",)]
    assert not Invitation.objects.exists()


def test_workers_share_one_sweep_which_arranges_the_next(run_jobs, owner):
    invitations.invite(by=owner, days=-1)
    periodic.schedule(periodic.INTERVAL)
    periodic.schedule(timedelta(0))
    run_jobs()
    assert not Invitation.objects.exists()
    assert [job.task_path for job in queue.unfinished_or_failed()] == ["config.server.periodic.sweep"]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"PARLOUR_RATES": {"moves": "20/fortnight"}}, "PARLOUR_RATE_MOVES"),
        ({"PARLOUR_PROXIES": ["0.0.0.0/0"]}, "any visitor"),
        ({"PARLOUR_PROXIES": ["*"]}, "takes addresses"),
        ({"PARLOUR_OIDC_CLIENT_ID": "parlour"}, "only one is set"),
        ({"PARLOUR_BACKUPS_KEPT": 0}, "at least 1"),
        ({"PARLOUR_BACKUPS_HOUR": 24}, "from 0 to 23"),
        ({"PARLOUR_BACKUPS": Path(__file__, "backups")}, "backups will fail"),
        ({"PARLOUR_MEMBERS_ONLY": True}, "anybody can sign up"),
        ({"PARLOUR_MAIL": True}, "links in mail"),
        ({"SECRET_KEY": "secret"}, "SECRET_KEY is short"),
        ({"PARLOUR_METRICS_TOKEN": "x"}, "TOKEN is short"),
        ({"DEBUG": True, "PARLOUR_URL": "http://parlour.example"}, "PARLOUR_DEBUG"),
        ({"HTTPS": True, "PARLOUR_LAN_URLS": ["http://192.0.2.1"]}, "through a proxy"),
    ],
)
def test_a_bad_setting_is_explained(settings, changes, said):
    for name, value in changes.items():
        setattr(settings, name, value)
    [found] = checks.run_checks(tags=["parlour"])
    assert said in found.msg


@pytest.mark.parametrize(
    ("typed", "meant"), [("PARLOUR_SIGN_UP", "PARLOUR_SIGNUP"), ("PARLOUR_REDIS_URL", "REDIS_URL")]
)
def test_a_misspelt_setting_is_noticed(monkeypatch, typed, meant):
    monkeypatch.setenv(typed, "closed")
    [found] = checks.run_checks(tags=["parlour"])
    assert found.msg.endswith(f"did you mean {meant}?")


@pytest.mark.slow
def test_the_deployment_checks_are_clean_with_an_https_address():
    done = parlour("manage", "check", "--deploy", env={"PARLOUR_URL": "https://parlour.example"}, check=False)
    assert (done.stdout, done.stderr) == ("System check identified no issues (0 silenced).\n", "")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["PARLOUR_URL", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "PARLOUR_SIGNUP"])
def test_a_setting_that_cannot_be_read_is_refused_in_one_line(name):
    done = parlour("adduser", "maya", env={name: "nonsense"}, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith(f"parlour: {name}")


@pytest.mark.slow
def test_a_damaged_database_is_refused_in_one_line(tmp_path):
    (tmp_path / "parlour.sqlite3").write_text("not a database" * 100)
    done = parlour("adduser", "maya", "--data", tmp_path, check=False)
    assert (done.returncode, done.stderr) == (1, "parlour: The database cannot be used: file is not a database\n")
