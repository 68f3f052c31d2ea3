"""A game is its package, its templates and a kind of deck. A toy game that has only those works on every page."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest
from django.template import TemplateDoesNotExist
from django.template.loader import get_template

from decks.kinds import CARDS_NEEDED, DECK_KINDS
from decks.stats.measures import Measure
from play.models import Game
from play.rendering import template_cache
from play.results import deck_stats
from play.rules.games import GAMES, PRACTICE_KIND, Rules, cards_needed_by_players
from play.templatetags.games import game_template
from tests.support import toy_game
from tests.support.http_players import Page, play

PARTIALS = {
    "how_to_play.html": ("summary", "pictures", "rules"),
    "recap.html": ("heading", "outcome", "cards", "pair_score"),
}


@pytest.fixture
def toy(monkeypatch, settings):
    kind = replace(DECK_KINDS["personal"], key="toy", title="Same as Me", starter="", measures=("chosen", "liked"))
    monkeypatch.setitem(DECK_KINDS, "toy", kind)
    monkeypatch.setitem(GAMES, "toy", toy_game)
    monkeypatch.setitem(CARDS_NEEDED, "toy", cards_needed_by_players(toy_game))
    # Templates are found by their package's name, and the toy's lie inside its package.
    engines = deepcopy(settings.TEMPLATES)
    engines[0]["DIRS"].append(Path(__file__).parents[2])
    settings.TEMPLATES = engines
    template_cache.partial_for.cache_clear()  # those loaded so far would look in the earlier folders


@pytest.fixture
def toy_deck(toy, make_deck):
    return make_deck(5, kind="toy")


@pytest.fixture
def finished(gather, toy_deck):
    """A whole toy game, in which Ana and Bo always say yes and Cy always says no."""
    people = gather(toy_deck, prize=3)
    assert not people[0].move("start")
    for _ in range(3):
        for person, answer in zip(people, ("yes", "yes", "no"), strict=True):
            assert "Standard question" in person.look().says("#story")
            assert not person.move(answer)
        play(people, until=lambda page: page.phase != "reveal")
    assert people[0].look().phase == "over"
    return Game.objects.get()


def read(person, path):
    response = person.client.get(path)
    assert response.status_code == 200
    return Page(response.text)


def test_a_new_game_is_offered_and_explained(toy_deck, host, gather):
    offer = read(host, "/r/new/").says(".deck-choices.toy")
    assert offer == "Same as Me Agree with the player in the chair. Road trip 5 cards · owner"
    assert read(host, "/how-to-play/").says(".rules h2") == "In Your Head By the Numbers Same as Me"

    gather(toy_deck)

    assert "Same as Me" in host.look().says("#bar")
    assert "Points for agreeing" in host.look("setup/").says("[data-game=toy]")


def test_a_new_game_plays_to_a_recap_in_its_own_words(finished, host):
    recap = read(host, finished.get_absolute_url())

    assert recap.scores == {"Ana": 3, "Bo": 3, "Cy": 0}
    assert recap.says(".finish .eyebrow").startswith("Same as Me")
    assert recap.says(".played h3") == "Ana was in the chair Bo was in the chair Cy was in the chair"
    assert recap.says("#round-3 .votes") == "Ana: yes Bo: yes Cy: no"
    assert recap.says(".bonds p") == "Bo knows Ana Agreed in 1 of 1 Ana knows Bo Agreed in 1 of 1"
    assert read(host, "/games/").says(".past h2") == "Same as Me"


def test_a_new_game_counts_its_own_statistics(finished, toy_deck):
    deck_stats.count_game(finished)

    tallies = deck_stats.tally_rounds("toy", finished.rounds.values_list("data", flat=True))
    assert [tally.rates[Measure.CHOSEN][:2] for tally in tallies.values()] == [(2, 3)] * 3
    toy_deck.refresh_from_db()
    assert toy_deck.plays == 1


def test_a_game_without_pair_scores_or_statistics_is_not_scored_as_another(finished, host, monkeypatch):
    monkeypatch.delattr(toy_game, "pair_attempts")
    monkeypatch.delattr(toy_game, "count_sides")

    with pytest.raises(AttributeError, match="pair_attempts"):
        host.client.get(finished.get_absolute_url())
    with pytest.raises(AttributeError, match="count_sides"):
        deck_stats.count_game(finished)
    assert deck_stats.uncounted_games() == [finished]


def test_a_game_without_templates_is_not_shown_as_another(finished, host, monkeypatch):
    monkeypatch.setattr(toy_game, "__name__", "play.rules.missing")

    with pytest.raises(TemplateDoesNotExist, match="play/rules/missing/recap"):
        host.client.get(finished.get_absolute_url())


def test_a_game_cannot_count_a_measure_that_its_deck_kind_lacks(finished, monkeypatch):
    monkeypatch.setitem(DECK_KINDS, "toy", replace(DECK_KINDS["toy"], measures=("liked",)))

    with pytest.raises(ValueError, match="no measure 'chosen'"):
        deck_stats.count_game(finished)


def test_every_kind_of_deck_has_a_game_and_one_game_can_be_practised():
    assert set(GAMES) == set(DECK_KINDS) == set(CARDS_NEEDED)
    assert GAMES[PRACTICE_KIND].decide


@pytest.mark.parametrize("kind", [*GAMES, "toy"])
def test_every_game_has_all_the_rules_and_templates(toy, kind):
    assert [name for name in vars(Rules) if not name.startswith("_") and not hasattr(GAMES[kind], name)] == []
    assert Measure.LIKED in DECK_KINDS[kind].measures  # the room offers thumbs in every game
    for name, partials in PARTIALS.items():
        for partial in partials:
            get_template(game_template(kind, f"{name}#{partial}"))
