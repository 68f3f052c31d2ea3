import io
import json

import openpyxl
import pytest

from decks.formats.import_result import Adjustments
from decks.formats.reading import read
from decks.formats.writers import two_languages
from decks.pack import Card, Side

EN = ["What is your best joke?", "Describe your first home."]
FR = ["Quelle est ta meilleure blague ?", "Décris ta première maison."]
JA = ["一番の冗談は？", "最初の家を教えて。"]
ROWS = list(zip(EN, FR, JA, strict=True))
FILES = {
    f"{header}.csv": "\n".join([header, *map(",".join, ROWS)])
    for header in (
        "en,fr,ja",
        "English,Français,日本語",
        "question_en,question_fr,question_ja",
        "Question (EN),Question (FR),Question (JP)",
        "Question,French,Japanese",
    )
} | {
    "lists.json": json.dumps({"en": EN, "fr": FR, "ja": JA}),
    "nested.json": json.dumps({"en": {"questions": EN}, "fr": {"questions": FR}, "ja": {"questions": JA}}),
    "records.json": json.dumps([{"en": en, "fr": fr, "ja": ja} for en, fr, ja in ROWS]),
    "inner.json": json.dumps([{"question": {"en": en, "fr": fr, "ja": ja}} for en, fr, ja in ROWS]),
    "ids.json": json.dumps(
        {
            code: [{"id": at, "text": text} for at, text in enumerate(texts)][:: 1 if code == "en" else -1]
            for code, texts in (("en", EN), ("fr", FR), ("ja", JA))
        }
    ),
}


def read_languages(data, name, **options):
    data = data.encode() if isinstance(data, str) else data
    return read(data, name=name, adjustments=Adjustments(languages=True, **options))


@pytest.mark.parametrize("name", FILES)
def test_each_language_of_a_file_is_a_pack_with_the_same_ids(name):
    result = read_languages(FILES[name], name)
    packs = [result.pack, *result.translations]
    texts = [{card.id: card.standard.text for card in pack.cards} for pack in packs]
    assert [pack.language for pack in packs] == ["en", "fr", "ja"]
    assert [tuple(each[uid] for each in texts) for uid in texts[0]] == ROWS
    assert not any(card.tags for pack in packs for card in pack.cards)


def test_a_black_row_is_black_in_every_language_and_a_gap_shifts_nothing():
    result = read_languages(f"en,fr,nsfw\n{EN[0]},,no\n{EN[1]},{FR[1]},yes", "list.csv")
    [card] = result.translations[0].cards
    assert (card.id, card.adult, card.standard.text) == (result.pack.cards[1].id, True, FR[1])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("uneven.json", json.dumps({"en": EN, "fr": FR[:1]})),
        ("flags.csv", f"Question,French,German\n{EN[0]},yes,no\n{EN[1]},no,yes"),
        ("choices.csv", "Which would you learn?,French,German\nWhich food is best?,Thai,Italian"),
    ],
)
def test_what_only_mentions_languages_is_not_paired(name, text):
    result = read_languages(text, name)
    assert not result.translations
    assert len(result.pack.cards) >= 2


@pytest.mark.parametrize("name", ["list.txt", "list.csv", "list.xlsx"])
def test_a_lone_header_that_names_a_language_is_no_card(name):
    data = "\n".join(["French", *FR])
    if name.endswith("xlsx"):
        book, file = openpyxl.Workbook(), io.BytesIO()
        for text in data.splitlines():
            book.active.append([text])
        book.save(file)
        data = file.getvalue()
    pack = read_languages(data, name).pack
    assert (pack.language, [card.standard.text for card in pack.cards]) == ("fr", list(FR))


def test_a_list_of_languages_keeps_its_first():
    assert len(read_languages("French\nGerman\nThai", "list.txt").pack.cards) == 3


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_two_language_sheet_reads_back_as_it_was_written(extension):
    original = Card(Side("=Tea or coffee?", ("Tea", "A|B")), Side("Why?"), id="tea")
    card = Card(Side("-Te neu goffi?", ("Te", "C|D")), Side("Pam?"), id="tea")
    table = two_languages.table([(original, card), (Card(Side(EN[0]), id="joke"), None)], "en", "cy")
    result = read_languages(getattr(two_languages, f"write_{extension}")(table), f"sheet.{extension}", language="cy")
    assert (result.pack.cards, result.bad_rows, result.translations[0].cards) == ((card,), (), (original,))


def test_a_sheet_without_the_originals_columns_keeps_its_ids():
    result = read_languages(f"id,standard_fr\njoke,{FR[0]}\nhome,", "sheet.csv", language="fr")
    assert (result.pack.cards, result.bad_rows) == ((Card(Side(FR[0]), id="joke"),), ())
