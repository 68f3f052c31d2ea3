"""Single cards of a working copy, and suggestions."""

import pytest

from accounts.models import Scope
from decks.pack import Side

NEW = {"standard": {"text": "Cats or dogs?", "choices": ["Cats", "Dogs"]}, "tags": ["Pets"]}


def test_a_card_is_added_changed_in_part_and_deleted(mine, mixed):
    draft = f"decks/{mixed.slug}/draft/"
    added = mine.send("post", f"{draft}cards/", NEW | {"extended": {"text": "Why?"}})
    assert (added.status_code, added.json()["tags"]) == (201, ["pets"])
    assert mine.get(added["Location"]).json() == added.json() == mine.get(draft).json()["cards"][-1]

    changed = mine.send("patch", added["Location"], {"standard": {"text": "Cat or dog?"}, "extended": None})
    standard = {"text": "Cat or dog?", "choices": ["Cats", "Dogs"]}
    assert changed.json() == {"id": added.json()["id"], "adult": False, "standard": standard, "tags": ["pets"]}
    assert mine.get(draft).json()["cards"][-1] == changed.json()
    assert mine.send("patch", added["Location"], NEW, if_match=added["ETag"]).status_code == 412

    assert [mine.delete(added["Location"]).status_code for _ in range(2)] == [204, 404]
    assert mine.send("patch", added["Location"], NEW).status_code == 404
    assert [card["id"] for card in mine.get(draft).json()["cards"]] == ["both", "front", "black"]
    assert mine.send("post", f"{draft}cards/", changed.json()).json() == changed.json()


def test_only_a_cards_change_may_have_the_media_type_of_a_merge_patch(mine, mixed):
    card = mine.send("post", f"decks/{mixed.slug}/draft/cards/", NEW)["Location"]
    changed = mine.patch(card, '{"tags": ["animals"]}', content_type="application/merge-patch+json")
    assert changed.json()["tags"] == ["animals"]
    deck = card.partition("draft/")[0]
    assert mine.patch(deck, '{"title": "Pets"}', content_type="application/merge-patch+json").status_code == 415


def test_a_change_keeps_a_range_and_says_what_it_ignored(mine, make_deck):
    cards = f"decks/{make_deck(kind='number').slug}/draft/cards/"
    added = mine.send("post", cards, {"standard": {"text": "How tall?", "range": [1.234, 2]}})
    changed = mine.send("patch", added["Location"], {"text": "How short?", "source": "Gran"}).json()
    assert changed["standard"] == {"text": "How tall?", "range": [1.234, 2]}
    assert changed["warnings"] == ["Unknown keys were ignored: “text”."]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"standard": {"text": "x" * 301}}, "standard.text"),
        ({"text": "Flat?"}, "standard.text"),
        ({"standard": {"text": "How many?", "range": [1, 2]}}, "range"),
        (NEW | {"id": "front"}, "id"),
        (["A list?"], None),
    ],
)
def test_a_bad_card_is_refused_by_its_field(mine, mixed, body, field):
    response = mine.send("post", f"decks/{mixed.slug}/draft/cards/", body)
    assert response.status_code == 400
    assert response.json()["errors"][0]["field"] == field
    assert len(mine.get(f"decks/{mixed.slug}/draft/").json()["cards"]) == 3


def test_an_author_under_18_cannot_reach_a_black_card_even_once_it_is_deleted(mine, mixed, owner):
    cards = f"decks/{mixed.slug}/draft/cards/"

    def tries():
        owner.is_adult = False
        owner.save()
        reached = [mine.send(method, f"{cards}black/").status_code for method in ("get", "patch", "delete")]
        return [*reached, mine.send("post", cards, NEW | {"id": "black"}).status_code]

    assert tries() == [404, 404, 404, 400]
    owner.is_adult = True
    owner.save()
    assert mine.delete(f"{cards}black/").status_code == 204
    assert tries() == [404, 404, 404, 400]


def test_a_change_does_not_copy_a_moderators_ruling_into_the_card(mine, mixed, rule):
    ruling, address = rule(Side("Tea or coffee?"), "black"), f"decks/{mixed.slug}/draft/cards/front/"
    assert mine.send("patch", address, {"tags": ["drinks"]}).status_code == 200
    ruling.delete()
    assert mine.get(address).json()["adult"] is False


def test_a_full_account_cannot_add_a_card(mine, mixed, settings):
    settings.PARLOUR_QUOTA_MEGABYTES = 0
    assert "may store 0 MB" in mine.send("post", f"decks/{mixed.slug}/draft/cards/", NEW).json()["detail"]


def test_suggestions_reach_the_inbox_until_the_pages_limit(api_as, stranger, owner, client, mixed, settings):
    settings.PARLOUR_RATES = settings.PARLOUR_RATES | {"suggestions": "2/day"}
    bot, address = api_as(stranger, scopes=[Scope.SUGGESTIONS]), f"decks/{mixed.slug}/suggestions/"
    new = bot.send("post", address, NEW | {"id": "front", "note": "From our chat"})
    assert (new.status_code, len(new.json()["warnings"])) == (201, 1)
    assert bot.send("post", address, NEW | {"rewords": "black"}).json()["errors"][0]["field"] == "rewords"
    assert bot.send("post", address, {"standard": {"text": "Tea or cocoa?"}, "rewords": "front"}).status_code == 201
    assert [(sent.sender, sent.uid == "front") for sent in mixed.suggestions.order_by("pk")] == [
        (stranger, False),
        (stranger, True),
    ]
    client.force_login(owner)
    assert "From our chat" in client.get(f"/decks/{mixed.slug}/inbox/").text
    refused = bot.send("post", address, NEW)
    assert (refused.status_code, "Retry-After" in refused) == (429, True)
