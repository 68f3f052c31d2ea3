"""A deck is downloaded, edited in a file and in the editor, and imported back."""

import json

import pytest

from decks.core import subprocesses
from decks.drafts import authoring
from decks.models import Deck
from decks.models.moderation import CardRuling
from decks.models.uploads import Download
from decks.pack import Card, Side
from tests.support.import_files import describe_card
from tests.support.import_page import Preview, stored_cards

SEAT = Card(Side("Which seat?", ("Window", "Aisle")), Side("Which flight?", ("Early", "Late")), id="seat0001")
TEA = Card(Side("Tea or coffee?"), id="tea00002")
BED = Card(Side("Whose bed?"), Side("Whose sofa?"), adult=True, id="bed00003")
WHOLE = [describe_card(card) for card in (SEAT, TEA, BED)]


@pytest.fixture(autouse=True)
def author(client, owner, monkeypatch):
    monkeypatch.setattr(subprocesses, "run", lambda function, *args, **kwargs: function(*args, **kwargs))
    client.force_login(owner)


@pytest.fixture
def deck(make_deck):
    return make_deck([SEAT, TEA, BED])


@pytest.fixture
def download(client, deck):
    def get(format="csv", query="", **fields):
        response = client.post(f"/decks/{deck.slug}/download/{query}", {"format": format, **fields})
        return response.content.decode("utf-8-sig")

    return get


@pytest.fixture
def preview(client, deck):
    return lambda text: Preview(client, text, "deck", deck=deck.slug)


def edit(deck, *cards, delete=()):
    authoring.merge_cards(deck=deck, cards=cards, delete=delete)


def deleted(deck):
    return [describe_card(row.as_card()) for row in deck.cards.deleted()]


def without(text, word):
    return "".join(line for line in text.splitlines(keepends=True) if word not in line)


# The download page


def test_an_author_downloads_the_working_copy_with_its_black_cards_and_is_told_so(client, deck, download):
    edit(deck, Card(Side("Tea or cocoa?"), id=TEA.id))
    assert download("txt") == "Which seat?\tWhich flight?\nTea or cocoa?\nWhose bed?\tWhose sofa?\n"
    assert "You get the working copy" in client.get(f"/decks/{deck.slug}/download/").text
    assert "Tea or coffee?" in download("txt", "?version=published")
    assert "You get version 1, without" in client.get(f"/decks/{deck.slug}/download/?version=published").text


def test_nobody_else_downloads_the_working_copy(client, deck, download, moderator):
    edit(deck, Card(Side("Tea or cocoa?"), id=TEA.id))
    client.force_login(moderator)
    assert download("txt", "?version=draft") == "Which seat?\tWhich flight?\nTea or coffee?\n"
    assert "cocoa" not in download(choose="on")
    download()
    assert not Download.objects.exists()


def test_a_deck_that_was_never_published_can_be_downloaded(client, make_deck):
    deck = make_deck([TEA], published=False, visibility="private")
    response = client.post(f"/decks/{deck.slug}/download/", {"format": "txt"})
    assert response.content == b"Tea or coffee?\n"
    assert response["Content-Disposition"] == 'attachment; filename="road-trip-draft.txt"'


def test_an_author_under_18_is_told_of_the_black_cards_that_are_left_out(client, deck, download, owner):
    owner.is_adult = False
    owner.save()
    assert "Whose" not in download(adult="include")
    assert "1 black card, for adults, is hidden." in client.get(f"/decks/{deck.slug}/download/").text


# Parts that the file lacks


def test_absent_columns_leave_their_parts_alone(deck, preview):
    preview(f"id,standard\n{SEAT.id},Which chair?\n{BED.id},Whose bunk?\n").accept()
    assert stored_cards(deck) == [WHOLE[0].replace("seat", "chair"), WHOLE[1], "Whose bunk? / Whose sofa? *"]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["csv", "json"])
@pytest.mark.parametrize(("side", "word"), [("standard", "seat?"), ("extended", "flight?")])
def test_an_export_of_one_side_changes_only_that_side(deck, download, preview, format, side, word):
    file = download(format, side=side)
    download()
    preview(file.replace(word, "one?")).accept()
    assert stored_cards(deck) == [WHOLE[0].replace(word, "one?"), *WHOLE[1:]]


def test_extended_sides_that_were_all_reworded_are_still_extended_sides(deck, download, preview):
    preview(download(side="extended").replace("?", " now?")).accept()
    assert stored_cards(deck) == [
        WHOLE[0].replace("flight?", "flight now?"),
        WHOLE[1],
        "Whose bed? / Whose sofa now? *",
    ]


def test_the_person_may_say_that_a_file_without_extended_sides_removes_them(deck, download, preview):
    page = preview(download(side="standard"))
    page.field("This file holds").value = "both"
    assert "2 Extended sides will be removed." in page.accept().text
    assert stored_cards(deck) == WHOLE
    page.accept()
    assert stored_cards(deck) == ["Which seat? [Window|Aisle]", "Tea or coffee?", "Whose bed? *"]


def test_clearing_a_decks_only_extended_side_removes_it(deck, download, preview):
    edit(deck, delete=[SEAT.id])
    preview(download().replace("Whose sofa?", "")).accept()
    assert stored_cards(deck) == ["Tea or coffee?", "Whose bed? *"]


@pytest.mark.parametrize("side", ["both", "standard", "extended"])
def test_plain_text_imported_back_changes_nothing(download, preview, side):
    assert "Import 0 cards" in preview(download("txt", side=side)).text


def test_plain_text_updates_extended_sides_and_says_that_rewordings_are_new_cards(deck, download, preview):
    page = preview(download("txt").replace("flight", "train").replace("coffee", "cocoa"))
    assert "a reworded question is added as a new card" in page.text
    assert "no 18+ column" in page.text
    page.accept()
    assert stored_cards(deck) == [WHOLE[0].replace("flight", "train"), *WHOLE[1:], "Tea or cocoa?"]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["csv", "json"])
def test_cards_that_the_download_left_out_stay_and_are_not_offered_for_deletion(
    client, deck, download, preview, format
):
    CardRuling.objects.create(key=TEA.standard.key, action="down")
    assert "1 card is left out" in client.get(f"/decks/{deck.slug}/download/").text
    file = download(format, adult="exclude")
    assert "Tea" not in file
    page = preview(file.replace("seat?", "chair?"))
    assert not page.form.cssselect("[name=delete]")
    page.accept()
    assert stored_cards(deck) == [WHOLE[0].replace("seat", "chair"), *WHOLE[1:]]


def test_a_moderators_black_mark_does_not_become_the_authors(download, preview):
    CardRuling.objects.create(key=TEA.standard.key, action="black")
    assert "3 cards unchanged" in preview(download()).text


# Edits in both places


def test_edits_made_after_the_download_stay_beside_the_files_own(deck, download, preview):
    file = download().replace("seat?", "chair?")
    edit(deck, Card(SEAT.standard, Side("Which train?"), id=SEAT.id), Card(TEA.standard, adult=True, id=TEA.id))
    edit(deck, Card(Side("Who snores?")), delete=[BED.id])
    page = preview(file)
    assert "3 cards were edited or deleted in the deck after your last download." in page.text
    page.accept()
    assert stored_cards(deck) == ["Which chair? [Window|Aisle] / Which train?", "Tea or coffee? *", "Who snores?"]


def test_a_file_can_undo_later_edits_which_are_then_kept(deck, download, preview):
    file = download()
    edit(deck, Card(Side("Tea or cocoa?"), id=TEA.id), delete=[BED.id])
    page = preview(file)
    page.form.fields["revert"] = True
    assert "1 card will be overwritten." in page.send().text
    page.accept()
    assert (stored_cards(deck), deleted(deck)) == (WHOLE, ["Tea or cocoa?"])


def test_a_card_edited_in_both_places_gets_the_files_wording_and_the_other_is_kept(deck, download, preview):
    file = download().replace("coffee", "milk")
    edit(deck, Card(Side("Tea or cocoa?"), id=TEA.id))
    page = preview(file)
    assert page.text.index("edited both in the file") < page.text.index("Deleted cards") < page.text.index("Import 1")
    page.accept()
    assert (stored_cards(deck)[1], deleted(deck)) == ("Tea or milk?", ["Tea or cocoa?"])


def test_an_export_of_the_published_version_undoes_no_unpublished_edit(deck, download, preview):
    edit(deck, Card(Side("Tea or cocoa?"), id=TEA.id))
    preview(download(query="?version=published").replace("bed?", "bunk?")).accept()
    assert stored_cards(deck)[1:] == ["Tea or cocoa?", "Whose bunk? / Whose sofa? *"]


def test_one_file_can_be_edited_and_imported_again_and_again(deck, download, preview):
    file = download()
    preview(file.replace("coffee", "milk")).accept()
    preview(file).accept()
    assert stored_cards(deck) == WHOLE


def test_an_edit_made_while_the_preview_is_open_is_shown_before_it_is_overwritten(deck, preview):
    page = preview(f"id,standard\n{TEA.id},Tea or milk?\n")
    edit(deck, Card(Side("Tea or cocoa?"), id=TEA.id))
    assert "Tea or cocoa?" in page.accept().text
    assert stored_cards(deck)[1] == "Tea or cocoa?"


def test_a_removed_row_deletes_its_card_only_when_asked_and_a_bad_row_never(deck, download, preview):
    page = preview(without(download(), "Tea").replace("Whose bed?", "Long " * 70))
    assert "1 card of your last download is not in this file." in page.text
    page.form.fields["delete"] = True
    assert "Import, and delete 1 card" in page.send().text
    page.accept()
    assert (stored_cards(deck), deleted(deck)) == ([WHOLE[0], WHOLE[2]], ["Tea or coffee?"])


def test_the_preview_shows_choices_that_go_and_puts_changed_cards_first(download, preview):
    page = preview(download().replace("Early|Late", "").replace("Whose bed", "Whose bunk"))
    assert [old.text for old in page.form.cssselect("del")] == ["Which flight? (Early · Late)", "Whose bed?"]
    assert [row.get("class") for row in page.form.cssselect(".incoming > li")] == ["changed", "changed", "same"]


def test_a_short_row_does_not_reveal_the_rest_of_a_black_card(deck, owner, preview):
    owner.is_adult = False
    owner.save()
    rows = f"id,standard,adult\n{BED.id},Who hums?,no\n"
    assert "sofa" not in preview(rows).response.text
    edit(deck, delete=[BED.id])
    assert "sofa" not in preview(rows).response.text


# Importing from My decks


@pytest.mark.slow
@pytest.mark.parametrize("format", ["csv", "json", "txt"])
def test_a_decks_own_export_is_offered_as_an_update_and_not_to_its_copy(client, deck, download, make_deck, format):
    file = download(format).replace("flight", "train")
    if format != "txt":
        make_deck([SEAT, TEA, BED], title="A copy")
    page = Preview(client, file, "deck")
    assert "the cards of your deck “Road trip”" in page.text
    assert "Import as a new deck" in page.text
    page.send(update=page.form.cssselect("[name=update]")[0].get("value")).accept()
    assert "Which train?" in stored_cards(deck)[0]


def test_another_persons_deck_is_neither_offered_nor_accepted(client, deck, download, stranger):
    file = download().replace("coffee", "milk")
    client.force_login(stranger)
    page = Preview(client, file, "deck")
    assert "Road trip" not in page.text
    page.send(update=deck.slug).accept()
    assert (stored_cards(deck), Deck.objects.count()) == (WHOLE, 2)


def test_a_list_that_only_shares_row_numbers_with_a_deck_is_not_taken_for_it(client, make_deck):
    make_deck([Card(Side("Who hums?"), id="1"), Card(Side("Who pays?"), id="2")])
    assert "your deck" not in Preview(client, "id,standard\n1,Who snores?\n2,Who lies?\n").text


def test_a_pack_without_adult_keys_leaves_black_marks_alone(deck, preview):
    cards = [{"id": BED.id, "standard": {"text": "Whose bunk?"}, "extended": {"text": "Whose sofa?"}}]
    preview(json.dumps({"title": "Beds", "kind": "personal", "cards": cards})).accept()
    assert authoring.draft_as_pack(deck).cards[2] == Card(Side("Whose bunk?"), BED.extended, adult=True, id=BED.id)
