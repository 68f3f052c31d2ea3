"""A name after a question's dash is its source, and the preview reports only the lines that were lost."""

import pytest

from tests.support.import_files import notices_text, read


def cards(*typed):
    return [(card.standard.text, card.source) for card in read("\n".join(typed)).pack.cards]


@pytest.mark.parametrize(
    ("ending", "source"),
    [(" — Maya", "Maya"), ("—Jo van Dam", "Jo van Dam"), (" -- @gran", "@gran"), (" – from The Drive", "The Drive")],
)
def test_a_name_after_a_questions_dash_is_its_source(ending, source):
    assert cards("Tea or coffee?", f"Which soup?{ending}", "Which goat?")[1] == ("Which soup?", source)
    assert cards(f"Which soup?{ending}", f"Which goat?{ending}") == [("Which soup?", source), ("Which goat?", source)]


@pytest.mark.parametrize("text", ["Soup? — Why?", "Soup? — Explain", "Soup? — Be honest", "Pick one — Paris"])
def test_more_of_the_question_after_a_dash_stays_in_it(text):
    assert cards("Tea or coffee?", text, "Which goat?")[1] == (text, "")


def test_a_heading_that_became_a_tag_or_a_black_mark_is_not_reported_as_left_out():
    text = "# Ours\n## Food\n- Which soup?\n## Empty\n## NSFW\n- Whose bed?\n"
    assert "were left out, at: 1, 4." in notices_text(read(text))
