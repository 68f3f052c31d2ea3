from dataclasses import replace

import pytest

from decks.pack import Card, Side
from play import bots, pools
from play.rules.base import Refused
from play.rules.games import GAMES
from play.rules.room.events import Screen, Start, Tick
from play.rules.room.state import Setup, Source, Supply, Who
from tests.support.evening import NAMES, TV, Head, Numbers

both = pytest.mark.parametrize("game", [Head, Numbers])


def answered(game, **answers):
    evening = game(black=True, begin=False, supply=Supply(120, 20))
    for name, answer in answers.items():
        evening.tap(name, "consent", at=("yes", "no").index(answer))
    return evening


def test_g1_the_pool_is_the_decks_less_black_cards_cards_switched_off_and_repeats(make_deck):
    off = Side("Switched off?")
    first = make_deck([Card(Side("One?"), Side("Two?")), Card(Side("Black?"), adult=True), Card(off)])
    second = make_deck([Card(Side("ONE?")), Card(Side("Three?"))])
    sources = tuple(Source(deck.pk, deck.title, link=deck.slug) for deck in (first, second))
    setup = Setup("number", GAMES["number"].Options(), sources, "mixed", off=(off.key,))

    def texts(black=False, **changes):
        pool = pools.build(replace(setup, **changes), "circle", black=black, needed=0)
        return [[side.text for side in card] for card in pool.cards]

    assert texts() == [["One?", "Two?"], ["Three?"]]
    assert texts(black=True) == [["One?", "Two?"], ["Black?"], ["Three?"]]
    assert texts(sides="standard") == [["One?"], ["Three?"]]
    assert texts(sides="extended") == [["Two?"]], "B19"


@both
def test_g1_the_lobby_refuses_too_small_a_pool_and_says_how_many_cards_are_missing(game):
    evening = game(cards=5, begin=False)
    assert "Cards missing: 4." in evening.page("Ana")
    assert not evening.offers("Ana", "start")
    with pytest.raises(Refused, match=r"Cards missing: 4\."):
        evening.start()


@both
def test_g2_black_cards_are_off_unless_proposed_and_agreed_by_every_player(game):
    assert not game().party.black
    evening = answered(game, Ana="yes", Bo="yes")
    with pytest.raises(Refused):
        evening.send(Start(Who("Ana"), "0", "pool", evening.pool.shape, True, "seed"))
    evening.tap("Cy", "consent")
    evening.start()
    assert "Black cards are in this game." in evening.page("Bo")


def test_g2_nobody_learns_who_declined():
    evenings = [answered(Head, Ana="yes", Bo=bo, Cy=cy) for bo, cy in (("yes", "no"), ("no", "yes"), ("yes", "yes"))]
    assert all(len({evening.page(name) for evening in evenings}) == 1 for name in ("Ana", "Bo", TV))
    for evening in evenings:
        evening.start()
    assert all(evenings[0].page(name) == evenings[1].page(name) for name in ("Ana", "Bo", TV))


def test_g2_later_players_watchers_and_screens_confirm_before_they_see_the_table():
    evening = answered(Head, Ana="yes", Bo="yes", Cy="yes")
    evening.start()
    evening.question()
    evening.act("Bo", "say", "What a question")
    evening.join("Di")
    evening.join("Ed", watching=True)
    evening.act("Di", "consent::no")
    assert not any("question" in evening.page(name) for name in ("Di", "Ed", TV))
    evening.round_won_by("Bo")
    assert "Di" not in evening.players

    evening.tap("Di", "consent")
    evening.tap("Ed", "consent")
    evening.send(Screen(Who(TV), consent=True))
    assert all("What a question" in evening.page(name) for name in ("Di", "Ed", TV))
    evening.round_won_by("Ana")
    assert evening.players == ["Ana", "Bo", "Cy", "Di"]


def test_g2_the_chat_of_a_game_with_black_cards_ends_with_it():
    evening = answered(Head, Ana="yes", Bo="yes", Cy="yes")
    evening.start()
    evening.act("Bo", "say", "Something cheeky")
    evening.join("Di")
    evening.tap("Ana", "stop")
    evening.tap("Ana", "again")
    assert "Something cheeky" not in evening.page("Di")


@both
def test_g3_a_watching_host_and_the_screen_get_only_what_the_least_informed_player_knows(game):
    evening = game(0, begin=False)
    evening.join("Teacher", watching=True)
    for name in NAMES[:3]:
        evening.join(name)
    evening.start()
    assert any("question " in evening.page(name) for name in evening.others)
    assert evening.see("Teacher")._replace(chat_entry=None) == evening.see(TV)
    assert not any(f"question {card}?" in evening.page("Teacher") for card in range(120))
    assert "Tap to see your Target" not in evening.page("Teacher")


def test_g3_a_writer_who_leaves_and_comes_back_to_watch_is_a_watcher():
    evening = Numbers(4)
    leaver = evening.others[0]
    note = evening.offers(leaver, "note")[0]
    evening.act(leaver, "leave")
    evening.join(leaver, watching=True)
    assert evening.question not in evening.page(leaver)
    evening.refused(leaver, note, "Still here")


def test_g4_a_repeated_or_stale_move_and_a_late_timer_change_nothing():
    evening = Head()
    evening.wait(59)
    ask = evening.tap("Bo", "ask")
    evening.refused("Bo", ask)
    before = evening.room
    evening.now += 1_000
    evening.send(Tick())
    assert evening.room is before

    answer = evening.tap("Ana", "aloud")
    evening.question()
    evening.refused("Bo", ask)
    evening.tap("Bo", "ask")
    evening.refused("Ana", answer)


def test_g4_a_move_that_a_browser_sends_again_counts_once_however_much_others_have_done_meanwhile():
    evening = Head()
    evening.act("Bo", "say", "Hello", nonce="n1")
    for number in range(100):
        evening.act("Cy", "say", "Still there?", nonce=f"n{number}")
    before = evening.room
    evening.act("Bo", "say", "Hello", nonce="n1")
    assert evening.room is before


def test_g4_five_numbers_written_at_once_all_count():
    evening = Numbers(6)
    forms = {name: evening.offers(name, "write")[0] for name in evening.others}
    for number, (name, form) in enumerate(forms.items()):
        evening.act(name, form, str(number))
    assert [slate.hundredths for slate in evening.see(evening.others[0]).story.slates] == [0, 100, 200, 300, 400]


def test_g4_a_grab_holds_good_through_other_moves_until_the_pawn_is_next_taken():
    evening = Head(4)
    evening.question()
    grab = evening.offers("Di", "grab")[0]
    evening.question(2)
    evening.act("Di", grab)
    evening.run_out()
    evening.refused("Bo", grab)


@pytest.mark.parametrize(("timers", "act", "brief"), [("relaxed", 60, 20), ("brisk", 30, 10), ("off", None, None)])
def test_g5_timers_are_relaxed_brisk_or_off_but_the_pawn_and_the_duel_always_run(timers, act, brief):
    evening = Head(timers=timers, questions=1, rounds=1)
    assert evening.seconds_left == act
    evening.question(2)
    assert evening.seconds_left == brief
    evening.tap("Bo", "grab")
    assert evening.seconds_left == 10
    evening.act("Bo", evening.names_for("Bo")[evening.target])
    assert evening.seconds_left == brief
    evening.next_round()
    assert (evening.phase, evening.seconds_left) == ("duel", 10)


def test_g5_only_with_timers_off_can_the_host_skip_whoever_is_awaited():
    evening = Head(timers="off")
    evening.wait(3_600)
    skip = evening.offers("Ana", "skip")[0]
    assert evening.refused("Cy", skip) == "Only the host can do that."
    evening.act("Ana", skip)
    assert evening.phase == "answering"
    assert not evening.offers("Ana", "skip"), "only the host is awaited"
    evening.refused("Ana", skip)
    Head().refused("Ana", skip)


@both
def test_g5_a_pause_stops_the_clock_and_every_move(game):
    evening = game()
    name = evening.awaited[0]
    move = evening.offers(name, "ask" if game is Head else "write")[0]
    evening.wait(20)
    evening.tap("Ana", "pause")
    evening.wait(3_600)
    assert evening.refused(name, move, "1") == "The host has paused the game."
    evening.tap("Ana", "pause")
    assert evening.seconds_left == 40
    evening.act(name, move, "1")


def test_g5_the_host_can_call_the_last_round():
    evening = Numbers(turns=2)
    evening.play_round()
    evening.tap("Ana", "last")
    evening.play_round("deck")
    assert (evening.phase, sorted(evening.scores.values())) == ("over", [0, 3, 4])


def test_g6_a_disconnected_player_is_awaited_for_thirty_seconds_and_keeps_seat_hand_and_score():
    evening = Head(timers="off")
    evening.round_won_by("Cy")
    hand = evening.hand("Cy")
    evening.offline("Cy")
    evening.wait(29.999)
    assert (evening.awaited, evening.marks) == (["Cy"], {"Cy": "offline"})
    evening.wait(0.001)
    evening.online("Cy")
    assert {*evening.hand("Cy"), evening.see(TV).story.question.card} == set(hand)
    assert (evening.scores["Cy"], evening.marks) == (1, {})


def test_g6_after_two_defaults_running_a_player_is_skipped_until_they_tap_to_return():
    evening = Head(4, questions=6)
    for silent in (True, False, True, True):
        assert evening.marks == {}
        evening.run_out() if silent else evening.tap("Bo", "ask")
        evening.tap("Ana", "aloud")
        evening.question(2)
    assert (evening.marks, evening.question()) == ({"Bo": "away"}, ["Cy"])
    evening.tap("Bo", "return")
    assert evening.question(2) == ["Di", "Bo"]


def test_g6_an_asker_who_leaves_is_skipped_at_once():
    evening = Head(4)
    evening.tap("Ana", "remove")
    assert (evening.marks, evening.awaited) == ({"Bo": "gone"}, ["Cy"])


@pytest.mark.parametrize(("absence", "score"), [("silent", -1), ("offline", 0), ("gone", 0)])
def test_g6_a_silent_questioned_player_fails_the_round_and_an_absent_one_voids_it(absence, score):
    evening = Head(4)
    evening.tap("Bo", "ask")
    if absence == "offline":
        evening.offline("Ana")
    evening.act("Ana", "leave") if absence == "gone" else evening.run_out()
    assert (evening.phase, evening.scores["Ana"]) == ("reveal", score)


def test_g6_a_holder_who_leaves_puts_the_pawn_back():
    evening = Head(4)
    evening.question()
    evening.tap("Di", "grab")
    evening.act("Di", "leave")
    evening.guess("Bo", right=True)
    assert evening.scores == {"Ana": 1, "Bo": 1, "Cy": 0, "Di": 0}


def test_g6_an_unpicked_side_and_an_unpicked_dummy_are_random():
    sides, dummies = set(), set()
    for seed in range(24):
        evening = Numbers(double=120, seed=str(seed))
        evening.run_out()
        sides.add(evening.game.round.correct.side)
        evening.write()
        writer = evening.others[0]
        offered = [face for card in evening.see(writer).prompt.cards for face, _ in card]
        evening.run_out()
        dummies |= {offered.index(c.face) for c in evening.game.round.lineup if c.owner == evening.seat(writer)}
    assert (sides, dummies) == ({0, 1}, {0, 1, 2, 3})


def test_g6_a_missing_number_is_no_answer_and_the_deck_supplies_that_dummy():
    evening = Numbers(4)
    *prompt, silent = evening.others
    for name in prompt:
        evening.tap(name, "write", "3")
    evening.run_out()
    assert evening.awaited == prompt
    evening.run_out()
    assert evening.see(TV).story.slates[-1] == (silent, None)
    assert [card.owner for card in evening.game.round.lineup].count(None) == 3


def test_g6_a_round_with_fewer_than_two_numbers_is_void():
    evening = Numbers()
    evening.tap(evening.others[0], "write", "987")
    evening.run_out()
    assert evening.see(TV).status.title == "This round does not count"
    assert ">987<" not in evening.page(TV)


def test_g6_a_silent_answerer_scores_nothing_and_the_card_is_revealed():
    evening = Numbers()
    evening.line_up()
    evening.run_out()
    assert (evening.see(TV).story.correct, evening.scores[evening.chair]) == (evening.game.round.correct, 0)


def test_g6_an_answerer_who_goes_before_the_line_up_voids_the_round():
    evening = Numbers(4)
    question, heir = evening.question, evening.others[0]
    evening.act(evening.chair, "leave")
    assert evening.see(TV).status.title == "This round does not count"
    evening.next_round()
    assert evening.chair == heir
    assert evening.question != question


def test_g6_the_next_round_starts_when_all_present_are_ready_or_on_the_timer():
    evening = Numbers(4)
    evening.line_up()
    evening.pick("correct")
    for name in ("Ana", "Bo", "Cy", "Di"):
        assert evening.phase == "reveal"
        evening.tap(name, "ready")
    evening.line_up()
    evening.pick("correct")
    evening.wait(20)
    assert evening.see(TV).bar.round == 3


@both
def test_g7_hosting_passes_on_when_a_playing_host_leaves_or_is_offline_for_thirty_seconds(game):
    evening = game(5)
    evening.offline("Ana", "Bo")
    evening.wait(29.999)
    assert evening.host == "Ana"
    evening.wait(0.001)
    assert evening.host == "Cy"
    evening.act("Cy", "leave")
    assert evening.host == "Di"


@both
def test_g7_below_three_players_the_game_waits_two_minutes_and_ends_on_its_scores(game):
    evening = game()
    winner = evening.chair
    evening.round_won_by("Bo") if game is Head else evening.play_round()
    evening.act(evening.chair, "leave")
    evening.wait(119.999)
    assert evening.phase == "waiting"
    evening.wait(0.001)
    assert evening.winners == [winner]


def test_g7_a_third_player_lets_the_game_go_on():
    evening = Head()
    evening.act("Cy", "leave")
    assert "more players" in evening.refused("Bo", f"ask:{evening.game.question_prompt}:0")
    evening.wait(100)
    evening.join("Di")
    assert (evening.phase, evening.seconds_left) == ("asking", 60)


@both
def test_g8_a_latecomer_watches_and_is_seated_at_the_next_round_with_no_points(game):
    evening = game()
    evening.join("Di")
    assert "Di" not in evening.scores
    assert not any(f"question {card}?" in evening.page("Di") for card in range(120))
    evening.round_won_by("Bo") if game is Head else evening.play_round()
    assert evening.scores["Di"] == 0
    assert "Di" in (evening.chair, *evening.others)


def test_g8_a_latecomer_at_a_full_table_can_take_a_seat_once_one_is_free():
    evening = Numbers(6)
    evening.join("Late")
    assert evening.refused("Late", "sit") == "Every seat is taken."
    evening.act(leaver := evening.others[0], "leave")
    evening.tap("Late", "sit")
    evening.play_round()
    assert set(evening.scores) == {*NAMES[:6], "Late"} - {leaver}


def test_g9_a_computer_player_is_labelled_and_plays_after_a_pause():
    evening = Numbers(1, begin=False, double=120)
    for _ in range(3):
        evening.tap("Ana", "robot")
    evening.start()
    assert evening.page(TV).count("Computer") == 3
    assert all(1_500 <= turn.due - evening.now <= 4_000 for turn in bots.turns(evening.room))
    for _ in range(30):
        evening.let_computers_move()
        verbs = [verb for verb in ("side", "write", "dummy", "pick", "ready") if evening.offers("Ana", verb)]
        if verbs:
            evening.tap("Ana", verbs[0], "12")
    assert evening.phase == "over"
    assert evening.page(TV).partition('class="podium')[2].count("Computer") == 3
    assert "no computer players" in Head(begin=False).refused("Ana", "robot")


def test_g9_a_computer_answerer_picks_alike_whichever_card_is_correct():
    evening = Numbers(1, begin=False)
    for _ in range(2):
        evening.tap("Ana", "robot")
    evening.start()
    if evening.chair == "Ana":
        evening.let_computers_move()
        evening.pick("correct")
        evening.next_round()
    evening.line_up()
    table, picks = evening.table, set()
    for card in table.game.round.lineup:
        twin = replace(table, game=replace(table.game, round=replace(table.game.round, correct=card.face)))
        evening.room = evening.room.with_table(1, twin)
        picks.add(evening.decision(*bots.turns(evening.room)))
    assert [pick.move.partition(":")[0] for pick in picks] == ["pick"]


@both
def test_a_game_that_is_ended_before_anyone_has_scored_has_no_winner(game):
    evening = game()
    evening.tap("Ana", "stop")
    assert (evening.winners, evening.see(TV).status.title) == ([], "The game is over")
