"""Every reader leaves out or refuses what is not a card, and loses nothing from ordinary lists."""

import json
from pathlib import Path

import pytest

from decks import starter
from decks.formats import writers
from decks.pack import PackError
from tests.support.import_files import cards, describe_cards, notices_text, read, workbook

A, B, C = "Where do you nap?", "Which pet suits you?", "Who snores?"
CHOSEN = [f"{A} [Sofa|Train]", f"{B} [Cat|Dog|None]"]


@pytest.mark.parametrize(
    "file",
    [
        f"{A}\na) Sofa\nb) Train\n{B}\na) Cat\nb) Dog\nc) None",
        f"1. {A}\nA. Sofa\nB. Train\nAnswer: A\n\n2. {B}\nA. Cat\nB. Dog\nC. None\nCorrect answer: C",
        f"Q1: {A}\n\t(a) Sofa\n\t(b) Train\nQ2: {B}\n\t(a) Cat\n\t(b) Dog\n\t(c) None",
        f"{A}\nA: Sofa\nB: Train\n\n{B}\nA: Cat\nB: Dog\nC: None",
        f"{A}\na) Sofa  b) Train\n{B}\na) Cat b) Dog c) None",
        f"{A}\n1. Sofa\n2. Train\n\n{B}\n1. Cat\n2. Dog\n3. None",
        f"1. {A}\n- Sofa\n- Train\n2. {B}\n- Cat\n- Dog\n- None",
        f"{A}\n  Sofa\n  Train\n{B}\n  Cat\n  Dog\n  None",
        f"# Quiz\n1. **{A}**\n   a) Sofa\n   b) Train\n2. {B}\n\n   a) Cat\n   b) Dog\n   c) None",
        f"# Quiz\n- {A}\n  - [x] Sofa\n  - [ ] Train\n- {B}\n  1. Cat\n  2. Dog\n  3. None",
        f"### 1. {A}\n- A) Sofa\n- B) Train\n### 2. {B}\n- A) Cat\n- B) Dog\n- C) None",
        f"**{A}**\n\n- Sofa\n- Train\n\n**{B}**\n\n- Cat\n- Dog\n- None",
        [A, "a) Sofa", "b) Train", B, "a) Cat", "b) Dog", "c) None"],
        workbook(Quiz=[[row] for row in (A, "a) Sofa", "b) Train", B, "a) Cat", "b) Dog", "c) None")]),
    ],
)
def test_options_under_a_question_become_its_choices(file):
    assert cards(file) == CHOSEN


def test_too_many_options_make_a_bad_row():
    found = read("\n".join([A, *(f"{letter}) Bed {letter}" for letter in "abcdefg"), B]))
    assert (describe_cards(found), [row.number for row in found.bad_rows]) == ([B], [1])


@pytest.mark.parametrize(
    "file",
    [
        f"{A}\n12\n{B}\n1,500\n{C}\n3.5",
        f"Q: {A}\nA: On trains\nQ: {B}\nA: A cat\nQ: {C}\nA: Dad",
        f"{A}\nAnswer: Sofa\n{B}\n{C}",
        f"[\n{A}\n{B}\n{C}\n];".replace("[", "questions = [", 1),
        f"<ul>\n{A}\n<br>\n{B}\n{C}\n</ul>\nhttps://example.org/more",
        f'TEXT = """\n{A}\n{B}\n{C}\n"""',
        f"Our list\n\nSleep\n{A}\n{B}\n\nNights\n{C}",
        f"# Ours\n- {A}\n- {B}\n- {C}\n## 🤝 How to contribute\n1. Fork it.\n2. Add yours.\n## License\n- MIT",
        f"# Ours\n## How to play\n1. Sit in a ring.\n2. Take turns.\n## Questions\n- {A}\n- {B}\n- {C}",
        f"# Ours\n## Install\n- Clone\n- Build\n- Run\n- Open\n## Usage\n- {A}\n- {B}\n- {C}",
        f"{A}\n{B}\n{C}\n\nContributing\nFork this repository\nOpen a pull request",
        f"question,topic\n{A},x\n{B},y\n42,\n{C},z",
        f"# Ours\n- {A}\n- {B}\n- {C}\n## Adding your own\n1. Fork this repository\n2. Open a pull request",
        f"{A}\n{B}\n}}\nconsole.log(all);\n{C}",
        [A, 7, B, "</div>", C],
        workbook(Cards=[["#separator:tab"], ["#html:false"], [A], [B], [C]]),
    ],
)
def test_what_is_no_card_is_left_out_and_reported(file):
    found = read(file)
    assert (describe_cards(found), found.bad_rows) == ([A, B, C], ())
    assert "were left out, at:" in notices_text(found)


@pytest.mark.parametrize(
    "file",
    [
        f"- From [a blog](https://example.org)\n  - {A}\n- Credit: my aunt and uncle\n  - {B}\n- Work\n  - {C}",
        f"Sleep\n\t{A}\nAnimals we have known\n\t{B}\n\t{C}",
        f"Sleep:\n{A}\n{B}\n\nLate nights:\n{C}",
    ],
)
def test_a_heading_is_no_card_and_as_a_tag_is_not_reported(file):
    found = read(file)
    assert (describe_cards(found), found.bad_rows, found.notices) == ([A, B, C], (), ())
    assert found.pack.cards[-1].tags


@pytest.mark.parametrize(
    ("text", "seems"),
    [
        (f'const questions = [\n  "{A}",\n  "{B}"\n];', "source code"),
        (f'module.exports = ["{A}", "{B}"];', "source code"),
        (f"export default {{\n  easy: [\n    {{ id: 1, text: '{A}' }},\n  ],\n}}", "source code"),
        (f'export const all: Question[] = [\n  {{\n    text: "{A}",\n    level: 2\n  }}\n]', "source code"),
        (f'import random\n\nASK = [\n    "{A}",\n]\n\ndef pick():\n    return random.choice(ASK)', "source code"),
        (f"<?php\nreturn [\n  'a' => '{A}',\n  'b' => '{B}',\n];", "source code"),
        (f'String[] all = {{\n  "{A}",\n  "{B}"\n}};', "source code"),
        (f"INSERT INTO cards (text) VALUES\n('{A}'),\n('{B}');", "source code"),
        (f"<ul>\n  <li>{A}</li>\n  <li>{B}</li>\n</ul>", "markup"),
        (f"<cards>\n<card text='{A}'/>\n</cards>", "markup"),
        (f"\\begin{{itemize}}\n\\item {A}\n\\item {B}\n\\end{{itemize}}", "markup"),
        ("12\n7\n300\n4.5", "numbers"),
        ("[1, 2, 3]", "numbers"),
        ("# Tool\n## Installation\n1. Clone\n2. Build\n## Contributing\n- Fork it\n## Why\n- It is fast", "README"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("name", ["", "list.csv"])
def test_a_file_that_is_mostly_something_else_is_refused_as_that(text, seems, name):
    with pytest.raises(PackError, match=seems):
        read(text, "list.json" if text[0] == "[" else name)


def test_asking_for_a_card_on_each_line_keeps_numbers():
    assert cards("1969\n1989", layout="lines") == ["1969", "1989"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Favourite colour", A, "Worst job", B, "Dream car", C],
        ["Tea", "Trains", "Old maps", "1984 or Dune"],
        ["Finish this sentence:", "My worst habit is:", A],
        ["Is const x = [] legal?", "let me guess your age", "import taxes or not?", "return a gift (or not)"],
        ["Is <b> a tag?", "<your name> in three words", "[name] is most likely to [verb]", "{player}, sing a song;"],
        ["A. A. Milne or Dahl?", "B. B. King or Prince?", A, B, C],
        [A, "Answer: honestly, who snores?", "Answer in one word."],
        ["Contributing", "Rules", "License", A],
        ["Happiness = (fill in the blank)", "Love = [what]", "Home = (a place)", A],
        ["Sing a song", "Do ten squats", "Hop on one leg", "Describe your first job"],
    ],
)  # fmt: skip
def test_ordinary_lists_lose_no_card(lines):
    assert cards("\n".join(lines), header=False) == lines
    assert cards("\n\n".join(lines), header=False) == lines
    assert cards(lines) == lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Round one\na) {A}\nb) {B}\nc) {C}", [A, B, C]),
        ("Dares\na) Sing us a song.\nb) Hop on one leg.\nc) Hum.", ["Sing us a song.", "Hop on one leg.", "Hum."]),
        (f"- Describe your first job\n  - {A}\n- {B}\n  - Tell us why.",
         ["Describe your first job", A, B, "Tell us why."]),
        ("# Dares\n- Sing\n- Hop\n# Rules\n- No names\n- No pointing", ["Sing", "Hop", "No names", "No pointing"]),
        ("1984\tOrwell\n1815\tWaterloo", ["Orwell", "Waterloo"]),
    ],
)  # fmt: skip
def test_lists_that_only_resemble_options_or_notes_keep_their_cards(text, expected):
    assert cards(text) == expected


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(Path(starter.__file__).parent.glob("*.json")), ids=lambda path: path.stem)
def test_the_starter_decks_come_back_whole_from_plain_lines(path):
    pack = read(path.read_bytes()).pack
    texts = [[side.text for side in card.sides] for card in pack.cards]
    found = read(writers.write(pack, "txt"), "deck.txt")
    assert [[side.text for side in card.sides] for card in found.pack.cards] == texts
    everything = [text for sides in texts for text in sides]
    assert cards("\n".join(everything)) == cards(json.dumps(everything)) == everything


def test_our_own_tables_are_read_as_they_stand():
    texts = ["42", "NSFW", "Who?", "a) Sofa", "b) Train", "</div>", "{{c1::Paris}}", "Whose bed? (18+)"]
    assert cards("id,standard\n" + "\n".join(f"k{at},{text}" for at, text in enumerate(texts))) == texts


@pytest.mark.parametrize(
    ("text", "number", "rest"),
    [
        (f'question,adult\n"{A},no\nWhose bed?,yes\nOver 32",no', 2, ["Whose bed? *", 'Over 32"']),
        (f'question;adult\n{C};\n"{A};\nWhose bed, 6";x', 3, [C, 'Whose bed, 6" *']),
        (f'"{A}\t{B}\n{C}\tOver 32"\nWho?\tWhy?', 1, [f'{C} / Over 32"', "Who? / Why?"]),
        (f'"{A}\n{B}\nOver 32"\n{C}', 1, [B, 'Over 32"', C]),
    ],
)
def test_a_quote_that_would_swallow_rows_is_a_bad_row_and_costs_no_other(text, number, rest):
    found = read(text, "list.csv")
    assert (describe_cards(found), [row.number for row in found.bad_rows]) == (rest, [number])
    assert "quote" in str(found.bad_rows[0])
