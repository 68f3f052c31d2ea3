"""Verdicts, laughs and side bets in stored rounds and recaps."""

import json

import pytest
from django.template.loader import render_to_string

from play import models, personal_data
from play.results import recaps, recording, seats
from tests.support.http_players import Page
from tests.support.rules_driver import HeadDriver, LapsDriver, NumbersDriver


def recorded(driver_class, players, **settings):
    """A driver whose moves write their results, as a live room's do."""
    row = models.Room.objects.create()
    models.Pool.objects.create(digest="pool", cards=[])

    class Recorded(driver_class):
        def send(self, event):
            before = self.room
            super().send(event)
            for write in recording.writes_for_move(row.pk, before, self.room, self.pool):
                write()

    return Recorded(players, **settings)


def finish(table):
    table.act("Ana", "stop:1")
    return models.Game.objects.get()


def first_round(game):
    round = recaps.build_recap(game, played=True, adult=True).rounds[0]
    html = render_to_string("play/results/round.html", {"game": game, "round": round})
    return Page(f"<main>{html}</main>").says("main")


@pytest.fixture
def game(db):
    """Ana answers as Di. Bo is out and bets on Di, and Wes, who watches, on Cy."""
    table = recorded(HeadDriver, 4)
    table.join("Wes", watching=True)
    table.set_target("Di")
    table.question(answer="Cold peas")
    table.guess("Bo", right=False)
    table.act("Bo", "bet:1.1:3")
    table.act("Wes", "bet:1.1:2")
    table.tap("Wes", "laugh")
    table.guess("Cy", right=True)
    table.tap("Cy", "laugh")
    table.tap("Di", "never")
    table.tap("Di", "instead", "Cake <b>always</b>")
    return finish(table)


def test_the_recap_has_the_verdict_the_laughs_and_the_bets_and_keeps_no_watchers_name(game):
    shown = first_round(game)
    assert "Di: Never! Cake <b>always</b> 😂 2 laughs" in shown
    assert "Side bets Di Right Bo Cy 1 watcher" in shown
    assert [bet["seat"] for bet in game.rounds.get().data["bets"]] == [2, None]


@pytest.mark.parametrize(
    ("name", "erased", "kept"),
    [("Di", ["Cake", "never"], ["laughs"]), ("Ana", ["Cake", "never", "[1, 2]"], []), ("Bo", ['"on": 4'], ["Cake"])],
)
def test_a_withdrawn_name_takes_that_persons_verdict_bet_and_laughs_with_it(game, name, erased, kept):
    before = json.dumps(game.rounds.get().data)
    seats.anonymize(seat=game.seats.get(name=name))
    after = json.dumps(game.rounds.get().data)
    assert all(after.count(text) < before.count(text) for text in erased)
    assert all(text in after for text in kept)
    assert name not in first_round(game)


def test_a_persons_download_has_their_own_verdicts_and_bets(game, owner):
    bo, di = (personal_data.export_seat(game.seats.get(name=name), owner) for name in ("Bo", "Di"))
    assert (bo["verdicts"], bo["side_bets"]) == ([], [{"round": 1, "on": 4, "right": True}])
    assert ([verdict["own_answer"] for verdict in di["verdicts"]], di["side_bets"]) == (["Cake <b>always</b>"], [])


def test_a_recap_of_by_the_numbers_has_the_bets_on_a_try_and_the_laughs_at_a_number(db):
    table = recorded(NumbersDriver, 3)
    table.line_up()
    writer = table.others[0]
    table.tap(writer, "bet")
    table.pick("correct")
    table.tap(table.chair, "laugh")
    shown = first_round(finish(table))
    assert f"1 laugh {writer}" in shown
    assert f"Side bets Try 1 Right {writer}" in shown


def test_h27_a_verdict_given_during_the_next_round_reaches_the_stored_one(db):
    table = recorded(LapsDriver, 3)
    table.set_target("Cy")
    table.lap(Bo=True, Cy=True)
    for at in (0, 1):
        table.tap("Cy", "never", at=at)
        table.tap("Cy", "instead", f"Cake {at}", at=at)
    table.tap("Cy", "so-me", at=1)
    shown = first_round(finish(table))
    assert all(text in shown for text in ("Found in lap 1.", "Cy: Never! Cake 0", "Cy: So me"))
    assert "Cake 1" not in shown
    assert shown.count("and was right") == 2
