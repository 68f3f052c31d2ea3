import threading

import pytest
from django.db import connection, transaction

from decks import publishing
from decks.drafts import authoring
from decks.library import change_feed, listing
from decks.models import Deck, Visibility
from decks.models.changes import Feed


@pytest.fixture
def news(api):
    """What has happened since it was last called."""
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


def test_the_feed_tells_of_listed_decks_and_of_no_others(news, make_deck, owner, monkeypatch):
    monkeypatch.setattr(change_feed, "PAGE_SIZE", 2)
    make_deck(visibility="link")
    decks = [make_deck(1, visibility="public") for _ in range(5)]
    slugs = [deck.slug for deck in decks]
    assert news() == [(slug, "changed") for slug in slugs]
    publishing.publish(deck=decks[0], by=owner)
    assert news() == []
    publishing.set_visibility(deck=decks[0], by=owner, visibility=Visibility.LINK)
    publishing.replace_link(deck=decks[0])
    authoring.destroy_deck(deck=decks[1])
    authoring.bin_deck(deck=decks[2])
    authoring.unbin_deck(deck=decks[2])
    assert news() == [(slugs[0], "removed"), (slugs[1], "removed"), (slugs[2], "changed")]


def test_what_went_round_the_verbs_is_caught_up_with(news, make_deck):
    hidden, deleted, _kept = (make_deck(1, visibility="public") for _ in range(3))
    news()
    Deck.objects.filter(pk=hidden.pk).update(taken_down=True)
    Deck.objects.filter(pk=deleted.pk).delete()
    change_feed.record_missed()
    assert set(news()) == {(hidden.slug, "removed"), (deleted.slug, "removed")}
    Deck.objects.filter(pk=hidden.pk).update(taken_down=False)
    change_feed.record_missed()
    assert news() == [(hidden.slug, "changed")]


def test_a_cursor_from_after_the_backup_is_gone(api, mixed):
    cursor = api.get("changes/").json()["cursor"]
    Feed.objects.update(last=0)
    assert api.get(f"changes/?cursor={cursor}").status_code == 410


@pytest.mark.django_db(transaction=True)
def test_a_slow_transaction_is_not_passed_over(news, make_deck):
    slow, quick = (make_deck(1, visibility="public") for _ in range(2))
    news()
    seen = []

    def overtake():
        listing.refresh(quick)
        seen.extend(news())
        connection.close()

    other = threading.Thread(target=overtake)
    # SQLite has one writer at a time, so there nothing can overtake.
    overlap = connection.vendor == "postgresql"
    with transaction.atomic():
        listing.refresh(slow)
        if overlap:
            other.start(), other.join()
    if not overlap:
        other.start(), other.join()
    assert {*seen, *news()} == {(slow.slug, "changed"), (quick.slug, "changed")}
