"""The API's change feed."""

import threading

import pytest
from django.db import connection, transaction

from decks import publishing
from decks.drafts import authoring
from decks.library import change_feed, listing
from decks.models import Deck, Visibility
from decks.models.changes import Feed


@pytest.fixture
def new_changes(api):
    """A function that returns the changes since it was last called."""
    cursor = ""

    def read():
        nonlocal cursor
        found, more = [], True
        while more:
            page = api.get(f"changes/?cursor={cursor}").json()
            found += [(item["id"], item["change"]) for item in page["results"]]
            cursor, more = page["cursor"], page["more"]
        return found

    return read


@pytest.mark.slow
def test_the_feed_reports_only_listed_decks(new_changes, make_deck, owner, monkeypatch):
    monkeypatch.setattr(change_feed, "PAGE_SIZE", 2)
    make_deck(visibility="link")
    decks = [make_deck(1, visibility="public") for _ in range(5)]
    slugs = [deck.slug for deck in decks]
    assert new_changes() == [(slug, "changed") for slug in slugs]
    publishing.publish(deck=decks[0], by=owner)
    assert new_changes() == []
    publishing.set_visibility(deck=decks[0], by=owner, visibility=Visibility.LINK)
    publishing.replace_link(deck=decks[0])
    authoring.destroy_deck(deck=decks[1])
    authoring.bin_deck(deck=decks[2])
    authoring.unbin_deck(deck=decks[2])
    assert new_changes() == [(slugs[0], "removed"), (slugs[1], "removed"), (slugs[2], "changed")]


def test_the_feed_catches_up_with_changes_made_directly_in_the_database(new_changes, make_deck):
    hidden, deleted, _kept = (make_deck(1, visibility="public") for _ in range(3))
    new_changes()
    Deck.objects.filter(pk=hidden.pk).update(taken_down=True)
    Deck.objects.filter(pk=deleted.pk).delete()
    change_feed.record_missed()
    assert set(new_changes()) == {(hidden.slug, "removed"), (deleted.slug, "removed")}
    Deck.objects.filter(pk=hidden.pk).update(taken_down=False)
    change_feed.record_missed()
    assert new_changes() == [(hidden.slug, "changed")]


def test_a_cursor_from_after_the_backup_is_gone(api, mixed):
    cursor = api.get("changes/").json()["cursor"]
    Feed.objects.update(last=0)
    assert api.get(f"changes/?cursor={cursor}").status_code == 410


@pytest.mark.django_db(transaction=True)
def test_a_slow_transaction_is_not_passed_over(new_changes, make_deck):
    slow, quick = (make_deck(1, visibility="public") for _ in range(2))
    new_changes()
    seen = []

    def overtake():
        listing.refresh(quick)
        seen.extend(new_changes())
        connection.close()

    other = threading.Thread(target=overtake)
    # SQLite has one writer at a time, so changes cannot commit out of order there.
    overlap = connection.vendor == "postgresql"
    with transaction.atomic():
        listing.refresh(slow)
        if overlap:
            other.start(), other.join()
    if not overlap:
        other.start(), other.join()
    assert {*seen, *new_changes()} == {(slow.slug, "changed"), (quick.slug, "changed")}
