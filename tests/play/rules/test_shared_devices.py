from tests.support.evening import TV, Head, Numbers


def on_one_phone(game, own_phones=(), **settings):
    evening = game(1, begin=False, **settings)
    evening.share("Ana", "Bo", "Cy")
    for name in own_phones:
        evening.join(name)
    evening.start()
    return evening


def shows_a_secret(evening):
    return bool(evening.see("Ana").secret or evening.offers("Ana", "ask"))


def ask_and_answer(evening):
    for verb in ("uncover", "ask", "uncover", "aloud"):
        evening.tap("Ana", verb)


def test_a_cover_comes_before_a_hand_and_before_the_target_and_the_page_under_it_holds_neither():
    evening = on_one_phone(Head)
    assert "Pass to <bdi>Bo</bdi>" in evening.page("Ana")
    assert not any(f"question {card}?" in evening.page("Ana") for card in range(120))
    evening.refused("Ana", f"ask:{evening.game.question_prompt}:0")
    evening.tap("Ana", "uncover")
    evening.tap("Ana", "ask")
    assert "Pass to <bdi>Ana</bdi>" in evening.page("Ana")
    assert not shows_a_secret(evening)
    evening.tap("Ana", "uncover")
    assert evening.see("Ana").secret.target.name == evening.target


def test_an_old_cover_cannot_be_lifted_again():
    evening = on_one_phone(Head)
    cover = evening.offers("Ana", "uncover")[0]
    ask_and_answer(evening)
    evening.refused("Ana", cover)
    assert not shows_a_secret(evening)


def test_taking_the_pawn_asks_who_took_it():
    evening = on_one_phone(Head, ["Di"])
    ask_and_answer(evening)
    takers = {person.name: move for person, move in evening.see("Ana").pawn.takers}
    assert list(takers) == ["Bo", "Cy"]
    evening.refused("Ana", f"grab:{evening.game.pawn_prompt}::{evening.seat('Di')}")
    evening.act("Ana", takers["Cy"])
    evening.act("Ana", evening.names_for("Cy")[evening.target])
    assert evening.scores == {"Ana": 1, "Bo": 0, "Cy": 1, "Di": 0}


def test_the_target_is_covered_again_after_someone_has_taken_the_phone_to_guess():
    evening = on_one_phone(Head)
    ask_and_answer(evening)
    for verb in ("uncover", "ask", "uncover"):
        evening.tap("Ana", verb)
    evening.guess("Bo", right=False)
    assert not shows_a_secret(evening)
    assert "Pass to <bdi>Ana</bdi>" in evening.page("Ana")


def test_each_gives_up_for_themselves():
    evening = on_one_phone(Head, questions=1)
    ask_and_answer(evening)
    ask_and_answer(evening)
    evening.tap("Ana", "pass", at=1)
    assert evening.awaited == ["Bo"]
    evening.tap("Ana", "pass")
    assert evening.phase == "reveal"
    evening.tap("Ana", "ready")
    assert evening.chair == "Bo"


def test_a_shared_seat_gets_longer_and_a_phone_of_ones_own_does_not():
    evening = on_one_phone(Head, ["Di"])
    assert evening.seconds_left == 120
    ask_and_answer(evening)
    ask_and_answer(evening)
    assert (evening.awaited, evening.seconds_left) == (["Di"], 60)
    assert on_one_phone(Numbers).seconds_left == 180


def test_a_host_who_has_left_the_shared_phone_behind_can_be_skipped_on_it():
    evening = on_one_phone(Head, timers="off")
    evening.tap("Ana", "uncover")
    evening.tap("Ana", "ask")
    assert evening.awaited == ["Ana"]
    evening.tap("Ana", "skip")
    assert evening.phase == "reveal"


def test_writers_take_the_phone_in_turn_and_the_question_is_covered_between_them():
    evening = on_one_phone(Numbers)
    for verb in ("write", "dummy"):
        for name in evening.others:
            assert f"Pass to <bdi>{name}</bdi>" in evening.page("Ana")
            assert evening.question not in evening.page("Ana")
            evening.tap("Ana", "uncover")
            assert evening.question in evening.page("Ana")
            evening.tap("Ana", verb, str(evening.seat(name)))
    assert evening.see(TV).story.slates == tuple((name, 100 * evening.seat(name)) for name in evening.others)
    assert f"did they answer, <bdi>{evening.chair}</bdi>?" in evening.page("Ana")
    evening.pick("correct")
    assert evening.scores[evening.chair] == 4


def test_g4_a_move_sent_twice_does_not_count_for_the_next_writer():
    evening = on_one_phone(Numbers)
    for verb in ("write", "dummy"):
        evening.tap("Ana", "uncover")
        move = evening.tap("Ana", verb, "5")
        evening.tap("Ana", "uncover")
        evening.refused("Ana", move, "5")
        evening.tap("Ana", verb, "6")


def test_b18_a_phone_shared_with_the_answerer_shows_who_is_done_only_under_the_cover():
    evening = on_one_phone(Numbers, ("Di", "Ed"))
    while evening.name(evening.game.match.chair) in ("Di", "Ed"):
        evening.run_out()
    covered = evening.page("Ana")
    evening.tap("Di", "write", "7")
    assert evening.page("Ana") == covered
    evening.tap("Ana", "uncover")
    assert "Ed" in evening.see("Ana").awaited.names
