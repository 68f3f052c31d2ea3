from datetime import timedelta

import pytest
from django.utils import timezone

from decks import access, publishing
from decks.core import batch_writes, quotas
from decks.drafts import authoring, card_edits
from decks.errors import Refused, Stale
from decks.models import Card as Row
from decks.models import Deck, FrozenCard, Version
from decks.pack import Card, Kind, Pack, PackError, Side
from tests.support.deck_editing import card, cards_in, ids

pytestmark = pytest.mark.django_db


def pack(*cards):
    return Pack("Road trip", Kind.PERSONAL, cards)


@pytest.fixture(params=[500, 1], ids=["in place", "staged"])
def batch(request, monkeypatch):
    monkeypatch.setattr(batch_writes, "BATCH_SIZE", request.param)


@pytest.fixture
def after_first_batch(monkeypatch):
    """Runs something once in the middle of a staged write, as another request might."""

    def arrange(action):
        batches, waiting = batch_writes.batches, [action]

        def interrupted(items):
            for batch in batches(items):
                yield batch
                if waiting:
                    waiting.pop()()

        monkeypatch.setattr(batch_writes, "BATCH_SIZE", 1)
        monkeypatch.setattr(batch_writes, "batches", interrupted)

    return arrange


def fail():
    raise OSError("The disk is full.")


def test_a_new_deck_is_unseen_until_it_is_whole(owner, after_first_batch):
    seen = []
    after_first_batch(lambda: seen.append(access.authored_decks(owner).count() + access.binned_decks(owner).count()))
    deck = authoring.create_deck(owner=owner, pack=pack(card("a"), card("b")))
    assert (seen, ids(deck), deck.owner) == ([0], "ab", owner)


def test_a_new_deck_that_fails_halfway_leaves_nothing(owner, after_first_batch):
    after_first_batch(fail)
    with pytest.raises(OSError, match="disk"):
        authoring.create_deck(owner=owner, pack=pack(card("a"), card("b")))
    assert not Deck.objects.exists()
    assert not Row.objects.exists()


def test_readers_see_the_old_cards_until_a_replacement_is_whole(make_deck, after_first_batch):
    deck, seen = make_deck([card("a"), card("b")]), []
    after_first_batch(lambda: seen.append(ids(Deck.objects.get())))
    authoring.replace_draft(deck=deck, pack=pack(card("c"), card("b")))
    assert (seen, ids(deck)) == (["ab"], "cb")
    assert [row.uid for row in Row.objects.deleted()] == ["a"]
    assert Row.objects.count() == 3


def test_a_replacement_that_fails_halfway_changes_nothing(make_deck, after_first_batch):
    deck = make_deck([card("a")])
    after_first_batch(fail)
    with pytest.raises(OSError, match="disk"):
        authoring.replace_draft(deck=deck, pack=pack(card("c"), card("d")))
    assert (ids(deck), Row.objects.count()) == ("a", 1)


def test_a_replacement_is_stale_if_somebody_saves_while_it_is_staged(make_deck, after_first_batch):
    deck = make_deck([card("a")])
    after_first_batch(lambda: authoring.merge_cards(deck=Deck.objects.get(), cards=[card("b")]))
    with pytest.raises(Stale):
        authoring.replace_draft(deck=deck, pack=pack(card("c"), card("d")), revision=deck.revision)
    assert ids(deck) == "ab"


def test_a_replacement_that_names_an_old_revision_is_stale(make_deck):
    deck = make_deck([card("a")])
    revision = deck.revision
    authoring.update_details(deck=deck, title="Night train")
    with pytest.raises(Stale):
        authoring.replace_draft(deck=deck, pack=pack(), revision=revision)


def test_a_large_merge_keeps_a_card_saved_while_it_was_staged(make_deck, after_first_batch):
    deck = make_deck([card("a")])
    after_first_batch(lambda: authoring.merge_cards(deck=Deck.objects.get(), cards=[card("b")]))
    authoring.merge_cards(deck=deck, cards=[card("c"), card("d")])
    assert ids(deck) == "abcd"


def test_merging_updates_known_cards_where_they_stand_and_adds_the_rest(make_deck, batch):
    deck = make_deck([card("a"), card("b"), card("c")])
    authoring.replace_draft(deck=deck, pack=pack(card("a"), card("b")))
    assert authoring.merge_cards(deck=deck, cards=[card("d"), card("a", "New?"), card("b"), card("c")]) == (2, 1)
    assert cards_in(deck) == (card("a", "New?"), card("b"), card("d"), card("c"))


def test_merging_is_all_or_nothing(make_deck, batch, monkeypatch):
    deck = make_deck([card("a"), card("b")])
    with pytest.raises(PackError, match="cannot have a range"):
        authoring.merge_cards(deck=deck, cards=[card("c"), Card(Side("How many?", range=(1, 2)))])
    monkeypatch.setattr("decks.pack.MAX_CARDS", 3)
    with pytest.raises(PackError, match="at most"):
        authoring.merge_cards(deck=deck, cards=[card("c"), card("d")])
    assert ids(deck) == "ab"


@pytest.mark.parametrize("site_has_black_cards", [True, False])
def test_no_write_touches_a_black_card_that_the_writer_cannot_see(make_deck, settings, site_has_black_cards, batch):
    deck = make_deck([card("a")])
    authoring.merge_cards(deck=deck, cards=[card("x", adult=True)])
    settings.PARLOUR_ADULT = keep_black = site_has_black_cards
    authoring.replace_draft(deck=deck, pack=pack(card("b")), keep_black=keep_black)
    authoring.merge_cards(deck=deck, cards=[card("x", "Over it?"), card("c"), card("d")], keep_black=keep_black)
    publishing.restore(deck=deck, version=deck.latest, keep_black=keep_black)
    assert cards_in(deck) == (card("a"), card("x", adult=True))


def test_the_game_changes_only_while_every_card_fits_the_other(make_deck):
    deck = make_deck([Card(Side("Which seat?", ("Window", "Aisle")), id="a")])
    with pytest.raises(Refused, match="choices or ranges"):
        authoring.update_details(deck=deck, kind="number")
    authoring.merge_cards(deck=deck, cards=[card("a")])
    authoring.update_details(deck=deck, kind="number", tags=["Travel"])
    assert (deck.kind, deck.tags) == ("number", ["travel"])


def test_an_account_owns_no_more_decks_than_its_quota(make_deck, settings):
    settings.PARLOUR_QUOTA_DECKS = 1
    first = make_deck()
    with pytest.raises(Refused, match="may own 1 deck"):
        make_deck()
    authoring.bin_deck(deck=first)
    make_deck()
    with pytest.raises(Refused, match="may own 1 deck"):
        authoring.unbin_deck(deck=first)


def test_a_full_account_can_shrink_but_not_grow(make_deck, owner, settings):
    deck = make_deck([card("a"), card("b")])
    settings.PARLOUR_QUOTA_MEGABYTES = 0.00001
    for grow in (
        lambda: authoring.merge_cards(deck=deck, cards=[card("c")]),
        lambda: authoring.replace_draft(deck=deck, pack=pack(card("a"), card("b"), card("c"))),
        lambda: publishing.publish(deck=deck, by=owner),
        make_deck,
    ):
        with pytest.raises(Refused, match="may store"):
            grow()
    authoring.replace_draft(deck=deck, pack=pack(card("a")))
    assert (ids(deck), Version.objects.count()) == ("a", 1)


def test_deleted_cards_count_towards_the_quota_until_they_are_swept(make_deck, settings):
    deck = make_deck([card("a", "A" * 100)], published=False)
    settings.PARLOUR_QUOTA_MEGABYTES = 250 / quotas.MEGABYTE
    authoring.replace_draft(deck=deck, pack=pack(card("b", "B" * 100)))
    card_edits.delete(deck=deck, uids=["b"], adult=True)
    with pytest.raises(Refused, match="may store"):
        authoring.merge_cards(deck=deck, cards=[card("c", "C" * 100)])
    authoring.merge_cards(deck=deck, cards=[card("b", "B" * 100)])
    with pytest.raises(Refused, match="may store"):
        authoring.replace_draft(deck=deck, pack=pack(card("d", "D" * 100)))
    deck.cards.filter(uid="a").update(deleted_at=deck.created_at - authoring.BIN_RETENTION)
    authoring.delete_expired()
    authoring.replace_draft(deck=deck, pack=pack(card("d", "D" * 100)))
    assert (ids(deck), quotas.bytes_used(deck.owner)) == ("d", 200)


def test_each_version_pays_for_its_own_description(make_deck, owner):
    deck = make_deck(1, description="Long. " * 300)
    before = quotas.bytes_used(owner)
    publishing.publish(deck=deck, by=owner)
    assert quotas.bytes_used(owner) - before > len(deck.description)


def test_versions_share_the_cards_that_did_not_change(make_deck, owner):
    deck = make_deck([card("a"), card("b")])
    first = deck.latest
    authoring.merge_cards(deck=deck, cards=[card("b", "New?")])
    second = publishing.publish(deck=deck, by=owner, note=" Reworded ")
    assert (second.number, second.note, FrozenCard.objects.count()) == (2, "Reworded", 3)
    assert access.pack_of(first).cards == (card("a"), card("b"))
    assert access.pack_of(second).cards == (card("a"), card("b", "New?"))


def test_a_publish_that_fails_halfway_leaves_nothing(make_deck, owner, monkeypatch):
    deck = make_deck(published=False)
    monkeypatch.setattr("decks.moderation.review.sync_with_deck", lambda **_: fail())
    with pytest.raises(OSError, match="disk"):
        publishing.publish(deck=deck, by=owner)
    assert (Version.objects.count(), FrozenCard.objects.count(), Deck.objects.get().latest) == (0, 0, None)


def test_a_slow_publish_never_puts_older_cards_over_newer_ones(make_deck, owner, after_first_batch):
    deck = make_deck([card("a")], published=False)

    def publish_meanwhile():
        same = Deck.objects.get()
        assert not access.readable_versions(owner, same).exists()
        authoring.merge_cards(deck=same, cards=[card("b")])
        publishing.publish(deck=same, by=owner)

    after_first_batch(publish_meanwhile)
    version = publishing.publish(deck=deck, by=owner)
    assert (version.number, access.pack_of(version).cards) == (2, (card("a"), card("b")))
    assert Version.objects.count() == 2


def test_the_sweep_removes_only_what_has_waited_long_enough(make_deck, monkeypatch):
    binned, deck = make_deck(), make_deck([card("a"), card("b")])
    authoring.bin_deck(deck=binned)
    authoring.replace_draft(deck=deck, pack=pack(card("a")))
    now = timezone.now()
    Version.objects.create(deck=deck, title="Cut short", kind="personal")
    Row.objects.create(deck=deck, generation=int(now.timestamp() * 1e9), uid="z", standard="Cut short?", position=0)

    def left_after(**later):
        monkeypatch.setattr(timezone, "now", lambda: now + timedelta(**later))
        authoring.delete_expired()
        return Deck.objects.count(), deck.versions.count(), Row.objects.filter(deck=deck).count()

    assert left_after(minutes=5) == (2, 2, 3)
    assert left_after(days=29) == (2, 1, 2)
    assert left_after(days=31) == (1, 1, 1)
    assert (ids(deck), len(access.pack_of(deck.latest).cards)) == ("a", 2)
