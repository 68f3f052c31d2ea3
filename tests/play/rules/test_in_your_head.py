from collections import Counter

import pytest

from play.rules.base import CardFace, MoveRefused
from play.rules.head.view import AnswerLine, WrongGuessLine
from play.rules.room.events import Join
from play.rules.room.state import Identity
from tests.support.rules_driver import NAMES, TV, HeadDriver


def duelling(**settings):
    """Ana and Bo have 2 each, Cy has -1 and Di -1, after the last round."""
    driver = HeadDriver(4, turns=1, **settings)
    for winner in ("Bo", "Ana", None, None):
        driver.round_won_by(winner)
    return driver


def count_to_three(driver):
    while driver.see(TV).story.said < 3:
        driver.run_out()


def test_h1_the_pad_lists_every_player_and_the_pile_is_shuffled():
    driver = HeadDriver(5)
    assert driver.scores == dict.fromkeys(NAMES[:5], 0)
    assert len({HeadDriver(seed=str(seed)).hand("Bo") for seed in range(10)}) == 10


@pytest.mark.parametrize(("last_answer", "black"), [("yes", True), ("no", False)])
def test_h2_black_cards_go_in_only_if_the_group_has_agreed(last_answer, black):
    driver = HeadDriver(black=True, begin=False)
    for name, answer in zip(NAMES, ("yes", "yes", last_answer), strict=False):
        driver.act(name, f"consent::{answer}")
    driver.start()
    assert driver.party.black is black


def test_h3_the_host_is_questioned_first_and_everyone_else_holds_three_cards():
    driver = HeadDriver(4, begin=False)
    driver.act("Ana", f"crown:{driver.seat('Cy')}")
    driver.start()
    assert driver.chair == "Cy"
    assert [len(driver.hand(name)) for name in NAMES[:4]] == [3, 3, 0, 3]


def test_h4_the_target_is_drawn_afresh_from_everyone_and_may_be_ones_own_or_repeat():
    pairs = Counter()
    for seed in range(60):
        driver = HeadDriver(seed=str(seed))
        first = driver.see("Ana").secret.target.name
        driver.round_won_by("Bo")
        pairs[first, driver.see("Bo").secret.target.name] += 1
    assert len(pairs) == 9


def test_h5_questions_go_clockwise_and_each_asked_card_is_discarded():
    driver = HeadDriver(4, double=120)
    hand = driver.hand("Bo")
    assert len(driver.offers("Bo", "ask")) == 6
    driver.refused("Cy", driver.offers("Bo", "ask")[0])

    driver.tap("Bo", "ask", at=3)
    assert driver.see(TV).moment.face == CardFace(hand[1], 1)
    driver.tap("Ana", "aloud")

    assert (driver.hand("Bo"), driver.game.discards) == ((hand[0], hand[2]), (hand[1],))
    assert driver.question(3) == ["Cy", "Di", "Bo"]


def test_h6_a_question_must_be_answered_and_only_by_the_questioned_player():
    driver = HeadDriver()
    driver.tap("Bo", "ask")
    answer = driver.offers("Ana", "answer")[0]
    assert driver.refused("Ana", answer, " \u200b ") == "Type something first."
    driver.refused("Ana", answer.replace("answer", "pass"))
    driver.refused("Cy", answer, "Yes")
    assert driver.awaited == ["Ana"]


def test_h7_the_asking_goes_round_three_times():
    driver = HeadDriver()
    assert driver.question(6) == ["Bo", "Cy"] * 3
    assert driver.phase == "last-chance"


def test_h8_a_player_may_take_the_pawn_out_of_turn_but_the_questioned_player_may_not():
    driver = HeadDriver(4)
    driver.question()
    driver.refused("Ana", driver.offers("Di", "grab")[0])
    driver.tap("Di", "grab")
    assert (driver.phase, list(driver.names_for("Di"))) == ("naming", list(NAMES[:4]))


def test_h9_a_right_guess_ends_the_round_with_a_point_for_both():
    driver = HeadDriver()
    driver.question()
    driver.guess("Cy", right=True)
    assert (driver.phase, driver.scores) == ("reveal", {"Ana": 1, "Bo": 0, "Cy": 1})


def test_h10_a_wrong_guesser_neither_asks_nor_guesses_until_the_next_round():
    driver = HeadDriver(4)
    driver.question()
    driver.guess("Cy", right=False)
    driver.refused("Cy", driver.offers("Bo", "grab")[0])
    assert driver.marks == {"Cy": "out"}
    assert driver.question(4) == ["Di", "Bo", "Di", "Bo"]

    driver.guess("Bo", right=True)
    driver.next_round()
    assert driver.question() == ["Cy"]


def test_h11_the_questioned_player_loses_a_point_when_everyone_is_wrong():
    driver = HeadDriver()
    driver.round_won_by(None)
    assert driver.scores == {"Ana": -1, "Bo": 0, "Cy": 0}


def test_h11_the_questioned_player_loses_a_point_when_the_questions_run_out():
    driver = HeadDriver()
    driver.question(6)
    driver.run_out()
    assert (driver.phase, driver.scores) == ("reveal", {"Ana": -1, "Bo": 0, "Cy": 0})


def test_h11_nobody_loses_a_point_because_all_the_askers_have_left():
    driver = HeadDriver()
    driver.question()
    driver.act("Bo", "leave")
    driver.act("Cy", "leave")
    assert driver.scores["Ana"] == 0


def test_h12_the_left_neighbour_is_next_and_hands_refill_from_the_discards():
    driver = HeadDriver(cards=9)
    driver.question(6)
    discards = set(driver.game.discards)
    driver.guess("Bo", right=True)
    driver.next_round()
    assert driver.chair == "Bo"
    assert [len(driver.hand(name)) for name in NAMES[:3]] == [3, 0, 3]
    assert not discards & set(driver.hand("Cy")), "The pile is used up first"
    assert discards >= set(driver.hand("Ana"))


def test_h13_the_most_points_win_when_all_have_been_questioned_twice():
    driver, chairs = HeadDriver(), []
    while driver.phase != "over":
        chairs.append(driver.chair)
        driver.round_won_by("Ana" if driver.chair == "Cy" else "Cy")
    assert chairs == ["Ana", "Bo", "Cy"] * 2
    assert (driver.winners, driver.scores) == (["Cy"], {"Ana": 4, "Bo": 2, "Cy": 6})


def test_h13_ten_points_end_the_game_at_once():
    driver = HeadDriver(turns=5)
    for _ in range(10):
        driver.round_won_by("Ana" if driver.chair == "Cy" else "Cy")
    assert (driver.phase, driver.winners, driver.scores["Cy"]) == ("over", ["Cy"], 10)


def test_h14_the_lowest_scorer_counts_and_the_first_tied_player_to_the_pawn_wins():
    driver = HeadDriver(5, turns=1)
    for winner in ("Bo", "Ana", "Ana", None, "Bo"):
        driver.round_won_by(winner)
    assert driver.scores == {"Ana": 3, "Bo": 3, "Cy": 1, "Di": -1, "Ed": 1}
    driver.tap("Di", "count")
    count_to_three(driver)
    grab = driver.offers("Ana", "grab")[0]
    driver.refused("Cy", grab)
    driver.tap("Bo", "grab")
    driver.refused("Ana", grab)
    assert driver.winners == ["Bo"]


def test_h15_an_absent_target_can_be_drawn_and_named_but_takes_no_turn_and_never_scores():
    driver = HeadDriver(begin=False, turns=3)
    assert "absent Target" in driver.see("Ana").tip.message
    for name in ("Dracula", "Gran", "Mozart"):
        driver.tap("Ana", "absent", name)
    driver.start()
    targets, chairs = set(), set()
    for _ in range(9):
        targets.add(driver.target)
        chairs.add(driver.chair)
        driver.round_won_by(driver.others[0])
    assert targets & {"Dracula", "Gran", "Mozart"}
    assert chairs == set(driver.scores) == {"Ana", "Bo", "Cy"}
    assert HeadDriver(5, begin=False).see("Ana").tip is None


def test_h16_the_turns_and_the_hand_size_can_be_changed():
    driver = HeadDriver(turns=1, hand=5)
    assert (driver.see(TV).bar.rounds, len(driver.offers("Bo", "ask"))) == (3, 5)


def test_h17_the_pad_holds_eighteen_names():
    driver = HeadDriver(17, begin=False)
    driver.tap("Ana", "absent", "Gran")
    assert driver.refused("Ana", "absent", "Mozart") == "The score pad is full."
    driver.join("Late")
    driver.start()
    assert "Late" not in driver.scores


@pytest.mark.parametrize("name", ["ANA", " ana ", "Ａｎａ", "A\u200bna", "STRASSE", "Zoe\u0308"])
def test_h17_names_that_only_look_different_are_one_name(name):
    driver = HeadDriver(begin=False)
    driver.tap("Ana", "absent", "Straße")
    driver.join("Zoë")
    with pytest.raises(MoveRefused, match="already called"):
        driver.send(Join(Identity("another phone"), name))
    assert "already called" in driver.refused("Ana", "absent", name)


def test_h17_a_target_who_leaves_stays_on_the_pad_until_the_round_is_over():
    driver = next(e for seed in range(99) if (e := HeadDriver(5, seed=str(seed))).target == "Ed")
    assert "That’s you" not in driver.page("Ed")
    driver.question()
    driver.act("Ed", "leave")
    assert driver.guess("Bo", right=True) == "Ed"
    driver.next_round()
    assert "Ed" not in driver.scores


def test_h17_any_name_can_be_guessed_but_one_that_was_wrong_this_round():
    driver = HeadDriver(4)
    driver.question()
    wrong = driver.guess("Bo", right=False)
    driver.tap("Cy", "grab")
    assert set(driver.names_for("Cy")) == set(NAMES[:4]) - {wrong}
    move = f"name:{driver.game.pawn_prompt}:{NAMES.index(wrong)}"
    assert driver.refused("Cy", move) == "That name has been tried already."


def test_h18_an_asker_with_no_card_left_draws_one():
    driver = HeadDriver(hand=1, questions=3)
    assert driver.question(6) == ["Bo", "Cy"] * 3
    assert len({line.face for line in driver.see(TV).story.lines}) == 6


def test_h18_the_questioned_player_keeps_leftover_cards_and_does_not_refill():
    driver = HeadDriver()
    leftover = driver.hand("Bo")[1:]
    driver.round_won_by("Cy")
    assert driver.hand("Bo") == leftover


def test_h19_the_pawn_cannot_be_taken_before_the_first_answer():
    driver = HeadDriver()
    driver.tap("Bo", "ask")
    assert not driver.offers("Cy", "grab")
    driver.refused("Cy", f"grab:{driver.game.pawn_prompt}")


def test_h19_of_seventeen_grabs_the_first_holds_and_the_others_lose_nothing():
    driver = HeadDriver(18)
    driver.question()
    grab = driver.tap("Flo", "grab")
    for name in set(driver.others) - {"Flo"}:
        assert driver.refused(name, grab) == "Someone was quicker to the pawn. You have lost nothing."
    assert (driver.awaited, driver.marks) == (["Flo"], {})


def test_h19_the_holder_has_ten_seconds_while_other_timers_stop():
    driver = HeadDriver(4)
    driver.question()
    driver.wait(25)
    driver.tap("Di", "grab")
    driver.wait(9.999)
    assert driver.phase == "naming"
    driver.wait(0.001)
    assert (driver.marks, driver.awaited, driver.seconds_left) == ({"Di": "out"}, ["Cy"], 35)


def test_h19_the_holder_cannot_win_time_by_taking_the_pawn_again():
    driver = HeadDriver()
    driver.question()
    driver.tap("Bo", "grab")
    driver.refused("Bo", f"grab:{driver.game.pawn_prompt}")


def test_h19_a_question_is_still_answered_and_its_box_is_left_alone_when_its_asker_goes_out():
    driver = HeadDriver()
    driver.question()
    driver.tap("Cy", "ask")
    box = driver.see("Ana").entry
    driver.tap("Cy", "grab")
    assert driver.see("Ana").entry == box
    driver.run_out()
    assert driver.see("Ana").entry == box
    driver.tap("Ana", "answer", "Tea")
    assert driver.see(TV).story.lines[0].answer == "Tea"


def test_h20_the_last_chance_allows_a_guess_and_ends_when_all_still_in_give_up():
    driver = HeadDriver(4, questions=1)
    driver.question(3)
    driver.guess("Bo", right=False)
    driver.tap("Cy", "pass")
    assert (driver.phase, driver.awaited) == ("last-chance", ["Di"])
    driver.tap("Di", "pass")
    assert (driver.phase, driver.scores["Ana"]) == ("reveal", -1)


def test_h21_ten_means_net_ten_and_the_pad_shows_both_kinds_of_box():
    driver = HeadDriver(turns=5)
    driver.round_won_by(None)
    for _ in range(10):
        driver.round_won_by("Bo" if driver.chair == "Ana" else "Ana")
    row = driver.see(TV).pad.rows[0]
    assert (row.score, row.boxes, driver.phase) == (9, (10, 1), "asking")


def test_h21_two_who_reach_ten_together_duel():
    driver = HeadDriver(turns=5)
    while driver.phase == "asking":
        driver.round_won_by({"Ana": "Bo", "Bo": "Ana", "Cy": None}[driver.chair])
    assert (driver.phase, driver.scores) == ("duel", {"Ana": 10, "Bo": 10, "Cy": -4})


def test_h22_the_server_counts_when_all_are_tied():
    driver = HeadDriver(turns=1)
    for _ in range(3):
        driver.round_won_by(None)
    assert not any(driver.offers(name, "count") for name in driver.players)
    count_to_three(driver)
    driver.tap("Cy", "grab")
    assert driver.winners == ["Cy"]


def test_h22_the_server_counts_for_an_idler_and_three_comes_at_a_time_that_nobody_is_shown():
    delays = set()
    for seed in range(5):
        driver = duelling(seed=str(seed))
        driver.wait(11)
        assert (driver.see("Ana").story.said, driver.see("Ana").timer) == (2, None)
        delays.add(driver.seconds_left)
    assert len(delays) == 5
    assert 1 <= min(delays) < max(delays) <= 3.5


def test_h22_a_grab_before_three_is_out_of_the_duel():
    driver = duelling()
    driver.wait(11)
    early = driver.tap("Ana", "grab")
    count_to_three(driver)
    driver.refused("Ana", early)
    driver.tap("Bo", "grab")
    assert driver.winners == ["Bo"]


def test_h22_a_duel_that_nobody_wins_runs_once_more_and_then_the_win_is_shared():
    driver = duelling()
    driver.tap("Ana", "grab")
    driver.tap("Bo", "grab")
    assert driver.see(TV).status.title == "Nobody won. Once more"
    count_to_three(driver)
    driver.run_out()
    assert driver.winners == ["Ana", "Bo"]


def test_h22_a_setting_shares_a_tie_with_no_duel():
    assert duelling(share_ties=True).winners == ["Ana", "Bo"]


def test_h23_answers_and_wrong_guesses_stay_on_screen_and_the_target_shows_at_the_end():
    driver = HeadDriver(4)
    driver.tap("Bo", "ask")
    assert "80 characters" in driver.refused("Ana", driver.offers("Ana", "answer")[0], "é" * 81)
    driver.tap("Ana", "answer", "é" * 80)
    wrong = driver.guess("Bo", right=False)
    driver.tap("Cy", "ask")
    driver.tap("Ana", "aloud")
    first, second = (asked.face for asked in driver.game.round.asked)
    story = driver.see(TV).story
    assert story.lines == (AnswerLine(second, None), WrongGuessLine("Bo", wrong), AnswerLine(first, "é" * 80))
    assert story.target is None

    driver.guess("Di", right=True)
    assert driver.see(TV).story.target.name == driver.target


def test_h23_a_cards_choices_are_answered_with_a_tap():
    driver = HeadDriver(cards=18, hand=6)
    driver.tap("Bo", "ask", at=next(at for at, card in enumerate(driver.hand("Bo")) if card % 2))
    assert all(f'name="text" value="{choice}"' in driver.page("Ana") for choice in ("Yes", "No"))


def test_h24_one_card_a_round_can_be_refused_and_its_asker_draws_and_asks_again():
    driver = HeadDriver()
    refused = driver.hand("Bo")[0]
    driver.tap("Bo", "ask")
    driver.tap("Ana", "refuse")
    assert (driver.awaited, len(driver.hand("Bo")), driver.game.discards) == (["Bo"], 3, (refused,))

    driver.tap("Bo", "ask")
    assert not driver.offers("Ana", "refuse")
    driver.refused("Ana", f"refuse:{driver.game.question_prompt}")
    driver.tap("Ana", "aloud")
    assert driver.question(5) == ["Cy", "Bo", "Cy", "Bo", "Cy"]


@pytest.mark.parametrize(("players", "hand", "questions", "needed"), [(3, 3, 3, 9), (5, 2, 4, 20), (18, 6, 1, 108)])
def test_h25_the_pool_needs_a_hand_or_a_round_of_questions_for_each_player(players, hand, questions, needed):
    assert HeadDriver(players, hand=hand, questions=questions, cards=needed).phase == "asking"
    with pytest.raises(MoveRefused, match=r"Cards missing: 1\."):
        HeadDriver(players, hand=hand, questions=questions, cards=needed - 1)
