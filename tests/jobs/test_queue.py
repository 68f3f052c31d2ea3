"""Enqueuing, retrying and sweeping jobs."""

from argparse import Namespace
from datetime import timedelta

import pytest
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from config.cli.commands import jobs as jobs_command
from jobs import queue, running

pytestmark = pytest.mark.django_db
calls = []


@task
def note(*, word, other=0):
    calls.append(word)


@task
def fail(*, word):
    raise ConnectionRefusedError(word)


@pytest.fixture(autouse=True)
def no_calls():
    calls.clear()


def test_a_job_goes_with_its_callers_transaction(run_jobs):
    with transaction.atomic():
        queue.enqueue(note, word="undone")
        transaction.set_rollback(True)
    job = queue.enqueue(note, word="kept")
    run_jobs()
    assert calls == ["kept"]
    assert queue.status(job).succeeded


def test_an_equal_job_waits_once_at_the_earlier_time(run_jobs):
    later = timezone.now() + timedelta(hours=1)
    first = queue.enqueue(note, word="é", other=1, at=later)
    run_jobs()
    assert calls == []
    assert queue.enqueue(note, other=1, word="é") == first == queue.enqueue(note, word="é", other=1, at=later)
    queue.enqueue(note, word="b")
    run_jobs()
    assert calls == ["é", "b"]


def test_a_job_that_has_started_does_not_stand_in_for_a_new_one():
    first = queue.enqueue(note, word="a")
    running.claim(running.due())
    assert queue.enqueue(note, word="a") != first


def test_a_failing_job_is_tried_less_and_less_often_and_then_kept_with_its_cause(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    job, waits = queue.enqueue(fail, word="nobody home"), []
    while not queue.status(job).finished:
        running.run(running.claim(running.due()))
        assert not running.due().exists()
        waits.append(DBTaskResult.objects.get().run_after - timezone.now())
        time_machine.shift(waits[-1])
    assert [wait.seconds for wait in waits[:3]] == [5, 10, 20]
    assert (len(waits), max(waits)) == (running.MAX_ATTEMPTS, timedelta(hours=1))
    assert queue.find(fail, word="nobody home").failed
    assert "ConnectionRefusedError: nobody home" in DBTaskResult.objects.get().traceback


def test_a_job_whose_worker_went_quiet_is_taken_over_and_the_first_worker_cannot_end_it(time_machine):
    job = queue.enqueue(fail, word="late")
    first = running.claim(running.due())
    assert running.claim(running.due()) is None
    time_machine.move_to(timezone.now() + running.LEASE)
    assert running.claim(running.due())
    running.run(first)
    assert queue.status(job).running


def test_a_job_that_keeps_killing_its_worker_is_given_up(time_machine):
    job = queue.enqueue(note, word="poison")
    for _ in range(running.MAX_ATTEMPTS):
        running.claim(running.due())
        time_machine.move_to(timezone.now() + running.LEASE)
    running.run(running.claim(running.due()))
    assert queue.status(job).failed
    assert calls == []


def test_a_finished_job_keeps_no_arguments_and_is_swept(run_jobs, time_machine):
    job = queue.enqueue(note, word="secret")
    run_jobs()
    assert "secret" not in str(list(DBTaskResult.objects.values()))
    time_machine.move_to(timezone.now() + queue.KEPT_ONCE_DONE)
    waiting = queue.enqueue(note, word="waiting")
    queue.delete_finished()
    assert queue.status(job) is None
    assert queue.status(waiting)


def test_a_page_shows_a_jobs_progress_and_reloads_at_its_end(client):
    job = queue.enqueue(note, word="a")
    page = render_to_string("jobs/progress.html", {"job": queue.status(job)})
    assert "Waiting for its turn" in page
    assert f'hx-get="/jobs/{job}/"' in page
    attempt = running.claim(running.due())
    token = running.current_attempt.set(attempt)
    running.report_progress(1, 4)
    running.current_attempt.reset(token)
    assert "25% done" in client.get(f"/jobs/{job}/").text
    running.run(attempt)
    assert client.get(f"/jobs/{job}/")["HX-Refresh"] == "true"


def test_a_job_that_starts_again_does_not_show_its_earlier_progress():
    job = queue.enqueue(note, word="a")
    attempt = running.claim(running.due())
    attempt.update(return_value={"done": 1, "total": 4})
    assert queue.status(job).percent == 25
    running.hand_back(attempt)
    running.claim(running.due())
    assert queue.status(job).total == 0


def test_the_list_of_jobs_tells_one_that_is_due_from_one_that_is_not(capsys):
    queue.enqueue(note, word="now")
    queue.enqueue(note, word="later", at=timezone.now() + timedelta(hours=1))
    jobs_command.run(Namespace(retry=False))
    due, later = capsys.readouterr().out.splitlines()
    assert "waiting for a worker since" in due
    assert "waiting until" in later
