"""The counts and rules that the starter packs keep. Loading them is in test_starter_loading.py."""

from collections import Counter
from functools import cache

import pytest

from decks import starter
from decks.core.translated_cards import same_shape
from decks.formats import reading
from decks.pack import Audience, Kind, License
from decks.similarity import spelling

THEMES = {
    "food", "travel", "home", "childhood", "school", "work", "friends", "love", "what if",
    "habits", "dares", "memories", "animals", "tech", "games", "culture", "money", "secrets",
}  # fmt: skip
LANGUAGES = ["en", "fr", "ja"]
GAMES = ["in-your-head", "by-the-numbers"]
TRANSLATED = [slug for slug in starter.slugs() if starter.original_slug(slug) != slug]
every_deck = pytest.mark.parametrize("slug", starter.slugs())
every_language = pytest.mark.parametrize("language", LANGUAGES)
pack_of = cache(starter.read_pack)


def sides_of(slug):
    return [side for card in pack_of(slug).cards for side in card.sides]


def written_in(language):
    return [slug for slug in starter.slugs() if pack_of(slug).language == language]


def test_each_game_has_a_deck_for_each_audience_and_no_file_is_left_out():
    english = [f"{game}{ending}" for game in GAMES for ending in ("", *(f"-{each}" for each in Audience))]
    travel = [f"{game}{ending}" for game in GAMES for ending in ("", "-family", "-work")]
    expected = sorted([*english, *(f"{slug}-{language}" for slug in travel for language in ("fr", "ja"))])
    files = starter.pack_file(GAMES[0]).parent.glob("*.json")
    assert sorted(starter.slugs()) == sorted(path.stem for path in files) == expected


@every_language
@pytest.mark.parametrize(("kind", "black"), [(Kind.PERSONAL, 20), (Kind.NUMBER, 12)])
def test_a_first_deck_has_120_cards_of_which_some_are_black(kind, black, language):
    pack = pack_of(starter.slug_for(kind, language))
    assert (pack.kind, pack.language, len(pack.cards)) == (kind, language, 120)
    assert sum(card.adult for card in pack.cards) == black


@pytest.mark.parametrize("slug", [slug for slug in starter.slugs() if slug not in starter.first_slugs()])
def test_an_audiences_deck_has_60_cards_that_are_black_only_if_it_is_for_adults(slug):
    pack, (game, _, audience) = pack_of(slug), starter.original_slug(slug).rpartition("-")
    assert (pack.kind, pack.audience) == (pack_of(game).kind, (audience,))
    assert len(pack.cards) >= 60
    assert {card.adult for card in pack.cards} == {audience == Audience.ADULTS}


@every_deck
def test_a_starter_file_is_an_ordinary_double_sided_pack_under_cc0_that_says_who_wrote_it(slug):
    pack = pack_of(slug)
    assert reading.read(starter.pack_file(slug).read_bytes(), name=f"{slug}.json").pack == pack
    assert (pack.license, {len(card.sides) for card in pack.cards}) == (License.CC0, {2})
    assert pack.tags
    assert pack.cover.is_known
    assert {"en": "model-written", "fr": "modèle de langage", "ja": "言語モデル"}[pack.language] in pack.description


@every_deck
def test_every_side_is_short_enough_to_read_aloud(slug):
    limit = 45 if slug.endswith("-ja") else 90
    assert [side.text for side in sides_of(slug) if len(side.text) > limit] == []


@every_language
def test_every_card_has_one_or_two_of_the_shared_themes(language):
    cards = [card for slug in written_in(language) for card in pack_of(slug).cards]
    assert {len(card.tags) for card in cards} == {1, 2}
    used = {tag for card in cards for tag in card.tags}
    assert used == THEMES if language == "en" else len(used) <= len(THEMES)


@every_language
def test_no_question_or_id_comes_twice_in_a_language(language):
    keys = Counter(side.key for slug in written_in(language) for side in sides_of(slug))
    ids = Counter(card.id for slug in written_in(language) for card in pack_of(slug).cards)
    assert max(keys.values()) == max(ids.values()) == 1


@pytest.mark.parametrize("game", GAMES)
@every_language
def test_no_two_sides_of_a_game_are_spelt_alike(game, language):
    texts = [side.text for slug in written_in(language) if slug.startswith(game) for side in sides_of(slug)]
    assert list(spelling.near_pairs([spelling.comparison_key(text) for text in texts])) == []


@pytest.mark.parametrize("slug", TRANSLATED)
def test_a_card_with_an_english_cards_id_can_stand_for_it(slug):
    originals = {card.id: card for card in pack_of(starter.original_slug(slug)).cards}
    pairs = [(card, originals[card.id]) for card in pack_of(slug).cards if card.id in originals]
    assert len(pairs) >= len(originals) / 2 if slug in starter.first_slugs() else len(pairs) == len(originals)
    assert [card for card, original in pairs if not same_shape(card, original) or card.adult != original.adult] == []
    themes = {names for card, original in pairs for names in zip(card.tags, original.tags, strict=True)}
    assert len(themes) == len({english for _, english in themes})


@pytest.mark.parametrize("slug", [slug for slug in starter.slugs() if slug.startswith("in-your-head")])
def test_in_your_head_mixes_open_questions_and_choices_but_never_yes_or_no(slug):
    sides = sides_of(slug)
    choices = [side.choices for side in sides if side.choices]
    assert 0.25 <= len(choices) / len(sides) <= 0.6
    assert [each for each in choices if each[0] in {"Yes", "Oui", "はい", "ある"}] == []
    assert all(2 <= len(set(each)) == len(each) <= 4 for each in choices)


@pytest.mark.parametrize("slug", [slug for slug in written_in("en") if slug.startswith("by-the-numbers")])
def test_by_the_numbers_gives_every_side_a_range_and_does_not_only_count(slug):
    sides = sides_of(slug)
    assert all(side.range[0] < side.range[1] for side in sides)
    assert sum(side.text.startswith("How many") for side in sides) <= 0.7 * len(sides)


@pytest.mark.parametrize(("ending", "word"), [("", "percent"), ("-fr", "pourcent"), ("-ja", "パーセント")])
def test_a_child_of_eight_is_not_asked_for_a_percentage(ending, word):
    assert [side.text for side in sides_of(f"by-the-numbers-family{ending}") if word in side.text] == []


@pytest.mark.parametrize(
    ("kind", "language", "slug"),
    [
        ("personal", "en", "in-your-head"),
        ("personal", "fr-CA", "in-your-head-fr"),
        (Kind.NUMBER, "JA", "by-the-numbers-ja"),
        (Kind.NUMBER, "de", "by-the-numbers"),
        (Kind.NUMBER, None, "by-the-numbers"),
    ],
)
def test_a_language_gets_its_own_starter_deck_or_the_english_one(kind, language, slug):
    assert starter.slug_for(kind, language) == slug
