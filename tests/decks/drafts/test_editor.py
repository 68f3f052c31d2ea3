import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from decks.collaboration import suggestions
from decks.drafts import authoring, card_edits, checks
from decks.models import Deck
from decks.models.moderation import CardRuling
from decks.pack import Card, Kind, Side
from play.rules import head, numbers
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


def test_a_new_deck_is_written_and_published_by_link(author, client):
    author.post("/decks/new/", {"title": "Sums", "kind": "number", "language": "fr"})
    deck = Deck.objects.get()
    save(author, deck, "a", standard="Keys?", standard_extra="1 to 9", extended="Exes?", adult="on")
    save(author, deck, "b", standard="Mugs?")
    assert cards_in(deck)[0] == Card(Side("Keys?", range=(1, 9)), Side("Exes?"), True, "a")
    assert client.get(deck.get_absolute_url()).status_code == 404
    assert "Version 1 is published" in page_text(
        author.post(deck_url("publish", deck), {"visibility": "link"}, follow=True)
    )
    page = page_text(client.get(deck.get_absolute_url()))
    assert ("Mugs?" in page, "Keys?" in page) == (True, False)


def test_the_later_of_two_edits_to_one_cell_is_shown_the_other(author, deck):
    save(author, deck, "a", {"standard": "Question a?"}, standard="First?")
    later = save(author, deck, "a", {"standard": "Question a?"}, standard="Second?")
    assert (later["clashes"], later["cells"]["standard"], texts(deck)[0]) == (["standard"], "First?", "First?")


def test_edits_to_different_cells_both_count_and_a_repeat_changes_nothing(author, deck):
    save(author, deck, "a", {"standard": "Question a?"}, standard="Front? ")
    save(author, deck, "a", extended="Back?")
    assert cards_in(deck)[0] == card("a", "Front?", "Back?")
    revision = deck.revision
    assert save(author, deck, "a", {"standard": "Question a?"}, standard="Front? ")["clashes"] == []
    assert Deck.objects.get().revision == revision


def test_editing_a_card_that_somebody_deleted_brings_it_back(author, deck):
    bulk_action(author, deck, "delete", "b")
    assert save(author, deck, "b", extended="Back?")["revived"]
    assert ids(deck) == "abc"


def test_a_refused_card_names_its_cell_and_the_others_are_saved(author, deck, monkeypatch):
    monkeypatch.setattr("decks.pack.MAX_CARDS", 4)
    edits = [{"uid": uid, "now": {"standard": "Why?"}, "was": {}} for uid in "def"]
    edits[0]["now"]["extended"] = "x" * 301
    outcomes = author.post(deck_url("save", deck), edits, content_type="application/json").json()["cards"]
    assert [each["error"] and each["error"]["cell"] for each in outcomes] == ["extended", None, "cards"]
    assert ids(deck) == "abce"


def test_a_full_account_is_told_why_its_card_is_not_saved(author, deck, settings):
    settings.PARLOUR_QUOTA_MEGABYTES = 0
    edit = {"uid": "d", "now": {"standard": "Why?"}, "was": {}}
    response = author.post(deck_url("save", deck), [edit], content_type="application/json")
    assert (response.status_code, "may store" in response.json()["message"]) == (409, True)


@pytest.mark.parametrize(
    "body",
    [
        "",
        "{}",
        "[1]",
        "[" * 100_000,
        '[{"uid": "a b", "now": {}, "was": {}}]',
        '[{"uid": "a", "now": {"x": ""}, "was": {}}]',
    ],
    ids=range(6),
)
def test_a_malformed_save_is_a_bad_request(author, deck, body):
    assert author.post(deck_url("save", deck), body, content_type="application/json").status_code == 400


def test_a_pasted_list_adds_its_good_lines_once_and_hands_back_the_rest(author, deck):
    lines = f"1. Tea?\r\n\r\n- Cake?\tPie?\r\n{'x' * 301}\r\nquestion A?\r\n1.5 litres?"
    author.post(deck_url("add", deck), {"lines": lines})
    again = author.post(deck_url("add", deck), {"lines": lines})
    assert texts(deck)[3:] == ["Tea?", "Cake?", "1.5 litres?"]
    assert cards_in(deck)[4].extended == Side("Pie?")
    assert page_text(again, "#lines") == "x" * 301
    assert "limit is 300" in page_text(again, "#add-problem")


def test_a_pasted_table_is_pointed_to_the_import_page(author, deck):
    page = author.post(deck_url("add", deck), {"lines": "k1\tTea?\tCake?"})
    assert ("Use Import" in page_text(page, "#add-problem"), ids(deck)) == (True, "abc")


def test_with_no_script_a_conflict_shows_both_texts_and_a_second_save_decides(author, deck):
    address = deck_url("edit_card", deck, "card=a")
    mine = form_data(author.get(address), standard="Mine?")
    save(author, deck, "a", {"standard": "Question a?"}, standard="Theirs?", extended="Their back?")
    conflict = author.post(address, mine)
    assert ("Theirs?" in page_text(conflict, ".errorlist"), page_text(conflict, "[name=standard]")) == (True, "Mine?")
    author.post(address, form_data(conflict))
    assert cards_in(deck)[0] == card("a", "Mine?", "Their back?")


def test_a_deletion_can_be_undone_at_once_or_later(author, deck):
    bulk_action(author, deck, "delete", "b")
    [undo] = select(bulk_action(author, deck, "delete", "ac"), "[name=undo]")
    assert ids(deck) == ""
    author.post(deck_url("selected", deck), {"undo": undo.get("value")})
    assert (ids(deck), shown(author, deck, "show=deleted")) == ("ac", "b")
    author.post(deck_url("selected", deck), {"undelete": "b"})
    assert ids(deck) == "abc"


@pytest.mark.slow
def test_selected_cards_are_marked_swapped_and_copied(author, make_deck):
    deck, other = make_deck([card("a", "Front?", "Back?"), card("b"), card("c")]), make_deck([card("a")])
    bulk_action(author, deck, "swap", "ab")
    bulk_action(author, deck, "black", "bc")
    bulk_action(author, deck, "white", "c")
    assert cards_in(deck) == (card("a", "Back?", "Front?"), card("b", adult=True), card("c"))
    bulk_action(author, deck, "", "ab", into=other.slug)
    assert "already has" in page_text(bulk_action(author, deck, "", "ab", into=other.slug))
    assert texts(other) == ["Question a?", "Back?", "Question b?"]


def test_selecting_all_reaches_every_page_of_what_is_found(author, make_deck):
    deck = make_deck([card(f"n{n}", f"Café {n}?") for n in range(120)] + [card("z")], published=False)
    assert shown(author, deck, "q=CAFE+119") == "n119"
    bulk_action(author, deck, "delete", ["n0"], "q=cafe", all="on")
    assert ids(deck) == "z"


@pytest.mark.slow
@pytest.mark.parametrize("order", ["order=deck", ""])
def test_cards_move_the_way_that_the_sheet_shows_them(author, make_deck, order):
    deck = make_deck([card(uid) for uid in ("abcde" if order else "edcba")], published=False)
    steps = [("up", "c", "acbde"), ("down", "ab", "cdabe"), ("top", "be", "becda"), ("bottom", "e", "bcdae")]
    for action, uids, expected in [*steps, ("up", "b", "bcdae"), ("above", "e", "becda"), ("below", "b", "ecbda")]:
        bulk_action(author, deck, action, uids, order, anchor="c")
        assert shown(author, deck, order) == expected


@pytest.mark.slow
def test_a_gap_can_be_halved_for_ever(deck):
    for uid in "bc" * 35:
        card_edits.move(deck=deck, uids=[uid], adult=True, after=True, anchor="a")
    assert ids(deck) == "acb"


@pytest.mark.slow
def test_an_author_under_18_neither_sees_nor_changes_black_cards(as_user, coauthor, deck):
    authoring.merge_cards(deck=deck, cards=[card("x", "Secret?", adult=True), card("y", "Secret?")])
    CardRuling.objects.create(key=Side("Secret?").key, action="black")
    young = as_user(coauthor)
    assert save(young, deck, "x", standard="Guess?")["cells"] is None
    bulk_action(young, deck, "white", "xy")
    bulk_action(young, deck, "delete", "xy")
    assert cards_in(deck)[3:] == (card("x", "Secret?", adult=True), card("y", "Secret?"))
    for query in ("", "q=secret", "show=black", "show=duplicates", "card=x"):
        assert "Secret?" not in young.get(deck_url("edit", deck, query)).text
    for route in ("publish", "history", "health"):
        assert "Secret?" not in young.get(deck_url(route, deck)).text
    assert young.get(deck_url("edit_card", deck, "card=x")).status_code == 404
    assert "2 black cards, for adults, are hidden" in page_text(young.get(deck_url("edit", deck)))


@pytest.mark.slow
@pytest.mark.parametrize("compare_all", [1000, 1])
def test_each_finding_leads_to_its_cards(author, make_deck, monkeypatch, compare_all):
    monkeypatch.setattr("decks.similarity.spelling.MAX_SIDES_TO_COMPARE_ALL", compare_all)
    deck = make_deck(
        [
            card("a", "Café or tea?", "What is your favourite season?"),
            card("b", "Who taught you to swim?", "cafe or TEA"),
            card("c", "What is your favorite season?", "Which knot can you tie?"),
            card("d", "Where do you hide things?"),
        ]
    )
    CardRuling.objects.create(key=Side("Which knot can you tie?").key, action="down")
    links = select(author.get(deck_url("edit", deck)), ".findings a[href*='show=']")
    assert {link.text_content(): shown(author, deck, link.get("href").partition("?")[2]) for link in links} == {
        "1 taken down": "c",
        "2 duplicates": "ab",
    }
    assert shown(author, deck, "show=near") == "ac"
    assert page_text(author.get(deck_url("edit", deck)), ".findings a[href$='tidy/']") == "Tidy up 2 repeats"


def test_a_large_deck_s_health_follows_its_page(author, deck, monkeypatch):
    monkeypatch.setattr("decks.views.editor.sheet.MAX_CARDS_CHECKED_INLINE", 2)
    [link] = select(author.get(deck_url("edit", deck)), "#health a")
    for headers in ({}, {"HX-Request": "true"}):
        assert "3 cards: 6 more" in page_text(author.get(link.get("href"), headers=headers), ".findings")


def test_a_deck_seats_as_many_as_the_rules_allow():
    assert [checks.max_players(Kind.PERSONAL, cards) for cards in (8, 9, 53, 54, 500)] == [0, 3, 17, 18, 18]
    assert [checks.max_players(Kind.NUMBER, cards) for cards in (8, 9, 11, 13, 15, 16)] == [0, 3, 4, 5, 5, 6]


@pytest.mark.parametrize(("kind", "game", "most"), [(Kind.PERSONAL, head, 18), (Kind.NUMBER, numbers, 6)])
def test_the_editor_asks_for_as_many_cards_as_a_game_with_default_settings(kind, game, most):
    for players in range(3, most + 1):
        assert checks.cards_needed(kind, players) == game.cards_needed(game.Options(), players)


def test_the_heading_counts_the_changes_since_the_last_version(author, deck):
    assert page_text(author.get(deck_url("edit", deck)), "#progress") == "Published as version 1"
    save(author, deck, "a", extended="Back?")
    bulk_action(author, deck, "delete", "b")
    assert page_text(author.get(deck_url("edit", deck)), "#progress") == "Draft · 2 changes since version 1"


@pytest.mark.slow
def test_every_page_runs_as_many_queries_for_200_cards_as_for_2(author, make_deck, stranger):
    def count(size):
        deck = make_deck(size)
        authoring.merge_cards(deck=deck, cards=[card(f"n{n}") for n in range(size)])
        for old in cards_in(deck)[: size // 4 + 1]:
            suggestions.suggest(deck=deck, card=card(old.id, "Better?"), sender=stranger, rewords=old)
        routes = ("edit", "health", "publish", "history", "inbox", "sharing", "suggest", "gather", "fork")
        requests = {route: lambda route=route: author.get(deck_url(route, deck)) for route in routes}
        requests["save"] = lambda: save(author, deck, "n0", extended="Back?")
        requests["swap"] = lambda: bulk_action(author, deck, "swap", [f"n{n}" for n in range(size)])
        counts = {}
        for name, request in requests.items():
            with CaptureQueriesContext(connection) as queries:
                request()
            counts[name] = len(queries)
        return counts

    assert count(2) == count(200)


@pytest.mark.slow
@pytest.mark.parametrize("seen", ["[" * 50_000, "9" * 5_000, r'{"title":"\ud800","standard":"\ud800"}'], ids=range(3))
def test_a_mangled_hidden_field_overwrites_nothing(author, deck, seen):
    for address in (deck_url("details", deck), deck_url("edit_card", deck, "card=a")):
        form = form_data(author.get(address), seen=seen, title="Another", standard="Another?")
        assert author.post(address, form).status_code == 200
    assert (texts(deck)[0], deck.title) == ("Question a?", "Road trip")


def test_a_deck_id_with_a_nul_is_not_found(author):
    assert author.get("/decks/import/", {"deck": "a\0b"}).status_code == 404


def test_deleting_a_card_twice_still_offers_undo_and_counts_one_edit(author, deck):
    first = author.post(deck_url("selected", deck), {"delete": "b"}, follow=True)
    revision = Deck.objects.get().revision
    second = author.post(deck_url("selected", deck), {"delete": "b"}, follow=True)
    assert ("1 card deleted" in page_text(second), Deck.objects.get().revision) == (True, revision)
    undo = {"undo": select(second, "[name=undo]")[0].get("value")}
    assert undo["undo"] == select(first, "[name=undo]")[0].get("value")
    author.post(deck_url("selected", deck), undo)
    assert ("already back" in page_text(author.post(deck_url("selected", deck), undo, follow=True)), ids(deck)) == (
        True,
        "abc",
    )
