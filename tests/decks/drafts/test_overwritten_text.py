"""Every write that overwrites unpublished text keeps it, so that its author can restore it."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from decks import personal_data, publishing
from decks.core import batch_writes, quotas
from decks.drafts import authoring, card_edits
from decks.errors import Refused
from decks.models import Deck
from decks.pack import Card, License, Side
from tests.support.deck_editing import card, cards_in, deck_url, form_data, ids, page_text, select, texts

pytestmark = pytest.mark.django_db


def deleted_texts(deck):
    cards_in(deck)
    return [row.standard for row in deck.cards.all().deleted()]


def type_over(deck, uid, interim=None, **now):
    row = deck.cards.all().current().get(uid=uid)
    edit = card_edits.Edit(uid, now, {name: [getattr(row, name, "")] for name in now}, interim or {})
    assert card_edits.save(deck=deck, edits=[edit], adult=True)[0].saved


def merge(deck, text):
    authoring.merge_cards(deck=deck, cards=[card("a", text)])


def merge_many(deck, text):
    authoring.merge_cards(deck=deck, cards=[card("a", text), *(card(f"n{n}") for n in range(batch_writes.BATCH_SIZE))])


def put(deck, text):
    draft = authoring.draft_as_pack(deck)
    authoring.replace_draft(deck=deck, pack=replace(draft, cards=(card("a", text), *draft.cards[1:])))


@pytest.mark.parametrize("write", [merge, merge_many, put, lambda deck, text: type_over(deck, "a", standard=text)])
def test_each_write_keeps_an_unpublished_wording_and_not_a_published_one(deck, write):
    write(deck, "First?")
    assert deleted_texts(deck) == []
    write(deck, "Second?")
    assert (texts(deck)[0], deleted_texts(deck)) == ("Second?", ["First?"])


def test_adding_to_a_card_or_turning_it_round_keeps_nothing(deck):
    merge(deck, "Front?")
    type_over(deck, "a", extended="Back?", standard_extra="Yes | No")
    authoring.merge_cards(deck=deck, cards=[Card(Side("Back?"), Side("Front?", ("Yes", "No")), id="a")])
    assert deleted_texts(deck) == []


def test_unpublished_choices_are_kept_though_their_question_is_published(deck):
    type_over(deck, "a", standard_extra="Yes | No")
    merge(deck, "Question a?")
    assert [row.standard_choices for row in deck.cards.all().deleted()] == [["Yes", "No"]]


def test_a_half_typed_text_is_not_kept_but_a_coauthor_s_text_in_its_place_is(deck):
    type_over(deck, "a", standard="Wha")
    type_over(deck, "a", {"standard": "Wha"}, standard="What now?")
    assert deleted_texts(deck) == []
    merge(deck, "Theirs?")
    type_over(deck, "a", {"standard": "What now?"}, standard="Mine?")
    assert deleted_texts(deck) == ["Theirs?", "What now?"]


def test_a_deleted_card_s_text_outlives_an_import_that_reuses_its_id(deck):
    merge(deck, "Deleted?")
    card_edits.delete(deck=deck, uids=["a"], adult=True)
    merge(deck, "Imported?")
    assert deleted_texts(deck) == ["Deleted?"]


def test_putting_a_wording_back_swaps_it_with_its_card_s(author, deck):
    for text in ("First?", "Second?", "Third?"):
        merge(deck, text)
    page = author.get(deck_url("edit", deck, "show=deleted"))
    assert "First? An earlier wording of “Third?” Put back" in page_text(page)
    author.post(deck_url("selected", deck), {"undelete": select(page, "[name=undelete]")[1].get("value")})
    assert (ids(deck), texts(deck)[0], deleted_texts(deck)) == ("abc", "First?", ["Third?", "Second?"])


def test_bringing_all_back_gives_each_card_its_newest_earlier_wording(author, deck):
    for text in ("First?", "Second?", "Third?"):
        merge(deck, text)
    card_edits.delete(deck=deck, uids=["b"], adult=True)
    page = author.post(deck_url("selected", deck, "show=deleted"), {"undelete_all": "on"}, follow=True)
    assert "2 cards brought back" in page_text(page)
    assert (ids(deck), texts(deck)[0], deleted_texts(deck)) == ("abc", "Second?", ["Third?", "First?"])


def test_only_deleted_cards_can_be_deleted_for_good(author, deck):
    card_edits.delete(deck=deck, uids=["b"], adult=True)
    author.post(deck_url("selected", deck), {"action": "purge", "card": ["a", "b"]})
    assert (ids(deck), deleted_texts(deck)) == ("ac", [])


def test_the_earlier_wordings_of_a_black_card_are_hidden_with_it(author, as_user, coauthor, deck):
    merge(deck, "Secret?")
    merge(deck, "Secret, reworded?")
    card_edits.set_black(deck=deck, uids=["a"], black=True, adult=True)
    young, putting_back = as_user(coauthor), {"undelete": deck.cards.all().deleted().get().uid}
    assert "Secret" not in young.get(deck_url("edit", deck, "show=deleted")).text
    young.post(deck_url("selected", deck), putting_back)
    assert texts(deck)[0] == "Secret, reworded?"
    author.post(deck_url("selected", deck), putting_back)
    assert cards_in(deck)[0] == card("a", "Secret?", adult=True)


@pytest.mark.slow
def test_restore_says_what_it_will_keep_keeps_it_and_leaves_the_licence(author, deck):
    authoring.merge_cards(deck=deck, cards=[card("a", "Reworded?"), card("d")])
    authoring.update_details(deck=deck, title="Night train", description="Late.", tags=["rail"], license=License.BY)
    asked = author.get(deck_url("history", deck, "restore=1"))
    assert "2 cards have text that is not published" in page_text(asked)
    assert "description or tags that you have not published are kept" in page_text(asked)
    assert "Licence" not in page_text(asked, "dl")
    assert "is in Deleted cards" in page_text(author.post(deck_url("restore", deck), {"version": 1}, follow=True))
    assert (ids(deck), deck.title, deck.tags, deck.license) == ("abc", "Road trip", [], License.BY)
    [button] = select(author.get(deck_url("edit", deck, "show=deleted")), "[name=earlier]")
    author.post(deck_url("details", deck), {"earlier": button.get("value")})
    assert "already been put back" in page_text(
        author.post(deck_url("details", deck), {"earlier": button.get("value")}, follow=True)
    )
    deck.refresh_from_db()
    assert (deck.title, deck.description, deck.tags) == ("Night train", "Late.", ["rail"])


def test_restore_does_not_claim_to_keep_what_is_all_published(author, deck, owner):
    merge(deck, "Published?")
    publishing.publish(deck=deck, by=owner)
    assert "is in a published version" in page_text(author.get(deck_url("history", deck, "restore=1")))
    assert "is in Deleted cards" not in page_text(author.post(deck_url("restore", deck), {"version": 1}, follow=True))


def test_a_visitor_cannot_see_the_working_copy_by_asking_to_restore(client, deck):
    merge(deck, "Unpublished?")
    assert "Unpublished" not in client.get(deck_url("history", deck, "restore=1")).text


def test_details_that_are_typed_over_are_kept_for_30_days(author, deck, monkeypatch):
    for title in ("Second", "Third"):
        author.post(deck_url("details", deck), form_data(author.get(deck_url("details", deck)), title=title))
    now = timezone.now()
    for days, titles in ((29, ["Second"]), (31, [])):
        monkeypatch.setattr(timezone, "now", lambda days=days: now + timedelta(days=days))
        authoring.delete_expired()
        assert [earlier.title for earlier in Deck.objects.get().earlier_details.all()] == titles


def test_a_merge_deletes_the_cards_that_it_is_told_to_but_no_hidden_one(deck):
    authoring.merge_cards(deck=deck, cards=[card("x", adult=True)])
    assert authoring.merge_cards(deck=deck, cards=[card("d")], delete=["b", "x"], keep_black=True) == (1, 0)
    assert (ids(deck), deleted_texts(deck)) == ("acxd", ["Question b?"])


@pytest.mark.parametrize("write", [merge, put, lambda deck, text: type_over(deck, "a", standard=text)])
def test_a_full_account_can_correct_its_text_and_is_told_when_to_empty_deleted_cards(
    deck, settings, monkeypatch, write
):
    write(deck, "Wrod one?")
    settings.PARLOUR_QUOTA_MEGABYTES = 0
    write(deck, "Word one?")
    assert deleted_texts(deck) == ["Wrod one?"]
    with pytest.raises(Refused):
        write(deck, "Word one, and longer?")
    monkeypatch.setattr(quotas, "SPARE_BYTES", deck.deleted_bytes)
    with pytest.raises(Refused, match="empty a deck’s Deleted cards"):
        write(deck, "Word two?")
    card_edits.delete_permanently(deck=deck, uids=[deck.cards.all().deleted().get().uid], adult=True)
    write(deck, "Word two?")
    assert (texts(deck)[0], deleted_texts(deck)) == ("Word two?", ["Word one?"])


def test_downloading_everything_hides_a_black_card_s_earlier_wordings_from_a_young_coauthor(coauthor, owner, deck):
    merge(deck, "Secret?")
    merge(deck, "Reworded?")
    card_edits.set_black(deck=deck, uids=["a"], black=True, adult=True)
    assert b"Secret" not in b"".join(personal_data.download(coauthor).values())
    assert b"Secret" in b"".join(personal_data.download(owner).values())


def test_a_deleted_black_card_s_earlier_wording_comes_back_black(author, deck):
    merge(deck, "Secret?")
    merge(deck, "Reworded?")
    card_edits.set_black(deck=deck, uids=["a"], black=True, adult=True)
    card_edits.delete(deck=deck, uids=["a"], adult=True)
    author.post(deck_url("selected", deck, "show=deleted"), {"undelete_all": "on"})
    assert {each.standard.text for each in cards_in(deck) if each.adult} == {"Secret?", "Reworded?"}


def test_a_black_card_s_earlier_wording_stays_hidden_once_the_card_is_deleted_for_good(as_user, coauthor, deck):
    merge(deck, "Secret?")
    merge(deck, "Reworded?")
    card_edits.set_black(deck=deck, uids=["a"], black=True, adult=True)
    card_edits.delete(deck=deck, uids=["a"], adult=True)
    card_edits.delete_permanently(deck=deck, uids=["a"], adult=True)
    assert deleted_texts(deck) == ["Secret?"]
    assert "Secret" not in as_user(coauthor).get(deck_url("edit", deck, "show=deleted")).text
