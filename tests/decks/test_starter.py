from collections import Counter
from dataclasses import replace
from importlib import resources
from itertools import combinations

import pytest
from rapidfuzz import fuzz

from decks import access, starter
from decks.cards import tokenizer
from decks.formats import reading
from decks.library import listing
from decks.models import Deck, Version
from decks.pack import Kind, License

LANGUAGES = ["en", "fr", "ja"]
every_deck = pytest.mark.parametrize("slug", starter.slugs())
every_language = pytest.mark.parametrize("language", LANGUAGES)


def sides_of(slug):
    return [side for card in starter.read_pack(slug).cards for side in card.sides]


@every_language
@pytest.mark.parametrize(("kind", "black"), [(Kind.PERSONAL, 20), (Kind.NUMBER, 12)])
def test_a_starter_deck_has_120_double_sided_cards_under_cc0(kind, black, language):
    pack = starter.read_pack(starter.slug_for(kind, language))
    assert (pack.kind, pack.language, pack.license) == (kind, language, License.CC0)
    assert [len(card.sides) for card in pack.cards] == [2] * 120
    assert sum(card.adult for card in pack.cards) == black
    assert {"en": "model-written", "fr": "modèle de langage", "ja": "言語モデル"}[language] in pack.description


@every_deck
def test_a_starter_file_is_an_ordinary_pack(slug):
    data = resources.files(starter).joinpath(f"{slug}.json").read_bytes()
    assert reading.read(data, name=f"{slug}.json").pack == starter.read_pack(slug)


@every_deck
def test_no_two_sides_are_alike(slug):
    texts = [tokenizer.normalize(side.text) for side in sides_of(slug)]
    assert [pair for pair in combinations(texts, 2) if fuzz.ratio(*pair) >= 85] == []


@every_deck
def test_every_side_is_short_enough_to_read_aloud(slug):
    limit = 45 if slug.endswith("-ja") else 90
    assert [side.text for side in sides_of(slug) if len(side.text) > limit] == []


def test_no_side_or_id_is_in_two_decks():
    keys = [side.key for slug in starter.slugs() for side in sides_of(slug)]
    ids = [card.id for slug in starter.slugs() for card in starter.read_pack(slug).cards]
    assert (len(set(keys)), len(set(ids))) == (6 * 240, 6 * 120)


@every_language
def test_in_your_head_mixes_open_questions_choices_and_yes_or_no(language):
    answers = {"Yes", "Oui", "はい", "ある", "取れる", "行ける"}
    sides = sides_of(starter.slug_for(Kind.PERSONAL, language))
    sorts = Counter("open" if not side.choices else "yes" if side.choices[0] in answers else "pick" for side in sides)
    assert min(sorts["open"], sorts["yes"], sorts["pick"]) >= 24
    assert all(len(set(side.choices)) == len(side.choices) != 1 for side in sides)


@every_language
def test_standard_numbers_are_small_and_overlap(language):
    ranges = [card.standard.range for card in starter.read_pack(starter.slug_for(Kind.NUMBER, language)).cards]
    assert all(low < high <= 50 for low, high in ranges)
    assert sum(high <= 30 for _, high in ranges) >= 100
    assert min(sum(low < top and bottom < high for bottom, top in ranges) for low, high in ranges) >= 60


@every_language
def test_extended_numbers_run_from_tens_to_millions(language):
    ranges = [card.extended.range for card in starter.read_pack(starter.slug_for(Kind.NUMBER, language)).cards]
    assert all(low < high for low, high in ranges)
    digits = Counter(min(len(str(high)), 7) for _, high in ranges)
    assert sorted(digits) == [2, 3, 4, 5, 6, 7]
    assert min(digits.values()) >= 3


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


@pytest.mark.django_db
def test_loading_lists_every_deck_and_later_publishes_only_what_a_release_changed(monkeypatch):
    starter.load()
    assert sorted(access.listed_decks().filter(listing__indexed=True).values_list("slug", flat=True)) == sorted(
        starter.slugs()
    )
    starter.load()
    assert Version.objects.count() == 6

    removed = Deck.objects.get(slug="by-the-numbers")
    Deck.objects.filter(pk=removed.pk).update(taken_down=True)
    listing.refresh(removed)
    packs = {slug: starter.read_pack(slug) for slug in starter.slugs()}
    for slug in ("in-your-head", "by-the-numbers"):
        packs[slug] = replace(packs[slug], cards=packs[slug].cards[1:])
    monkeypatch.setattr(starter, "read_pack", packs.get)
    starter.load()
    assert list(Version.objects.filter(number=2).values_list("deck__slug", flat=True)) == ["in-your-head"]
    mended = access.listed_decks().get(slug="in-your-head")
    assert access.pack_of(mended.approved, adult=True) == replace(packs["in-your-head"], version=2)
    assert removed not in access.listed_decks()
