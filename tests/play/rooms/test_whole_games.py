"""Whole games played over plain HTTP."""

import pytest

from play.models import Game
from tests.support.http_players import play


@pytest.mark.parametrize("kind", ["personal", "number"])
def test_people_who_only_follow_forms_play_a_whole_game(gather, make_deck, kind):
    people = gather(make_deck(20, kind=kind), sides="mixed", turns=1, share_ties="on")
    assert people[1].look().phase == "lobby"

    page = play(people)

    game = Game.objects.get()
    assert page.scores == {seat.name: seat.score for seat in game.seats.all()}
    assert set(page.scores) == {"Ana", "Bo", "Cy"}
    assert game.rounds.count() == 3
    assert {seat.score for seat in game.seats.filter(won=True)} == {max(page.scores.values())}
