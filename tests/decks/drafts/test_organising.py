"""Tagging, pairing, moving and finding cards, and undoing those."""

from dataclasses import replace

import pytest

from decks.cards import cells
from decks.collaboration import copying, suggestions
from decks.core import batch_writes
from decks.drafts import authoring, card_edits, undoable_edits
from decks.models import Deck
from decks.models.moderation import CardRuling
from decks.pack import License, Side
from tests.support.deck_editing import (
    bulk_action,
    card,
    cards_in,
    deck_url,
    form_data,
    ids,
    page_text,
    save,
    select,
    shown,
    texts,
)

pytestmark = pytest.mark.django_db

CARDS = (
    card("a", tags=("food",)),
    card("b", tags=("food", "travel"), source="Gran"),
    card("c"),
    card("x", adult=True, tags=("food", "tequila")),
)


@pytest.fixture
def deck(make_deck):
    return make_deck(CARDS, published=False)


@pytest.fixture(params=["in place", "staged"])
def either_write(request, monkeypatch):
    if request.param == "staged":
        monkeypatch.setattr(batch_writes, "BATCH_SIZE", 1)


def tags(deck):
    return {each.id: " ".join(each.tags) for each in cards_in(deck)}


def chips(response):
    return [" ".join(chip.text_content().split()) for chip in select(response, ".tag-row a")]


def on_tag(client, deck, tag, action, **more):
    return bulk_action(client, deck, action, "", f"tag={tag}", whole_tag="on", **more)


def undo(client, deck, page):
    [button] = select(page, "[name=undo]")
    return page_text(client.post(deck_url("selected", deck), {"undo": button.get("value")}, follow=True))


def test_tags_and_source_are_cells_that_save_and_conflict_like_the_others(author, deck):
    assert save(author, deck, "c", tags="Fun、 -odd,fun", source=" Pia ")["cells"]["tags"] == "fun, odd"
    assert save(author, deck, "c", tags="other")["clashes"] == ["tags"]
    assert save(author, deck, "a", {"tags": "food"}, tags=",".join("abcdefghijk"))["error"]["cell"] == "tags"
    save(author, deck, "b", {"tags": "food, travel", "source": "Gran"}, tags="", source="")
    assert cards_in(deck)[:3] == (CARDS[0], card("b"), card("c", tags=("fun", "odd"), source="Pia"))


def test_a_tag_with_a_comma_or_a_backslash_survives_its_cell():
    odd = ("sex, drugs", "a\\", "b、c", "\\,")
    assert cells.parse_tags(cells.format_tags(odd)) == odd


def test_tags_are_edited_without_javascript(author, deck):
    address = deck_url("edit_card", deck, "card=b")
    author.post(address, form_data(author.get(address), tags="Drink"))
    assert cards_in(deck)[1] == replace(CARDS[1], tags=("drink",))


def test_a_rewording_or_an_earlier_wording_leaves_the_tags_alone(author, deck, stranger):
    sent = suggestions.suggest(deck=deck, card=card("b", "Reworded?"), sender=stranger, rewords=CARDS[1])
    suggestions.accept(suggestion=sent, seen=cells.from_card(CARDS[1]), adult=True)
    assert cards_in(deck)[1] == replace(CARDS[1], standard=Side("Reworded?"))
    bulk_action(author, deck, "untag", "b", tags="food")
    bulk_action(author, deck, "undelete", "", "show=deleted", all="on")
    assert cards_in(deck)[1] == replace(CARDS[1], tags=("travel",))


def test_the_sheet_filters_by_tag_and_by_having_none(author, deck):
    assert chips(author.get(deck_url("edit", deck))) == ["All", "No tag 1", "food 3", "tequila 1", "travel 1"]
    queries = ("tag=food", "tag=food&tag=-travel", "untagged=on", "tag=food&q=gran")
    assert [shown(author, deck, query) for query in queries] == ["xba", "xa", "c", "b"]


@pytest.mark.slow
def test_hidden_cards_keep_their_tags_to_themselves(as_user, coauthor, deck):
    client = as_user(coauthor)
    page = client.get(deck_url("edit", deck))
    assert (chips(page), "tequila" in page.text) == (["All", "No tag 1", "food 2", "travel 1"], False)
    assert "No card has that tag" in page_text(on_tag(client, deck, "tequila", "delete_tag"))
    on_tag(client, deck, "food", "rename_tag", name="meals")
    bulk_action(client, deck, "tag", "x", tags="new")
    bulk_action(client, deck, "move_to", "x")
    assert cards_in(deck)[3] == CARDS[3]
    assert "Question x" not in client.get("/decks/mine/?q=question").text


def test_a_ruling_hides_a_tag_at_once(as_user, coauthor, deck):
    client = as_user(coauthor)
    assert "travel 1" in chips(client.get(deck_url("tag_row", deck)))
    CardRuling.objects.create(key=CARDS[1].standard.key, action="black")
    assert "travel" not in client.get(deck_url("tag_row", deck)).text


@pytest.mark.slow
def test_each_change_of_tags_can_be_undone(author, deck, either_write):
    for act, expected in (
        (lambda: bulk_action(author, deck, "tag", "", "q=question", all="on", tags="New"), "food travel new"),
        (lambda: bulk_action(author, deck, "untag", "abc", tags="food, travel"), ""),
        (lambda: on_tag(author, deck, "food", "rename_tag", name="Meals"), "meals travel"),
        (lambda: on_tag(author, deck, "food", "rename_tag", name="travel"), "travel"),
        (lambda: on_tag(author, deck, "food", "delete_tag"), "travel"),
    ):
        page = act()
        assert tags(deck)["b"] == expected
        assert ("Undone." in undo(author, deck, page), cards_in(deck)) == (True, CARDS)
    assert "already been undone" in undo(author, deck, page)


def test_without_javascript_an_undoable_change_is_announced_once(author, deck):
    page = bulk_action(author, deck, "tag", "ab", tags="new")
    assert select(page, "[name=undo]")
    assert page_text(page).count("2 cards tagged") == 1


def test_an_undo_spares_later_edits_and_is_only_its_authors(author, as_user, coauthor, deck):
    page = bulk_action(author, deck, "tag", "ac", tags="new")
    save(author, deck, "a", {"standard": "Question a?"}, standard="Reworded?")
    save(author, deck, "c", {"tags": "new"}, tags="new, mine")
    assert "already been undone" in undo(as_user(coauthor), deck, page)
    assert "except for 1 card" in undo(author, deck, page)
    assert (texts(deck)[0], tags(deck)["a"], tags(deck)["c"]) == ("Reworded?", "food", "new mine")


def test_a_card_with_no_room_for_a_tag_is_named_and_nothing_changes(author, deck):
    page = bulk_action(author, deck, "tag", "abc", tags=",".join("123456789"))
    assert ("“Question b?” would have more than 10 tags" in page_text(page), cards_in(deck)) == (True, CARDS)


@pytest.mark.slow
def test_a_pair_has_the_tags_of_both_and_is_black_if_either_is(author, deck, either_write):
    page = bulk_action(author, deck, "pair", "xcba")
    assert cards_in(deck) == (
        card("a", back="Question b?", tags=("food", "travel"), source="Gran"),
        card("c", back="Question x?", adult=True, tags=("food", "tequila")),
    )
    undo(author, deck, page)
    assert cards_in(deck) == CARDS
    bulk_action(author, deck, "pair_halves", "abc")
    assert [each.extended for each in cards_in(deck)] == [Side("Question c?"), None, None]


def test_undoing_a_pair_loses_neither_later_choices_nor_the_last_copy_of_a_question(author, deck):
    page = bulk_action(author, deck, "pair", "abcx")
    save(author, deck, "a", extended_extra="Yes | No")
    card_edits.delete_permanently(deck=deck, uids=["x"], adult=True)
    undo(author, deck, page)
    assert (ids(deck), cards_in(deck)[0].extended.choices) == ("abc", ("Yes", "No"))
    assert [(row.extended, row.adult) for row in deck.cards.all().deleted()] == [("Question x?", True)]


@pytest.mark.slow
def test_a_tag_moves_to_a_new_deck_once_and_comes_back(author, deck, either_write):
    for _tap in range(2):
        page = on_tag(author, deck, "food", "move_to", into="", title="Food", once="1")
    new = Deck.objects.get(title="Food")
    assert (ids(deck), cards_in(new)) == ("c", (CARDS[0], CARDS[1], CARDS[3]))
    undo(author, deck, page)
    assert (cards_in(deck), cards_in(new), bool(new.binned_at)) == (CARDS, (), True)


def test_undoing_a_move_keeps_a_copy_that_was_edited(author, deck, make_deck):
    other = make_deck([card("z")])
    page = bulk_action(author, deck, "move_to", "ab", into=other.slug)
    save(author, other, "a", {"standard": "Question a?"}, standard="Reworded?")
    undo(author, deck, page)
    assert (cards_in(deck), texts(other)) == (CARDS, ["Question z?", "Reworded?"])


def test_undoing_a_move_leaves_behind_only_the_card_that_cannot_come_back(author, deck, make_deck):
    other = make_deck([card("z")])
    page = bulk_action(author, deck, "move_to", "abc", into=other.slug)
    card_edits.delete_permanently(deck=deck, uids=["b"], adult=True)
    assert "except for 1 card" in undo(author, deck, page)
    assert (ids(deck), ids(other)) == ("acx", "zb")


@pytest.mark.slow
@pytest.mark.parametrize("since", ["more actions", "binned"])
def test_a_move_is_never_undone_in_its_new_deck_alone(author, deck, make_deck, monkeypatch, since):
    monkeypatch.setattr(undoable_edits, "MAX_UNDO_RECORDS", 1)
    other = make_deck([card("z")])
    page = bulk_action(author, deck, "move_to", "ab", into=other.slug)
    if since == "binned":
        authoring.bin_deck(deck=deck)
    else:
        bulk_action(author, deck, "tag", "c", tags="new")
    assert ("too old to undo" in undo(author, other, page), ids(other)) == (True, "zab")


def test_a_move_leaves_what_would_not_arrive_whole(author, deck, make_deck):
    other = make_deck([card("a"), card("b", "Another?")])
    CardRuling.objects.create(key=CARDS[2].standard.key, action="down")
    page = bulk_action(author, deck, "move_to", "abc", into=other.slug)
    assert "1 card moved to “Road trip”. 2 stay here" in page_text(page)
    assert (ids(deck), texts(other)) == ("acx", ["Question a?", "Another?", "Question b?"])


@pytest.mark.slow
def test_a_refused_move_changes_nothing(author, deck, make_deck, settings):
    numbers, free = make_deck([card("n")], kind="number"), make_deck([card("f")], license=License.CC0)

    def refusal(into):
        return page_text(bulk_action(author, deck, "move_to", "ab", into=into))

    assert "different games" in refusal(numbers.slug)
    assert "Choose another deck" in refusal(deck.slug)
    Deck.objects.filter(pk=deck.pk).update(borrowed_license=License.BY)
    assert "cannot be in a deck" in refusal(free.slug)
    settings.PARLOUR_QUOTA_MEGABYTES = 0
    assert "may store" in refusal("")
    Deck.objects.filter(pk=deck.pk).update(taken_down=True)
    assert "taken this deck down" in refusal("")
    assert (cards_in(deck), Deck.objects.count(), ids(free)) == (CARDS, 3, "f")


def test_a_move_that_crashes_halfway_loses_nothing_and_can_be_finished(deck, owner, make_deck, monkeypatch):
    other, apply = make_deck([card("z")]), undoable_edits.apply
    move = {"deck": deck, "uids": ["a", "b"], "into": other, "by": owner, "adult": True}

    def crash_before_deleting(**arguments):
        if arguments["deck"] == deck:
            raise SystemExit
        return apply(**arguments)

    monkeypatch.setattr(undoable_edits, "apply", crash_before_deleting)
    with pytest.raises(SystemExit):
        copying.move_cards(**move)
    monkeypatch.undo()
    assert (ids(deck), ids(other)) == ("abcx", "zab")
    copying.move_cards(**move)
    assert (ids(deck), ids(other)) == ("cx", "zab")


def test_one_press_adds_a_card_once_with_its_credit(as_user, stranger, make_deck):
    source, client = make_deck(CARDS, license=License.BY), as_user(stranger)
    for _tap in range(2):
        answer = client.post(deck_url("add_to_deck", source), {"card": ["a", "b"]}, headers={"HX-Request": "true"})
    mine = Deck.objects.get(owner=stranger)
    assert ([each.source for each in cards_in(mine)], mine.credits) == (["Road trip (owner)", "Gran"], ["owner"])
    assert "already has those cards" in answer.text
    for back, expected in (("/decks/?q=a", "/decks/?q=a"), ("//elsewhere.test/", deck_url("edit", mine))):
        assert (
            client.post(deck_url("add_to_deck", source), {"card": "c", "into": mine.slug, "next": back}).url == expected
        )


def test_one_search_finds_my_decks_and_the_cards_in_all_of_them(author, deck, make_deck, stranger):
    cafes = make_deck([card("k", "Best café food?")], title="Cafés")
    make_deck([card("s", "Their food?")], by=stranger, visibility="public")
    authoring.bin_deck(deck=make_deck([card("g", "Binned food?")]))
    page = author.get("/decks/mine/?q=FOOD&order=title")
    assert [link.get("href")[-1] for link in select(page, "#found a.grow")] == [*"kabx"]
    assert [link.get("href") for link in select(author.get("/decks/mine/?q=cafe"), ".own-deck > a")] == [
        deck_url("edit", cafes)
    ]
    orders = [page_text(author.get(f"/decks/mine/?order={name}"), ".cover b") for name in ("title", "cards")]
    assert orders == ["Cafés Road trip", "Road trip Cafés"]


def test_a_private_deck_is_not_called_published(author, deck):
    done = page_text(author.post(deck_url("publish", deck), {"visibility": "private"}, follow=True))
    assert "Version 1 is saved, and is private" in done
    assert page_text(author.get(deck_url("edit", deck)), "#progress") == "Private · version 1"
