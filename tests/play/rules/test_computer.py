import pytest

from decks import starter
from play.rules.chance import Dice
from play.rules.numbers import computer
from tests.support.computer_games import TOO_EASY, simulate


@pytest.mark.parametrize("sides", ["standard", "extended"])
@pytest.mark.slow
def test_a_computer_answerer_beats_chance_on_the_starter_deck_but_finds_it_no_walkover(sides):
    tally = simulate(starter.read_pack("by-the-numbers"), sides, players=4, rounds=400)
    # Three standard errors above chance.
    assert tally.chance + 0.06 < tally.first_try < TOO_EASY


@pytest.mark.parametrize("span", [(0, 0), (7, 7), (0, 1), (0.2, 0.8), (0.5, 3.5), (101, 109), (0, 999_999_999_999)])
def test_a_computer_writes_a_number_from_the_cards_range(span):
    dice = Dice("seed")
    written = {computer.pick_number(span, dice) for _ in range(100)}
    assert all(span[0] <= number <= span[1] for number in written)
    assert len(written) > 1 or span[0] == span[1]
