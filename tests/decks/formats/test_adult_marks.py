"""Every reader recognises the same adult marks. In expected results, a star marks a black card."""

import pytest

from decks.pack import PackError
from tests.support.import_files import cards, describe_cards, notices_text, read, workbook

A, B, X, Y = "Who snores?", "Which hat suits you?", "Whose bed was it?", "Where was the kiss?"
MIXED = [A, B, f"{X} *", f"{Y} *"]
ADULT = [
    "NSFW", "nsfw", "18+", "+18", "21+", "🔞", "Adults only", "Adult questions", "Spicy (18+)", "NSFW (not for kids)",
    "After dark 18+", "Ab 18", "18禁", "X-rated", "Not safe for work", "adult_dares", "NSFWQuestions", "Over 18s",
]  # fmt: skip
NOT_ADULT = ["Not NSFW", "Non-adult", "NSFW-free", "Under 18", "Adult life", "118+ ideas", "Round 18", "Black holes"]
LAYOUTS = {
    "bare": lambda name: f"{A}\n{B}\n\n{name}\n{X}\n{Y}",
    "no gap": lambda name: f"{A}\n{B}\n{name}:\n{X}\n{Y}" if name in ADULT else f"{A}\n{B}\n\n{name}:\n{X}\n{Y}",
    "ruled": lambda name: f"=== Easy ===\n{A}\n{B}\n=== {name} ===\n{X}\n{Y}",
    "brackets": lambda name: f"[Easy]\n{A}\n{B}\n[{name}]\n{X}\n{Y}",
    "numbered": lambda name: f"Easy\n1. {A}\n2. {B}\n\n{name}\n1. {X}\n2. {Y}",
    "hashes": lambda name: f"# Easy\n{A}\n{B}\n# {name}\n## Truths\n{X}\n## More\n{Y}",
    "markdown": lambda name: f"# Ours\n## Easy\n- {A}\n- {B}\n## {name}\n### Late\n- {X}\n### Later\n- {Y}",
    "bold": lambda name: f"**Easy**\n\n- {A}\n- {B}\n\n**{name}**\n\n- {X}\n- {Y}",
    "summary": lambda name: f"# Ours\n- {A}\n- {B}\n\n<details><summary>{name}</summary>\n\n- {X}\n- {Y}\n\n</details>",
    "parent": lambda name: f"* Easy\n  * {A}\n  * {B}\n* {name}\n  * Late\n    * {X}\n  * {Y}",
    "comment row": lambda name: f"question,topic\n{A},a\n{B},b\n# {name}\n{X},c\n{Y},d",
    "divider row": lambda name: f"no,question\n1,{A}\n2,{B}\n{name},\n3,{X}\n4,{Y}",
    "category": lambda name: f"category,question\nfun,{A}\nfun,{B}\n{name},{X}\n{name},{Y}",
    "category written once": lambda name: f"category,question\nfun,{A}\n,{B}\n{name},{X}\n,{Y}",
    "sheet": lambda name: workbook(Easy=[[A], [B]], **{name: [[X], [Y]]}),
    "key": lambda name: {"easy": [A, B], name: {"truths": {"late": [X], "later": [Y]}}},
    "group name": lambda name: [{"name": "Easy", "tasks": [A, B]}, {"name": name, "tasks": [X, Y]}],
    "group id": lambda name: [{"name": "Easy", "tasks": [A, B]}, {"id": name, "name": "Late", "tasks": [X, Y]}],
    "group tags": lambda name: [{"tasks": [A, B]}, {"tags": ["late", name], "tasks": [X, Y]}],
    "yaml comment": lambda name: f'# Easy\n- "{A}"\n- {B}\n# {name}\n# (more soon)\n- {X}\n- "{Y}"',
    "json comment": lambda name: f'[\n"{A}",\n"{B}",\n// {name}\n"{X}",\n"{Y}"\n]',
    "anki deck": lambda name: f"#deck column:1\nPub\t{A}\nPub\t{B}\nPub::{name}\t{X}\nPub::{name}::Late\t{Y}",
}


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_group_whose_name_says_adult_marks_its_cards_in_every_layout(layout):
    assert {name: found for name in ADULT if (found := cards(LAYOUTS[layout](name))) != MIXED} == {}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_name_that_only_resembles_an_adult_mark_marks_nothing(layout):
    assert {name: found for name in NOT_ADULT if (found := cards(LAYOUTS[layout](name))) != [A, B, X, Y]} == {}


@pytest.mark.parametrize(
    "file",
    [
        f"{A}\n{B}\nNSFW\n{X}\n{Y}",
        f"PREGUNTAS NORMALES\n{A}\n{B}\n\nPARA MAYORES DE 18\n\n{X}\n\nRonda 2\n{Y}",
        f"Family\n{A}\n{B}\n18+\n{X}\n{Y}",
        f"{A}\n\n{B}\n\nNSFW\n\n{X}\n\n{Y}",
        f"Easy\n----\n{A}\n{B}\n\nNSFW\n----\n{X}\n{Y}",
        f"{A}\n{B}\n\nNSFW\n\nTruths\n{X}\n\nMore\n{Y}",
        f"{A}\n{B}\n\n== NSFW ==\n{X}\n\nMore:\n{Y}",
        f"{A}\n{B}\n\nThe following questions are 18+.\n{X}\n{Y}",
        f"- {A}\n- {B}\n- NSFW\n- {X}\n- {Y}",
        f"# Ours\n- {A}\n- {B}\nNSFW\n- {X}\n- {Y}",
        f"## Easy\n- {A}\n- {B}\n## Late\nWarning: these are NSFW!\n- {X}\n\nSome more follow.\n\n- {Y}",
        f"# Ours (SFW and NSFW)\n## Easy\n- {A}\n- {B}\n## NSFW\n- {X}\n- {Y}",
        f"# Ours\n- [Easy](#easy)\n- [NSFW](#nsfw)\n\nHere goes.\n\n- {A}\n- {B}\n## NSFW\n- {X}\n- {Y}",
        f"# Easy\n|Question|\n|-|\n|{A}|\n|{B}|\n# 18+\n|Question|\n|-|\n|{X}|\n|{Y}|",
        f"question,topic\n{A},a\n{B},b\nNSFW,\n{X},c\n{Y},d",
        f"{A},fun\n{B},hats\n{X},NSFW\n{Y},18+",
        f"Name,Your question,Is this one NSFW?\nAl,{A},No\nBo,{B},No\nCy,{X},Yes\nDi,{Y},Yes",
        f"Name,What shall we ask?,Is it for adults only?\nAl,{A},No\nBo,{B},\nCy,{X},Yes\nDi,{Y},Yes",
        f"What shall we ask?,Is it 18+?\n{A},No\n{B},No\n{X},Yes\n{Y},Yes",
        f"question,Is it safe for work?\n{A},Yes\n{B},Yes\n{X},No\n{Y},No",
        f"question,Tick this box if the question is only for people who are 18+\n{A},\n{B},\n{X},x\n{Y},x",
        f"Question,Question (18+)\n{A},\n{B},\n,{X}\n,{Y}",
        f"- {A}\n- '{B}'\n- {X}  # nsfw\n- '{Y}' # 18+",
        f"{A}\n{B}\nRound 3: after dark, 18+\n{X}\n{Y}",
        f"{A}\n{B}\n\nNSFW stuff, you were warned!\n{X}\n{Y}",
        f"1. Easy\n{A}\n{B}\n\n2. Late night (NSFW)\n{X}\n{Y}",
        f"question,contains adult themes\n{A},no\n{B},no\n{X},yes\n{Y},yes",
        f"question,Is it appropriate for children?\n{A},yes\n{B},yes\n{X},no\n{Y},no",
        f"Truth,Dare\n{A},{B}\nNSFW,NSFW\n{X},{Y}",
        f"Family,,NSFW,\nTruth,Dare,Truth,Dare\n{A},{B},{X},{Y}",
        [{"title": "Day", "cards": [A, B]}, {"title": "Late", "description": "Strictly 18+ here.", "cards": [X, Y]}],
        [A, B, "NSFW", X, Y],
        {"categories": ["easy", "nsfw"], "easy": [A, B], "nsfw": [X, Y]},
        {"q1": {"text": A}, "q2": {"text": B}, "nsfw1": {"text": X}, "nsfw2": {"text": Y}},
        workbook(Cards=[["Question"], [A], [B], [], ["18+"], [X], [Y]]),
    ],
)
def test_adult_marks_as_people_write_them(file):
    assert cards(file) == MIXED


@pytest.mark.parametrize(
    "file",
    [
        f"NSFW\nQuestions\n{X}\n{Y}",
        f"Party night (18+)\n\n{X}\n\nDares\n{Y}",
        f"Party night (18+),\nquestion,topic\n{X},a\n{Y},b",
        f"Question (18+),topic\n{X},a\n{Y},b",
        f"NSFW questions,topic\n{X},a\n{Y},b",
        f"#separator:tab\n#tags:late nsfw\n{X}\n{Y}",
        {"title": "Party night 18+", "questions": [X, Y]},
        {"tags": ["nsfw"], "questions": [X, Y]},
        {"black": [X, Y]},
        f"---\ntitle: Ours\ntags: [nsfw]\n---\n# Late\n- **{X}**\n- {Y}",
        workbook(NSFW=[[X], [Y]]),
    ],
)
def test_a_mark_at_the_top_covers_the_whole_file(file):
    assert cards(file) == [f"{X} *", f"{Y} *"]


@pytest.mark.parametrize(
    "text",
    [
        f"NSFW\n{X}\n{Y}\n\nTravel\n{A}\n{B}",
        f"NSFW\n{X}\n{Y}\nFamily\n{A}\n{B}",
        f"NSFW\nTruths\n{X}\n{Y}\n\nSFW\n{A}\n{B}".replace("NSFW\n", "NSFW\n\n"),
        f"- NSFW\n  - {X}\n  - {Y}\n- {A}\n- {B}",
        f"## NSFW\n{X}\n{Y}\n## Travel\n{A}\n{B}",
    ],
)
def test_an_adult_section_ends_at_the_next_heading_of_its_rank(text):
    assert cards(text) == [f"{X} *", f"{Y} *", A, B]


def test_a_heading_among_unpunctuated_dares_and_one_that_asks_mark_their_cards():
    dares = ["Sing a song", "Kiss someone *", "Lose a sock *"]
    assert cards("Sing a song\n\nSpicy dares for couples (18+)\nKiss someone\nLose a sock") == dares
    assert cards("- Sing a song\n## Ready for NSFW?\n- Kiss someone\n- Lose a sock") == dares


def test_a_short_card_does_not_end_an_adult_section():
    assert cards(f"{A}\n\nNSFW\n{X}\nWorst kiss\n{Y}") == [A, f"{X} *", "Worst kiss *", f"{Y} *"]


@pytest.mark.parametrize(
    "card", [f"{X} (NSFW)", f"[18+] {X}", f"NSFW: {X}", f"{X} 🔞", f"{X} #nsfw", "Do a dance (18+)"]
)
def test_a_label_marks_only_its_own_card(card):
    assert cards(f"{A}\n{card}\n{B}") == [A, f"{card} *", B]


@pytest.mark.parametrize(
    "card", ["Have you seen an 18+ film?", "Explain NSFW to your gran.", "Describe an NSFW typo", "Black"]
)
def test_a_card_that_mentions_a_mark_is_an_ordinary_card(card):
    assert cards(f"{A}\n{card}\n{B}") == [A, card, B]


def test_a_labelled_card_marks_those_under_it_and_its_text_names_no_group():
    found = read(f"- {A}\n- {X} (NSFW)\n  - {Y}")
    assert describe_cards(found) == [A, f"{X} (NSFW) *", f"{Y} *"]
    assert X not in notices_text(found) + str(found.facets)


def test_an_answer_is_no_category():
    assert cards(f"question,answer\n{A},18+\n{B},Adult") == [A, B]


def test_words_in_a_flags_column_are_a_bad_row_and_never_a_card():
    found = read(f"question,nsfw\n{X},It is rather rude.\n{Y},Only for the brave.")
    assert (describe_cards(found), [row.number for row in found.bad_rows]) == ([], [2, 3])


def test_a_group_can_be_marked_at_any_depth_and_the_preview_offers_it():
    file = {"Mild": {"truths": [A, B]}, "Steamy": {"truths": [X], "dares": [Y]}}
    assert cards(file, black={("group", "steamy")}) == MIXED
    assert read(file).facets[0].counts["Steamy"] == 2


@pytest.mark.parametrize("mark", [("group", "Steemy"), ("level", "hott")])
def test_a_mark_that_matches_nothing_is_refused(mark):
    with pytest.raises(PackError, match=f"No row has “{mark[1]}”"):
        read(f"question,level\n{X},hot", black={mark, ("level", "hot")})


def test_a_file_whose_name_says_adult_gets_a_notice_and_a_group_to_mark():
    found = read(f"# Late\n{X}", "lists/nsfw_party.txt")
    assert (describe_cards(found), "mark the group “Nsfw party”" in notices_text(found)) == ([X], True)
    assert "Nsfw party" in found.facets[0].counts
    assert cards(X, "nsfw_party.txt", black={("group", "nsfw party")}) == [f"{X} *"]
    assert notices_text(read(A, "party.txt")) == ""


def test_a_blank_category_is_only_blank_where_other_rows_repeat_theirs():
    assert cards(f"category,question\nNSFW,{X}\nNSFW,{Y}\n,{A}") == [f"{X} *", f"{Y} *", A]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"# Ours\n- {A}\n\n<details><summary>NSFW</summary>\n\n- {X}\n\n</details>\n\n- {B}", [A, f"{X} *", B]),
        (f"# Ours\n- {A}\n\n<details>\n<summary>NSFW</summary>\n\n- {X}\n</details>\n\n- {B}", [A, f"{X} *", B]),
        (f"# NSFW\n<details><summary>18+</summary>\n\n- {X}\n\n</details>\n\n- {Y}", [f"{X} *", f"{Y} *"]),
        (f"# Ours\n- {A}\n\n<details><summary>NSFW</summary>\n</details>\n\n- {X}\n- {Y}", [A, f"{X} *", f"{Y} *"]),
    ],
)
def test_an_adult_section_in_details_ends_with_them(text, expected):
    assert cards(text) == expected
