import pytest

from play.models import Game, RoundResult, Seat
from play.results import awards, recaps
from play.rules.awards import Award
from play.rules.base import STRUCK
from play.rules.room import moves, podium
from play.rules.room.events import TakeDown
from play.rules.room.parts import Place
from tests.support.http_players import Page, play
from tests.support.simulated_games import SimulatedPlayers, guests, simulate
from tests.support.table_scenes import TYPICAL_TEXTS, in_your_head_scenes


def asked(answers, key="plain", **more):
    return {"side": {"key": key, "text": "Why?"}, "answers": list(answers.items()), **more}


def guess(seat, right=True, after=3):
    return {"seat": seat, "name": 9, "right": right, "after": after}


def a_round(*questions, **more):
    empty = {"chair": 1, "outcome": "found", "target": None, "guesses": [], "dummies": [], "scores": []}
    return empty | {"asked": list(questions), **more}


def given(*rounds, erased=(), winners=(), bots=(), key="game"):
    seats = [Seat(number=n, name="" if n in erased else "A", won=n in winners, bot=n in bots) for n in range(1, 5)]
    return {award.key: award for award in awards.choose(key, rounds, seats, lambda side: side["key"] != "black")}


def dummies(*picked_owners):
    return [{"owner": owner, "picked": True} for owner in picked_owners] + [{"owner": None, "picked": False}]


ALOUD = asked({1: None})


@pytest.mark.parametrize(
    ("rounds", "award"),
    [
        ([a_round(guesses=[guess(2), guess(3, False)])] * 2, Award("mind-reader", (2,), 2, 2)),
        ([a_round(guesses=[guess(2, after=1)])], Award("quick", (2,), 1)),
        ([a_round(ALOUD, target=3, outcome="failed")] * 2, Award("mystery", (3,), 2)),
        ([a_round(ALOUD, target=3), a_round(ALOUD, target=3, outcome="failed")], Award("unmistakable", (3,), 1, 2)),
        ([a_round(asked({1: None}, verdict="so-me"), target=3)], Award("impressionist", (1,), 1)),
        ([a_round(asked({1: None}, verdict="never"), target=3)], Award("surprising", (3,), 1)),
        ([a_round(dummies=dummies(2, 3)), a_round(dummies=dummies(3, None))], Award("bluffer", (3,), 2)),
        ([a_round(dummies=dummies(2)), a_round(dummies=dummies(), chair=4)], Award("detective", (4,), 1)),
        ([a_round(asked({2: 100, 3: 100, 4: 900}))], Award("alike", (2, 3), 1)),
        ([a_round(asked({2: 100, 3: 100, 4: 900}))], Award("big", (4,), 1)),
        ([a_round(bets=[{"seat": 2, "right": True}, *[{"seat": None, "right": True}] * 2])], Award("oracle", (2,), 1)),
        ([a_round(scores=[(1, -1), (2, 2)]), a_round(scores=[(1, 3), (2, 2)])], Award("comeback", (1,), 3)),
        (
            [a_round(asked({1: "A long answer"}, laughs=[(1, 1)]), asked({1: "No"}, laughs=[(1, 3)]))],
            Award("funniest", (1,), 3, answer="No", side="plain"),
        ),
    ],
)
def test_an_award_says_what_happened(rounds, award):
    assert given(*rounds, winners=(1,))[award.key] == award


def test_a_game_in_which_nothing_happened_has_no_awards():
    assert given(a_round(asked({}), target=2, outcome="failed"), a_round(dummies=dummies(2), outcome="void")) == {}


def test_a_tie_is_shared_unless_it_is_the_whole_tables():
    assert given(a_round(dummies=dummies(2, 3)))["bluffer"].seats == (2, 3)
    assert "bluffer" not in given(a_round(dummies=dummies(1, 2, 3, 4)))


def test_an_award_does_not_pass_from_an_erased_name_to_the_runner_up():
    rounds = a_round(asked({2: None, 3: 200, 4: 100}), dummies=dummies(2, 3)), a_round(dummies=dummies(2))

    assert given(*rounds, erased=(2,)).keys() == {"detective"}


@pytest.mark.parametrize(
    "best", [asked({1: "Rude"}, "black"), asked({1: STRUCK}), asked({1: None}), asked({2: "Erased"})]
)
def test_the_next_answer_is_quoted_in_place_of_one_that_may_not_be_and_is_not_called_the_best(best):
    best = best | {"laughs": [(best["answers"][0][0], 3)]}

    found = given(a_round(best, asked({3: "Mild"}, laughs=[(3, 1)])), erased=(2,))

    assert list(found.values()) == [Award("funny", (3,), 1, answer="Mild", side="plain")]


def test_awards_go_to_different_people_and_to_computers_last_and_vary():
    rounds = [a_round(asked({2: 900, 3: 100, 4: 500}), dummies=dummies(2), bets=[{"seat": 4, "right": True}])] * 2
    games = [given(*rounds, bots=(1,), key=f"game {number}") for number in range(20)]

    assert all(len({award.seats for award in game.values()} - {(1,)}) >= 2 for game in games)
    assert not any("detective" in game for game in games)
    assert len({frozenset(game) for game in games}) > 1


@pytest.mark.parametrize("kind", ["personal", "number"])
def test_a_whole_game_has_two_or_three(make_deck, kind):
    deck = make_deck(30, kind=kind)
    for seed in range(3):
        game = simulate(deck, SimulatedPlayers(seed), guests(3 + seed))
        assert len(recaps.build_recap(game, played=True, adult=False).awards) in (2, 3)


@pytest.mark.parametrize(
    ("ranks", "steps"),
    [([1, 2, 3, 4], [1, 1, 1]), ([1, 1, 3, 3, 5], [2, 2]), ([1, *[2] * 17], [1]), ([1] * 18, [18]), ([], [])],
)
def test_tied_players_share_a_step_or_are_all_left_off(ranks, steps):
    assert [len(tied) for tied in podium.fill_steps([Place(rank, None, 0, False) for rank in ranks])] == steps


def test_a_card_that_is_taken_down_leaves_the_podium_with_its_answer():
    *_, scene = in_your_head_scenes(TYPICAL_TEXTS)
    after = scene._replace(room=moves.apply(scene.room, TakeDown("pool", (0,)), scene.now))

    assert TYPICAL_TEXTS.answers[0] in scene.regions(0)["awards"]
    assert TYPICAL_TEXTS.answers[0] not in after.regions(0)["awards"]
    assert "Mind reader" in after.regions(0)["awards"]


@pytest.mark.slow
def test_the_podium_and_the_recap_agree_before_and_after_a_name_is_taken_out(gather, make_deck):
    ana, bo, cy = gather(make_deck(20), rounds=1, share_ties="on")
    ana.move("start")
    bo.move("ask")
    ana.move("answer", "<b>Cold peas</b>")
    cy.move(cy.look().all(".laughs [name=move]")[0].get("value"))
    play([ana, bo, cy], avoid=("answer",))
    address = Game.objects.get().get_absolute_url()

    def shown():
        on_podium = bo.look().says(".award")
        assert on_podium == Page(bo.client.get(address).text).says(".award")
        return on_podium

    assert shown().endswith("Ana")
    assert "Answer of the night 1 laugh" in shown()
    assert "<b>Cold peas</b>" in shown()
    ana.post(f"{address}withdraw/", {"seat": 1})
    assert "Cold peas" not in shown()
    assert "Ana" not in shown()


def test_a_black_card_is_quoted_to_nobody_not_even_those_who_may_read_it(make_deck):
    game = simulate(make_deck(20), black=True)
    assert any(shown.side for shown in recaps.build_recap(game, played=True, adult=True).awards)
    for result in RoundResult.objects.all():
        for question in result.data["asked"]:
            question["side"]["black"] = True
        result.save()

    assert not any(shown.side for shown in recaps.build_recap(game, played=True, adult=True).awards)
