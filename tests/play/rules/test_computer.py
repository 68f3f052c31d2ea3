import pytest

from decks import starter
from play.rules.chance import Dice
from play.rules.numbers import computer
from tests.support.computer_games import FirstTryRate, simulate


@pytest.mark.parametrize("sides", ["standard", "extended"])
@pytest.mark.slow
def test_a_computer_answerer_beats_chance_on_the_starter_deck_but_finds_it_no_walkover(sides):
    tally = simulate(starter.read_pack("by-the-numbers"), sides, players=4, rounds=400)
    # Three standard errors above chance.
    assert tally.first_try > tally.chance + 0.06
    assert tally.on_target(sides)


def test_only_standard_sides_must_be_found_two_times_in_five_and_none_may_be_too_easy():
    rates = [FirstTryRate(first_try, chance=0.2) for first_try in (0.2, 0.39, 0.4, 0.69, 0.7)]
    assert [rate.on_target("standard") for rate in rates] == [False, False, True, True, False]
    assert [rate.on_target("extended") for rate in rates] == [False, True, True, True, False]


def test_a_translated_starter_deck_has_its_originals_ranges_and_so_is_as_hard():
    def ranges(slug):
        return [(card.adult, side.range) for card in starter.read_pack(slug).cards for side in card.sides]

    translations = [s for s in starter.slugs() if s.startswith("by-the-numbers") and s != starter.original_slug(s)]
    assert len(translations) == 6
    assert [slug for slug in translations if ranges(slug) != ranges(starter.original_slug(slug))] == []


@pytest.mark.parametrize("span", [(0, 0), (7, 7), (0, 1), (0.2, 0.8), (0.5, 3.5), (101, 109), (0, 999_999_999_999)])
def test_a_computer_writes_a_number_from_the_cards_range(span):
    dice = Dice("seed")
    written = {computer.pick_number(span, dice) for _ in range(100)}
    assert all(span[0] <= number <= span[1] for number in written)
    assert len(written) > 1 or span[0] == span[1]
