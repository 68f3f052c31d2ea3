from datetime import UTC, datetime

import pytest
from django.utils import timezone

from config.middleware.time_zone import COOKIE
from play.models import Game
from tests.support.http_players import Page
from tests.support.simulated_games import simulate

FRIDAY_EVENING_IN_CHICAGO = datetime(2026, 3, 7, 2, 30, tzinfo=UTC)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("zone", "day"),
    [("America/Chicago", 6), ("Asia/Calcutta", 7), ("", 7), ("America", 7), ("../UTC", 7), ("undefined", 7)],
)
def test_a_date_is_the_readers_own_or_else_that_of_utc(client, make_deck, zone, day):
    game = simulate(make_deck(20))
    Game.objects.update(ended_at=FRIDAY_EVENING_IN_CHICAGO, shared=True)
    client.cookies[COOKIE] = zone

    assert Page(client.get(game.get_absolute_url()).text).says("time") == f"March {day}, 2026"
    assert timezone.get_current_timezone_name() == "UTC"


def test_the_api_answers_a_browser_in_utc(client, make_deck):
    path = f"/api/v1/decks/{make_deck().slug}/versions/"
    without = client.get(path).json()
    client.cookies[COOKIE] = "America/Chicago"
    assert client.get(path).json() == without
