"""JSON, JSON Lines and YAML."""

import json

import pytest
import yaml

from decks.pack import Kind, PackError
from tests.support.import_files import cards, describe_cards, notices_text, read

A, B = "Who snores?", "Name a rule you broke."
SHAPES = [
    [A, B],
    {"questions": [A, B], "count": 2},
    {"status": "ok", "data": {"items": [{"text": A}, {"text": B}]}},
    [{"id": 1, "Question": A, "tags": ["What a night!"]}, {"id": 2, "prompt": B}],
    [{"id": 1, "kind": "truth", "summary": A, "moods": ["calm"]}, {"id": 2, "kind": "dare", "summary": B}],
    [{"question": {"text": A}, "correctAnswer": "Dad"}, {"question": {"text": B}}],
    [{"text": {"en": A, "fr": "Qui ronfle ?"}}, {"text": {"en": B, "fr": "Quelle règle ?"}}],
    {"languages": ["en"], "levels": ["easy", "hard"], "moods": ["calm"], "Truth": [A], "Dare": [B]},
    {
        "categories": [
            {"name": "Sleep", "description": "Ready for this?", "questions": [A]},
            {"name": "Law", "list": [B]},
        ]
    },
    {"categories": {"Sleep": [A], "Law": [B]}},
    {"categories": [{"id": 1, "name": "Sleep"}], "authors": [{"name": "Written at home by us."}], "prompts": [A, B]},
    [{"category": "Sleep", "questions": [{"q": A}]}, {"category": "Law", "questions": [{"q": B}]}],
    {"1": A, "2": B},
    {"q1": {"question": A}, "q2": {"question": B}},
    {"questions": {"a1": {"body": A, "votes": 3}, "a2": {"body": B, "votes": 1}}},
    [["id", "question"], [1, A], [2, B]],
    [[A], [B]],
    {"title": "Mine", "kind": "personal", "cards": [A, B]},
    {"title": "Mine", "kind": "personal", "cards": [{"standard": A}, {"standard": B}]},
    [{"id": "k1", "standard": {"text": A}}, {"id": "k2", "standard": {"text": B}}],
]


@pytest.mark.parametrize("shape", SHAPES)
def test_strings_or_records_bare_wrapped_or_in_groups(shape):
    assert cards(shape) == [A, B]
    assert cards(json.dumps(shape, indent=2), "list.txt") == [A, B]
    assert cards(yaml.safe_dump(shape, sort_keys=False), "list.yml") == [A, B]
    assert cards(yaml.safe_dump(shape, sort_keys=False)) == [A, B]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"question": A, "answers": ["Dad"]}, [A]),
        ([{"question": A, "options": ["Dad", 7]}], [f"{A} [Dad|7]"]),
        ([{"question": A, "choices": [{"text": "Dad", "correct": True}, {"label": "Me"}]}], [f"{A} [Dad|Me]"]),
        ([{"question": A, "options": {"a": "Dad", "b": "Me"}}], [f"{A} [Dad|Me]"]),
        ([{"question": A, "answer_A": "Dad", "answer_B": "Me"}], [f"{A} [Dad|Me]"]),
        ({A: ["Dad", "Me"], "Who lies?": ["Mum", "You"]}, [f"{A} [Dad|Me]", "Who lies? [Mum|You]"]),
        ([{"front": A, "back": B, "hint": "Think of the nights."}], [f"{A} / {B}"]),
        (
            [{"text": "Keys?", "range": [1, 9.5]}, {"text": "Hats?", "min": 0, "max": 3}],
            ["Keys? (1-9.5)", "Hats? (0-3)"],
        ),
        ([{"text": A, "minimumAge": 18}, {"text": B, "minimumAge": 16}], [f"{A} *", B]),
        ([{"text": A, "flags": {"nsfw": True}}, {"text": B, "flags": {"nsfw": False}}], [f"{A} *", B]),
        ([{"text": A, "rating": "R"}, {"text": B, "rating": "PG13"}], [f"{A} *", B]),
        ({"Late": {"flags": {"is_nsfw": True}, "questions": [A]}, "Early": {"questions": [B]}}, [f"{A} *", B]),
        ({"adult": True, "sets": [{"adult": False, "cards": [{"text": A, "adult": False}]}]}, [f"{A} *"]),
        ({"nsfw": {"truth": [A]}, "not nsfw": [B], "Adult life": ["Who pays?"]}, [f"{A} *", B, "Who pays?"]),
        ({"Pets": ["Cats", "Dogs"]}, ["Cats", "Dogs"]),
    ],
)
def test_choices_ranges_and_flags(value, expected):
    assert cards(value) == expected


def test_what_is_left_out_is_named():
    found = read({"title": "Mine", "kind": "number", "langs": ["en"], "v": 2, "cards": [{"text": A, "by": "me"}]})
    assert (found.pack.title, found.pack.kind) == ("Mine", Kind.NUMBER)
    assert "“langs”, “v”" in notices_text(found)
    assert "ignored: “by”" in notices_text(found)


def test_a_tag_that_says_nsfw_makes_a_card_black_and_one_that_only_sounds_so_is_pointed_out():
    found = read([{"text": A, "tags": ["late", "NSFW"]}, {"text": B, "tags": ["dirty"]}])
    assert describe_cards(found) == [f"{A} *", B]
    assert "“NSFW” were marked black" in notices_text(found)
    assert "“dirty” were not made black" in notices_text(found)


def test_entities_are_decoded_with_a_notice_but_not_in_our_own_pack():
    text = "What&#039;s R&copy &amp; co?"
    found = read({"results": [{"question": text}]})
    assert (describe_cards(found), "entities" in notices_text(found)) == (["What's R&copy & co?"], True)
    assert cards({"title": "Mine", "kind": "personal", "cards": [{"standard": {"text": text}}]}) == [text]


def test_a_bad_item_is_named_by_its_list_and_number():
    found = read({"Mild": [A, True], "Late": {"nsfw": "a bit", "questions": [B]}})
    assert describe_cards(found) == [A]
    assert [str(row.place) for row in found.bad_rows] == ["Item 2 of “Mild”", "Item 1 of “Late”"]


def test_a_key_that_comes_twice_loses_nothing():
    assert sorted(cards(f'{{"Mild": ["{A}"], "Mild": ["{B}"]}}')) == [B, A]
    assert cards(f'[{{"text": "{A}", "nsfw": true, "nsfw": false}}]') == [f"{A} *"]


def test_one_broken_line_of_json_lines_costs_no_other():
    found = read(f'{{"question": "{A}"}}\n\n{{"question": "Who\n{{"question": "{B}"}}')
    assert (describe_cards(found), [str(row.place) for row in found.bad_rows]) == ([A, B], ["Line 3"])


@pytest.mark.parametrize(
    "text",
    [
        f'// mine\n[\n "{A}", /* and */\n "{B}",\n]',
        f'{{\n "text": "{A}"\n}}\n{{\n "text": "{B}"\n}}\n',
        f"['{A}', '{B}']",
        f'```json\n["{A}", "{B}"]\n```\n',
        f'// mine\n{{"text": "{A}",}}\n{{"text": "{B}"}}\n',
        f"[{{text: '{A}'}}, {{text: '{B}'}}]",
        f'"{A}"\n"{B}"\n',
    ],
)
@pytest.mark.parametrize("name", ["", "list.json"])
def test_json_as_it_is_written_by_hand(text, name):
    assert cards(text, name) == [A, B]


def test_broken_json_and_yaml_are_refused_with_the_place():
    with pytest.raises(PackError, match="line 3, column 2"):
        read(f'[\n "{A}"\n "{B}"\n]')
    with pytest.raises(PackError, match="YAML: something is wrong at line 3"):
        read(f"- question: {A}\n  adult: no\n - question: {B}\n", "list.yaml")


@pytest.mark.parametrize("name", ["", "list.yaml"])
def test_in_yaml_text_stays_text(name):
    texts = ["No", "007", "12:30", "null", "Be honest: who snores?", "why: not?", "Name: a pet", "Ça va? Your #1 fear?"]
    text = "# Friday\n- 'Quick: why?'  # a remark\n" + "".join(f"- {text}\n" for text in texts)
    assert cards(text, name) == ["Quick: why?", *texts]


def test_yamls_anchors_and_documents_are_followed():
    text = (
        f"- &late {{text: '{A}', nsfw: yes}}\n- <<: *late\n  text: {B}\n---\n- text: Who lies?\n  options: [Yes, No]\n"
    )
    assert cards(text, "list.yaml") == [f"{A} *", f"{B} *", "Who lies? [Yes|No]"]


def test_a_list_that_is_not_quite_yaml_is_read_as_lines():
    assert cards('- "Later" means when?\n- Ask: who: you?\n', "list.yaml") == ['"Later" means when?', "Ask: who: you?"]


def test_a_pack_warns_of_unknown_keys_and_refuses_a_newer_format():
    pack = {"title": "Mine", "kind": "personal", "colour": "red", "cards": [{"standard": {"text": A, "font": "x"}}]}
    assert "“colour”, “standard.font”" in notices_text(read(pack))
    with pytest.raises(PackError, match="newer Parlour"):
        read(pack | {"format_version": 2})
