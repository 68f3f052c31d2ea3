import json
from dataclasses import replace

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from decks.models import Deck
from decks.models.insights import SideCounts, WeekCount
from decks.pack import Card, Side
from decks.stats import play_counts
from decks.stats.measures import Rate
from play.models import Game
from play.results import deck_stats
from tests.support.http_players import play
from tests.support.simulated_games import SimulatedPlayers, guests, simulate


class Fussy(SimulatedPlayers):
    def refuses(self, text):
        return self.dice.random() < 0.3

    def thumb(self, text):
        return self.dice.random() < 0.7


def total(measure):
    rates = [Rate(*rates[measure]) for rates in SideCounts.objects.values_list("rates", flat=True) if measure in rates]
    return sum(rate.hits for rate in rates), sum(rate.plays for rate in rates)


def everything():
    sides = list(SideCounts.objects.order_by("key").values_list("key", "rates", "buckets"))
    return sides, list(WeekCount.objects.values_list("games")), list(Deck.objects.values_list("plays"))


def parts(game, name):
    return [part for result in game.rounds.all() for part in result.data[name]]


def test_in_your_head_counts_choices_refusals_guesses_and_thumbs_but_no_words(make_deck):
    game = simulate(make_deck(20), Fussy(1), guests(4), sides="mixed", turns=2)
    deck_stats.count_pending()

    asked, refused, thumbs = len(parts(game, "asked")), len(parts(game, "refused")), parts(game, "thumbs")
    assert refused
    assert total("chosen") == (asked + refused, len(parts(game, "offered")))
    assert total("refused") == (refused, asked + refused)
    assert total("guessed") == (game.rounds.filter(data__outcome="found").count(), asked)
    assert total("liked") == (sum(thumb["up"] for thumb in thumbs), len(thumbs))
    assert "says" not in json.dumps(everything())
    assert {rate[2] for _, rates, _ in everything()[0] for rate in rates.values()} == {1}
    assert everything()[1:] == ([(1,)], [(1,)])


def test_by_the_numbers_keeps_buckets_and_no_number(make_deck):
    game = simulate(make_deck(30, kind="number"), Fussy(1), guests(4))
    deck_stats.count_pending()

    replaced, dummies = len(parts(game, "refused")), parts(game, "dummies")
    assert replaced
    assert total("replaced") == (replaced, replaced + 4)
    assert total("fools") == (sum(dummy["picked"] for dummy in dummies), len(dummies))
    assert total("answers") == (0, 12)
    buckets = [buckets for _, _, buckets in everything()[0] if buckets]
    assert buckets == [{"10000": 3}] * 4  # the answers were 101, 102, 103…


def test_black_cards_numbers_are_never_counted(make_deck):
    deck = make_deck([Card(Side(f"Naughty {n}?"), adult=True) for n in range(20)], kind="number")
    simulate(deck, black=True)
    deck_stats.count_pending()

    assert total("replaced") == (0, 3)
    assert total("answers") == (0, 0)
    assert not any(buckets for _, _, buckets in everything()[0])


def test_computer_players_never_count(make_deck):
    ana, bo, cy, di = guests(4)
    game = simulate(make_deck(30, kind="number"), members=(ana, bo, replace(cy, bot=True), replace(di, bot=True)))
    deck_stats.count_pending()

    assert total("answers") == (0, 6)  # Ana and Bo each write in three rounds
    shown_to_people = [d for r in game.rounds.all() if r.data["chair"] < 3 for d in r.data["dummies"]]
    assert total("fools")[1] == sum(dummy["owner"] not in (3, 4) for dummy in shown_to_people) == 4


@pytest.mark.parametrize(
    "how",
    [
        {"practice": True},
        {"draft": True},
        {"uncounted": True},
        {"members": tuple(replace(member, bot=member.seat > 1) for member in guests())},
    ],
    ids=["practice", "play-test", "kept out by its host", "one person among computers"],
)
def test_what_is_no_real_game_adds_nothing(make_deck, how):
    simulate(make_deck(20, kind="number"), Fussy(), **how)
    deck_stats.count_pending()

    assert everything() == ([], [], [(0,)])
    assert deck_stats.uncounted_games() == []


def test_a_game_counts_once_across_a_crash_and_a_second_counter(make_deck, monkeypatch):
    deck = make_deck(20)
    game, store = simulate(deck), play_counts.save_counts

    def crash(*args):
        store(*args)
        raise SystemExit

    with monkeypatch.context() as patched:
        patched.setattr(play_counts, "save_counts", crash)
        with pytest.raises(SystemExit):
            deck_stats.count_pending()
    assert everything() == ([], [], [(0,)])

    seen_by_another_process = deck_stats.uncounted_games()
    deck_stats.count_pending()
    once = everything()
    deck_stats.count_games(seen_by_another_process)
    deck_stats.count_pending()

    assert seen_by_another_process == [game]
    assert everything() == once
    assert once[2] == [(1,)]


def test_a_counter_that_is_overtaken_does_its_sums_again(make_deck, monkeypatch):
    deck, summed = make_deck(9, kind="number"), play_counts.summed_rows
    ours, theirs = simulate(deck), [simulate(deck)]

    def slowly(*args):
        rows = list(summed(*args))
        if theirs:
            deck_stats.count_game(theirs.pop())
        return rows

    monkeypatch.setattr(play_counts, "summed_rows", slowly)
    deck_stats.count_game(ours)

    assert total("answers") == (0, 12)
    assert sum(sum(buckets.values()) for _, _, buckets in everything()[0]) == 12
    assert everything()[1:] == ([(2,)], [(2,)])


def test_a_game_that_cannot_be_counted_holds_up_no_other(make_deck):
    deck, gone = make_deck(20), make_deck(20)
    simulate(deck), simulate(gone)
    broken = simulate(deck)
    broken.rounds.update(data={})
    Deck.objects.filter(pk=gone.pk).delete()
    deck_stats.count_pending()

    assert deck_stats.uncounted_games() == [broken]
    assert everything()[2] == [(1,)]


def test_counting_holds_the_database_for_as_many_queries_for_30_rounds_as_for_3(make_deck):
    def queries(game):
        with CaptureQueriesContext(connection) as made:
            deck_stats.count_game(game)
        return len(made)

    assert queries(simulate(make_deck(60))) == queries(simulate(make_deck(60), members=guests(6), turns=5))


@pytest.mark.slow
def test_no_move_waits_for_counting_or_fails_with_it(gather, make_deck, host):
    deck, attempts = make_deck(20, kind="number"), []
    people = gather(deck, rounds=1)

    def broken_counts(execute, sql, params, many, context):
        if any(name in sql for name in ("sidecounts", "weekcount", 'SET "plays"', 'SET "counted_at"')):
            attempts.append(sql)
            raise OperationalError
        return execute(sql, params, many, context)

    with connection.execute_wrapper(broken_counts):
        play(people, until=lambda page: page.phase == "reveal")
        assert deck_stats.uncounted_games() == []
        play(people)
        assert attempts == []
        assert host.client.get(f"/decks/{deck.slug}/edit/").status_code == 200
        assert attempts
        assert people[0].move("again") == ""

    assert deck_stats.uncounted_games() == [Game.objects.get()]
    assert "from 1 game" in host.client.get(f"/decks/{deck.slug}/edit/").text
