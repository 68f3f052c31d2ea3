"""Several players on one device."""

from tests.support.rules_driver import TV, HeadDriver, NumbersDriver


def on_one_phone(game, own_phones=(), **settings):
    driver = game(1, begin=False, **settings)
    driver.share("Ana", "Bo", "Cy")
    for name in own_phones:
        driver.join(name)
    driver.start()
    return driver


def shows_a_secret(driver):
    return bool(driver.see("Ana").secret or driver.offers("Ana", "ask"))


def ask_and_answer(driver):
    for verb in ("uncover", "ask", "uncover", "aloud"):
        driver.tap("Ana", verb)


def test_a_cover_comes_before_a_hand_and_before_the_target_and_the_page_under_it_holds_neither():
    driver = on_one_phone(HeadDriver)
    assert "Pass to <bdi>Bo</bdi>" in driver.page("Ana")
    assert not any(f"question {card}?" in driver.page("Ana") for card in range(120))
    driver.refused("Ana", f"ask:{driver.game.question_prompt}:0")
    driver.tap("Ana", "uncover")
    driver.tap("Ana", "ask")
    assert "Pass to <bdi>Ana</bdi>" in driver.page("Ana")
    assert not shows_a_secret(driver)
    driver.tap("Ana", "uncover")
    assert driver.see("Ana").secret.target.name == driver.target


def test_an_old_cover_cannot_be_lifted_again():
    driver = on_one_phone(HeadDriver)
    cover = driver.offers("Ana", "uncover")[0]
    ask_and_answer(driver)
    driver.refused("Ana", cover)
    assert not shows_a_secret(driver)


def test_taking_the_pawn_asks_who_took_it():
    driver = on_one_phone(HeadDriver, ["Di"])
    ask_and_answer(driver)
    takers = {person.name: move for person, move in driver.see("Ana").pawn.takers}
    assert list(takers) == ["Bo", "Cy"]
    driver.refused("Ana", f"grab:{driver.game.pawn_prompt}::{driver.seat('Di')}")
    driver.act("Ana", takers["Cy"])
    driver.act("Ana", driver.names_for("Cy")[driver.target])
    assert driver.scores == {"Ana": 1, "Bo": 0, "Cy": 1, "Di": 0}


def test_the_target_is_covered_again_after_someone_has_taken_the_phone_to_guess():
    driver = on_one_phone(HeadDriver)
    ask_and_answer(driver)
    for verb in ("uncover", "ask", "uncover"):
        driver.tap("Ana", verb)
    driver.guess("Bo", right=False)
    assert not shows_a_secret(driver)
    assert "Pass to <bdi>Ana</bdi>" in driver.page("Ana")


def test_each_gives_up_for_themselves():
    driver = on_one_phone(HeadDriver, questions=1)
    ask_and_answer(driver)
    ask_and_answer(driver)
    driver.tap("Ana", "pass", at=1)
    assert driver.awaited == ["Bo"]
    driver.tap("Ana", "pass")
    assert driver.phase == "reveal"
    driver.tap("Ana", "ready")
    assert driver.chair == "Bo"


def test_a_shared_seat_gets_longer_and_a_phone_of_ones_own_does_not():
    driver = on_one_phone(HeadDriver, ["Di"])
    assert driver.seconds_left == 120
    ask_and_answer(driver)
    ask_and_answer(driver)
    assert (driver.awaited, driver.seconds_left) == (["Di"], 60)
    assert on_one_phone(NumbersDriver).seconds_left == 180


def test_a_host_who_has_left_the_shared_phone_behind_can_be_skipped_on_it():
    driver = on_one_phone(HeadDriver, timers="off")
    driver.tap("Ana", "uncover")
    driver.tap("Ana", "ask")
    assert driver.awaited == ["Ana"]
    driver.tap("Ana", "skip")
    assert driver.phase == "reveal"


def test_writers_take_the_phone_in_turn_and_the_question_is_covered_between_them():
    driver = on_one_phone(NumbersDriver)
    for verb in ("write", "dummy"):
        for name in driver.others:
            assert f"Pass to <bdi>{name}</bdi>" in driver.page("Ana")
            assert driver.question not in driver.page("Ana")
            driver.tap("Ana", "uncover")
            assert driver.question in driver.page("Ana")
            driver.tap("Ana", verb, str(driver.seat(name)))
    slates = [(slate.writer.name, slate.hundredths) for slate in driver.see(TV).story.numbers]
    assert slates == [(name, 100 * driver.seat(name)) for name in driver.others]
    assert f"did they answer, <bdi>{driver.chair}</bdi>?" in driver.page("Ana")
    driver.pick("correct")
    assert driver.scores[driver.chair] == 4


def test_g4_a_move_sent_twice_does_not_count_for_the_next_writer():
    driver = on_one_phone(NumbersDriver)
    for verb in ("write", "dummy"):
        driver.tap("Ana", "uncover")
        move = driver.tap("Ana", verb, "5")
        driver.tap("Ana", "uncover")
        driver.refused("Ana", move, "5")
        driver.tap("Ana", verb, "6")


def test_b18_a_phone_shared_with_the_answerer_shows_who_is_done_only_under_the_cover():
    driver = on_one_phone(NumbersDriver, ("Di", "Ed"))
    while driver.name(driver.game.match.chair) in ("Di", "Ed"):
        driver.run_out()
    covered = driver.page("Ana")
    driver.tap("Di", "write", "7")
    assert driver.page("Ana") == covered
    driver.tap("Ana", "uncover")
    assert "Ed" in driver.see("Ana").awaited.names
