"""CSV, TSV and spreadsheets."""

import datetime
import io
import zipfile

import pytest

from decks.formats.rows import ColumnRole
from decks.pack import Kind, PackError
from tests.support.import_files import cards, describe_cards, notices_text, read, workbook


@pytest.mark.parametrize("mark", ",;\t|")
@pytest.mark.parametrize(
    "header",
    ["standard,extended,adult", "QUESTION,Back,NSFW", "Question,Verso,18+", "Frage,Rückseite,Ab 18", "質問,裏,成人向け",
     "Pregunta,Reverso,Adultos", " Front , Back , is_adult ", "Prompt (required),Extended side,Black card?"],
)  # fmt: skip
@pytest.mark.parametrize("above", ["", "Questions\n", "Party night,,\n,,\n# saved on Friday\n"])
def test_a_header_is_found_by_its_names(mark, header, above):
    text = f"{above}{header}\nWho snores?,Who lies?,no\n,,\nWhose bed?,,yes\n".replace(",", mark)
    assert cards(text) == ["Who snores? / Who lies?", "Whose bed? *"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Who snores?,Who lies?\nWho sings?\n", ["Who snores? / Who lies?", "Who sings?"]),
        ("Who snores?, Who lies?\nWho sings?, Who hums?\n", ["Who snores? / Who lies?", "Who sings? / Who hums?"]),
        ("1,Who snores?,5\n2,Who lies?,7\n", ["Who snores?", "Who lies?"]),
        ("Truth;Who snores?\nTruth;Who lies?\nDare;Who hums?\n", ["Who snores?", "Who lies?", "Who hums?"]),
        ("sep=;\nquestion;back\nTea, or not?;Why?\n", ["Tea, or not? / Why?"]),
        ('question,back\n"Tea, or\n""not""?" , "Why, then?"\n', ['Tea, or "not"? / Why, then?']),
        ('question,back\n"A \\"real\\" meal, or not?",Why?\n', ['A "real" meal, or not? / Why?']),
        ('"Later" means?\tWhen?\nA 5" nail?\t"Why\nWho?\tHow?\n',
         ['"Later" means? / When?', 'A 5" nail? / "Why', "Who? / How?"]),
        ("question,answer,hint\nWho snores?,Dad does,Loudly\n", ["Who snores?"]),
        ("question,choices\nSeat?,Window | Aisle \\| bar\n", ["Seat? [Window|Aisle | bar]"]),
        ("question,Option A,option_b,answer3\nSeat?,Window,A|B,Floor\n", ["Seat? [Window|A|B|Floor]"]),
        ("Option B,question,Option A\nAisle,Seat?,Window\n", ["Seat? [Window|Aisle]"]),
        ("question,back\n\x1b[32mWho?\x1b[0m,Why\0 not?\n", ["Who? / Why not?"]),
        ("id,standard,standard_min,standard_max\nk1,Keys?,1,9\nTotal,,1,9\n", ["Keys? (1-9)"]),
        ("Here you go:\n```csv\nquestion,adult\nWhose bed?,yes\n```\nWant more?", ["Whose bed? *"]),
        ("Name a pet,\nName a car,\n", ["Name a pet", "Name a car"]),
        ("summary\nWho snores?\n", ["Who snores?"]),
        ("Your first pet,Your first car\nWho?,Why?\n", ["Your first pet / Your first car", "Who? / Why?"]),
        ("cat\tpet\nfirst car\tIt was red.\n", ["cat / pet", "first car / It was red."]),
        ("Term,Definition,Age\nWho?,Why?,13-17\nWhose?,,18-99\n", ["Who? / Why?", "Whose? *"]),
        ("question,A,B,correct\nSeat?,Window,Aisle,A\n", ["Seat? [Window|Aisle]"]),
        ("Question,Text\n1,Who snores?\n2,Who lies?\n", ["Who snores?", "Who lies?"]),
        ("question_id,question_en\nq1,Who snores?\n", ["Who snores?"]),
        ("question,min age\nWho snores?,12\nWhose bed?,18+\n", ["Who snores?", "Whose bed? *"]),
        ("question,adult\nWho snores?,no\nquestion,adult\nWho lies?,no,,\nTotal,2\n", ["Who snores?", "Who lies?"]),
        ("question,adult\nWho snores?,no\nwho snores?,x\n", ["Who snores? *"]),
        ("question,back\nFish &amp; <b>chips</b>?,'=1+1\n", ["Fish &amp; <b>chips</b>? / =1+1"]),
        ('question,min,max\nSteps?,"1,000","20,000"\nLitres?,0.5,2\n', ["Steps? (1000-20000)", "Litres? (0.5-2)"]),
        ("Frage;Min;Max\nSchritte?;1.000;20 000\nLiter?;0,5;2\n", ["Schritte? (1000-20000)", "Liter? (0.5-2)"]),
        ("question,range\nKeys?,1-15\n", ["Keys? (1-15)"]),
    ],
)  # fmt: skip
def test_tables_as_people_write_them(text, expected):
    assert cards(text, "list.csv") == expected


@pytest.mark.parametrize("words", ["TRUE/FALSE", "VRAI/faux", "Ja/nein", "Sí/No", "はい/いいえ", "x/", "1/0"])
def test_yes_and_no_are_read_in_five_languages(words):
    yes, no = words.split("/")
    assert cards(f"question;18+\nWhose bed?;{yes}\nWho snores?;{no}\n") == ["Whose bed? *", "Who snores?"]


def test_unknown_names_leave_the_column_that_reads_like_sentences_and_say_so():
    found = read("nr;sort;blurb;secs\n1;Truth;Whose hat is this?;0\n2;Dare;Sing us a song.;30\n")
    assert describe_cards(found) == ["Whose hat is this?", "Sing us a song."]
    assert "“blurb” was taken" in notices_text(found)
    assert "ignored: “nr”, “sort”, “secs”" in notices_text(found)


def test_a_card_whose_choices_sound_like_column_names_is_no_header():
    assert cards("Which seat?,Front,Back\nWhich deck?,Top,Bottom\n") == ["Which seat? / Front", "Which deck? / Top"]
    rows = "No,Blurb,Option 1,Option 2\n1,Which seat?,Front,Back\n"
    assert cards(rows) == ["Which seat? [Front|Back]"]


def test_bad_rows_are_named_and_cost_no_others():
    rows = [
        '"Who\nsnores?",no',
        "",
        "Who lies?,maybe",
        "Bath, or lake?,no",
        "x" * 301 + ",no",
        "Hot, or cold?",
        "Who hums?,",
    ]
    found = read("\n".join(["question,adult", *rows]))
    assert describe_cards(found) == ["Who snores?", "Who hums?"]
    assert [row.number for row in found.bad_rows] == [4, 5, 6, 7]
    assert "adult" not in found.bad_rows[0].fields
    assert found.bad_rows[1].fields == {"standard": "Bath, or lake?", "adult": "no"}
    assert found.bad_rows[2].fields["standard"] == "x" * 301


@pytest.mark.parametrize("row", ["Bath, or lake?", "Bath, or lake?,", "Bath, shower, or lake?,home"])
def test_a_comma_never_cuts_a_question_short(row):
    found = read(f"question,topic\nWho snores?,sleep\n{row}\nWho hums?,music\n")
    assert describe_cards(found) == ["Who snores?", "Who hums?"]
    assert found.bad_rows[0].fields["standard"] == row.partition("?")[0] + "?"


def test_a_number_that_reads_two_ways_is_a_bad_row():
    assert "could be 1234" in str(read("question;min;max\nSteps?;1;1.234\n").bad_rows[0])


def test_the_person_overrules_columns_marks_values_black_and_mends_rows():
    text = "question,answer,level,nsfw\nWho snores?,Who lies?,mild,no\nWhose bed?,,hot,no\nWho hums?,,mild,hm\n"
    mends = {2: {"standard": "Who hums?", "adult": "yes"}}
    found = cards(text, roles={"answer": ColumnRole.EXTENDED}, black={("level", "Hot")}, mends=mends)
    assert found == ["Who snores? / Who lies?", "Whose bed? *", "Who hums? *"]
    assert cards("Pets\tCars\nWho snores?\tWho lies?\n", header=False)[0] == "Pets / Cars"
    assert cards("Tea,Coffee\n", layout="lines") == ["Tea,Coffee"]
    with pytest.raises(PackError, match="The columns are “question”"):
        read(text, roles={"anser": ColumnRole.EXTENDED})


def test_the_first_card_with_a_question_is_kept_and_those_that_differ_are_reported_apart():
    found = read("question,back,adult\nWho snores?,Who lies?,\nWHO SNORES?,Whose bed?,x\nWho snores?,,\n")
    assert describe_cards(found) == ["Who snores? / Who lies? *"]
    assert "differ otherwise were left out, at: 3 (= 2)." in notices_text(found)
    assert "Repeats of earlier cards were left out, at: 4 (= 2)." in notices_text(found)


@pytest.mark.parametrize(
    ("names", "row"),
    [("Timestamp,Your name", "1/12/2026 10:00:00,Ann"), ("ID,Start time,Name", "1,1/12/26 10:00:00,Ann")],
)
def test_a_surveys_own_question_is_its_header_and_no_card(names, row):
    text = f"{names},What shall we ask?\n{row},Who snores?\n{row},Who lies?\n"
    assert cards(text, "responses.csv") == ["Who snores?", "Who lies?"]


def test_only_our_own_ids_count_and_they_keep_repeats_apart():
    ours = read("id,standard\nk1,Who snores?\nk2,Who snores?\n")
    assert [card.id for card in ours.pack.cards] == ["k1", "k2"]
    theirs = read("id,question\nk1,Who snores?\nk2,Who snores?\n")
    assert (len(theirs.pack.cards), theirs.identified) == (1, frozenset())


def test_the_kind_is_the_persons_then_the_ranges_and_else_suggested():
    ranged = read("question,min,max\nHow many keys?,1,9\n")
    assert (ranged.pack.kind, ranged.suggested_kind) == (Kind.NUMBER, None)
    counting = "How many keys?\nHow much tea?\nWho snores?\n"
    assert (read(counting).pack.kind, read(counting).suggested_kind) == (Kind.PERSONAL, Kind.NUMBER)
    assert read(counting, kind=Kind.NUMBER).pack.kind == Kind.NUMBER


def test_kahoots_template():
    answers = [f"Answer {n} - max 75 characters" for n in range(1, 5)]
    rows = [
        [],
        ["", "Quiz template"],
        ["", "Add questions, at least two answers, and a time limit."],
        [
            "",
            "Question - max 120 characters",
            *answers,
            "Time limit (sec) – 5, 10, 20",
            "Correct answer(s) - one or more",
        ],
        [1, "Which seat?", "Front", "Back", "", "", 20, "1,2"],
        [2, "Bedtime?", 9, 10.5, True, "", 20, 1],
        *([n, "", "", "", "", "", 20] for n in range(3, 101)),
    ]
    found = read(workbook(Sheet1=rows), "quiz.csv")
    assert (describe_cards(found), found.bad_rows) == (["Which seat? [Front|Back]", "Bedtime? [9|10.5|TRUE]"], ())
    assert "2–3, 7–104" in notices_text(found)


def test_every_sheet_is_read_and_a_bad_row_names_its_sheet():
    data = workbook(
        lambda *sheets: sheets[3].hide(),
        Mild=[["Question", "18+"], ["Who snores?", False], ["Who lies?", "hm"]],
        Empty=[],
        Notes=[["Saved on Friday"]],
        NSFW=[[], ["", "Whose bed?", "Whose sofa?"]],
    )
    found = read(data)
    assert describe_cards(found) == ["Who snores?", "Saved on Friday", "Whose bed? / Whose sofa? *"]
    assert str(found.bad_rows[0]).startswith("Row 3 of “Mild”")
    assert "“Notes” may hold only notes" in notices_text(found)
    assert "hidden sheet “NSFW”" in notices_text(found)


def test_a_flag_merged_down_several_rows_covers_them_all():
    rows = [["question", "adult"], ["Whose bed?"], ["Whose sofa?"], ["Who snores?"]]
    data = workbook(lambda sheet: sheet.merge_range("B2:B3", "yes"), Cards=rows)
    assert cards(data) == ["Whose bed? *", "Whose sofa? *", "Who snores?"]


def test_an_error_or_a_date_in_a_cell_is_never_read_as_nothing():
    def formulas(sheet):
        sheet.write_formula("B2", "=VLOOKUP(A2,Z:Z,1)", value="#N/A")
        sheet.write_formula("A4", '="Who "&"hums?"', value="Who hums?")
        sheet.write_formula("D4", "=1/0", value="#DIV/0!")

    rows = [["question", "adult", "range", "score"], ["Whose bed?"], ["Keys?", "", datetime.date(2026, 1, 15)]]
    found = read(workbook(formulas, Cards=rows))
    assert describe_cards(found) == ["Who hums?"]
    assert [row.number for row in found.bad_rows] == [2, 3]
    assert "Cell B2" in str(found.bad_rows[0])


def test_a_csv_that_a_spreadsheet_took_for_one_column_is_split_again():
    rows = ["question,adult", '"Tea, or not?",no', "Whose bed?,yes"]
    assert cards(workbook(Cards=[[row] for row in rows])) == ["Tea, or not?", "Whose bed? *"]
    saved = "".join('"' + row.replace('"', '""') + '"\n' for row in rows)
    assert cards(saved, "list.csv") == ["Tea, or not?", "Whose bed? *"]


def test_an_opendocument_spreadsheet():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = [("Question", "18+"), ("Whose bed?", "x")]
    table = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    content = f'<office:document-content><table:table table:name="A">{table}</table:table></office:document-content>'
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", content)
    assert cards(out.getvalue()) == ["Whose bed? *"]
