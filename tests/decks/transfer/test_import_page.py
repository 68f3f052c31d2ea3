"""The import page and its preview."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import personal_data
from decks import publishing
from decks.core import subprocesses
from decks.drafts import authoring
from decks.errors import Refused
from decks.formats import writers
from decks.models import Deck
from decks.models.uploads import Upload
from decks.pack import Card, Side
from decks.transfer import uploads
from tests.support.import_files import workbook
from tests.support.import_page import Preview, stored_cards

MESSY = """question,answer,level,adult
Who snores?,Who lies?,mild,no
Whose bed?,,hot,
Who hums?,,mild,sort of
Bath, or lake?,,mild,no
"""


@pytest.fixture(autouse=True)
def read_in_this_process(monkeypatch):
    """Reads uploads in this process, since each page would start a subprocess.

    The browser and limit tests start real ones.
    """
    monkeypatch.setattr(subprocesses, "run", lambda function, *args, **kwargs: function(*args, **kwargs))


@pytest.fixture
def author(client, owner):
    client.force_login(owner)
    return client


def test_a_file_is_shown_before_anything_is_stored_and_then_becomes_a_private_deck(author, owner):
    page = Preview(
        author, workbook(Cards=[["Question", "Back"], ["<b>Who</b> snores?", "Who lies?"]]), "road_trip.xlsx"
    )
    assert "<b>Who</b> snores?" in page.text
    assert not Deck.objects.exists()
    assert page.field("Title").value == "Road trip"
    page.field("Title").value = "Night train"
    response = page.accept().response
    deck = Deck.objects.get()
    assert response.url == f"/decks/{deck.slug}/edit/"
    assert (deck.owner, deck.title, deck.visibility, deck.latest.number) == (owner, "Night train", "private", 1)
    assert stored_cards() == ["<b>Who</b> snores? / Who lies?"]
    assert bytes(Upload.objects.get().data) == b""


def test_a_second_click_imports_nothing_more(author):
    page = Preview(author, "Who snores?")
    assert page.accept().response.url == page.accept().response.url
    assert Deck.objects.count() == 1


def test_bad_rows_are_named_and_the_person_may_go_on_without_them(author):
    page = Preview(author, MESSY)
    assert "Row 4 “sort of” does not say" in page.text
    assert "Row 5 This row has 5 cells" in page.text
    assert "2 rows will be left out" in page.text
    page.accept()
    assert stored_cards() == ["Who snores?", "Whose bed?"]


def test_columns_are_changed_values_made_black_and_rows_mended_over_several_steps(author):
    page = Preview(author, MESSY)
    page.field("answer").value = "extended"
    next(label for label in page.form.cssselect("label.chip") if "hot" in label.text_content())[0].checked = True
    page.send().send(mend="3")
    page.form.fields["row2-adult"] = "yes"
    assert page.accept().response.status_code == 302
    assert stored_cards() == ["Who snores? / Who lies?", "Whose bed? *", "Who hums? *", "Bath, or lake?"]


def test_an_unclear_flag_never_becomes_a_no(author):
    page = Preview(author, MESSY)
    page.form.fields["row2-standard"] = "Who hums loudest?"
    page.accept()
    assert "Say whether this is a black card." in page.text
    assert page.form.fields["row2-standard"].strip() == "Who hums loudest?"
    assert not Deck.objects.exists()


def test_import_does_nothing_that_the_page_has_not_shown(author):
    page = Preview(author, MESSY)
    page.field("answer").value = "standard"
    assert "Look once more" in page.accept().text
    assert not Deck.objects.exists()
    assert page.field("question").value == "ignored"


def test_a_layout_that_fails_is_explained_and_not_kept(author):
    page = Preview(author, "Tea,Coffee\nCats,Dogs")
    page.field("Layout").value = "json"
    assert "not valid JSON" in page.send().text
    page.field("Layout").value = "lines"
    page.send().accept()
    assert stored_cards() == ["Tea,Coffee", "Cats,Dogs"]


def test_counting_questions_are_suggested_for_by_the_numbers(author):
    page = Preview(author, "How many keys?\nHow many hats?")
    assert "Most of these cards ask how many" in page.text
    page.send(suggested="on").accept()
    assert Deck.objects.get().kind == "number"


def test_a_long_list_is_shown_page_by_page(author):
    page = Preview(author, "\n".join(f"Who is number {n}?" for n in range(1, 121)))
    assert "101–120 of 120" in page.send(page="3").text
    assert "Who is number 120?" in page.send().text


def test_an_existing_deck_has_known_ids_updated_and_repeats_reported(author, make_deck):
    texts = {"k1": "Who snores?", "k2": "Who lies?", "k3": "Who hums?", "k4": "Whose bed?", "k5": "Whose sofa?"}
    deck = make_deck([Card(Side(text), id=id) for id, text in texts.items()])
    rows = "id,standard,adult\nk1,Who snores most?,\nk2,Who lies?,\n,WHO HUMS?,\n,Whose bed?,x\n,Who pays?,\n"
    page = Preview(author, rows, "more.csv", deck=deck.slug)
    assert "1 new card 2 cards to update 1 card unchanged 1 repeat left out" in page.text
    page.accept()
    assert stored_cards(deck) == [
        "Who snores most?",
        "Who lies?",
        "Who hums?",
        "Whose bed? *",
        "Whose sofa?",
        "Who pays?",
    ]


def test_a_decks_own_export_changes_nothing(author, make_deck):
    deck = make_deck()
    page = Preview(author, writers.write(authoring.draft_as_pack(deck), "xlsx"), "deck.xlsx", deck=deck.slug)
    assert "3 cards unchanged" in page.text
    assert "Import 0 cards" in page.text


def test_a_table_without_the_column_leaves_a_black_card_black(author, make_deck):
    deck = make_deck([Card(Side("Whose bed?"), adult=True, id="k1")])
    Preview(author, "id,standard\nk1,Whose sofa?\n", deck=deck.slug).accept()
    assert stored_cards(deck) == ["Whose sofa? *"]


def test_black_cards_are_not_shown_to_or_changed_by_one_who_may_not_see_them(client, stranger, make_deck):
    deck = make_deck([Card(Side("Whose bed?"), adult=True, id="k1")], by=stranger)
    client.force_login(stranger)
    rows = f"id,standard,adult\nk1,Who snores?,no\n,Whose sofa?,yes\n,Whose {'long ' * 70}bath?,yes\n,Who pays?,no\n"
    page = Preview(client, rows, deck=deck.slug)
    assert "Whose" not in page.response.text
    assert "2 black cards are not shown" in page.text
    page.accept()
    assert stored_cards(deck) == ["Whose bed? *", "Whose sofa? *", "Who pays?"]


def test_a_refused_import_leaves_no_deck_and_can_be_tried_again(author, monkeypatch):
    def refuse(**arguments):
        raise Refused("No room.")

    page = Preview(author, "Who snores?")
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "publish", refuse)
        assert "No room." in page.accept().text
    assert not Deck.objects.exists()
    page.accept()
    assert stored_cards() == ["Who snores?"]


def test_an_unreadable_paste_is_explained_and_kept(author):
    response = author.post("/decks/import/", {"text": '["Who snores?" "Who lies?"]'})
    assert "line 1, column 16" in response.text
    assert "Who lies?" in response.text
    assert not Upload.objects.exists()


def test_a_preview_and_a_deck_are_their_authors_alone(author, stranger, make_deck):
    deck, url = make_deck(), Preview(author, "Who snores?").url
    author.force_login(stranger)
    assert author.get(url).status_code == author.post(url, {"import": ""}).status_code == 404
    assert author.get(f"/decks/import/?deck={deck.slug}").status_code == 403
    assert "Select a valid choice" in author.post("/decks/import/", {"text": "Who?", "deck": deck.slug}).text
    author.logout()
    assert author.get(url).url.startswith("/accounts/login/")


def test_names_that_no_database_can_hold_are_tidied(author):
    page = Preview(author, r'{"a\ud800": ["Who?"], "b\u0000": [{"q": "Why?", "c\udc00\u0000": "d\ud800\u0000"}]}')
    page.field("c").value = "extended"
    for box in page.form.cssselect("[name=black]"):
        box.checked = True
    page.send().accept()
    assert stored_cards() == ["Who? *", "Why? / d *"]


def test_a_waiting_file_is_in_its_owners_data_download(author, owner):
    Preview(author, "Who snores?", "mine.txt")
    archive = zipfile.ZipFile(io.BytesIO(personal_data.build_archive(owner)))
    assert [archive.read(name) for name in archive.namelist() if name.endswith("mine.txt")] == [b"Who snores?"]


def test_uploads_are_kept_few_and_for_a_day(author):
    for _ in range(uploads.MAX_UPLOADS_PER_USER + 2):
        author.post("/decks/import/", {"text": "Who snores?"})
    assert Upload.objects.count() == uploads.MAX_UPLOADS_PER_USER
    Upload.objects.exclude(pk=Upload.objects.latest("pk").pk).update(created_at=timezone.now() - timedelta(hours=25))
    uploads.delete_expired()
    assert Upload.objects.count() == 1


def test_a_pasted_list_is_titled_and_labelled_in_its_author_s_language(author):
    author.post("/language/", {"language": "fr"})
    Preview(author, "Tu pars où ?\nTu manges quoi ?").accept()
    assert Deck.objects.values_list("title", "language").get() == ("Sans titre", "fr")


def test_what_the_reader_guessed_is_announced_before_the_import_button(author):
    page = Preview(author, "question,colour\nWho snores?,red\nWho lies?,blue\nWho snores?,red\n")
    assert page.text.index("2 things to check") < page.text.index("Import 2 cards")
    assert len(page.form.cssselect("#how-read .notices li")) == 2
