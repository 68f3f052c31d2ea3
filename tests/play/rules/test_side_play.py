"""H26, G11 and laughs: what there is to do beside the game."""

from dataclasses import replace

import pytest

from play.rules.room import moves, upgrading
from play.rules.room.events import Act, Tick
from play.rules.room.state import Identity
from tests.support.rules_driver import TV, HeadDriver, LapsDriver, NumbersDriver


def at_reveal(target="Cy", players=3, **settings):
    table = HeadDriver(players, **settings)
    table.set_target(target)
    table.question(answer="Cold peas")
    table.question(answer="The lurker")
    table.guess("Bo", right=True)
    return table


def bet_on(table, name, label):
    buttons = table.see(name).bets.forms[0].buttons
    table.act(name, move := next(button.move for button in buttons if label in (button.name, button.attempt)))
    return move


def results(table):
    return [(row.name or row.attempt, row.right, row.bettors) for row in table.see(TV).bets.rows]


def laughs(table):
    tally = table.see(TV).laughs
    return {row.answer or row.answerer: row.laughs for row in tally.answers} if tally else {}


def test_h26_the_target_marks_each_answer_and_gives_their_own_for_no_points():
    table = at_reveal()
    scores = table.scores
    table.tap("Cy", "never", at=0)
    table.tap("Cy", "instead", "Cake. Always.")
    table.tap("Cy", "so-me", at=1)
    lines = [(line.answer, line.verdict, line.instead) for line in table.see(TV).story.lines]
    assert lines == [("The lurker", "so-me", ""), ("Cold peas", "never", "Cake. Always.")]
    assert table.scores == scores


def test_h26_a_change_of_mind_to_so_me_takes_the_targets_own_answer_away():
    table = at_reveal()
    table.tap("Cy", "never")
    move = table.tap("Cy", "instead", "Cake")
    assert table.refused("Cy", move, "x" * 81) == "That is too long: the limit is 80 characters."
    table.tap("Cy", "never")
    assert "Cake" in table.page(TV)
    table.tap("Cy", "so-me")
    assert "Cake" not in table.page(TV)


def test_h26_only_the_target_gives_a_verdict_and_only_at_the_reveal():
    table = at_reveal()
    move = table.offers("Cy", "never")[0]
    for name in ("Ana", "Bo"):
        assert not table.offers(name, "never")
        assert table.refused(name, move)
    early = HeadDriver()
    early.set_target("Cy")
    early.question()
    # The same refusal for all, so that trying does not tell the Target who they are.
    assert early.refused("Cy", move) == early.refused("Bo", move)


@pytest.mark.parametrize(("target", "seconds"), [("Cy", 40), ("Ana", 20)])
def test_h26_the_reveal_lasts_twice_as_long_unless_the_target_was_the_one_questioned(target, seconds):
    table = at_reveal(target)
    assert table.seconds_left == seconds
    assert bool(table.offers(target, "never")) == (seconds == 40)


def test_h26_a_target_who_has_left_or_is_absent_adds_no_time():
    for absent in (False, True):
        table = HeadDriver(4, absent=("Dracula",))
        table.set_target("Dracula" if absent else "Di")
        table.act("Di", "leave")
        table.question()
        table.guess("Bo", right=True)
        assert table.seconds_left == 20


def test_h26_the_targets_ready_ends_the_verdict():
    table = at_reveal()
    move = table.tap("Cy", "so-me")
    table.tap("Cy", "ready")
    assert table.see("Cy").verdict is None
    assert "closed" in table.refused("Cy", move.replace("so-me", "never"))
    assert "So me" in table.page("Cy")


def test_h26_nothing_that_the_others_do_replaces_the_targets_form():
    table = at_reveal()
    table.tap("Cy", "never")
    form = table.see("Cy").verdict
    table.tap("Bo", "laugh")
    table.tap("Bo", "ready")
    table.act("Ana", "pause::on")
    assert table.see("Cy").verdict == form


def test_h26_a_reveal_that_version_1_logged_keeps_its_shorter_timer():
    table = HeadDriver()
    table.set_target("Cy")
    table.question()
    table.tap("Bo", "grab")
    room = upgrading.apply(table.room, Act(Identity("Bo"), table.names_for("Bo")["Cy"]), table.now)
    room = upgrading.apply(room, Act(Identity("Bo"), "ready:1.1"), table.now + 1)
    assert moves.deadline(room) == table.now + 20_000
    assert upgrading.apply(room, Tick(), table.now + 20_000).tables[0].match.round == 2


@pytest.fixture
def watched():
    """In Your Head, where Di is the Target, Bo is out, and Wes watches."""
    table = HeadDriver(4)
    table.join("Wes", watching=True)
    table.set_target("Di")
    table.question(answer="Cold peas")
    table.guess("Bo", right=False)
    return table


def test_g11_players_who_are_out_and_watchers_name_the_target_for_no_points(watched):
    move = bet_on(watched, "Wes", "Cy")
    bet_on(watched, "Bo", "Cy")
    bet_on(watched, "Bo", "Di")
    for name in ("Ana", "Cy"):
        assert not watched.offers(name, "bet")
        assert watched.refused(name, move)
    watched.guess("Cy", right=True)
    assert results(watched) == [("Di", True, ("Bo",)), ("Cy", False, ("Wes",))]
    assert watched.scores == {"Ana": 1, "Bo": 0, "Cy": 1, "Di": 0}
    assert watched.refused("Wes", move) == "It is too late to bet on this round."
    watched.next_round()
    assert watched.table.bets == ()
    assert watched.refused("Wes", move)


def test_g11_nobody_bets_on_a_name_that_has_been_tried(watched):
    assert [button.name for button in watched.see("Wes").bets.forms[0].buttons] == ["Bo", "Cy", "Di"]
    assert watched.refused("Wes", "bet:1.1:0") == "That name has been tried already."


def test_g11_a_bet_changes_nobody_elses_page_even_once_the_time_limit_has_passed(watched):
    watched.room = watched.room.with_table(1, replace(watched.table, ends=watched.now + 1))
    watched.now += 2
    before = {name: watched.page(name) for name in (*watched.players, TV)}
    bet_on(watched, "Wes", "Di")
    assert {name: watched.page(name) for name in before} == before
    assert "Your bet is in" in watched.page("Wes")


def test_g11_a_bet_outlasts_the_last_chance(watched):
    bet_on(watched, "Wes", "Di")
    while watched.phase != "last-chance":
        watched.question()
    watched.run_out()
    assert results(watched) == [("Di", True, ("Wes",))]


def test_g11_a_watcher_who_has_left_is_not_named(watched):
    bet_on(watched, "Wes", "Di")
    watched.guess("Cy", right=True)
    watched.act("Wes", "leave")
    assert watched.see(TV).bets is None


def test_g11_a_watcher_must_have_agreed_to_black_cards_to_bet_or_laugh(watched):
    offered = [watched.offers("Wes", verb)[0] for verb in ("bet", "laugh")]
    watched.room = watched.room.with_party(replace(watched.party, black=True))
    assert all(watched.refused("Wes", move) for move in offered)


def test_g11_writers_and_watchers_say_on_which_try_the_card_will_be_found():
    table = NumbersDriver(3)
    table.join("Wes", watching=True)
    first, second = table.others
    move = bet_on(table, "Wes", 0)
    table.write()
    assert table.refused(first, move)
    table.tap(first, "dummy")
    bet_on(table, first, 2)
    table.tap(second, "dummy")
    assert table.refused(table.chair, move)
    table.pick("deck")
    assert table.refused(second, move) == "It is too late to bet on this round."
    table.pick("correct")
    assert results(table) == [(2, True, (first,)), (0, False, ("Wes",))]
    assert table.scores == {table.chair: 3, first: 0, second: 0}


def test_g11_a_bet_that_it_is_not_found_wins_when_the_last_card_turns_by_itself():
    table = NumbersDriver(3)
    table.line_up()
    bet_on(table, table.others[0], 0)
    for whose in (*table.others, "deck", "deck"):
        table.pick(whose)
    assert results(table) == [(0, True, (table.others[0],))]


def test_g11_a_shared_phone_takes_each_persons_bet_and_never_shows_what_it_is():
    table = NumbersDriver(1, begin=False)
    table.share("Ana", "Bo", "Cy")
    table.start()
    for verb in ("write", "write", "dummy", "dummy"):
        assert not table.offers("Ana", "bet")
        table.tap("Ana", "uncover")
        table.tap("Ana", verb, "7")
    before, pages = table.room, set()
    for at in (0, 1):
        table.room = before
        table.tap("Ana", "bet", at=at)
        pages.add(table.page("Ana"))
    assert len(pages) == 1
    table.tap("Ana", "bet", at=-1)
    assert {table.name(seat) for seat, _ in table.table.bets} == set(table.others)


def test_each_person_laughs_once_at_an_answer_and_can_take_it_back(watched):
    move = watched.tap("Cy", "laugh")
    watched.act("Cy", move)
    watched.tap("Wes", "laugh")
    assert laughs(watched) == {"Cold peas": 2}
    back = watched.tap("Cy", "laugh")
    watched.act("Cy", back)
    assert laughs(watched) == {"Cold peas": 1}


def test_nobody_laughs_at_their_own_answer_or_at_one_that_has_not_been_given(watched):
    move = watched.offers("Cy", "laugh")[0]
    assert not watched.offers("Ana", "laugh")
    assert watched.refused("Ana", move) == "That is your own answer."
    assert watched.refused("Cy", move.replace("-0.", "-1."))


def test_a_laugh_that_crosses_with_the_next_answer_counts_for_the_one_that_it_named(watched):
    move = watched.offers("Wes", "laugh")[0]
    watched.question(answer="The lurker")
    watched.act("Wes", move)
    watched.guess("Cy", right=True)
    assert laughs(watched) == {"Cold peas": 1}


def test_a_laps_answers_are_not_shown_twice_until_somebody_laughs():
    table = LapsDriver(3)
    table.lap()
    first, second = table.others
    assert '<details id="lap-laughs">' in table.page(first)
    table.tap(first, "laugh")
    assert '<details id="lap-laughs" open>' in table.page(first)
    assert '<details id="lap-laughs" open>' in table.page(second)


def test_b4_a_number_gets_a_laugh_only_once_the_card_is_found():
    table = NumbersDriver(3)
    first, second = table.others
    table.line_up()
    move = f"laugh:1.1-0.{table.seat(first)}:on"
    assert not table.offers(second, "laugh")
    assert table.refused(second, move)
    table.pick("correct")
    assert table.offers(second, "laugh") == [move]
    assert "What made you laugh?" in table.page(second)
    table.act(second, move)
    assert laughs(table) == {first: 1}


def test_those_who_share_a_phone_each_laugh_and_the_target_among_them_gives_the_verdict():
    table = HeadDriver(2, begin=False)
    table.share("Bo", "Cy")
    table.start()
    table.set_target("Cy")
    table.tap("Bo", "uncover")
    table.question(answer="Cold peas")
    table.tap("Bo", "laugh", at=0)
    table.tap("Bo", "laugh", at=1)
    assert laughs(table) == {"Cold peas": 2}
    table.tap("Bo", "grab")
    table.act("Bo", table.names_for("Bo")["Cy"])
    table.tap("Cy", "never")
    assert table.game.round.asked[0].verdict == "never"
