"""Tidy up and More like this with no model, or with its results stored."""

from itertools import pairwise

import pytest

from decks.drafts import card_edits
from decks.pack import License, Side
from decks.similarity import contrasts, pairs, repeats
from tests.support.deck_editing import card, cards_in, deck_url, ids, page_text, select, texts
from tests.support.similarity import stored_match

SEASON, SEASON_US = "What is your favourite season?", "What is your favorite season?"


def groups(client, url):
    return [[each.text for each in form.cssselect(".question")] for form in select(client.get(url), ".repeats")]


def first_form(client, url):
    fields = {}
    for name, value in select(client.get(url), ".repeats")[0].form_values():
        fields.setdefault(name, []).append(value)
    return fields


def undo(client, url, response):
    return client.post(url, {"undo": select(response, "[name=undo]")[0].get("value")}, follow=True)


def test_keeping_one_merges_tags_spares_other_sides_and_can_be_undone(author, make_deck):
    cards = (card("a", SEASON, tags=["x"]), card("b", SEASON_US, "Who cuts your hair?"), card("c", SEASON, tags=["y"]))
    url = deck_url("tidy", deck := make_deck(cards))
    assert "compared by spelling" in page_text(author.get(url))
    fields = first_form(author, url)
    assert "2 repeats removed. 1 other side stays" in page_text(author.post(url, fields, follow=True))
    again = author.post(url, fields, follow=True)
    assert cards_in(deck) == (card("a", SEASON, tags=["x", "y"]), card("b", "Who cuts your hair?"))
    undo(author, url, again)
    assert cards_in(deck) == cards


def test_no_repeat_is_removed_once_the_card_to_keep_has_gone(author, make_deck):
    url = deck_url("tidy", deck := make_deck([card("a", SEASON), card("b", SEASON_US)]))
    fields = first_form(author, url)
    card_edits.delete(deck=deck, uids=["a"], adult=False)
    assert "changed meanwhile" in page_text(author.post(url, fields, follow=True))
    assert ids(deck) == "b"


def test_all_my_decks_are_tidied_together_but_nobody_else_s(author, make_deck, stranger, as_user):
    one, other = make_deck([card("a", SEASON)]), make_deck([card("b", SEASON_US, tags=["y"])], title="Other")
    make_deck([card("c", SEASON)], by=stranger, visibility="public")
    url = "/decks/mine/tidy/"
    assert groups(author, url) == [[SEASON, SEASON_US]]
    as_user(stranger).post(url, fields := first_form(author, url))
    assert ids(other) == "b"
    done = author.post(url, fields, follow=True)
    assert (cards_in(one), ids(other)) == ((card("a", SEASON, tags=["y"]),), "")
    undo(author, url, done)
    assert (cards_in(one), ids(other)) == ((card("a", SEASON),), "b")


def test_cards_marked_as_different_stay_apart_in_games_too_until_undone(author, make_deck, settings, tmp_path):
    stored_match(settings, tmp_path, "Tea?", "A cuppa?")
    url = deck_url("tidy", deck := make_deck([card("a", "Tea?"), card("b", "A cuppa?")]))
    keys = [Side(text).key for text in texts(deck)]
    done = author.post(url, first_form(author, url) | {"different": ""}, follow=True)
    assert (groups(author, url), pairs.surest_matches(keys, [deck.pk])) == ([], {})
    undo(author, url, done)
    assert groups(author, url) == [["Tea?", "A cuppa?"]]
    assert pairs.surest_matches(keys, [deck.pk]) == {keys[0]: {keys[1]}, keys[1]: {keys[0]}}


def test_a_hidden_card_is_in_no_group(as_user, make_deck, make_user):
    deck = make_deck([card("a", SEASON), card("b", SEASON_US, adult=True)], by=(young := make_user("young")))
    assert groups(as_user(young), deck_url("tidy", deck)) == []
    assert "favorite" not in as_user(young).get(deck_url("more_like_this", deck, "card=a")).text


def test_a_chain_of_links_does_not_make_one_group():
    keys = "abcdef"
    scores = {(one, other): 0.99 - at / 100 for at, (one, other) in enumerate(pairwise(keys))}
    assert set(repeats.cluster(scores, dict.fromkeys(keys, ""), set()).values()) == {tuple("abc"), tuple("def")}


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("Your best meal?", "Your worst meal?", True),
        ("Your favourite meal?", "Your least favourite meal?", True),
        ("How many hours a day?", "How many hours a week?", True),
        ("What can you cook?", "What can’t you cook?", True),
        ("In ten years?", "In 20 years?", True),
        ("In ten years?", "In 10 years?", False),
        ("Your favourite meal?", "Which meal do you like best?", False),
    ],
)
def test_opposites_units_and_numbers_tell_questions_apart(one, other, differ):
    assert contrasts.conflict(contrasts.of(one), contrasts.of(other)) is differ


def test_only_reusable_cards_are_suggested_from_the_library(author, make_deck, stranger):
    deck = make_deck([card("a", "Best pizza topping?", tags=["food"]), card("b", "Cold pizza?"), card("c", "Rain?")])
    shared = {"by": stranger, "license": License.CC0}
    make_deck([card("d", "Pizza or pie?")], visibility="public", **shared)
    make_deck([card("f", "Unlisted pizza?")], visibility="link", **shared)
    make_deck([card("g", "Reserved pizza?")], visibility="public", by=stranger)
    page = author.get(url := deck_url("more_like_this", deck, "tag=food"))
    assert {each.text for each in select(page, ".question")} == {"Cold pizza?", "Pizza or pie?"}
    own, found = (select(page, f"[name=pick][value$=' {uid}']")[0].get("value") for uid in "bd")
    author.post(url, {"pick": own})
    added = author.post(url, {"pick": found, "add": ""}, follow=True)
    assert [each.standard.text for each in cards_in(deck) if each.tags][1:] == ["Cold pizza?", "Pizza or pie?"]
    undo(author, url, added)
    assert ids(deck) == "abc"
