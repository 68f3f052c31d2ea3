import re
from collections import Counter

import pytest

from play.pools import Pool
from play.rules.base import CardFace, MoveRefused
from tests.support.rules_driver import NAMES, TV, NumbersDriver


def options(driver, writer):
    return [face for card in driver.see(writer).prompt.cards for face, _ in card]


def with_asked(pool, asked):
    cards = (tuple(side._replace(asked=at in asked) for side in card) for at, card in enumerate(pool.cards))
    return Pool(pool.digest, tuple(cards))


def lineup(driver):
    return [card.face for card in driver.see(TV).story.cards]


def test_b1_the_first_answerer_is_random_and_the_role_moves_clockwise():
    assert {NumbersDriver(4, seed=str(seed)).chair for seed in range(30)} == set(NAMES[:4])
    driver = NumbersDriver(4)
    for name in driver.others:
        assert driver.awaited == driver.others
        driver.play_round()
        assert driver.chair == name


def test_b2_the_writers_see_one_random_card_and_the_answerer_does_not():
    driver = NumbersDriver()
    assert all(driver.question in driver.page(name) for name in driver.others)
    assert driver.question not in driver.page(driver.chair) + driver.page(TV)
    assert len({NumbersDriver(cards=9, seed=str(seed)).question for seed in range(60)}) == 9


def test_b3_a_writer_answers_with_a_number_and_nothing_else():
    driver = NumbersDriver()
    writer = driver.others[0]
    write = driver.offers(writer, "write")[0]
    assert driver.refused(writer, write, "3 cats") == "Write a number in digits, and nothing else."
    driver.refused(driver.chair, write, "3")
    driver.act(writer, write, "3")
    assert driver.awaited == driver.others[1:]


def test_b4_nobody_talks_until_the_card_is_found_but_writers_pass_notes():
    driver = NumbersDriver()
    driver.tap(driver.others[0], "note", "Do socks count?")
    assert "Do socks count?" in driver.page(driver.others[1])
    driver.line_up()
    assert driver.refused("Ana", "say", "Hm") == "Silence, please, until the card is found."
    driver.pick("correct")
    driver.tap("Ana", "say", "Well found")
    assert "Well found" in driver.page("Bo")


def test_b5_a_writer_who_cannot_answer_has_the_card_replaced():
    driver = NumbersDriver()
    first = driver.question
    driver.tap(driver.others[1], "replace")
    assert driver.question != first
    assert all(driver.question in driver.page(name) for name in driver.others)


def test_b6_each_writer_picks_one_of_two_cards_as_a_dummy():
    driver = NumbersDriver()
    driver.write()
    pairs = [options(driver, name) for name in driver.others]
    for name in driver.others:
        driver.tap(name, "dummy", at=1)
    assert [[face in lineup(driver) for face in pair] for pair in pairs] == [[False, True]] * 2


@pytest.mark.parametrize(("players", "cards", "from_the_deck"), [(3, 5, 2), (4, 5, 1), (5, 5, 0), (6, 6, 0)])
def test_b7_the_deck_fills_the_line_up(players, cards, from_the_deck):
    driver = NumbersDriver(players)
    driver.line_up()
    assert len(set(lineup(driver))) == cards
    driver.pick("correct")
    assert sum(card.owner is None for card in driver.see(TV).story.dummies) == from_the_deck


def test_b7_the_correct_card_may_stand_anywhere_in_the_line_up():
    places = Counter()
    for seed in range(50):
        driver = NumbersDriver(seed=str(seed))
        driver.line_up()
        places[lineup(driver).index(driver.game.round.correct)] += 1
    assert sorted(places) == [0, 1, 2, 3, 4]
    assert max(places.values()) < 20


def test_b8_the_answerer_sees_each_number_and_picks_until_the_card_is_found():
    driver = NumbersDriver()
    driver.line_up()
    slates = driver.see(driver.chair).prompt.numbers
    written = [(name, (700 + driver.seat(name)) * 100) for name in driver.others]
    assert [(slate.writer.name, slate.hundredths) for slate in slates] == written
    driver.refused(driver.others[0], driver.offers(driver.chair, "pick")[0])
    driver.pick("deck")
    assert len(driver.offers(driver.chair, "pick")) == 4
    driver.refused(driver.chair, f"pick:{driver.game.pick_prompt}:{driver.game.round.picks[0]}")
    driver.pick("correct")
    assert driver.phase == "reveal"


def test_b9_a_wrong_pick_pays_two_to_the_dummys_owner_and_the_decks_pays_nobody():
    driver = NumbersDriver()
    driver.line_up()
    driver.pick("deck")
    assert not any(driver.scores.values())
    driver.pick(fooler := driver.others[1])
    assert driver.scores == dict.fromkeys(NAMES[:3], 0) | {fooler: 2}


def test_b10_first_example_a_find_on_the_second_try_scores_three():
    driver = NumbersDriver(4)
    answerer, (first, second, third) = driver.chair, driver.others
    driver.play_round(second)
    assert driver.scores == {answerer: 3, first: 0, second: 2, third: 0}


def test_b10_second_example_with_one_card_left_the_answerer_scores_nothing():
    driver = NumbersDriver(4, scores="9, 9, 9, 9, 9, 9")
    driver.line_up()
    for whose in (*driver.others, "deck"):
        driver.pick(whose)
    assert (driver.phase, driver.scores) == ("reveal", {driver.chair: 0} | dict.fromkeys(driver.others, 2))


def test_b11_a_correct_card_never_comes_back_but_dummies_do():
    driver, spent, shown = NumbersDriver(cards=12, turns=2), set(), Counter()
    for _ in range(6):
        driver.line_up()
        assert not spent & set(lineup(driver))
        shown.update(lineup(driver))
        spent.add(driver.game.round.correct)
        driver.pick("correct")
        driver.next_round()
    assert max(shown.values()) > 1


@pytest.mark.parametrize("turns", [1, 2])
def test_b12_the_game_ends_when_all_have_answered_and_tied_players_all_win(turns):
    driver, answerers = NumbersDriver(turns=turns), Counter()
    while driver.phase != "over":
        answerers[driver.chair] += 1
        driver.play_round(*["deck"] * (driver.chair == "Bo"))
    assert answerers == dict.fromkeys(NAMES[:3], turns)
    assert driver.winners == ["Ana", "Cy"]


def test_b13_in_mixed_play_the_left_neighbour_picks_the_side_and_dummies_come_from_four_sides():
    driver = NumbersDriver(double=120)
    left, other = driver.others
    driver.refused(other, driver.offers(left, "side")[1])
    driver.tap(left, "side", at=1)
    assert driver.question.startswith("Extended")
    assert driver.question in driver.page(other)
    driver.write()
    assert [face.side for face in options(driver, other)] == [0, 1, 0, 1]


def test_b14_numbers_are_shown_together_and_only_then_are_separate_pairs_dealt():
    driver = NumbersDriver(4, cards=11)
    first, second, _ = driver.others
    write = driver.tap(first, "write", "987")
    assert ">987<" not in driver.page(second)
    assert not driver.offers(first, "dummy")

    driver.write()
    assert ">987<" in driver.page(second)
    driver.refused(first, write, "5")
    offered = {face for name in driver.others for face in options(driver, name)}
    for name in driver.others:
        driver.tap(name, "dummy")
    assert (len(offered), len(set(lineup(driver)) - offered)) == (6, 2)


def test_b14_every_card_of_the_pool_is_drawn_for_every_role():
    roles = set()
    for seed in range(70):
        driver = NumbersDriver(cards=9, seed=str(seed))
        driver.line_up()
        round = driver.game.round
        roles |= {(card.face, card.face == round.correct, card.owner is None) for card in round.lineup}
    assert len(roles) == 9 * 3


@pytest.mark.parametrize(("misses", "points"), list(enumerate([4, 3, 2, 1, 0])))
def test_b15_five_tries_are_played_with_six_cards_and_score_from_four_down(misses, points):
    driver = NumbersDriver(6)
    answerer = driver.chair
    driver.play_round(*driver.others[:misses])
    assert driver.scores[answerer] == points


def test_b15_the_table_is_a_setting_and_the_last_card_turns_by_itself():
    driver = NumbersDriver(6, scores="0")
    driver.play_round()
    assert not any(driver.scores.values())
    driver.line_up()
    for name in driver.others:
        driver.pick(name)
    assert driver.see(TV).story.correct == driver.game.round.correct
    assert driver.scores == {driver.chair: 0} | dict.fromkeys(driver.others, 2)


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
        driver = NumbersDriver()
        driver.tap(driver.others[0], "write", typed)
        assert re.findall(r'class="slate own"><b[^>]*>([^<]*)<', driver.page(driver.others[0])) == [shown], typed


@pytest.mark.parametrize("message", MISTAKES)
def test_b16_what_is_not_one_number_gets_a_message(message):
    driver = NumbersDriver()
    write = driver.offers(driver.others[0], "write")[0]
    for typed in MISTAKES[message]:
        assert message in driver.refused(driver.others[0], write, typed), typed


def test_b17_a_replacement_erases_the_numbers_once_a_writer_and_only_before_they_are_shown():
    driver = NumbersDriver(4)
    first, second, third = driver.others
    spurned = driver.game.round.correct.card
    driver.tap(first, "write", "5")
    driver.tap(second, "replace")
    assert (driver.awaited, driver.game.spurned) == (driver.others, (spurned,))
    assert not driver.offers(second, "replace")
    late = driver.offers(third, "replace")[0]
    assert "already" in driver.refused(second, late)
    driver.write()
    driver.refused(third, late)


def test_b17_nobody_is_told_who_had_the_card_replaced():
    one, other = NumbersDriver(4), NumbersDriver(4)
    one.tap(one.others[0], "replace")
    other.tap(other.others[1], "replace")
    assert all(one.page(name) == other.page(name) for name in (one.others[2], one.chair, TV))


def test_b17_the_same_card_is_not_drawn_again_even_when_latecomers_have_drained_the_pool():
    for seed in range(15):
        driver = NumbersDriver(cards=9, seed=str(seed))
        driver.join("Di")
        driver.join("Ed")
        driver.play_round()
        seen = {driver.question}
        for name in driver.others:
            driver.tap(name, "replace")
            seen.add(driver.question)
        assert len(seen) == 5


def test_b18_the_answerer_and_the_screen_see_nothing_change_while_the_writers_prepare():
    driver = NumbersDriver(double=120)
    driver.join("Watcher", watching=True)
    left, other = driver.others
    blind = (driver.chair, "Watcher", TV)
    pages = [driver.page(name) for name in blind]
    steps = [(left, "side"), (other, "note"), (other, "write"), (left, "replace"), (left, "side")]
    for name, verb in [*steps, (left, "write"), (other, "write"), (other, "dummy")]:
        driver.wait(3)
        driver.tap(name, verb, "12")
        assert [driver.page(name) for name in blind] == pages


def test_b18_the_server_refuses_chat_and_reactions_and_the_answerers_notes():
    driver = NumbersDriver()
    driver.join("Watcher", watching=True)
    for name in (*driver.players, "Watcher"):
        assert "Silence" in driver.refused(name, "say", "It is about shoes")
        assert "Silence" in driver.refused(name, "react::0")
    driver.refused(driver.chair, driver.offers(driver.others[0], "note")[0], "Any hints?")


def test_b19_the_line_up_shows_no_side_deck_or_colour_and_the_decks_dummies_take_either_side():
    sides, looks, black = set(), set(), False
    for seed in range(8):
        driver = NumbersDriver(double=120, seed=str(seed))
        driver.line_up()
        sides |= {card.face.side for card in driver.game.round.lineup if card.owner is None}
        black |= any(driver.pool[face].black for face in lineup(driver))
        cards = re.findall(r'<button class="card.*?</button>', driver.page(driver.chair))
        looks |= {re.sub(r"\w+ question \d+\?", "", card) for card in cards}
    assert (sides, black, len(looks)) == ({0, 1}, True, 1)


def test_b19_a_card_with_one_side_in_play_needs_no_choice_of_side():
    driver = NumbersDriver()
    assert driver.see(driver.others[0]).secret.face == CardFace(driver.game.round.correct.card, 0)


@pytest.mark.parametrize(("turns", "sizes"), [(1, (9, 11, 13, 16)), (2, (12, 15, 18, 22))])
def test_b20_the_smallest_pool_lasts_a_game_in_which_every_writer_has_a_card_replaced(turns, sizes):
    for players, size in enumerate(sizes, 3):
        with pytest.raises(MoveRefused, match=r"Cards missing: 1\."):
            NumbersDriver(players, turns=turns, cards=size - 1)
        driver = NumbersDriver(players, turns=turns, cards=size)
        for _ in range(players * turns):
            for name in driver.others:
                driver.tap(name, "replace")
            driver.play_round()
        assert driver.phase == "over"


def test_b20_the_oldest_correct_card_is_the_first_to_return():
    driver = NumbersDriver(cards=9)
    driver.play_round()
    driver.play_round()
    _, newer = driver.game.played
    driver.tap(driver.others[0], "replace")
    assert driver.game.played == (newer,)


@pytest.mark.parametrize("seed", "abcdefgh")
def test_b14_a_card_that_was_asked_before_is_only_a_dummy_while_a_fresh_one_remains(seed):
    driver = NumbersDriver(4, cards=11, begin=False, seed=seed)
    driver.pool = with_asked(driver.pool, range(8))
    driver.start()
    correct = []
    for _ in range(4):
        correct.append(driver.game.round.correct.card)
        driver.play_round()
    assert sorted(correct[:3]) == [8, 9, 10]
    assert correct[3] < 8


@pytest.mark.parametrize("seed", "abcdefgh")
def test_b14_a_correct_card_that_returns_to_a_drained_pool_waits_for_the_fresh_ones(seed):
    driver, drawn = NumbersDriver(cards=9, seed=seed), []
    for _ in range(3):
        for writer in driver.others:
            drawn.append(driver.question)
            driver.tap(writer, "replace")
        drawn.append(driver.question)
        driver.play_round()
    assert len(set(drawn)) == 9


def test_a_round_without_two_numbers_does_not_say_that_people_were_missing():
    driver = NumbersDriver()
    driver.run_out()
    assert "numbers from two writers" in driver.page(TV)
