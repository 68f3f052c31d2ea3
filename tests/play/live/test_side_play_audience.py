"""Who is sent a side bet or a laugh."""

import pytest

from play.live import audience
from tests.play.live.test_audience import Sockets, count_work, in_event_loop
from tests.support.rules_driver import NAMES, TV, HeadDriver

WATCHERS = NAMES[3:23]


@pytest.fixture
def driver(monkeypatch):
    monkeypatch.setattr(audience, "PAUSE_SECONDS_PER_SOCKET", 3600)
    driver = HeadDriver(3)
    for name in WATCHERS:
        driver.join(name, watching=True)
    driver.question()
    return driver


@in_event_loop
async def test_g11_a_bet_wakes_only_its_maker_and_starts_no_pause(driver, monkeypatch):
    sockets, work = Sockets(driver), count_work(monkeypatch)

    for name in WATCHERS:
        driver.act(name, "bet:1.1:0")
        assert sockets.show() == {name: {"bets"}}

    assert (work["woken"], work["advanced"]) == (len(WATCHERS), 0)
    assert sockets.live.audience.pause is None


@in_event_loop
async def test_a_burst_of_laughs_is_two_updates_for_the_players_and_the_screen_and_none_for_other_watchers(driver):
    sockets, sent = Sockets(driver), []

    for name in WATCHERS:
        driver.act(name, "laugh:1.1-0.1:on")
        sent.append(set(sockets.show()))

    counted = {TV, *driver.players}
    assert sent == [counted | {WATCHERS[0]}, *({name} for name in WATCHERS[1:])]
    assert sockets.end_pause() == {device: {"laughs"} for device in counted}
    assert f">{len(WATCHERS)}</b>" in sockets.pages[TV]["laughs"]
