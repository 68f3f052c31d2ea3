"""Plain lines, Markdown, and the exports of Anki and Quizlet."""

import pytest

from tests.support.import_files import cards, describe_cards, notices_text, read

TWO = ["Tea, coffee, or neither?", "Be honest: who cuts your hair?"]


@pytest.mark.parametrize("name", ["", "list.txt", "list.csv", "list.md", "list.yaml", "list.json"])
@pytest.mark.parametrize(
    "markers",
    [("", ""), ("1. ", "2) "), ("1.", "2."), ("- ", "- "), ("* ", "+ "), ("• ", "•\t"), ("1.\t", "2.\t"),
     ("(1) ", "(2) "), ("Q1: ", "Q2: "), ("1 - ", "2 - "), ("a) ", "b) "), ("１．", "２．"),
     ("- [ ] ", "- [x] "), ("\t", "    "), ("1 ", "2 ")],
)  # fmt: skip
def test_numbers_and_bullets_are_removed_whatever_the_file_is_called(markers, name):
    assert cards("".join(f"{marker}{text}\n" for marker, text in zip(markers, TWO, strict=True)), name) == TWO


@pytest.mark.parametrize(
    "lines",
    [
        ["3 things you would grab in a fire", "1.5 litres or a pint?", "10 - 3 or 2 + 5?", "-5 degrees or 35?"],
        ["Tea, or coffee?", "Cats, or dogs?", "Sea, or hills?"],
        ["Tea,coffee or milk?"],
        ["Would you take $1,000 now?", "Could you walk 10,000 steps?"],
        ["Plutôt mer ; plutôt montagne ?", "Sucré; salé ?"],
        ["Be honest: who snores?", "Quick: what is in your pocket?"],
        ["At 3 a.m., who do you call?", "Pens, inks, etc., or a laptop?"],
        ['"Yes", or "no"?', '"Later" means when?'],
        ["[Easy] Who snores?", "[Hard] Who lies?"],
        ["{name}, who do you trust?", "#1 on your list?"],
        ["Tea", "No", "Text, or call?", "What next"],
    ],
)
@pytest.mark.parametrize("name", ["", "list.csv"])
def test_punctuation_inside_a_sentence_separates_nothing(lines, name):
    assert cards("\n".join(lines), name) == lines


def test_a_terminals_colours_hide_no_number():
    assert cards("1. Who snores?\n\x1b[32m2. Who lies?\x1b[0m") == ["Who snores?", "Who lies?"]


def test_a_repeat_is_reported_with_its_line():
    found = read("Who snores?\n\nWho lies?\nWHO  snores?\n")
    assert describe_cards(found) == ["Who snores?", "Who lies?"]
    assert "4 (= 1)" in notices_text(found)


def test_a_numbered_lists_titles_are_groups_and_its_wrapped_lines_are_joined():
    found = read("Party night\n\n1. Who would you call\n   from prison?\n2. Who snores?\n\nNSFW:\n3. Whose bed?\n")
    assert describe_cards(found) == ["Who would you call from prison?", "Who snores?", "Whose bed? *"]
    assert [card.tags for card in found.pack.cards] == [("party night",), ("party night",), ()]
    assert "left out" not in notices_text(found)


def test_one_column_saved_by_a_spreadsheet_loses_its_header_and_quotes():
    text = 'Questions\nWho snores?\n"Tea, or ""coffee""?"\n"Who\nlies?"\nBath, or lake?\n'
    assert cards(text, "list.csv") == ["Who snores?", 'Tea, or "coffee"?', "Who lies?", "Bath, or lake?"]


def test_a_line_after_a_cell_of_two_lines_has_the_number_that_the_spreadsheet_shows():
    assert [row.number for row in read('"Who\nlies?"\n' + "x" * 301, "list.csv").bad_rows] == [2]


NOTES = """---
tags:
- party
---
# For the train

Some prose. Is it a card? It is not.

- [Warm](#warm)
- <https://example.org/more>

## Warm

1. Who takes the **window** seat?
2. Have you read [the timetable](https://example.org)<br>or `guessed`?
    - And who is <your name> to you?
3. Name a stop you slept
   through &amp; regretted.

   A remark about that one.

```
- code
```

## 18+

### Late

* [x] Whose berth?
"""


@pytest.mark.parametrize("name", ["notes.md", ""])
def test_markdowns_list_items_are_its_cards(name):
    found = read(NOTES, name)
    assert describe_cards(found) == [
        "Who takes the window seat?",
        "Have you read the timetable or guessed?",
        "And who is <your name> to you?",
        "Name a stop you slept through & regretted.",
        "Whose berth? *",
    ]
    assert "at: 1–5, 7, 9–10, 20, 22–24." in notices_text(found)
    assert found.facets[0].counts == {"Warm": 4, "Late": 1}


def test_a_markdown_table_is_read_like_any_other():
    text = "# Quiz\n\n| Question | Back | 18+ |\n|---|:-:|---|\n| A \\| *B*? | Why? | x |\n| Who? | | |\n"
    assert cards(text) == ["A | B? / Why? *", "Who?"]


def test_markdown_with_no_list_is_a_question_a_line():
    assert cards("# Mine\n\nWho snores?\n\nWho lies?\n", "mine.md") == ["Who snores?", "Who lies?"]


def test_ankis_markup_goes_where_its_header_says_so():
    rows = 'Fish &amp; <i>chips</i>?\tWho<br>pays?<img src="a.png">\tfood pub\n"A ""real"" meal?"\t<div>When?</div>\t\n'
    found = read("#separator:tab\n#html:true\n#tags column:3\n" + rows)
    assert describe_cards(found) == ["Fish & chips? / Who pays?", 'A "real" meal? / When?']
    assert "Pictures and sounds" in notices_text(found)
    assert cards("#separator:tab\n#html:false\nIs <b> bold?\tOr &amp;?\n") == ["Is <b> bold? / Or &amp;?"]


def test_ankis_own_columns_are_no_sides_and_its_tags_can_make_cards_black():
    head = "#separator:Semicolon\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n#tags column:6\n"
    text = head + "f8Jk;Basic;Pub;Who snores?;Who lies?;mild\nzz9P;Basic;Pub;Whose bed?;;late spicy\n"
    assert cards(text, black={("tags", "spicy")}) == ["Who snores? / Who lies?", "Whose bed? *"]


@pytest.mark.parametrize(("between", "after"), [("\t", "\n"), (",", "\n"), ("\t", ";"), (",", ";"), ("\t", "\n\n")])
def test_quizlets_separators_are_worked_out(between, after):
    text = f"Who snores?{between}Who lies?{after}first pet{between}first car{after}"
    assert cards(text) == ["Who snores? / Who lies?", "first pet / first car"]


@pytest.mark.parametrize("between", ["\t", ",", "::", " :: ", " - ", " = ", "=>", " -> ", "@@", "~~", " → ", "|"])
@pytest.mark.parametrize("after", ["\n", "\n\n", ";", ";;", "###", " // ", "\n%%\n", "$$$$#\n"])
@pytest.mark.parametrize("closed", [True, False])
def test_quizlets_custom_separators_are_worked_out(between, after, closed):
    pairs = [("Who snores?", "Who lies?"), ("first pet", "first car"), ("T-shirt size", "well-known secret")]
    text = after.join(map(between.join, pairs)) + after * closed
    assert cards(text) == [" / ".join(pair) for pair in pairs]


@pytest.mark.parametrize("between", ["-", ":", "/", "=", " / "])
def test_a_lone_mark_after_every_question_separates_sides(between):
    text = f"Who snores?{between}Who lies?\nTea-time when?{between}And/or where?"
    assert cards(text) == ["Who snores? / Who lies?", "Tea-time when? / And/or where?"]


@pytest.mark.parametrize("between", ["\t", "::"])
def test_a_side_may_run_over_lines_where_cards_have_a_separator_of_their_own(between):
    text = f"Who snores?{between}Who lies\nthe most?###first pet{between}first car###"
    assert cards(text) == ["Who snores? / Who lies the most?", "first pet / first car"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Be honest - who snores?", "Quick - what is in your pocket?"],
        ["Does money = happiness?", "Is 2 + 2 = 5?"],
        ["Never have I ever - skied", "Never have I ever - lied"],
        ["Tea / coffee", "Cats / dogs"],
        ["T-shirt size", "ice-cream flavour"],
        ["Who wrote std::map?", "Who snores?"],
        ["Seen https://a.example yet?", "Is https://b.example yours?"],
        ["Who knows C++ best?", "Why is C++ hard?"],
        ["first pet - first car"],
        ["Who snores? #sleep", "Who lies? #trust"],
        ["Who snores? @ana", "Who lies? @bo"],
        ["Who snores? > mild", "Who lies? > spicy"],
        ["Who snores? :)", "Who lies? :D"],
        ["Who snores? :-)", "Who lies? :-P"],
        ["Your favourite film - and why", "Your worst holiday - so far"],
        ["Describe your day — in three words", "Name a hero — living or dead"],
        ["If x <= 3, who?", "If y <= 4, what?"],
        ["Who is <<late>> most?", "Who is <<early>> most?"],
    ],
)
def test_symbols_in_ordinary_lines_are_not_taken_for_quizlets(lines):
    assert cards("\n".join(lines)) == lines


@pytest.mark.parametrize("rule", ["=====", "---", "###"])
def test_rules_between_a_lists_sections_do_not_make_each_section_one_card(rule):
    sections = [f"Round {n} => level {n}\nWho snores on day {n}?\nWho lies on day {n}?" for n in range(3)]
    found = cards(f"\n{rule}\n".join(sections))
    assert {"Who snores on day 1?", "Who lies on day 2?"} <= set(found)


def test_a_table_with_symbols_in_one_cell_keeps_its_rows():
    assert cards("Who?\tWhy std::map?\nWhen?\tWhere?") == ["Who? / Why std::map?", "When? / Where?"]


def test_one_second_side_in_a_long_list_is_found():
    lines = [f"Who is number {n}?" for n in range(3000)]
    assert cards("\n".join([*lines, "Last one\tIts back"]))[-2:] == ["Who is number 2999?", "Last one / Its back"]


@pytest.mark.parametrize(
    "text",
    [
        "#separator:Semicolon;;\n#html:true;;\nSo <b>who</b>?;Since when?;",
        "#separator:;;\n#html:true;\nSo <b>who</b>?;Since when?",
        '"#separator:;";\n#html:true;\nSo <b>who</b>?;Since when?',
        "#separator:Comma,,\n#html:true,,\n#tags column:1,,\npub,So <b>who</b>?,Since when?",
        "#separator:tab\t\n#html:true\t\nSo <b>who</b>?\tSince when?",
        "#separator:tab,\n#html:true,\nSo <b>who</b>?,Since when?",
        "sep=;\n# Saved on Friday;\n;\n#separator:Semicolon;\nSo who?;Since when?",
        "```\n#separator:Semicolon;\nSo who?;Since when?\n```",
        "#separator:Semikolon\nSo who?;Since when?",
    ],
)
def test_ankis_settings_may_be_padded_by_a_spreadsheet(text):
    assert cards(text) == ["So who? / Since when?"]


@pytest.mark.parametrize("settings", ["#separator:tab\n", ""])
def test_ankis_cloze_and_sound_marks_are_removed(settings):
    found = read(settings + "Seen {{c1::Paris::a city}}? [sound:a.mp3]\tWhen?\n{{c1::Tea {{c2::now}}}}?\t[sound:b.mp3]")
    assert describe_cards(found) == ["Seen Paris? / When?", "Tea now?"]
    assert "cloze marks" in notices_text(found)
    assert cards(settings + "Seen {{c1::Paris}}?\nSeen {{c1::Rome}}?") == ["Seen Paris?", "Seen Rome?"]


@pytest.mark.parametrize(
    "pairs",
    [
        [("first pet", "a cat, a dog, or a fish"), ("first car", "small, red")],
        [("first pet", "a cat, mostly asleep."), ("first car", "it never started.")],
        [("Who snores?", "Who lies, and why?"), ("Tea, or coffee?", "Milk?")],
        [("colours", "red,green,blue"), ("pets", "cats"), ("walk", "10,000 steps a day"), ("cars", "vans")],
    ],
)
@pytest.mark.parametrize("after", ["\n", ";"])
def test_a_comma_inside_a_quizlet_definition_does_not_cut_it_short(pairs, after):
    assert cards(after.join(map(",".join, pairs))) == [" / ".join(pair) for pair in pairs]
