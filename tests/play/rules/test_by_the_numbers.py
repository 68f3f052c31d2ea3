import re
from collections import Counter

import pytest

from play.pools import Pool
from play.rules.base import Face, Refused
from tests.support.evening import NAMES, TV, Numbers


def options(evening, writer):
    return [face for card in evening.see(writer).prompt.cards for face, _ in card]


def with_asked(pool, asked):
    cards = (tuple(side._replace(asked=at in asked) for side in card) for at, card in enumerate(pool.cards))
    return Pool(pool.digest, tuple(cards))


def lineup(evening):
    return [card.face for card in evening.see(TV).story.cards]


def test_b1_the_first_answerer_is_random_and_the_role_moves_clockwise():
    assert {Numbers(4, seed=str(seed)).chair for seed in range(30)} == set(NAMES[:4])
    evening = Numbers(4)
    for name in evening.others:
        assert evening.awaited == evening.others
        evening.play_round()
        assert evening.chair == name


def test_b2_the_writers_see_one_random_card_and_the_answerer_does_not():
    evening = Numbers()
    assert all(evening.question in evening.page(name) for name in evening.others)
    assert evening.question not in evening.page(evening.chair) + evening.page(TV)
    assert len({Numbers(cards=9, seed=str(seed)).question for seed in range(60)}) == 9


def test_b3_a_writer_answers_with_a_number_and_nothing_else():
    evening = Numbers()
    writer = evening.others[0]
    write = evening.offers(writer, "write")[0]
    assert evening.refused(writer, write, "3 cats") == "Write a number in digits, and nothing else."
    evening.refused(evening.chair, write, "3")
    evening.act(writer, write, "3")
    assert evening.awaited == evening.others[1:]


def test_b4_nobody_talks_until_the_card_is_found_but_writers_pass_notes():
    evening = Numbers()
    evening.tap(evening.others[0], "note", "Do socks count?")
    assert "Do socks count?" in evening.page(evening.others[1])
    evening.line_up()
    assert evening.refused("Ana", "say", "Hm") == "Silence, please, until the card is found."
    evening.pick("correct")
    evening.tap("Ana", "say", "Well found")
    assert "Well found" in evening.page("Bo")


def test_b5_a_writer_who_cannot_answer_has_the_card_replaced():
    evening = Numbers()
    first = evening.question
    evening.tap(evening.others[1], "replace")
    assert evening.question != first
    assert all(evening.question in evening.page(name) for name in evening.others)


def test_b6_each_writer_picks_one_of_two_cards_as_a_dummy():
    evening = Numbers()
    evening.write()
    pairs = [options(evening, name) for name in evening.others]
    for name in evening.others:
        evening.tap(name, "dummy", at=1)
    assert [[face in lineup(evening) for face in pair] for pair in pairs] == [[False, True]] * 2


@pytest.mark.parametrize(("players", "cards", "from_the_deck"), [(3, 5, 2), (4, 5, 1), (5, 5, 0), (6, 6, 0)])
def test_b7_the_deck_fills_the_line_up(players, cards, from_the_deck):
    evening = Numbers(players)
    evening.line_up()
    assert len(set(lineup(evening))) == cards
    evening.pick("correct")
    assert sum(card.owner is None for card in evening.see(TV).story.dummies) == from_the_deck


def test_b7_the_correct_card_may_stand_anywhere_in_the_line_up():
    places = Counter()
    for seed in range(50):
        evening = Numbers(seed=str(seed))
        evening.line_up()
        places[lineup(evening).index(evening.game.round.correct)] += 1
    assert sorted(places) == [0, 1, 2, 3, 4]
    assert max(places.values()) < 20


def test_b8_the_answerer_sees_each_number_and_picks_until_the_card_is_found():
    evening = Numbers()
    evening.line_up()
    slates = evening.see(evening.chair).prompt.slates
    assert slates == tuple((name, (700 + evening.seat(name)) * 100) for name in evening.others)
    evening.refused(evening.others[0], evening.offers(evening.chair, "pick")[0])
    evening.pick("deck")
    assert len(evening.offers(evening.chair, "pick")) == 4
    evening.refused(evening.chair, f"pick:{evening.game.pick_prompt}:{evening.game.round.picks[0]}")
    evening.pick("correct")
    assert evening.phase == "reveal"


def test_b9_a_wrong_pick_pays_two_to_the_dummys_owner_and_the_decks_pays_nobody():
    evening = Numbers()
    evening.line_up()
    evening.pick("deck")
    assert not any(evening.scores.values())
    evening.pick(fooler := evening.others[1])
    assert evening.scores == dict.fromkeys(NAMES[:3], 0) | {fooler: 2}


def test_b10_first_example_a_find_on_the_second_try_scores_three():
    evening = Numbers(4)
    answerer, (first, second, third) = evening.chair, evening.others
    evening.play_round(second)
    assert evening.scores == {answerer: 3, first: 0, second: 2, third: 0}


def test_b10_second_example_with_one_card_left_the_answerer_scores_nothing():
    evening = Numbers(4, scores="9, 9, 9, 9, 9, 9")
    evening.line_up()
    for whose in (*evening.others, "deck"):
        evening.pick(whose)
    assert (evening.phase, evening.scores) == ("reveal", {evening.chair: 0} | dict.fromkeys(evening.others, 2))


def test_b11_a_correct_card_never_comes_back_but_dummies_do():
    evening, spent, shown = Numbers(cards=12, turns=2), set(), Counter()
    for _ in range(6):
        evening.line_up()
        assert not spent & set(lineup(evening))
        shown.update(lineup(evening))
        spent.add(evening.game.round.correct)
        evening.pick("correct")
        evening.next_round()
    assert max(shown.values()) > 1


@pytest.mark.parametrize("turns", [1, 2])
def test_b12_the_game_ends_when_all_have_answered_and_tied_players_all_win(turns):
    evening, answerers = Numbers(turns=turns), Counter()
    while evening.phase != "over":
        answerers[evening.chair] += 1
        evening.play_round(*["deck"] * (evening.chair == "Bo"))
    assert answerers == dict.fromkeys(NAMES[:3], turns)
    assert evening.winners == ["Ana", "Cy"]


def test_b13_in_mixed_play_the_left_neighbour_picks_the_side_and_dummies_come_from_four_sides():
    evening = Numbers(double=120)
    left, other = evening.others
    evening.refused(other, evening.offers(left, "side")[1])
    evening.tap(left, "side", at=1)
    assert evening.question.startswith("Extended")
    assert evening.question in evening.page(other)
    evening.write()
    assert [face.side for face in options(evening, other)] == [0, 1, 0, 1]


def test_b14_numbers_are_shown_together_and_only_then_are_separate_pairs_dealt():
    evening = Numbers(4, cards=11)
    first, second, _ = evening.others
    write = evening.tap(first, "write", "987")
    assert ">987<" not in evening.page(second)
    assert not evening.offers(first, "dummy")

    evening.write()
    assert ">987<" in evening.page(second)
    evening.refused(first, write, "5")
    offered = {face for name in evening.others for face in options(evening, name)}
    for name in evening.others:
        evening.tap(name, "dummy")
    assert (len(offered), len(set(lineup(evening)) - offered)) == (6, 2)


def test_b14_every_card_of_the_pool_is_drawn_for_every_role():
    roles = set()
    for seed in range(70):
        evening = Numbers(cards=9, seed=str(seed))
        evening.line_up()
        round = evening.game.round
        roles |= {(card.face, card.face == round.correct, card.owner is None) for card in round.lineup}
    assert len(roles) == 9 * 3


@pytest.mark.parametrize(("misses", "points"), list(enumerate([4, 3, 2, 1, 0])))
def test_b15_five_tries_are_played_with_six_cards_and_score_from_four_down(misses, points):
    evening = Numbers(6)
    answerer = evening.chair
    evening.play_round(*evening.others[:misses])
    assert evening.scores[answerer] == points


def test_b15_the_table_is_a_setting_and_the_last_card_turns_by_itself():
    evening = Numbers(6, scores="0")
    evening.play_round()
    assert not any(evening.scores.values())
    evening.line_up()
    for name in evening.others:
        evening.pick(name)
    assert evening.see(TV).story.correct == evening.game.round.correct
    assert evening.scores == {evening.chair: 0} | dict.fromkeys(evening.others, 2)


SPELLINGS = {
    "0": ["0", "000", "0,0"],
    "7": ["7", "007", " 7 ", "+7", "7.", "7,00", "\u200e7"],
    "12": ["１２", "١٢", "१२"],
    "0.5": [".5", ",5", "0,50", "0.500"],
    "1.5": ["1,5", "1.5", "1,50", "１．５", "١٫٥"],
    "1,500": ["1500", "1,500", "1.500", "1 500", "1\u00a0500", "1\u202f500", "1'500", "1’500", "１，５００"],
    "1,500.25": ["1,500.25", "1.500,25", "1 500,25", "1500,25"],
    "1,234,567": ["1,234,567", "1.234.567", "1 234 567", "12,34,567"],
    "999,999,999,999.99": ["999999999999.99", "000999999999999,99"],
}
MISTAKES = {
    "in digits": ["", " ", "seven", "1e3", "NaN", "5k", "€5", "1½", ".", "10³", "5²"],
    "zero or more": ["-1", "−3,5"],
    "more than one number": ["1 5", "3-4", "3/4", "1, 500", "1,2,3", "1500,000", "1.500.25", "12 34"],
    "two decimals": ["0.125", "3.14159"],
    "twelve digits": ["1000000000000", "9" * 4000, "0" * 300 + "5"],
}


@pytest.mark.parametrize("shown", SPELLINGS)
def test_b16_a_number_is_read_as_it_was_meant_and_shown_in_one_format(shown):
    for typed in SPELLINGS[shown]:
        evening = Numbers()
        evening.tap(evening.others[0], "write", typed)
        assert re.findall(r'class="slate own"><b[^>]*>([^<]*)<', evening.page(evening.others[0])) == [shown], typed


@pytest.mark.parametrize("message", MISTAKES)
def test_b16_what_is_not_one_number_gets_a_message(message):
    evening = Numbers()
    write = evening.offers(evening.others[0], "write")[0]
    for typed in MISTAKES[message]:
        assert message in evening.refused(evening.others[0], write, typed), typed


def test_b17_a_replacement_erases_the_numbers_once_a_writer_and_only_before_they_are_shown():
    evening = Numbers(4)
    first, second, third = evening.others
    spurned = evening.game.round.correct.card
    evening.tap(first, "write", "5")
    evening.tap(second, "replace")
    assert (evening.awaited, evening.game.spurned) == (evening.others, (spurned,))
    assert not evening.offers(second, "replace")
    late = evening.offers(third, "replace")[0]
    assert "already" in evening.refused(second, late)
    evening.write()
    evening.refused(third, late)


def test_b17_nobody_is_told_who_had_the_card_replaced():
    one, other = Numbers(4), Numbers(4)
    one.tap(one.others[0], "replace")
    other.tap(other.others[1], "replace")
    assert all(one.page(name) == other.page(name) for name in (one.others[2], one.chair, TV))


def test_b17_the_same_card_is_not_drawn_again_even_when_latecomers_have_drained_the_pool():
    for seed in range(15):
        evening = Numbers(cards=9, seed=str(seed))
        evening.join("Di")
        evening.join("Ed")
        evening.play_round()
        seen = {evening.question}
        for name in evening.others:
            evening.tap(name, "replace")
            seen.add(evening.question)
        assert len(seen) == 5


def test_b18_the_answerer_and_the_screen_see_nothing_change_while_the_writers_prepare():
    evening = Numbers(double=120)
    evening.join("Watcher", watching=True)
    left, other = evening.others
    blind = (evening.chair, "Watcher", TV)
    pages = [evening.page(name) for name in blind]
    steps = [(left, "side"), (other, "note"), (other, "write"), (left, "replace"), (left, "side")]
    for name, verb in [*steps, (left, "write"), (other, "write"), (other, "dummy")]:
        evening.wait(3)
        evening.tap(name, verb, "12")
        assert [evening.page(name) for name in blind] == pages


def test_b18_the_server_refuses_chat_and_reactions_and_the_answerers_notes():
    evening = Numbers()
    evening.join("Watcher", watching=True)
    for name in (*evening.players, "Watcher"):
        assert "Silence" in evening.refused(name, "say", "It is about shoes")
        assert "Silence" in evening.refused(name, "react::0")
    evening.refused(evening.chair, evening.offers(evening.others[0], "note")[0], "Any hints?")


def test_b19_the_line_up_shows_no_side_deck_or_colour_and_the_decks_dummies_take_either_side():
    sides, looks, black = set(), set(), False
    for seed in range(8):
        evening = Numbers(double=120, seed=str(seed))
        evening.line_up()
        sides |= {card.face.side for card in evening.game.round.lineup if card.owner is None}
        black |= any(evening.pool[face].black for face in lineup(evening))
        cards = re.findall(r'<button class="card.*?</button>', evening.page(evening.chair))
        looks |= {re.sub(r"\w+ question \d+\?", "", card) for card in cards}
    assert (sides, black, len(looks)) == ({0, 1}, True, 1)


def test_b19_a_card_with_one_side_in_play_needs_no_choice_of_side():
    evening = Numbers()
    assert evening.see(evening.others[0]).secret.face == Face(evening.game.round.correct.card, 0)


@pytest.mark.parametrize(("turns", "sizes"), [(1, (9, 11, 13, 16)), (2, (12, 15, 18, 22))])
def test_b20_the_smallest_pool_lasts_a_game_in_which_every_writer_has_a_card_replaced(turns, sizes):
    for players, size in enumerate(sizes, 3):
        with pytest.raises(Refused, match=r"Cards missing: 1\."):
            Numbers(players, turns=turns, cards=size - 1)
        evening = Numbers(players, turns=turns, cards=size)
        for _ in range(players * turns):
            for name in evening.others:
                evening.tap(name, "replace")
            evening.play_round()
        assert evening.phase == "over"


def test_b20_the_oldest_correct_card_is_the_first_to_return():
    evening = Numbers(cards=9)
    evening.play_round()
    evening.play_round()
    _, newer = evening.game.played
    evening.tap(evening.others[0], "replace")
    assert evening.game.played == (newer,)


@pytest.mark.parametrize("seed", "abcdefgh")
def test_b14_a_card_that_was_asked_before_is_only_a_dummy_while_a_fresh_one_remains(seed):
    evening = Numbers(4, cards=11, begin=False, seed=seed)
    evening.pool = with_asked(evening.pool, range(8))
    evening.start()
    correct = []
    for _ in range(4):
        correct.append(evening.game.round.correct.card)
        evening.play_round()
    assert sorted(correct[:3]) == [8, 9, 10]
    assert correct[3] < 8


@pytest.mark.parametrize("seed", "abcdefgh")
def test_b14_a_correct_card_that_returns_to_a_drained_pool_waits_for_the_fresh_ones(seed):
    evening, drawn = Numbers(cards=9, seed=seed), []
    for _ in range(3):
        for writer in evening.others:
            drawn.append(evening.question)
            evening.tap(writer, "replace")
        drawn.append(evening.question)
        evening.play_round()
    assert len(set(drawn)) == 9


def test_a_round_without_two_numbers_does_not_say_that_people_were_missing():
    evening = Numbers()
    evening.run_out()
    assert "numbers from two writers" in evening.page(TV)
