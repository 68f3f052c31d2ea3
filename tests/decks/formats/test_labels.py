"""An import keeps what its file knew of each card: its tags and its source."""

import json

import pytest

from decks.covers import Cover
from decks.formats import reading, writers
from decks.pack import Card, Kind, Pack, Side
from tests.support.import_files import notices_text, read, workbook

SOUP, WALK, PET = "Which soup is best?", "Where did you walk?", "What would you name a goat?"


def tags(content, name="", **options):
    found = read(content, name, **options)
    assert not found.bad_rows
    return {card.standard.text: ", ".join(card.tags) for card in found.pack.cards}


def sources(content, name="", **options):
    return {card.standard.text: card.source for card in read(content, name, **options).pack.cards}


@pytest.mark.parametrize(
    "content",
    [
        f"# Our questions\n\n## 1. Food (1)\n\n- {SOUP}\n\n## 🚲 Travel\n\n- {WALK}\n",
        f"# Ours\n<h2>Food</h2>\n\n- {SOUP}\n<h2>Travel</h2>\n\n- {WALK}\n",
        f"<h2>Food</h2>\n{SOUP}\n<h2>Travel</h2>\n{WALK}\n",
        f"Our questions\n\nFOOD:\n{SOUP}\n\nTRAVEL:\n{WALK}\n",
        f"food:\n  - {SOUP}\ntravel:\n  - {WALK}\n",
        {"data": {"Food": [SOUP], "Travel": [WALK]}},
        [{"category": "Food", "questions": [SOUP]}, {"name": "Questions", "tags": ["travel"], "questions": [WALK]}],
        [{"question": SOUP, "type": "Food"}, {"question": WALK, "category": {"name": "Travel"}}],
        f"Question;Thème\n{SOUP};Food\n{WALK};Travel\n",
        f"質問,カテゴリ\n{SOUP},Food\n{WALK},Travel\n",
        f"Food,Travel\n{SOUP},{WALK}\n{SOUP},{WALK}\n",
        f"#separator:tab\n#deck column:1\n#tags column:3\nDefault\t{SOUP}\tfood\nTravel\t{WALK}\t\n",
        workbook(Food=[["Question"], [SOUP]], Travel=[["Question"], [WALK]]),
    ],
    ids=lambda content: "",
)
def test_categories_become_tags_in_every_layout_and_a_title_does_not(content):
    assert tags(content) == {SOUP: "food", WALK: "travel"}


def test_nested_headings_all_count_and_an_adult_mark_is_no_tag():
    text = f"# All\n## Home\n### Food\n- {SOUP}\n### NSFW\n- {PET}\n## Away\n- {WALK}\n"
    assert tags(text) == {SOUP: "home, food", PET: "home", WALK: "away"}


def test_ankis_decks_and_tags_are_kept_even_if_every_card_has_them():
    text = f"#separator:tab\n#deck:Party::Warm up\n#tags:fun\n#tags column:2\n{SOUP}\tfood::soup easy\n"
    assert tags(text) == {SOUP: "party, warm up, fun, food, soup, easy"}


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        ("Level (1-3)", "2", ("level 2",)),
        ("Niveau", "B", ("niveau b",)),
        ("レベル", "2", ("レベル 2",)),
        ("Category", "Love, loss", ("love, loss",)),
        ("Tags", "#Food #cheap, 2", ("food", "cheap", "2")),
        ("Level", "2.0", ("level 2",)),
        ("Level", "N/A", ()),
        ("Topic", "Ｆｏｏｄ.", ("food",)),
        ("Hint", "soup", ()),
    ],
)
def test_a_columns_name_says_how_its_values_read(column, cell, expected):
    assert read(f"Question\t{column}\n{SOUP}\t{cell}\n").pack.cards[0].tags == expected


def test_a_category_written_once_covers_the_rows_below():
    assert tags(f"Category,Question\nFood,{SOUP}\n,{PET}\n,{WALK}\n") == dict.fromkeys((SOUP, PET, WALK), "food")


def test_a_repeated_question_has_the_tags_of_each_copy():
    assert tags({"food": [SOUP], "cosy": [SOUP, PET]}) == {SOUP: "food, cosy", PET: "cosy"}


def test_any_column_can_be_made_tags_or_left_out():
    text = f"Question,Owner,Level\n{SOUP},Gran,2\n"
    assert tags(text, roles={"Owner": "tags", "Level": "ignored"}) == {SOUP: "gran"}


@pytest.mark.parametrize("standard", [SOUP, {"text": SOUP}], ids=["records", "pack"])
def test_too_long_or_too_many_tags_never_lose_a_card(standard):
    given = ["Things that happen in kitchens after everyone has gone to bed", *"abcdefghijkl"]
    found = read(
        {"title": "T", "kind": "personal", "cards": [{"standard": standard, "tags": given, "source": "x" * 999}]}
    )
    [card] = found.pack.cards
    assert card.tags == ("things that happen in kitchens after…", *"abcdefghi")
    assert len(card.source) == 150
    assert all(words in notices_text(found) for words in ("first 10", "over 40", "over 150"))


@pytest.mark.parametrize("reader", [read, reading.read_pack])
@pytest.mark.parametrize(
    ("labels", "kept", "notice"),
    [
        ({"tags": list("abcdefghijk")}, {"tags": tuple("abcdefghij")}, "first 10"),
        ({"source": "x" * 151}, {"source": "x" * 149 + "…"}, "over 150"),
        ({"tags": "food, travel", "source": "Gran"}, {"source": "Gran"}, "wrong type were ignored, under: “tags”"),
        ({"tags": [{"id": 7}], "source": {"name": "Gran"}}, {}, "under: “tags”, “source”"),
    ],
)
def test_a_packs_own_use_of_tags_or_source_costs_it_no_card(reader, labels, kept, notice):
    found = reader({"title": "T", "kind": "personal", "cards": [{"standard": {"text": SOUP}, **labels}]})
    assert ([card.optional for card in found.pack.cards], found.bad_rows) == ([kept], ())
    assert notice in notices_text(found)


BLOG = "A blog (https://example.org/a)"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"Source: Gran\n{SOUP}\n{WALK}\n\nSource: Maya\n{PET}\n", ("Gran", "Gran", "Maya")),
        (f"{SOUP}\n{WALK}\nSource: Gran\n\n{PET}\n(Credit: Maya)\n", ("Gran", "Gran", "Maya")),
        (f"{SOUP}\n{WALK}\n— Gran\n{PET}\n", ("", "Gran", "")),
        (f"{SOUP}\n{WALK}\n— Gran\n\n{PET}\n-- Maya\n", ("Gran", "Gran", "Maya")),
        (f"From The Long Drive\n1. {SOUP}\n2. {WALK}\n3. {PET}\n", ("The Long Drive",) * 3),
        (f"出典：祖母\n{SOUP}\n{WALK}\n{PET}\n", ("祖母",) * 3),
        (f"{SOUP} (source: Gran)\n{WALK}\n{PET}\n", ("Gran", "", "")),
        (f"## A\n[A blog](https://example.org/a)\n- {SOUP}\n### B\n- {WALK}\n## C\n- {PET}\n", (BLOG, BLOG, "")),
        (f"# T\n* [A blog](https://example.org/a)\n  * {SOUP}\n  * {WALK}\n* {PET}\n", (BLOG, BLOG, "")),
        (f"# T\n- {SOUP}\n- {WALK}\n  - From [A blog](https://example.org/a)\n- {PET}\n", ("", BLOG, "")),
        (f"## A\n- {SOUP}\n- {WALK}\n*Source: Gran*\n## B\n- {PET}\n", ("Gran", "Gran", "")),
        (f"## A\n- {SOUP}\n## B\n- {WALK}\n- {PET}\n\nAdapted from The Long Drive.\n", ("The Long Drive",) * 3),
        (f"## Source: Gran\n- {SOUP}\n- {WALK}\n## Pets\n- {PET}\n", ("Gran", "Gran", "")),
        (f"Question,Auteur\n{SOUP},Gran\n{WALK},\n{PET},Maya\n", ("Gran", "", "Maya")),
        (
            {"author": "Gran", "questions": [{"text": SOUP}, {"text": WALK}, {"text": PET, "source": "Maya"}]},
            ("Gran", "Gran", "Maya"),
        ),
    ],
    ids=lambda value: "",
)
def test_a_credit_is_the_source_of_the_cards_that_it_covers_and_never_a_card_or_a_tag(content, expected):
    assert sources(content) == dict(zip((SOUP, WALK, PET), expected, strict=True))
    assert set(tags(content).values()) <= {"", "a", "a, b", "b", "c", "pets"}


@pytest.mark.parametrize(
    "cards",
    [
        [SOUP, "From one to ten, rate your day.", "From memory, draw a cat.", "By Friday, what will you regret?"],
        ["Jaws", "From Russia with Love", "Toy Story"],
        [SOUP, "Author: name one whom you would invite to dinner.", WALK],
    ],
)
def test_a_card_that_starts_like_a_credit_stays_a_card(cards):
    assert sources("\n".join(cards)) == dict.fromkeys(cards, "")


def test_a_credit_that_covers_no_card_is_reported():
    assert "left out, at: 1." in notices_text(read(f"Source: Gran\nSource: Maya\n{SOUP}\n{WALK}\n"))


def test_dashes_that_are_bullets_or_options_sign_nothing():
    assert sources("— Hum a tune\n— Mime a goat\n— Swap seats\n") == dict.fromkeys(
        ["Hum a tune", "Mime a goat", "Swap seats"], ""
    )
    assert read(f"{SOUP}\n— Leek\n— Miso\n{WALK}\n{PET}\n").pack.cards[0].standard.choices == ("Leek", "Miso")


def test_a_credit_that_says_nsfw_still_makes_its_cards_black():
    [card, other] = read(f"# T\n* Credit: An NSFW blog\n  * {SOUP}\n* {WALK}\n").pack.cards
    assert (card.adult, card.source, card.tags, other.adult) == (True, "An NSFW blog", (), False)


def test_a_table_has_the_two_columns_only_if_some_card_needs_them():
    def header(**labels):
        pack = Pack("T", Kind.PERSONAL, (Card(Side(SOUP), **labels),))
        return writers.write(pack, "csv").decode().splitlines()[0]

    assert header().endswith(",adult")
    assert header(tags=("food",)).endswith(",adult,tags,source")


def test_a_packs_audience_and_cover_come_back_and_are_left_out_when_empty():
    pack = Pack("T", Kind.PERSONAL, audience=("work", "class"), cover=Cover.from_id("t"))
    assert read(writers.write(pack, "json")).pack == pack
    assert not {"audience", "cover"} & json.loads(writers.write(Pack("T", Kind.PERSONAL), "json")).keys()


@pytest.mark.parametrize("cover", [{"colour": "puce", "pattern": "dots", "emblem": "cup"}, {}, "red", [1]])
def test_an_unknown_cover_or_audience_is_a_warning(cover):
    found = reading.read_pack(
        {"title": "T", "kind": "personal", "cards": [], "cover": cover, "audience": ["work", "pets"]}
    )
    assert (found.pack.cover, found.pack.audience) == (None, ("work",))
    assert "cover was left out" in notices_text(found)
    assert "“pets”" in notices_text(found)
