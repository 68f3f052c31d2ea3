"""An import happens once or not at all, and a long one is a job."""

import itertools
from types import SimpleNamespace

import pytest

from decks import publishing
from decks.core import batch_writes, subprocesses
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Deck, Visibility
from decks.models.uploads import Upload
from decks.pack import Card, Kind, Pack, Side
from decks.transfer import importing, upload_import, uploads
from jobs import running, waiting
from tests.support.import_page import Preview

LIST = b"Who snores?\nWho hums?\nWho lies?\n"


@pytest.fixture
def author(client, owner, monkeypatch, settings):
    """An author for whom three cards are a long import, on a server whose worker is busy."""
    monkeypatch.setattr(subprocesses, "run", lambda function, *args, **kwargs: function(*args, **kwargs))
    monkeypatch.setattr(upload_import, "MAX_CARDS_IN_REQUEST", 2)
    monkeypatch.setattr(waiting, "PROGRAM_SECONDS", 0)
    settings.PARLOUR_WORKER = "separate"
    client.force_login(owner)
    return client


def start(author):
    url = Preview(author, LIST, "list.txt").accept().response.url
    assert "Importing your cards" in author.get(url).text
    return url


def test_a_long_import_shows_its_progress_and_a_second_press_adds_nothing(author, run_jobs):
    url = start(author)
    author.post(url, {"import": ""})
    assert not Deck.objects.exists()
    run_jobs()
    assert "3 cards were added." in author.get(url, follow=True).text
    deck = Deck.objects.get()
    assert (deck.draft_cards, deck.credits, deck.latest.authors) == (3, [], ["owner"])


def test_an_import_that_is_cancelled_as_it_runs_leaves_nothing(author, run_jobs, monkeypatch):
    url, publish = start(author), publishing.publish
    monkeypatch.setattr(publishing, "publish", lambda **given: (author.post(url, {"discard": ""}), publish(**given)))
    run_jobs()
    assert (Deck.objects.count(), Upload.objects.count()) == (0, 0)


def test_a_refused_job_goes_back_to_the_preview_with_the_reason(author, run_jobs, settings):
    url = start(author)
    settings.PARLOUR_QUOTA_DECKS = 0
    run_jobs()
    page = author.get(url).text
    assert "may own 0 decks" in page
    assert "Who snores?" in page


@pytest.mark.parametrize("step", ["make_latest", "set_visibility"])
def test_an_import_outside_a_job_that_is_killed_leaves_its_owner_no_deck(owner, monkeypatch, step):
    def kill(*args, **kwargs):
        raise SystemExit

    monkeypatch.setattr(publishing, step, kill)
    monkeypatch.setattr(authoring, "destroy_deck", kill)  # a killed process tidies nothing
    pack = Pack("Sleep", Kind.PERSONAL, (Card(Side("Who snores?")),))
    with pytest.raises(SystemExit):
        importing.create_and_publish(owner=owner, pack=pack, visibility=Visibility.LINK)
    left = Deck.objects.get()
    assert (left.owner, left.visibility, bool(left.binned_at)) == (None, Visibility.PRIVATE, True)


@pytest.mark.parametrize("in_job", [True, False])
def test_a_job_on_sqlite_leaves_the_lock_free_for_half_as_long_as_it_held_it(monkeypatch, in_job):
    pauses = []
    clock = SimpleNamespace(sleep=pauses.append, thread_time=itertools.count().__next__)
    monkeypatch.setattr(batch_writes, "time", clock)
    monkeypatch.setattr(batch_writes, "connection", SimpleNamespace(vendor="sqlite", in_atomic_block=False))
    token = running.current_attempt.set(running.Attempt(job=None) if in_job else None)
    list(batch_writes.with_pauses("abc"))
    running.current_attempt.reset(token)
    assert pauses == [0.5 if in_job else batch_writes.PAUSE_SECONDS] * 2


@pytest.mark.parametrize("batch", [2, 200], ids=["staged", "in place"])
def test_a_merge_that_another_click_has_overtaken_changes_nothing(owner, make_deck, monkeypatch, author, batch):
    deck = make_deck(1)
    upload = Upload.objects.create(user=owner, data=LIST, deck=deck)
    Upload.objects.update(imported=True)
    monkeypatch.setattr(batch_writes, "BATCH_SIZE", batch)
    with pytest.raises(Refused, match="already been imported"):
        upload_import.run(upload=upload, reading=uploads.read(upload))
    assert len(authoring.draft_as_pack(Deck.objects.get()).cards) == 1
