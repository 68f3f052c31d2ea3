import pytest

from decks import starter
from decks.moderation import content_flags
from decks.pack import Card, Side


@pytest.mark.parametrize(
    ("text", "language", "kind", "found"),
    [
        ("How many times have you had SEX?", "en", "adult", "sex"),
        ("Ever had a one-night stand?", "en", "adult", "one night stand"),
        ("Any ｐｏｒｎ?", "en", "adult", "porn"),
        ("Any p\u200born?", "en", "adult", "porn"),
        ("Combien de préservatifs as-tu ?", "fr", "adult", "préservatifs"),
        ("Qui dort nu ?", "fr-CA", "adult", "nu"),
        ("初めてのセックスは？", "ja", "adult", "セックス"),
        ("Seen https://cards.example/a?", "en", "link", "https://cards.example/a"),
        ("Do you shop at cards.example?", "en", "link", "cards.example"),
        ("Write to pat@mail.example.", "en", "contact", "pat@mail.example"),
        ("Write to pat [at] mail [dot] example", "en", "contact", "pat [at] mail [dot] example"),
        ("Follow @pat_cards", "en", "contact", "@pat_cards"),
        ("Call +44 20 7946 0958", "en", "contact", "+44 20 7946 0958"),
        ("Call (202) 555-0143", "en", "contact", "(202) 555-0143"),
        ("Appelle le 06 39 98 12 34", "fr", "contact", "06 39 98 12 34"),
    ],
)
def test_a_hint_names_what_it_found(text, language, kind, found):
    assert content_flags.for_card(Card(Side(text)), language=language) == (content_flags.ContentFlag(kind, found),)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Have you been to Essex or Scunthorpe?", "en"),
        ("Fancy a bite in the cul-de-sac?", "en"),
        ("Would you spend 1 000 000 000 or 1,000,000,000?", "en"),
        ("Where were you from 1999-2004, at 3 a.m.?", "en"),
        ("ピエロと裸足で歩ける？", "ja"),
    ],
)
def test_ordinary_questions_get_no_hint(text, language):
    assert content_flags.for_card(Card(Side(text)), language=language) == ()


def test_choices_are_read_and_a_black_card_is_only_checked_for_links():
    side = Side("Which?", ("Sex", "cards.example"))
    assert [hint.kind for hint in content_flags.for_card(Card(side), language="en")] == ["adult", "link"]
    assert [hint.kind for hint in content_flags.for_card(Card(side, adult=True), language="en")] == ["link"]


@pytest.mark.parametrize("slug", ["in-your-head", "by-the-numbers"])
def test_the_starter_decks_get_no_hint(slug):
    assert [
        hint for card in starter.read_pack(slug).cards for hint in content_flags.for_card(card, language="en")
    ] == []
