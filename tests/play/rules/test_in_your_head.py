from collections import Counter

import pytest

from play.rules.base import Face, Refused
from play.rules.head.view import Missed, Said
from play.rules.room.events import Join
from play.rules.room.state import Who
from tests.support.evening import NAMES, TV, Head


def duelling(**settings):
    """Ana and Bo have 2 each, Cy has -1 and Di -1, after the last round."""
    evening = Head(4, turns=1, **settings)
    for winner in ("Bo", "Ana", None, None):
        evening.round_won_by(winner)
    return evening


def count_to_three(evening):
    while evening.see(TV).story.said < 3:
        evening.run_out()


def test_h1_the_pad_lists_every_player_and_the_pile_is_shuffled():
    evening = Head(5)
    assert evening.scores == dict.fromkeys(NAMES[:5], 0)
    assert len({Head(seed=str(seed)).hand("Bo") for seed in range(10)}) == 10


@pytest.mark.parametrize(("last_answer", "black"), [("yes", True), ("no", False)])
def test_h2_black_cards_go_in_only_if_the_group_has_agreed(last_answer, black):
    evening = Head(black=True, begin=False)
    for name, answer in zip(NAMES, ("yes", "yes", last_answer), strict=False):
        evening.act(name, f"consent::{answer}")
    evening.start()
    assert evening.party.black is black


def test_h3_the_host_is_questioned_first_and_everyone_else_holds_three_cards():
    evening = Head(4, begin=False)
    evening.act("Ana", f"crown:{evening.seat('Cy')}")
    evening.start()
    assert evening.chair == "Cy"
    assert [len(evening.hand(name)) for name in NAMES[:4]] == [3, 3, 0, 3]


def test_h4_the_target_is_drawn_afresh_from_everyone_and_may_be_ones_own_or_repeat():
    pairs = Counter()
    for seed in range(60):
        evening = Head(seed=str(seed))
        first = evening.see("Ana").secret.target.name
        evening.round_won_by("Bo")
        pairs[first, evening.see("Bo").secret.target.name] += 1
    assert len(pairs) == 9


def test_h5_questions_go_clockwise_and_each_asked_card_is_discarded():
    evening = Head(4, double=120)
    hand = evening.hand("Bo")
    assert len(evening.offers("Bo", "ask")) == 6
    evening.refused("Cy", evening.offers("Bo", "ask")[0])

    evening.tap("Bo", "ask", at=3)
    assert evening.see(TV).story.question == Face(hand[1], 1)
    evening.tap("Ana", "aloud")

    assert (evening.hand("Bo"), evening.game.discards) == ((hand[0], hand[2]), (hand[1],))
    assert evening.question(3) == ["Cy", "Di", "Bo"]


def test_h6_a_question_must_be_answered_and_only_by_the_questioned_player():
    evening = Head()
    evening.tap("Bo", "ask")
    answer = evening.offers("Ana", "answer")[0]
    assert evening.refused("Ana", answer, " \u200b ") == "Type something first."
    evening.refused("Ana", answer.replace("answer", "pass"))
    evening.refused("Cy", answer, "Yes")
    assert evening.awaited == ["Ana"]


def test_h7_the_asking_goes_round_three_times():
    evening = Head()
    assert evening.question(6) == ["Bo", "Cy"] * 3
    assert evening.phase == "last-chance"


def test_h8_a_player_may_take_the_pawn_out_of_turn_but_the_questioned_player_may_not():
    evening = Head(4)
    evening.question()
    evening.refused("Ana", evening.offers("Di", "grab")[0])
    evening.tap("Di", "grab")
    assert (evening.phase, list(evening.names_for("Di"))) == ("naming", list(NAMES[:4]))


def test_h9_a_right_guess_ends_the_round_with_a_point_for_both():
    evening = Head()
    evening.question()
    evening.guess("Cy", right=True)
    assert (evening.phase, evening.scores) == ("reveal", {"Ana": 1, "Bo": 0, "Cy": 1})


def test_h10_a_wrong_guesser_neither_asks_nor_guesses_until_the_next_round():
    evening = Head(4)
    evening.question()
    evening.guess("Cy", right=False)
    evening.refused("Cy", evening.offers("Bo", "grab")[0])
    assert evening.marks == {"Cy": "out"}
    assert evening.question(4) == ["Di", "Bo", "Di", "Bo"]

    evening.guess("Bo", right=True)
    evening.next_round()
    assert evening.question() == ["Cy"]


def test_h11_the_questioned_player_loses_a_point_when_everyone_is_wrong():
    evening = Head()
    evening.round_won_by(None)
    assert evening.scores == {"Ana": -1, "Bo": 0, "Cy": 0}


def test_h11_the_questioned_player_loses_a_point_when_the_questions_run_out():
    evening = Head()
    evening.question(6)
    evening.run_out()
    assert (evening.phase, evening.scores) == ("reveal", {"Ana": -1, "Bo": 0, "Cy": 0})


def test_h11_nobody_loses_a_point_because_all_the_askers_have_left():
    evening = Head()
    evening.question()
    evening.act("Bo", "leave")
    evening.act("Cy", "leave")
    assert evening.scores["Ana"] == 0


def test_h12_the_left_neighbour_is_next_and_hands_refill_from_the_discards():
    evening = Head(cards=9)
    evening.question(6)
    discards = set(evening.game.discards)
    evening.guess("Bo", right=True)
    evening.next_round()
    assert evening.chair == "Bo"
    assert [len(evening.hand(name)) for name in NAMES[:3]] == [3, 0, 3]
    assert not discards & set(evening.hand("Cy")), "The pile is used up first"
    assert discards >= set(evening.hand("Ana"))


def test_h13_the_most_points_win_when_all_have_been_questioned_twice():
    evening, chairs = Head(), []
    while evening.phase != "over":
        chairs.append(evening.chair)
        evening.round_won_by("Ana" if evening.chair == "Cy" else "Cy")
    assert chairs == ["Ana", "Bo", "Cy"] * 2
    assert (evening.winners, evening.scores) == (["Cy"], {"Ana": 4, "Bo": 2, "Cy": 6})


def test_h13_ten_points_end_the_game_at_once():
    evening = Head(turns=5)
    for _ in range(10):
        evening.round_won_by("Ana" if evening.chair == "Cy" else "Cy")
    assert (evening.phase, evening.winners, evening.scores["Cy"]) == ("over", ["Cy"], 10)


def test_h14_the_lowest_scorer_counts_and_the_first_tied_player_to_the_pawn_wins():
    evening = Head(5, turns=1)
    for winner in ("Bo", "Ana", "Ana", None, "Bo"):
        evening.round_won_by(winner)
    assert evening.scores == {"Ana": 3, "Bo": 3, "Cy": 1, "Di": -1, "Ed": 1}
    evening.tap("Di", "count")
    count_to_three(evening)
    grab = evening.offers("Ana", "grab")[0]
    evening.refused("Cy", grab)
    evening.tap("Bo", "grab")
    evening.refused("Ana", grab)
    assert evening.winners == ["Bo"]


def test_h15_an_absent_target_can_be_drawn_and_named_but_takes_no_turn_and_never_scores():
    evening = Head(begin=False, turns=3)
    assert "absent Target" in evening.see("Ana").tip.message
    for name in ("Dracula", "Gran", "Mozart"):
        evening.tap("Ana", "absent", name)
    evening.start()
    targets, chairs = set(), set()
    for _ in range(9):
        targets.add(evening.target)
        chairs.add(evening.chair)
        evening.round_won_by(evening.others[0])
    assert targets & {"Dracula", "Gran", "Mozart"}
    assert chairs == set(evening.scores) == {"Ana", "Bo", "Cy"}
    assert Head(5, begin=False).see("Ana").tip is None


def test_h16_the_turns_and_the_hand_size_can_be_changed():
    evening = Head(turns=1, hand=5)
    assert (evening.see(TV).bar.rounds, len(evening.offers("Bo", "ask"))) == (3, 5)


def test_h17_the_pad_holds_eighteen_names():
    evening = Head(17, begin=False)
    evening.tap("Ana", "absent", "Gran")
    assert evening.refused("Ana", "absent", "Mozart") == "The score pad is full."
    evening.join("Late")
    evening.start()
    assert "Late" not in evening.scores


@pytest.mark.parametrize("name", ["ANA", " ana ", "Ａｎａ", "A\u200bna", "STRASSE", "Zoe\u0308"])
def test_h17_names_that_only_look_different_are_one_name(name):
    evening = Head(begin=False)
    evening.tap("Ana", "absent", "Straße")
    evening.join("Zoë")
    with pytest.raises(Refused, match="already called"):
        evening.send(Join(Who("another phone"), name))
    assert "already called" in evening.refused("Ana", "absent", name)


def test_h17_a_target_who_leaves_stays_on_the_pad_until_the_round_is_over():
    evening = next(e for seed in range(99) if (e := Head(5, seed=str(seed))).target == "Ed")
    assert "That’s you" not in evening.page("Ed")
    evening.question()
    evening.act("Ed", "leave")
    assert evening.guess("Bo", right=True) == "Ed"
    evening.next_round()
    assert "Ed" not in evening.scores


def test_h17_any_name_can_be_guessed_but_one_that_was_wrong_this_round():
    evening = Head(4)
    evening.question()
    wrong = evening.guess("Bo", right=False)
    evening.tap("Cy", "grab")
    assert set(evening.names_for("Cy")) == set(NAMES[:4]) - {wrong}
    move = f"name:{evening.game.pawn_prompt}:{NAMES.index(wrong)}"
    assert evening.refused("Cy", move) == "That name has been tried already."


def test_h18_an_asker_with_no_card_left_draws_one():
    evening = Head(hand=1, questions=3)
    assert evening.question(6) == ["Bo", "Cy"] * 3
    assert len({line.face for line in evening.see(TV).story.lines}) == 6


def test_h18_the_questioned_player_keeps_leftover_cards_and_does_not_refill():
    evening = Head()
    leftover = evening.hand("Bo")[1:]
    evening.round_won_by("Cy")
    assert evening.hand("Bo") == leftover


def test_h19_the_pawn_cannot_be_taken_before_the_first_answer():
    evening = Head()
    evening.tap("Bo", "ask")
    assert not evening.offers("Cy", "grab")
    evening.refused("Cy", f"grab:{evening.game.pawn_prompt}")


def test_h19_of_seventeen_grabs_the_first_holds_and_the_others_lose_nothing():
    evening = Head(18)
    evening.question()
    grab = evening.tap("Flo", "grab")
    for name in set(evening.others) - {"Flo"}:
        assert evening.refused(name, grab) == "Someone was quicker to the pawn. You have lost nothing."
    assert (evening.awaited, evening.marks) == (["Flo"], {})


def test_h19_the_holder_has_ten_seconds_while_other_timers_stop():
    evening = Head(4)
    evening.question()
    evening.wait(25)
    evening.tap("Di", "grab")
    evening.wait(9.999)
    assert evening.phase == "naming"
    evening.wait(0.001)
    assert (evening.marks, evening.awaited, evening.seconds_left) == ({"Di": "out"}, ["Cy"], 35)


def test_h19_the_holder_cannot_win_time_by_taking_the_pawn_again():
    evening = Head()
    evening.question()
    evening.tap("Bo", "grab")
    evening.refused("Bo", f"grab:{evening.game.pawn_prompt}")


def test_h19_a_question_is_still_answered_and_its_box_is_left_alone_when_its_asker_goes_out():
    evening = Head()
    evening.question()
    evening.tap("Cy", "ask")
    box = evening.see("Ana").entry
    evening.tap("Cy", "grab")
    assert evening.see("Ana").entry == box
    evening.run_out()
    assert evening.see("Ana").entry == box
    evening.tap("Ana", "answer", "Tea")
    assert evening.see(TV).story.lines[0].answer == "Tea"


def test_h20_the_last_chance_allows_a_guess_and_ends_when_all_still_in_give_up():
    evening = Head(4, questions=1)
    evening.question(3)
    evening.guess("Bo", right=False)
    evening.tap("Cy", "pass")
    assert (evening.phase, evening.awaited) == ("last-chance", ["Di"])
    evening.tap("Di", "pass")
    assert (evening.phase, evening.scores["Ana"]) == ("reveal", -1)


def test_h21_ten_means_net_ten_and_the_pad_shows_both_kinds_of_box():
    evening = Head(turns=5)
    evening.round_won_by(None)
    for _ in range(10):
        evening.round_won_by("Bo" if evening.chair == "Ana" else "Ana")
    row = evening.see(TV).pad.rows[0]
    assert (row.score, row.boxes, evening.phase) == (9, (10, 1), "asking")


def test_h21_two_who_reach_ten_together_duel():
    evening = Head(turns=5)
    while evening.phase == "asking":
        evening.round_won_by({"Ana": "Bo", "Bo": "Ana", "Cy": None}[evening.chair])
    assert (evening.phase, evening.scores) == ("duel", {"Ana": 10, "Bo": 10, "Cy": -4})


def test_h22_the_server_counts_when_all_are_tied():
    evening = Head(turns=1)
    for _ in range(3):
        evening.round_won_by(None)
    assert not any(evening.offers(name, "count") for name in evening.players)
    count_to_three(evening)
    evening.tap("Cy", "grab")
    assert evening.winners == ["Cy"]


def test_h22_the_server_counts_for_an_idler_and_three_comes_at_a_time_that_nobody_is_shown():
    delays = set()
    for seed in range(5):
        evening = duelling(seed=str(seed))
        evening.wait(11)
        assert (evening.see("Ana").story.said, evening.see("Ana").timer) == (2, None)
        delays.add(evening.seconds_left)
    assert len(delays) == 5
    assert 1 <= min(delays) < max(delays) <= 3.5


def test_h22_a_grab_before_three_is_out_of_the_duel():
    evening = duelling()
    evening.wait(11)
    early = evening.tap("Ana", "grab")
    count_to_three(evening)
    evening.refused("Ana", early)
    evening.tap("Bo", "grab")
    assert evening.winners == ["Bo"]


def test_h22_a_duel_that_nobody_wins_runs_once_more_and_then_the_win_is_shared():
    evening = duelling()
    evening.tap("Ana", "grab")
    evening.tap("Bo", "grab")
    assert evening.see(TV).status.title == "Nobody won. Once more"
    count_to_three(evening)
    evening.run_out()
    assert evening.winners == ["Ana", "Bo"]


def test_h22_a_setting_shares_a_tie_with_no_duel():
    assert duelling(share_ties=True).winners == ["Ana", "Bo"]


def test_h23_answers_and_wrong_guesses_stay_on_screen_and_the_target_shows_at_the_end():
    evening = Head(4)
    evening.tap("Bo", "ask")
    assert "80 characters" in evening.refused("Ana", evening.offers("Ana", "answer")[0], "é" * 81)
    evening.tap("Ana", "answer", "é" * 80)
    wrong = evening.guess("Bo", right=False)
    evening.tap("Cy", "ask")
    evening.tap("Ana", "aloud")
    first, second = (asked.face for asked in evening.game.round.asked)
    story = evening.see(TV).story
    assert story.lines == (Said(second, None), Missed("Bo", wrong), Said(first, "é" * 80))
    assert story.target is None

    evening.guess("Di", right=True)
    assert evening.see(TV).story.target.name == evening.target


def test_h23_a_cards_choices_are_answered_with_a_tap():
    evening = Head(cards=18, hand=6)
    evening.tap("Bo", "ask", at=next(at for at, card in enumerate(evening.hand("Bo")) if card % 2))
    assert all(f'name="text" value="{choice}"' in evening.page("Ana") for choice in ("Yes", "No"))


def test_h24_one_card_a_round_can_be_refused_and_its_asker_draws_and_asks_again():
    evening = Head()
    refused = evening.hand("Bo")[0]
    evening.tap("Bo", "ask")
    evening.tap("Ana", "refuse")
    assert (evening.awaited, len(evening.hand("Bo")), evening.game.discards) == (["Bo"], 3, (refused,))

    evening.tap("Bo", "ask")
    assert not evening.offers("Ana", "refuse")
    evening.refused("Ana", f"refuse:{evening.game.question_prompt}")
    evening.tap("Ana", "aloud")
    assert evening.question(5) == ["Cy", "Bo", "Cy", "Bo", "Cy"]


@pytest.mark.parametrize(("players", "hand", "questions", "needed"), [(3, 3, 3, 9), (5, 2, 4, 20), (18, 6, 1, 108)])
def test_h25_the_pool_needs_a_hand_or_a_round_of_questions_for_each_player(players, hand, questions, needed):
    assert Head(players, hand=hand, questions=questions, cards=needed).phase == "asking"
    with pytest.raises(Refused, match=r"Cards missing: 1\."):
        Head(players, hand=hand, questions=questions, cards=needed - 1)
