"""Lists and columns are classified by their content before their names."""

import pytest

from decks.formats.rows import ColumnRole
from tests.support.import_files import cards, describe_cards, notices_text, read, workbook

A, B, C, D = "Where do you nap?", "Sing us a short song.", "Who snores the most?", "Hop on one leg for a round."


@pytest.mark.parametrize("key", ["topics", "themes", "categories", "tags", "hints", "notes", "answers", "options", "x"])
def test_the_only_list_of_sentences_is_the_cards_whatever_its_key(key):
    assert cards({"languages": ["en", "fr"], key: [A, B]}) == [A, B]
    assert cards({"data": {key: [{"body": A}, {"body": B}]}}) == [A, B]


def test_lists_of_questions_under_a_name_for_categories_are_cards_beside_others():
    assert cards({"topics": [A, C], "dares": [B], "hints": ["Have you tried guessing?"]}) == [A, C, B]
    assert cards({"levels": [{"name": "One", "topics": [A, B]}, {"name": "Two", "topics": [C]}]}) == [A, B, C]
    assert cards({"categories": ["Never have I ever", "Who is most likely"], "questions": [A]}) == [A]


@pytest.mark.parametrize(
    "header",
    ["Truth,Dare", "Mild,Bold", "Questions,Dares", "Question 1,Question 2", "Easy questions,Hard questions",
     "Never have I ever,Would you rather", "Wahrheit,Pflicht"],
)  # fmt: skip
def test_columns_of_sentences_under_category_names_are_all_cards(header):
    rows = [header.split(","), [A, B], [C, D], ["", "Hum until we guess it."]]
    expected = [A, B, C, D, "Hum until we guess it."]
    assert cards("\n".join(map(",".join, rows))) == cards(workbook(Cards=rows)) == expected


def test_usual_category_names_are_a_header_however_short_the_cards():
    assert cards(f"Truth,Dare\nFirst pet,Hum\n{A},{B}") == ["First pet", "Hum", A, B]
    assert cards(f"Truth,Dare\n,{B}\n,{D}") == cards(f"Dare\n{B}\n{D}") == [B, D]


def test_a_tab_inside_one_cell_does_not_change_the_separator():
    text = f"Name,Got one?,Is it 18+?\nAl,Who\tElse?,No\nBo,{C},Yes\nCy,{A},No"
    assert cards(text) == ["Who Else?", f"{C} *", A]


def test_a_column_of_cards_is_a_group():
    assert cards(f"Family,NSFW\n{A},{B}\n{C},{D}") == [A, f"{B} *", C, f"{D} *"]
    text = f"No,Truth,Dare\n1,{A},{B}\n2,{C},{D}"
    assert cards(text, black={("group", "Dare")}) == [A, f"{B} *", C, f"{D} *"]
    assert cards(text, roles={"Dare": ColumnRole.EXTENDED}) == [f"{A} / {B}", f"{C} / {D}"]
    assert cards(text, roles={"Dare": ColumnRole.STANDARD}) == [B, D]


def test_a_bad_cell_among_columns_of_cards_is_mended_alone():
    text = f"Truth,Dare\n{A},{'Hop ' * 80}.\n{C},{D}"
    (bad,) = read(text).bad_rows
    assert cards(text, mends={bad.index: {"standard": B, "adult": "no"}}) == [A, B, C, D]


@pytest.mark.parametrize(
    "header",
    ["Riddle,Solution", "question_en,question_fr", "English,French", "Icebreaker,Follow-up", "Question,Forfeit"],
)
def test_answers_and_translations_are_no_further_cards(header):
    assert cards(f"{header}\n{A},{B}\n{C},{D}") == [A, C]


PROMPTS, ANSWERS = ["What ruined the picnic?", "My bag smells of _."], ["A damp sandwich.", "Wasps."]


@pytest.mark.parametrize(
    "file",
    [
        {"black": PROMPTS, "white": ANSWERS},
        {"whiteCards": ANSWERS, "blackCards": [{"text": text, "pick": 1} for text in PROMPTS]},
        [{"name": "Base", "white": [{"text": text} for text in ANSWERS], "black": [{"text": t} for t in PROMPTS]}],
        {"cards": {"white_cards": ["Wasps", "Rain"], "black_cards": PROMPTS}},
        "## Black cards\n- {}\n- {}\n## White cards\n- {}\n- {}".format(*PROMPTS, *ANSWERS),
        "Black,White\n{0},{2}\n{1},{3}".format(*PROMPTS, *ANSWERS),
        "type,text\nblack,{}\nblack,{}\nwhite,{}\nwhite,{}".format(*PROMPTS, *ANSWERS),
        workbook(Black=[[text] for text in PROMPTS], White=[[text] for text in ANSWERS]),
    ],
)
def test_a_black_list_beside_a_white_one_holds_prompts(file):
    found = read(file)
    assert (describe_cards(found), "white ones were left out" in notices_text(found)) == (PROMPTS, True)


def test_prompts_in_an_adult_pack_stay_black():
    assert cards({"name": "NSFW pack", "black": PROMPTS, "white": ANSWERS}) == [f"{text} *" for text in PROMPTS]


def test_white_cards_that_ask_questions_are_family_cards_beside_adult_ones():
    assert cards({"white": [A], "black": [C]}) == [A, f"{C} *"]
    assert cards(f"colour,question\nwhite,{A}\nblack,{C}") == [A, f"{C} *"]


@pytest.mark.parametrize(
    "text",
    [
        f"Your name,What should we ask?\nAl,{A}\nBo,{C}",
        f"Email,What is your name?,Which question shall we ask?\na@example.org,Al,{A}\nb@example.org,Bo,{C}",
        f"Entry,Got one for us?\n1,{A}\n2,{C}",
        f"Timestamp,Got one for us?,Anything else?\n1/2/26,{A},Thanks for doing this.\n1/3/26,{C},See you all there.",
        f"Question,Wording\n1,{A}\n2,{C}",
        f"Respondent,{A},{C}\n1,Sofa,Dad\n2,Train,Me",
        f"Timestamp,{A},{C}\n1/2/26,On the sofa after lunch.,My dad does by far.\n1/3/26,Only on long trains.,I do.",
    ],
)
def test_a_header_may_be_a_question(text):
    assert cards(text) == [A, C]


def test_a_survey_whose_header_has_only_questions():
    found = read(f"{A},{C},Tea?\nSofa,Dad,Yes\nTrain,Me,No")
    assert (describe_cards(found), "survey" in notices_text(found)) == ([A, C, "Tea?"], True)


@pytest.mark.parametrize("text", [f"Truth,{A}\nTruth,{C}", f"1,{A}\n2,{C}", f"{A},3\n{C},4", f"Name,{A}\nTime,{C}"])
def test_a_first_row_like_the_others_is_a_card(text):
    assert [card.standard.text for card in read(text).pack.cards] == [A, C]


def test_a_heading_called_thanks_is_a_topic_like_any_other():
    prompt = "Name someone you never thanked."
    assert cards(f"# Ours\n## Sleep\n- {A}\n- {B}\n- {C}\n## Thanks\n- {prompt}") == [A, B, C, prompt]
    assert cards(f"Sleep\n{A}\n{B}\n{C}\n\nThanks\n{prompt}") == [A, B, C, prompt]
