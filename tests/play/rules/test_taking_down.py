import random

import pytest

from play.rules.room.events import TakeDown
from tests.support.rules_driver import TV, HeadDriver, NumbersDriver

PLAYING = ("ask", "answer", "refuse", "name", "pass", "side", "write", "replace", "dummy", "pick")


def take_down(driver, *cards):
    driver.send(TakeDown(driver.pool.digest, cards))


def on_any_page(driver, card):
    return any(f"question {card}?" in driver.page(name) for name in (*driver.players, TV))


def test_a_card_in_a_hand_is_swapped_and_a_tap_meant_for_the_old_hand_does_not_count():
    driver = HeadDriver()
    card, tap = driver.hand("Bo")[0], driver.offers("Bo", "ask")[0]
    take_down(driver, card)
    assert len(driver.hand("Bo")) == 3
    assert not on_any_page(driver, card)
    assert "moved on" in driver.refused("Bo", tap)


def test_a_question_that_is_being_answered_is_asked_afresh_at_no_cost():
    driver = HeadDriver()
    driver.tap("Bo", "ask")
    card, answer = driver.game.round.phase.face.card, driver.offers("Ana", "answer")[0]
    take_down(driver, card)
    assert not on_any_page(driver, card)
    assert (driver.awaited, len(driver.hand("Bo"))) == (["Bo"], 3)
    driver.tap("Bo", "ask")
    assert driver.offers("Ana", "refuse")
    assert "moved on" in driver.refused("Ana", answer, "Yes")


def test_a_discard_does_not_come_back_when_the_pile_is_rebuilt():
    driver = HeadDriver(cards=9)
    driver.question()
    (card,) = driver.game.discards
    take_down(driver, card)
    driver.guess("Bo", right=True)
    driver.next_round()
    while driver.phase != "over":
        assert not on_any_page(driver, card)
        driver.round_won_by("Bo" if driver.chair != "Bo" else "Ana")


def test_the_correct_card_is_replaced_and_the_answerer_is_shown_no_change():
    driver = NumbersDriver()
    driver.tap(driver.others[0], "write", "5")
    card, before = driver.game.round.correct.card, driver.page(driver.chair)
    take_down(driver, card)
    assert not on_any_page(driver, card)
    assert driver.awaited == driver.others
    assert driver.page(driver.chair) == before


def test_a_dummy_that_was_chosen_never_reaches_the_line_up_and_the_numbers_stay():
    driver = NumbersDriver()
    driver.write()
    driver.tap(driver.others[0], "dummy")
    round = driver.game.round
    take_down(driver, card := round.phase.chosen[0].face.card)
    for name in driver.others:
        driver.tap(name, "dummy")
    assert (driver.phase, driver.game.round.numbers) == ("guessing", round.numbers)
    assert not on_any_page(driver, card)


@pytest.mark.parametrize("game", [HeadDriver, NumbersDriver])
def test_with_every_card_taken_down_the_game_says_so_and_ends(game):
    driver = game(cards=20)
    take_down(driver, *range(20))
    assert "Too many cards have been taken down" in driver.page(TV)
    driver.next_round()
    assert (driver.phase, driver.winners) == ("over", [])
    assert all(
        "Too many cards have been taken down" in driver.page(name)
        for name in (TV, *(member.name for member in driver.room.party.members))
    )


@pytest.mark.parametrize("game", [HeadDriver, NumbersDriver])
def test_taking_down_again_or_for_another_pool_changes_nothing(game):
    driver = game()
    take_down(driver, 3)
    before = driver.room
    take_down(driver, 3)
    driver.send(TakeDown("another", (4,)))
    assert driver.room is before


def dealt(game):
    """The cards that a player has yet to act on."""
    if hasattr(game, "hands"):
        on_table = [game.round.phase.face.card] if hasattr(game.round.phase, "face") else []
        return [*on_table, *game.discards, *(card for _, hand in game.hands for card in hand)]
    if game.round.lineup or hasattr(game.round.phase, "outcome"):
        return []
    return [game.round.correct.card, *(card for _, pair in getattr(game.round.phase, "options", ()) for card in pair)]


@pytest.mark.slow
@pytest.mark.parametrize("game", [HeadDriver, NumbersDriver])
@pytest.mark.parametrize("seed", range(12))
def test_a_game_that_loses_cards_at_random_deals_none_of_them_and_reaches_its_end(game, seed):
    dice, down = random.Random(seed), set()
    driver = game(dice.randint(3, 4), cards=14, double=5, turns=1, seed=str(seed))
    while driver.phase != "over":
        had_lineup = getattr(driver.game.round, "lineup", True)
        if dice.random() < 0.2:
            down.add(card := dice.randrange(14))
            take_down(driver, card)
        elif moves := driver.offers(name := dice.choice(driver.awaited or driver.players)):
            playing = [move for move in moves if move.split(":")[0] in PLAYING]
            driver.act(name, dice.choice(playing), "7") if playing else driver.run_out()
        cards = dealt(driver.game)
        cards += [] if had_lineup else [dummy.face.card for dummy in driver.game.round.lineup]
        assert len(cards) == len(set(cards) - down)
