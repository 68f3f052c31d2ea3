from dataclasses import replace

import pytest

from decks.pack import Card, Side
from play import pool_building
from play.live import bots
from play.rules.base import MoveRefused
from play.rules.games import GAMES
from play.rules.room.events import OpenScreen, Start, Tick
from play.rules.room.state import CardSupply, DeckSource, Identity, Setup
from tests.support.rules_driver import NAMES, TV, HeadDriver, NumbersDriver

both = pytest.mark.parametrize("game", [HeadDriver, NumbersDriver])


def answered(game, **answers):
    driver = game(black=True, begin=False, supply=CardSupply(120, 20))
    for name, answer in answers.items():
        driver.tap(name, "consent", at=("yes", "no").index(answer))
    return driver


def test_g1_the_pool_is_the_decks_less_black_cards_cards_switched_off_and_repeats(make_deck):
    off = Side("Switched off?")
    first = make_deck([Card(Side("One?"), Side("Two?")), Card(Side("Black?"), adult=True), Card(off)])
    second = make_deck([Card(Side("ONE?")), Card(Side("Three?"))])
    sources = tuple(DeckSource(deck.pk, deck.title, link=deck.slug) for deck in (first, second))
    setup = Setup("number", GAMES["number"].Options(), sources, "mixed", off=(off.key,))

    def texts(black=False, **changes):
        pool = pool_building.build(replace(setup, **changes), "circle", black=black, needed=0)
        return [[side.text for side in card] for card in pool.cards]

    assert texts() == [["One?", "Two?"], ["Three?"]]
    assert texts(black=True) == [["One?", "Two?"], ["Black?"], ["Three?"]]
    assert texts(sides="standard") == [["One?"], ["Three?"]]
    assert texts(sides="extended") == [["Two?"]], "B19"


@both
def test_g1_the_lobby_refuses_too_small_a_pool_and_says_how_many_cards_are_missing(game):
    driver = game(cards=5, begin=False)
    assert "Cards missing: 4." in driver.page("Ana")
    assert not driver.offers("Ana", "start")
    with pytest.raises(MoveRefused, match=r"Cards missing: 4\."):
        driver.start()


@both
def test_g2_black_cards_are_off_unless_proposed_and_agreed_by_every_player(game):
    assert not game().party.black
    driver = answered(game, Ana="yes", Bo="yes")
    with pytest.raises(MoveRefused):
        driver.send(Start(Identity("Ana"), "0", "pool", driver.pool.shape, True, "seed"))
    driver.tap("Cy", "consent")
    driver.start()
    assert "Black cards are in this game." in driver.page("Bo")


def test_g2_nobody_learns_who_declined():
    evenings = [
        answered(HeadDriver, Ana="yes", Bo=bo, Cy=cy) for bo, cy in (("yes", "no"), ("no", "yes"), ("yes", "yes"))
    ]
    assert all(len({driver.page(name) for driver in evenings}) == 1 for name in ("Ana", "Bo", TV))
    for driver in evenings:
        driver.start()
    assert all(evenings[0].page(name) == evenings[1].page(name) for name in ("Ana", "Bo", TV))


def test_g2_later_players_watchers_and_screens_confirm_before_they_see_the_table():
    driver = answered(HeadDriver, Ana="yes", Bo="yes", Cy="yes")
    driver.start()
    driver.question()
    driver.act("Bo", "say", "What a question")
    driver.join("Di")
    driver.join("Ed", watching=True)
    driver.act("Di", "consent::no")
    assert not any("question" in driver.page(name) for name in ("Di", "Ed", TV))
    driver.round_won_by("Bo")
    assert "Di" not in driver.players

    driver.tap("Di", "consent")
    driver.tap("Ed", "consent")
    driver.send(OpenScreen(Identity(TV), consent=True))
    assert all("What a question" in driver.page(name) for name in ("Di", "Ed", TV))
    driver.round_won_by("Ana")
    assert driver.players == ["Ana", "Bo", "Cy", "Di"]


def test_g2_the_chat_of_a_game_with_black_cards_ends_with_it():
    driver = answered(HeadDriver, Ana="yes", Bo="yes", Cy="yes")
    driver.start()
    driver.act("Bo", "say", "Something cheeky")
    driver.join("Di")
    driver.tap("Ana", "stop")
    driver.tap("Ana", "again")
    assert "Something cheeky" not in driver.page("Di")


@both
def test_g3_a_watching_host_and_the_screen_get_only_what_the_least_informed_player_knows(game):
    driver = game(0, begin=False)
    driver.join("Teacher", watching=True)
    for name in NAMES[:3]:
        driver.join(name)
    driver.start()
    assert any("question " in driver.page(name) for name in driver.others)
    driver.join("Wes", watching=True)
    assert driver.see("Teacher") == driver.see("Wes")
    assert driver.see("Teacher")._replace(chat_entry=None, bets=None) == driver.see(TV)
    assert not any(f"question {card}?" in driver.page("Teacher") for card in range(120))
    assert "Tap to see your Target" not in driver.page("Teacher")


def test_g3_a_writer_who_leaves_and_comes_back_to_watch_is_a_watcher():
    driver = NumbersDriver(4)
    leaver = driver.others[0]
    note = driver.offers(leaver, "note")[0]
    driver.act(leaver, "leave")
    driver.join(leaver, watching=True)
    assert driver.question not in driver.page(leaver)
    driver.refused(leaver, note, "Still here")


def test_g4_a_repeated_or_stale_move_and_a_late_timer_change_nothing():
    driver = HeadDriver()
    driver.wait(59)
    ask = driver.tap("Bo", "ask")
    driver.refused("Bo", ask)
    before = driver.room
    driver.now += 1_000
    driver.send(Tick())
    assert driver.room is before

    answer = driver.tap("Ana", "aloud")
    driver.question()
    driver.refused("Bo", ask)
    driver.tap("Bo", "ask")
    driver.refused("Ana", answer)


def test_g4_a_move_that_a_browser_sends_again_counts_once_however_much_others_have_done_meanwhile():
    driver = HeadDriver()
    driver.act("Bo", "say", "Hello", nonce="n1")
    for number in range(100):
        driver.act("Cy", "say", "Still there?", nonce=f"n{number}")
    before = driver.room
    driver.act("Bo", "say", "Hello", nonce="n1")
    assert driver.room is before


def test_g4_five_numbers_written_at_once_all_count():
    driver = NumbersDriver(6)
    forms = {name: driver.offers(name, "write")[0] for name in driver.others}
    for number, (name, form) in enumerate(forms.items()):
        driver.act(name, form, str(number))
    assert [slate.hundredths for slate in driver.see(driver.others[0]).story.numbers] == [0, 100, 200, 300, 400]


def test_g4_a_grab_holds_good_through_other_moves_until_the_pawn_is_next_taken():
    driver = HeadDriver(4)
    driver.question()
    grab = driver.offers("Di", "grab")[0]
    driver.question(2)
    driver.act("Di", grab)
    driver.run_out()
    driver.refused("Bo", grab)


@pytest.mark.parametrize(("timers", "act", "brief"), [("relaxed", 60, 20), ("brisk", 30, 10), ("off", None, None)])
def test_g5_timers_are_relaxed_brisk_or_off_but_the_pawn_and_the_duel_always_run(timers, act, brief):
    driver = HeadDriver(timers=timers, questions=1, rounds=1)
    assert driver.seconds_left == act
    driver.question(2)
    assert driver.seconds_left == brief
    driver.tap("Bo", "grab")
    assert driver.seconds_left == 10
    driver.set_target(driver.chair)  # so that there is no verdict, which H26 gives twice the time
    driver.act("Bo", driver.names_for("Bo")[driver.target])
    assert driver.seconds_left == brief
    driver.next_round()
    assert (driver.phase, driver.seconds_left) == ("duel", 10)


def test_g5_only_with_timers_off_can_the_host_skip_whoever_is_awaited():
    driver = HeadDriver(timers="off")
    driver.wait(3_600)
    skip = driver.offers("Ana", "skip")[0]
    assert driver.refused("Cy", skip) == "Only the host can do that."
    driver.act("Ana", skip)
    assert driver.phase == "answering"
    assert not driver.offers("Ana", "skip"), "only the host is awaited"
    driver.refused("Ana", skip)
    HeadDriver().refused("Ana", skip)


@both
def test_g5_a_pause_stops_the_clock_and_every_move(game):
    driver = game()
    name = driver.awaited[0]
    move = driver.offers(name, "ask" if game is HeadDriver else "write")[0]
    driver.wait(20)
    driver.tap("Ana", "pause")
    driver.wait(3_600)
    assert driver.refused(name, move, "1") == "The host has paused the game."
    driver.tap("Ana", "pause")
    assert driver.seconds_left == 40
    driver.act(name, move, "1")


def test_g5_the_host_can_call_the_last_round():
    driver = NumbersDriver(turns=2)
    driver.play_round()
    driver.tap("Ana", "last")
    driver.play_round("deck")
    assert (driver.phase, sorted(driver.scores.values())) == ("over", [0, 3, 4])


def test_g6_a_disconnected_player_is_awaited_for_thirty_seconds_and_keeps_seat_hand_and_score():
    driver = HeadDriver(timers="off")
    driver.round_won_by("Cy")
    hand = driver.hand("Cy")
    driver.offline("Cy")
    driver.wait(29.999)
    assert (driver.awaited, driver.marks) == (["Cy"], {"Cy": "offline"})
    driver.wait(0.001)
    driver.online("Cy")
    assert {*driver.hand("Cy"), driver.see(TV).moment.face.card} == set(hand)
    assert (driver.scores["Cy"], driver.marks) == (1, {})


def test_g6_after_two_defaults_running_a_player_is_skipped_until_they_tap_to_return():
    driver = HeadDriver(4, questions=6)
    for silent in (True, False, True, True):
        assert driver.marks == {}
        driver.run_out() if silent else driver.tap("Bo", "ask")
        driver.tap("Ana", "aloud")
        driver.question(2)
    assert (driver.marks, driver.question()) == ({"Bo": "away"}, ["Cy"])
    driver.tap("Bo", "return")
    assert driver.question(2) == ["Di", "Bo"]


def test_g6_an_asker_who_leaves_is_skipped_at_once():
    driver = HeadDriver(4)
    driver.tap("Ana", "remove")
    assert (driver.marks, driver.awaited) == ({"Bo": "gone"}, ["Cy"])


@pytest.mark.parametrize(("absence", "score"), [("silent", -1), ("offline", 0), ("gone", 0)])
def test_g6_a_silent_questioned_player_fails_the_round_and_an_absent_one_voids_it(absence, score):
    driver = HeadDriver(4)
    driver.tap("Bo", "ask")
    if absence == "offline":
        driver.offline("Ana")
    driver.act("Ana", "leave") if absence == "gone" else driver.run_out()
    assert (driver.phase, driver.scores["Ana"]) == ("reveal", score)


def test_g6_a_holder_who_leaves_puts_the_pawn_back():
    driver = HeadDriver(4)
    driver.question()
    driver.tap("Di", "grab")
    driver.act("Di", "leave")
    driver.guess("Bo", right=True)
    assert driver.scores == {"Ana": 1, "Bo": 1, "Cy": 0, "Di": 0}


def test_g6_an_unpicked_side_and_an_unpicked_dummy_are_random():
    sides, dummies = set(), set()
    for seed in range(24):
        driver = NumbersDriver(double=120, seed=str(seed))
        driver.run_out()
        sides.add(driver.game.round.correct.side)
        driver.write()
        writer = driver.others[0]
        offered = [face for card in driver.see(writer).prompt.cards for face, _ in card]
        driver.run_out()
        dummies |= {offered.index(c.face) for c in driver.game.round.lineup if c.owner == driver.seat(writer)}
    assert (sides, dummies) == ({0, 1}, {0, 1, 2, 3})


def test_g6_a_missing_number_is_no_answer_and_the_deck_supplies_that_dummy():
    driver = NumbersDriver(4)
    *prompt, silent = driver.others
    for name in prompt:
        driver.tap(name, "write", "3")
    driver.run_out()
    assert driver.awaited == prompt
    driver.run_out()
    assert [(slate.writer.name, slate.hundredths) for slate in driver.see(TV).story.numbers][-1] == (silent, None)
    assert [card.owner for card in driver.game.round.lineup].count(None) == 3


def test_g6_a_round_with_fewer_than_two_numbers_is_void():
    driver = NumbersDriver()
    driver.tap(driver.others[0], "write", "987")
    driver.run_out()
    assert driver.see(TV).status.title == "This round does not count"
    assert ">987<" not in driver.page(TV)


def test_g6_a_silent_answerer_scores_nothing_and_the_card_is_revealed():
    driver = NumbersDriver()
    driver.line_up()
    driver.run_out()
    assert (driver.see(TV).story.correct, driver.scores[driver.chair]) == (driver.game.round.correct, 0)


def test_g6_an_answerer_who_goes_before_the_line_up_voids_the_round():
    driver = NumbersDriver(4)
    question, heir = driver.question, driver.others[0]
    driver.act(driver.chair, "leave")
    assert driver.see(TV).status.title == "This round does not count"
    driver.next_round()
    assert driver.chair == heir
    assert driver.question != question


def test_g6_the_next_round_starts_when_all_present_are_ready_or_on_the_timer():
    driver = NumbersDriver(4)
    driver.line_up()
    driver.pick("correct")
    for name in ("Ana", "Bo", "Cy", "Di"):
        assert driver.phase == "reveal"
        driver.tap(name, "ready")
    driver.line_up()
    driver.pick("correct")
    driver.wait(20)
    assert driver.see(TV).bar.round == 3


@both
def test_g7_hosting_passes_on_when_a_playing_host_leaves_or_is_offline_for_thirty_seconds(game):
    driver = game(5)
    driver.offline("Ana", "Bo")
    driver.wait(29.999)
    assert driver.host == "Ana"
    driver.wait(0.001)
    assert driver.host == "Cy"
    driver.act("Cy", "leave")
    assert driver.host == "Di"


@both
def test_g7_below_three_players_the_game_waits_two_minutes_and_ends_on_its_scores(game):
    driver = game()
    winner = driver.chair
    driver.round_won_by("Bo") if game is HeadDriver else driver.play_round()
    driver.act(driver.chair, "leave")
    driver.wait(119.999)
    assert driver.phase == "waiting"
    driver.wait(0.001)
    assert driver.winners == [winner]


def test_g7_a_third_player_lets_the_game_go_on():
    driver = HeadDriver()
    driver.act("Cy", "leave")
    assert "more players" in driver.refused("Bo", f"ask:{driver.game.question_prompt}:0")
    driver.wait(100)
    driver.join("Di")
    assert (driver.phase, driver.seconds_left) == ("asking", 60)


@both
def test_g8_a_latecomer_watches_and_is_seated_at_the_next_round_with_no_points(game):
    driver = game()
    driver.join("Di")
    assert "Di" not in driver.scores
    assert not any(f"question {card}?" in driver.page("Di") for card in range(120))
    driver.round_won_by("Bo") if game is HeadDriver else driver.play_round()
    assert driver.scores["Di"] == 0
    assert "Di" in (driver.chair, *driver.others)


def test_g8_a_latecomer_at_a_full_table_can_take_a_seat_once_one_is_free():
    driver = NumbersDriver(6)
    driver.join("Late")
    assert driver.refused("Late", "sit") == "Every seat is taken."
    driver.act(leaver := driver.others[0], "leave")
    driver.tap("Late", "sit")
    driver.play_round()
    assert set(driver.scores) == {*NAMES[:6], "Late"} - {leaver}


def test_g9_a_computer_player_is_labelled_and_plays_after_a_pause():
    driver = NumbersDriver(1, begin=False, double=120)
    for _ in range(3):
        driver.tap("Ana", "robot")
    driver.start()
    assert driver.page(TV).count("Computer") == 3
    assert all(1_500 <= turn.due - driver.now <= 4_000 for turn in bots.pending_turns(driver.room))
    for _ in range(30):
        driver.let_computers_move()
        verbs = [verb for verb in ("side", "write", "dummy", "pick", "ready") if driver.offers("Ana", verb)]
        if verbs:
            driver.tap("Ana", verbs[0], "12")
    assert driver.phase == "over"
    assert driver.page(TV).partition('class="podium')[2].count("Computer") == 3
    assert "no computer players" in HeadDriver(begin=False).refused("Ana", "robot")


def test_g9_a_computer_answerer_picks_alike_whichever_card_is_correct():
    driver = NumbersDriver(1, begin=False)
    for _ in range(2):
        driver.tap("Ana", "robot")
    driver.start()
    if driver.chair == "Ana":
        driver.let_computers_move()
        driver.pick("correct")
        driver.next_round()
    driver.line_up()
    table, picks = driver.table, set()
    for card in table.game.round.lineup:
        twin = replace(table, game=replace(table.game, round=replace(table.game.round, correct=card.face)))
        driver.room = driver.room.with_table(1, twin)
        picks.add(driver.decision(*bots.pending_turns(driver.room)))
    assert [pick.move.partition(":")[0] for pick in picks] == ["pick"]


@both
def test_a_game_that_is_ended_before_anyone_has_scored_has_no_winner(game):
    driver = game()
    driver.tap("Ana", "stop")
    assert (driver.winners, driver.see(TV).status.title) == ([], "The game is over")
