"""Exporting the working copy, and putting an export back."""

import pytest

from accounts import suspension
from decks.drafts import authoring
from decks.pack import Card, Kind, Pack, Side
from decks.transfer import pulling
from tests.support.import_page import stored_cards


def reword(deck, text):
    authoring.merge_cards(deck=deck, cards=[Card(Side(text), id="front")])


def test_an_author_exports_the_working_copy_only_by_asking_for_it(mine, mixed):
    reword(mixed, "Tea or cocoa?")
    path = f"decks/{mixed.slug}/export.json"
    assert "cocoa" not in mine.get(path).text
    pack = mine.get(f"{path}?version=draft").json()
    assert [card["standard"]["text"] for card in pack["cards"]] == ["Window or aisle?", "Tea or cocoa?"]
    assert (pack["authors"], pack["omitted_adult"], "version" in pack) == (["owner"], 1, False)
    assert "wicked" in mine.get(f"{path}?version=draft&adult=include").text


def test_nobody_else_gets_the_working_copy_even_from_the_cache(api, api_as, mine, mixed, stranger):
    path = f"decks/{mixed.slug}/export.csv?version=draft"
    held = {"If-None-Match": mine.get(path)["ETag"]}
    assert [caller.get(path, headers=held).status_code for caller in (mine, api_as(stranger), api)] == [304, 403, 403]


def test_the_working_copys_etag_changes_with_each_edit_and_ruling(mine, mixed, rule):
    path = f"decks/{mixed.slug}/export.json?version=draft"
    replies = [mine.get(path)]
    reword(mixed, "Tea or cocoa?")
    replies.append(mine.get(path))
    authoring.update_details(deck=mixed, title="Night train")
    replies.append(mine.get(path))
    rule(Side("Tea or cocoa?"), "down")
    replies.append(mine.get(path))
    assert len({reply["ETag"] for reply in replies}) == len({reply.content for reply in replies}) == 4


@pytest.mark.slow
@pytest.mark.parametrize(("side", "word"), [("standard", "Window or aisle"), ("extended", "Where would you fly")])
def test_a_pack_of_one_side_put_back_changes_only_that_side(mine, mixed, side, word):
    before = stored_cards(mixed)
    pack = mine.get(f"decks/{mixed.slug}/export.json?side={side}").text.replace(word, "Why")
    assert mine.send("put", f"decks/{mixed.slug}/draft/", pack).json()["card_count"] == 2
    assert stored_cards(mixed) == [card.replace(word, "Why") for card in before]


def test_pulling_over_an_unpublished_edit_keeps_its_text(owner):
    pull = {"owner": owner, "source": "https://parlour.example.org/decks/a/"}
    pack = Pack("Drinks", Kind.PERSONAL, (Card(Side("Tea or coffee?"), id="front"),))
    deck, _outcome = pulling.save_copy(**pull, pack=pack)
    reword(deck, "Tea or cocoa?")
    pulling.save_copy(**pull, pack=pack, overwrite=True)
    assert (stored_cards(deck), [row.standard for row in deck.cards.deleted()]) == (
        ["Tea or coffee?"],
        ["Tea or cocoa?"],
    )


def test_a_card_put_without_the_key_adult_stays_black(mine, mixed):
    before, path = stored_cards(mixed), f"decks/{mixed.slug}/draft/"
    got = mine.get(path)
    pack = got.json()
    del next(card for card in pack["cards"] if card["adult"])["adult"]
    assert mine.put(path, pack, content_type="application/json", headers={"If-Match": got["ETag"]}).status_code == 200
    assert stored_cards(mixed) == before


def test_a_misspelt_version_is_answered_with_what_it_may_be(mine, mixed):
    reply = mine.get(f"decks/{mixed.slug}/export.json?version=Draft")
    assert (reply.status_code, reply.json()["detail"]) == (400, "version: Give a version’s number, or “draft”.")


def test_a_suspended_authors_token_is_not_said_to_be_revoked(mine, mixed):
    suspension.suspend(user=mixed.owner)
    reply = mine.get(f"decks/{mixed.slug}/draft/")
    assert reply.status_code == 401
    assert "account is suspended" in reply.json()["detail"]
