from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from decks import publishing
from decks.drafts import authoring
from decks.models import Card as CardRow
from decks.pack import Card, Side
from decks.stats import play_counts
from decks.stats.measures import BAR_COUNT, Distribution, Measure, Rate, bucket_of
from tests.support.http_players import Page

MUGS, ALARMS, PLANES = Side("Mugs?", range=(1, 5)), Side("Alarms?"), Side("Planes?")


@pytest.fixture
def deck(make_deck):
    return make_deck([Card(MUGS, ALARMS, id="mugs"), Card(PLANES, id="planes")], kind="number")


@pytest.fixture
def get_page(client, owner, deck):
    client.force_login(owner)
    return lambda path="edit/": Page(client.get(f"/decks/{deck.slug}/{path}").text)


def record_games(deck, side, *, answers=(), fools=(), games=1, weeks_ago=0):
    tally = play_counts.Tally()
    for number in answers:
        tally.answer(100 * number)
    for picked in fools:
        tally.add(Measure.FOOLS, picked, 0.25)
    for _ in range(games):
        day = timezone.localdate() - timedelta(weeks=weeks_ago)
        play_counts.add_game(decks=[deck.pk], day=day, tallies={(deck.pk, side.key): tally}, claim=lambda: True)


@pytest.mark.slow
@pytest.mark.parametrize(("each", "shown"), [((3, 3, 3), False), ((20, 20), False), ((3, 3, 4), True)])
def test_nothing_shows_below_10_answers_from_3_games(deck, get_page, each, shown):
    for count in each:
        record_games(deck, PLANES, answers=[0] * count, fools=[True] * count)

    assert bool(get_page().all("#rows .line")) == shown
    assert ("Nearly everyone answers 0" in get_page().text) == shown
    assert len(get_page("edit/?show=advice").all("#rows tr")) == shown
    record_games(deck, MUGS, answers=[1])
    # The order reveals nothing either.
    CardRow.objects.filter(uid="planes").update(position=-1)
    assert get_page("edit/?order=fools").all("#rows tr")[0].get("data-uid") == ("planes" if shown else "mugs")


def test_retagging_a_card_keeps_its_figures(deck, get_page, owner):
    record_games(deck, MUGS, answers=[2, 10, 25, 35], games=5)
    authoring.merge_cards(deck=deck, cards=[Card(MUGS, ALARMS, id="mugs", tags=("kitchen",), source="Gran")])
    publishing.publish(deck=deck, by=owner)
    assert get_page().says(".standard .usual") == "2–40 20 answers"


def test_each_figure_waits_for_its_own_plays(deck, get_page):
    record_games(deck, PLANES, answers=[7], fools=[True, False, False, False], games=3)

    assert get_page().says("#rows .fools") == "Fools 25% of 12"
    assert get_page().says("#rows .answers") == "Answers too few"


def test_each_side_has_its_own_figures_and_rewording_starts_them_afresh(deck, get_page, owner):
    record_games(deck, MUGS, answers=[2, 10, 25, 35], games=5)
    record_games(deck, ALARMS, answers=[1, 2, 2, 3], games=3)

    page = get_page()
    assert page.says(".standard .usual") == "2–40 20 answers"
    assert page.says(".extended .usual") == "1–3 12 answers"
    assert page.says(".extended svg title") == "1 to under 2: 3 2 to under 3: 6 3 to under 4: 3"
    assert page.says(".advice") == "Answers fall outside your range: use 2 to 40?"
    assert "1 with advice from play" in page.says("#health")

    def revise(*sides):
        deck.refresh_from_db()
        authoring.replace_draft(
            deck=deck, pack=replace(authoring.draft_as_pack(deck), cards=(Card(*sides, id="mugs"),))
        )
        publishing.publish(deck=deck, by=owner)
        return get_page()

    page = revise(Side("MUGS?", range=(2, 40)), Side("Alarm clocks?"))
    assert page.says(".usual") == "2–40 20 answers"
    assert "advice from play" not in page.says("#health")
    assert not page.all(".advice")


def test_a_card_that_has_become_black_shows_no_numbers(deck, get_page):
    record_games(deck, PLANES, answers=[0] * 4, fools=[False] * 4, games=3)
    CardRow.objects.filter(uid="planes").update(adult=True)

    assert get_page().says("#rows .answers") == "Answers not counted"
    assert not get_page().all(".advice")


def test_cards_rank_by_a_lower_bound_and_those_without_figures_come_last(make_deck, client, owner):
    sides = {name: Side(f"{name}?") for name in ("lucky", "proven", "unplayed", "unlucky", "poor")}
    deck = make_deck([Card(side, id=name) for name, side in sides.items()], kind="number")
    for name, hit in (("lucky", True), ("unlucky", False)):
        record_games(deck, sides[name], fools=[hit] * 3, games=3)
        record_games(deck, sides[name], fools=[not hit])
    record_games(deck, sides["proven"], fools=[True] * 4 + [False], games=20)
    record_games(deck, sides["poor"], fools=[False] * 4 + [True], games=20)
    client.force_login(owner)

    def order(by):
        page = Page(client.get(f"/decks/{deck.slug}/edit/?order={by}").text)
        assert [option.get("value") for option in page.all("[name=order] [selected]")] == [by]
        return [row.get("data-uid") for row in page.all("#rows tr")]

    assert order("fools") == ["proven", "lucky", "poor", "unlucky", "unplayed"]
    assert order("-fools") == ["poor", "unlucky", "proven", "lucky", "unplayed"]

    client.post(f"/decks/{deck.slug}/edit/selected/?order=fools", {"action": "up", "card": "unlucky"})
    assert [card.id for card in authoring.draft_as_pack(deck).cards] == [
        "lucky",
        "proven",
        "unplayed",
        "poor",
        "unlucky",
    ]


def test_the_bounds_are_wilsons_and_one_table_cannot_make_them_tight():
    assert (Rate(81, 263, 100).at_least, Rate(81, 263, 100).at_most) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Rate(0, 300, 3).at_most == Rate(0, 15, 3).at_most > 0.2


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(0, 300) | st.integers(0, 10**14 - 1), min_size=10, max_size=40))
def test_a_chart_holds_every_answer_and_a_suggested_range_holds_most(numbers):
    spread = Distribution(Counter(map(bucket_of, numbers)), Rate(0, len(numbers), 3))

    assert len(spread.bars) == BAR_COUNT
    assert [bar.answers for bar in spread.bars] == [sum(b.start <= n < b.end for n in numbers) for b in spread.bars]
    assert sum(bar.answers for bar in spread.bars) == len(numbers)
    assert spread.outside(*spread.usual).share <= 0.2


def test_the_editor_runs_as_many_queries_for_40_cards_with_figures_as_for_2(make_deck, client, owner):
    def count_queries(count):
        sides = [Side(f"Question {n}?") for n in range(count)]
        deck = make_deck([Card(side) for side in sides], kind="number")
        tally = play_counts.Tally({Measure.FOOLS: Rate(1, 30, 6, 9)})
        tallies = {(deck.pk, side.key): tally for side in sides}
        play_counts.add_game(decks=[deck.pk], day=timezone.localdate(), tallies=tallies, claim=lambda: True)
        with CaptureQueriesContext(connection) as made:
            assert client.get(f"/decks/{deck.slug}/edit/?order=fools").text.count("Rarely fools") == count
        return len(made)

    client.force_login(owner)
    assert count_queries(2) == count_queries(40)


def test_a_decks_page_shows_games_to_all_and_their_weeks_to_its_authors(deck, get_page, client, stranger):
    for weeks_ago, games in ((0, 2), (2, 3), (40, 1)):
        record_games(deck, MUGS, games=games, weeks_ago=weeks_ago)

    assert "6 games in all" in get_page("").says("#games-played")
    assert [cell.text for cell in get_page("").all("#games-played td")] == ["2", "0", "3", *["0"] * 23]
    client.force_login(stranger)
    assert "6 games" in get_page("").says("main")
    assert not get_page("").all("#games-played")
    assert client.get(f"/decks/{deck.slug}/edit/?order=fools").status_code == 403
