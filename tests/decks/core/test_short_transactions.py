"""Long jobs hold neither a transaction nor a database connection throughout, since games wait for both."""

from collections import Counter
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

import pytest
from django.db import connection, transaction

from accounts import personal_data
from decks import access
from decks.cards import cells
from decks.core import batch_writes, subprocesses
from decks.drafts import authoring, card_edits
from decks.library import listing, search
from decks.models import Card, Deck
from decks.models.library import Listing
from decks.moderation import decisions, reporting, rulings
from decks.pack import PackError
from tests.support.deck_editing import card, cards_in

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def rows_per_transaction(table):
    """Count how many of the table's rows each transaction changes."""
    rows = Counter()

    def count_rows(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if sql.startswith((f'UPDATE "{table}"', f'DELETE FROM "{table}"')):
            rows[connection.atomic_blocks[0] if connection.atomic_blocks else object()] += context["cursor"].rowcount
        return result

    with connection.execute_wrapper(count_rows):
        yield rows


def test_a_large_selection_is_changed_a_batch_at_a_time(make_deck, monkeypatch):
    deck = make_deck(5, published=False)
    every = {"deck": deck, "uids": [each.id for each in cards_in(deck)], "adult": True}
    monkeypatch.setattr(batch_writes, "BATCH_SIZE", 2)
    with rows_per_transaction("decks_card") as rows:
        assert card_edits.set_black(black=True, **every) == card_edits.swap_sides(**every) == 5
        count, moment = card_edits.delete(**every)
        assert (count, len(card_edits.ids_deleted_at(deck, moment)), cards_in(deck)) == (5, 5, ())
        assert card_edits.undelete(**every) == 5
    assert list(rows.values()) == [2, 2, 1] * 4  # each generation that was replaced
    assert {(each.adult, each.standard.text[:8]) for each in cards_in(deck)} == {(True, "Extended")}

    card_edits.delete(**every)
    monkeypatch.setattr("decks.pack.MAX_CARDS", 4)
    with pytest.raises(PackError, match="at most"):
        card_edits.undelete(**every)
    assert cards_in(deck) == ()


EDITS = {
    "swap": card_edits.swap_sides,
    "mark black": partial(card_edits.set_black, black=True),
    "delete": card_edits.delete,
    "restore": card_edits.undelete,
    "delete for good": card_edits.delete_permanently,
}


@pytest.mark.parametrize("name", EDITS)
def test_a_large_edit_is_whole_or_absent_after_every_commit(name, make_deck, monkeypatch):
    deck, seen = make_deck(5, published=False), []
    every = {"deck": deck, "uids": [each.id for each in cards_in(deck)], "adult": True}
    if name in ("restore", "delete for good"):
        card_edits.delete(**every)

    def look(_seconds=0):
        seen.append(sorted(Card.objects.current().values_list("uid", "standard", "adult", "deleted_at")))

    monkeypatch.setattr(batch_writes, "BATCH_SIZE", 2)
    monkeypatch.setattr(batch_writes, "time", SimpleNamespace(sleep=look, thread_time=float))
    look()
    EDITS[name](**every)
    look()
    assert len(seen) > 3
    assert seen[0] != seen[-1]
    assert all(state in (seen[0], seen[-1]) for state in seen)
    rows = Card.objects.current()
    sizes = [sum(row.size for row in part) for part in (rows.kept(), rows.deleted())]
    assert [deck.draft_cards, deck.draft_bytes, deck.deleted_bytes] == [rows.kept().count(), *sizes]


def test_a_card_saved_during_a_large_edit_is_kept(make_deck, monkeypatch):
    deck = make_deck(5, published=False)
    uids, typed = [each.id for each in cards_in(deck)], [card_edits.Edit("new", {"standard": "Typed meanwhile?"})]
    save = partial(card_edits.save, deck=Deck.objects.get(), edits=typed, adult=True)
    monkeypatch.setattr(batch_writes, "BATCH_SIZE", 2)
    monkeypatch.setattr(batch_writes, "time", SimpleNamespace(sleep=lambda seconds: save(), thread_time=float))
    assert card_edits.swap_sides(deck=deck, uids=uids, adult=True) == 5
    assert [each.standard.text[:5] for each in cards_in(deck)] == ["Exten"] * 5 + ["Typed"]


def test_what_an_author_typed_is_read_before_the_lock_is_taken(make_deck, monkeypatch):
    deck, read, under_lock = make_deck([card("a"), card("b")]), cells.parse_side, []

    def noted(text, extra, kind):
        under_lock.extend([extra] * connection.in_atomic_block)
        return read(text, extra, kind)

    monkeypatch.setattr(cells, "parse_side", noted)
    edits = [
        card_edits.Edit("a", {"standard_extra": "x|" * 400}),
        card_edits.Edit("b", {"standard_extra": "yes|no"}, {"standard_extra": ["x|" * 400, ""]}),
    ]
    refused, saved = card_edits.save(deck=deck, edits=edits, adult=True)
    assert (refused.error.field, saved.saved, under_lock) == ("standard_extra", True, ["yes | no"])


@pytest.mark.slow
def test_a_decision_that_reaches_many_decks_relists_them_in_turns(make_deck, moderator, owner, monkeypatch):
    monkeypatch.setattr(rulings, "MAX_DECKS_REFRESHED_INLINE", 1)
    decks = [make_deck([card("a", "Who is the villain?"), card("b")], visibility="public") for _ in range(3)]
    case = reporting.file_report(target=reporting.card_target(decks[0].cards.get(uid="a")), ground="abuse", source="a")

    def found():
        return search.find(access.listed_decks(), query="villain").count()

    told = owner.notices.count()
    with rows_per_transaction("decks_change") as rows:
        decision = decisions.take_down_card(case=case, by=moderator, reason="Unkind.")
    assert (list(rows.values()), found(), owner.notices.count()) == ([1, 1, 1], 0, told + 3)

    # The server dies once the decision is committed.
    with transaction.atomic():
        decisions.undo(decision=decision, by=moderator, reason="A mistake.")
        connection.run_on_commit.clear()
    assert found() == 1
    listing.refresh_stale()
    assert (found(), Listing.objects.filter(indexed=False).count()) == (3, 0)


def test_deleting_an_account_removes_its_cards_a_batch_at_a_time(make_deck, owner, monkeypatch):
    make_deck(3)
    make_deck(3)
    monkeypatch.setattr(batch_writes, "BATCH_SIZE", 2)
    with rows_per_transaction("decks_card") as rows:
        personal_data.delete_account(user=owner)
    assert (max(rows.values()), Card.objects.count(), Deck.objects.count()) == (2, 0, 0)


def test_a_deck_taken_out_of_the_bin_at_the_last_moment_is_not_destroyed(make_deck, monkeypatch):
    decks, destroy = [make_deck(), make_deck()], authoring.destroy_deck
    Deck.objects.update(binned_at=decks[0].created_at - authoring.BIN_RETENTION)

    def while_the_owner_restores_the_other(*, deck, **rest):
        destroy(deck=deck, **rest)
        authoring.unbin_deck(deck=Deck.objects.get())

    monkeypatch.setattr(authoring, "destroy_deck", while_the_owner_restores_the_other)
    authoring.delete_expired()
    assert len(cards_in(Deck.objects.get())) == 3


def test_no_connection_is_held_while_a_subprocess_is_awaited(make_deck, client, monkeypatch):
    """PostgreSQL's pool has 16 connections, and as many people may be waiting to print."""
    deck, steps, close = make_deck(1), [], connection.close

    def noted(execute, *args):
        steps.append("query")
        return execute(*args)

    def run(*args, **kwargs):
        assert steps[-1] == "close"
        raise PackError("Not run.")

    monkeypatch.setattr(connection, "close", lambda: (steps.append("close"), close()))
    monkeypatch.setattr(subprocesses, "run", run)
    client.force_login(deck.owner)
    with connection.execute_wrapper(noted):
        answers = [
            client.get(f"/api/v1/decks/{deck.slug}/export.pdf"),
            client.post(f"/decks/{deck.slug}/download/", {"format": "pdf"}),
            client.post(f"/decks/{deck.slug}/download/", {"format": "pdf"}, headers={"HX-Request": "true"}),
            client.post("/decks/import/", {"text": "Why?"}),
        ]
    assert all("Not run." in answer.text for answer in answers)
