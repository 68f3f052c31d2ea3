import random

import pytest

from play.rules.room.events import TakeDown
from tests.support.evening import TV, Head, Numbers

PLAYING = ("ask", "answer", "refuse", "name", "pass", "side", "write", "replace", "dummy", "pick")


def take_down(evening, *cards):
    evening.send(TakeDown(evening.pool.digest, cards))


def on_any_page(evening, card):
    return any(f"question {card}?" in evening.page(name) for name in (*evening.players, TV))


def test_a_card_in_a_hand_is_swapped_and_a_tap_meant_for_the_old_hand_does_not_count():
    evening = Head()
    card, tap = evening.hand("Bo")[0], evening.offers("Bo", "ask")[0]
    take_down(evening, card)
    assert len(evening.hand("Bo")) == 3
    assert not on_any_page(evening, card)
    assert "moved on" in evening.refused("Bo", tap)


def test_a_question_that_is_being_answered_is_asked_afresh_at_no_cost():
    evening = Head()
    evening.tap("Bo", "ask")
    card, answer = evening.game.round.phase.face.card, evening.offers("Ana", "answer")[0]
    take_down(evening, card)
    assert not on_any_page(evening, card)
    assert (evening.awaited, len(evening.hand("Bo"))) == (["Bo"], 3)
    evening.tap("Bo", "ask")
    assert evening.offers("Ana", "refuse")
    assert "moved on" in evening.refused("Ana", answer, "Yes")


def test_a_discard_does_not_come_back_when_the_pile_is_rebuilt():
    evening = Head(cards=9)
    evening.question()
    (card,) = evening.game.discards
    take_down(evening, card)
    evening.guess("Bo", right=True)
    evening.next_round()
    while evening.phase != "over":
        assert not on_any_page(evening, card)
        evening.round_won_by("Bo" if evening.chair != "Bo" else "Ana")


def test_the_correct_card_is_replaced_and_the_answerer_is_shown_no_change():
    evening = Numbers()
    evening.tap(evening.others[0], "write", "5")
    card, before = evening.game.round.correct.card, evening.page(evening.chair)
    take_down(evening, card)
    assert not on_any_page(evening, card)
    assert evening.awaited == evening.others
    assert evening.page(evening.chair) == before


def test_a_dummy_that_was_chosen_never_reaches_the_line_up_and_the_numbers_stay():
    evening = Numbers()
    evening.write()
    evening.tap(evening.others[0], "dummy")
    round = evening.game.round
    take_down(evening, card := round.phase.chosen[0].face.card)
    for name in evening.others:
        evening.tap(name, "dummy")
    assert (evening.phase, evening.game.round.numbers) == ("guessing", round.numbers)
    assert not on_any_page(evening, card)


@pytest.mark.parametrize("game", [Head, Numbers])
def test_with_every_card_taken_down_the_game_says_so_and_ends(game):
    evening = game(cards=20)
    take_down(evening, *range(20))
    assert "Too many cards have been taken down" in evening.page(TV)
    evening.next_round()
    assert (evening.phase, evening.winners) == ("over", [])


@pytest.mark.parametrize("game", [Head, Numbers])
def test_taking_down_again_or_for_another_pool_changes_nothing(game):
    evening = game()
    take_down(evening, 3)
    before = evening.room
    take_down(evening, 3)
    evening.send(TakeDown("another", (4,)))
    assert evening.room is before


def dealt(game):
    """The cards that a player has yet to act on."""
    if hasattr(game, "hands"):
        on_table = [game.round.phase.face.card] if hasattr(game.round.phase, "face") else []
        return [*on_table, *game.discards, *(card for _, hand in game.hands for card in hand)]
    if game.round.lineup or hasattr(game.round.phase, "outcome"):
        return []
    return [game.round.correct.card, *(card for _, pair in getattr(game.round.phase, "options", ()) for card in pair)]


@pytest.mark.parametrize("game", [Head, Numbers])
@pytest.mark.parametrize("seed", range(12))
def test_a_game_that_loses_cards_at_random_deals_none_of_them_and_reaches_its_end(game, seed):
    dice, down = random.Random(seed), set()
    evening = game(dice.randint(3, 4), cards=14, double=5, turns=1, seed=str(seed))
    while evening.phase != "over":
        had_lineup = getattr(evening.game.round, "lineup", True)
        if dice.random() < 0.2:
            down.add(card := dice.randrange(14))
            take_down(evening, card)
        elif moves := evening.offers(name := dice.choice(evening.awaited or evening.players)):
            playing = [move for move in moves if move.split(":")[0] in PLAYING]
            evening.act(name, dice.choice(playing), "7") if playing else evening.run_out()
        cards = dealt(evening.game)
        cards += [] if had_lineup else [dummy.face.card for dummy in evening.game.round.lineup]
        assert len(cards) == len(set(cards) - down)
