"""H27: In Your Head by turns."""

from dataclasses import replace

import pytest

from play.rules import head
from play.rules.room.events import TakeDown
from tests.support.rules_driver import TV, LapsDriver

DAY = 24 * 3600


@pytest.fixture
def table():
    return LapsDriver(4)


def test_h27_everyone_asks_at_the_same_time_and_the_questions_are_shown_together(table):
    assert table.awaited == ["Bo", "Cy", "Di"]
    table.tap("Di", "ask")
    question = table.text(table.game.round.phase.questions[0].face)
    assert question in table.page("Di")
    assert not any(question in table.page(name) for name in ("Ana", "Bo", TV))
    assert table.awaited == ["Bo", "Cy"]
    table.ask_all()
    assert table.awaited == ["Ana"]
    assert all(question in table.page(name) for name in ("Ana", "Bo", TV))


def test_h27_the_questioned_player_answers_them_all_within_one_step_and_in_any_order(table):
    table.ask_all()
    first = table.offers("Ana", "answer")[0]
    table.wait(3600)
    table.act("Ana", f"{first.rpartition('.')[0]}.{table.seat('Di')}", "Cold peas")
    assert table.offers("Ana", "answer")[0] == first
    assert table.seconds_left == DAY - 3600
    assert "Cold peas" in table.page(TV)
    table.answer_all()
    assert [table.name(asked.by) for asked in table.game.round.asked] == ["Di", "Bo", "Cy"]
    assert table.awaited == ["Bo", "Cy", "Di"]


def test_h27_there_is_no_pawn_and_nothing_is_said_aloud(table):
    table.ask_all()
    assert not table.offers("Ana", "aloud")
    assert table.refused("Ana", table.offers("Ana", "answer")[0].replace("answer", "aloud"))
    table.tap("Ana", "answer", "Yes")
    assert not table.offers("Bo", "grab")
    assert table.refused("Bo", f"grab:{table.game.pawn_prompt}")


def test_h27_naming_someone_looks_like_waiting_until_the_guesses_are_shown_together(table):
    table.lap()
    before, pages = table.room, []
    for right in (True, False, None):
        table.room = before
        table.name_target("Bo", right=right)
        pages.append([table.page(name) for name in ("Ana", "Cy", TV)])
    assert pages[0] == pages[1] == pages[2]


def test_h27_every_right_guesser_scores_1_and_the_questioned_player_1_in_all(table):
    table.lap(Bo=True, Cy=False, Di=True)
    assert table.scores == {"Ana": 1, "Bo": 1, "Cy": 0, "Di": 1}
    assert (table.game.match.round, table.chair) == (2, "Bo")
    assert [guess.right for guess in table.last_record.guesses] == [True, False, True]


def test_h27_h10_a_wrong_guesser_neither_asks_nor_guesses_again_and_the_name_is_used_up(table):
    table.lap(Bo=False, Cy=None, Di=None)
    tried = table.name(table.game.round.guesses[0].name)
    assert (table.marks, table.awaited) == ({"Bo": "out"}, ["Cy", "Di"])
    table.lap()
    assert table.awaited == ["Cy", "Di"]
    assert tried not in table.names_for("Cy")
    move = f"{table.offers('Cy', 'name')[0].rpartition(':')[0]}:{table.players.index(tried)}"
    assert table.refused("Cy", move) == "That name has been tried already."


def test_h27_h11_the_questioned_player_loses_1_if_everybody_is_wrong(table):
    table.lap(Bo=False, Cy=False, Di=False)
    assert table.scores == {"Ana": -1, "Bo": 0, "Cy": 0, "Di": 0}


@pytest.mark.parametrize("laps", [1, 3, 5])
def test_h27_h11_the_questioned_player_loses_1_when_the_laps_are_used_up(laps):
    table = LapsDriver(3, questions=laps)
    for lap in range(1, laps + 1):
        assert f"Lap {lap} of {laps}" in table.page(TV)
        table.lap(Bo=None, Cy=None)
    assert table.scores == {"Ana": -1, "Bo": 0, "Cy": 0}
    assert (len(table.last_record.asked), table.last_record.laps) == (2 * laps, laps)


def test_h27_a_tie_is_shared():
    table = LapsDriver(3, turns=1)
    for _ in range(3):
        table.lap(**dict.fromkeys(table.others, True))
    assert table.winners == ["Ana", "Bo", "Cy"]


def test_h27_h13_ten_points_end_the_game_at_once(table):
    table.room = table.room.with_table(1, table.table.with_match(table.game.match.scored({table.seat("Cy"): 9})))
    table.lap(Bo=None, Cy=True, Di=None)
    assert table.winners == ["Cy"]


def test_h27_h24_one_card_a_round_is_refused_and_its_asker_asks_again_after_the_other_answers(table):
    table.ask_all()
    refused = table.game.round.phase.questions[0].face
    table.tap("Ana", "refuse")
    assert not table.offers("Ana", "refuse")
    table.answer_all()
    assert table.awaited == ["Bo"]
    assert len(table.hand("Bo")) == 3
    assert refused.card not in table.hand("Bo")
    table.lap()
    assert (len(table.game.round.asked), table.game.round.step) == (3, 0)


def test_h27_g4_no_move_counts_twice(table):
    assert table.refused("Bo", table.tap("Bo", "ask"))
    table.ask_all()
    assert table.refused("Ana", table.tap("Ana", "answer", "Yes"), "Yes")
    table.answer_all()
    waited = table.tap("Bo", "pass")
    assert table.refused("Bo", waited)
    table.lap(Cy=None, Di=None)
    table.lap()
    assert table.refused("Bo", waited)


def test_h27_g6_at_the_deadline_an_asker_plays_a_random_card_and_a_guesser_waits(table):
    table.tap("Bo", "ask")
    table.tap("Cy", "ask")
    table.wait(DAY - 1)
    assert table.awaited == ["Di"]
    table.wait(1)
    table.answer_all()
    assert len(table.game.round.asked) == 3
    table.name_target("Cy", right=None)
    table.name_target("Di", right=None)
    table.wait(DAY)
    assert (table.game.round.step, table.game.round.guesses, table.marks) == (1, (), {})


def test_h27_g6_a_silent_questioned_player_fails_the_round_and_one_who_leaves_voids_it(table):
    table.ask_all()
    asked = table.room
    table.wait(DAY)
    assert (table.last_record.outcome, table.scores["Ana"]) == ("failed", -1)
    table.room = asked
    table.act("Ana", "leave")
    assert (table.last_record.outcome, table.last_record.points) == ("void", ())
    assert len(table.game.discards) == 3


def test_h27_nobody_waits_for_an_asker_who_has_left_and_their_question_is_still_answered():
    table = LapsDriver(5)
    for name in ("Bo", "Cy", "Di"):
        table.tap(name, "ask")
    table.act("Bo", "leave")
    table.act("Ed", "leave")
    table.answer_all()
    assert [table.name(asked.by) for asked in table.game.round.asked] == ["Bo", "Cy", "Di"]
    assert table.awaited == ["Cy", "Di"]


@pytest.mark.parametrize("askers", [["Bo"], ["Bo", "Cy", "Di"]], ids=["while asking", "while answering"])
def test_h27_a_question_that_is_taken_down_is_never_answered_and_its_asker_asks_again(table, askers):
    for name in askers:
        table.tap(name, "ask")
    face = table.game.round.phase.questions[0].face
    table.send(TakeDown(table.party.pool, (face.card,)))
    assert not any(table.text(face) in table.page(name) for name in ("Ana", "Bo", TV))
    table.lap()
    assert table.awaited == ["Bo"]
    table.lap()
    assert len(table.game.round.asked) == 3
    assert face not in [asked.face for asked in table.game.round.asked]


def test_h27_a_shared_phone_covers_each_players_guess():
    table = LapsDriver(2, begin=False)
    table.share("Bo", "Cy")
    table.start()
    for verb in ("ask", "ask", "answer", "answer", "name"):
        name = table.awaited[0]
        if name != "Ana":
            assert not table.offers(name, verb)
            table.tap(name, "uncover")
        table.tap(name, verb, "Yes")
    assert "Your guess" not in table.page("Cy")
    table.tap("Cy", "uncover")
    assert "Your guess" not in table.page("Cy")
    assert table.offers("Cy", "name")


def test_h27_h26_the_target_gives_their_verdict_during_the_next_round_and_holds_nothing_up(table):
    table.set_target("Cy")
    table.lap(Bo=True, Cy=None, Di=None)
    assert table.awaited == ["Cy", "Di", "Ana"]
    assert not table.offers("Di", "never")
    late = table.tap("Cy", "never")
    table.tap("Cy", "instead", "Cake. Always.")
    assert "Cake. Always." in table.page("Di")
    assert table.refused("Di", late)
    table.set_target("Bo")
    table.lap(Cy=True, Di=None, Ana=None)
    assert not table.offers("Cy", "never")
    assert table.refused("Cy", late)


def test_h27_a_reveal_that_waits_for_a_third_player_says_that_several_were_right():
    table = LapsDriver(3)
    table.lap()
    table.name_target("Bo", right=True)
    table.name_target("Cy", right=True)
    table.room = table.room.with_table(1, replace(table.table.passed[-1], passed=()))
    assert "Several of you got it!" in table.page(TV)


def test_h27_a_guess_after_a_lap_counts_for_no_one_question_in_the_statistics():
    class Measures(list):
        def add(self, side, measure, *_):
            self.append(measure)

    data = {"offered": [], "refused": [], "asked": [{"side": {}}], "guesses": [{"after": 1, "right": True}]}
    head.count_sides(data, live := Measures())
    head.count_sides(data | {"laps": 1}, by_turns := Measures())
    assert (live, by_turns) == (["refused", "guessed"], ["refused"])
