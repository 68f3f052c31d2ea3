"""A host who reads typed answers before anybody else does."""

from dataclasses import replace

import pytest

from play.rules import codec
from play.rules.base import STRUCK
from play.rules.room import moves, turns_view
from play.rules.room.events import Act, Outage, ProcessDied
from play.rules.room.state import Identity
from tests.support.rules_driver import NAMES, PROCESS, TV, HeadDriver


def classroom(pupils=3, **settings):
    """Ana hosts without playing, and the first question is on the table."""
    room = HeadDriver(0, begin=False, approve_answers=True, **settings)
    room.join("Ana", watching=True)
    for name in NAMES[1 : pupils + 1]:
        room.join(name)
    room.start()
    for asker in room.awaited:
        room.tap(asker, "ask")
    return room


def answers(room):
    return [asked.answers[0][1] for asked in room.game.round.asked]


def test_only_the_writer_and_the_host_see_an_answer_until_it_is_approved():
    room, other = classroom(), classroom()
    room.tap("Bo", "answer", "Pickles")
    other.tap("Bo", "answer", "Something much longer")

    assert [name for name in ("Ana", "Bo", "Cy", "Di", TV) if "Pickles" in room.page(name)] == ["Ana", "Bo"]
    assert all(room.page(name) == other.page(name) for name in ("Cy", "Di", TV))
    assert room.see(TV).awaited.names == ("Ana",)
    assert not room.offers("Bo", "answer")

    move = room.tap("Ana", "approve")
    assert "Pickles" in room.page(TV)
    assert "no longer waiting" in room.refused("Ana", move)


def test_only_the_host_approves():
    room = classroom()
    room.tap("Bo", "answer", "Pickles")
    assert "Only the host" in room.refused("Bo", room.offers("Ana", "approve")[0])


def test_a_tapped_choice_and_a_spoken_answer_need_no_approval():
    room = classroom()
    room.send(Act(Identity("Bo"), room.offers("Bo", "answer")[0], "Yes", tapped=True))
    room.tap(room.awaited[0], "ask")
    room.tap("Bo", "aloud")
    assert answers(room) == ["Yes", None]


def test_an_answer_that_the_game_would_refuse_is_refused_at_once():
    room = classroom()
    assert "too long" in room.refused("Bo", room.offers("Bo", "answer")[0], "x" * 81)
    assert not room.table.held


def test_the_pawn_cannot_be_taken_on_an_unseen_answer():
    room = classroom()
    room.tap("Bo", "answer", "Pickles")
    assert not room.offers("Cy", "grab")
    assert "moved on" in room.refused("Cy", f"grab:{room.game.pawn_prompt}")


@pytest.mark.parametrize(("thought", "left"), [(10, 50), (55, 20)])
def test_a_rejected_answer_goes_back_to_its_writer_who_has_lost_no_time(thought, left):
    room = classroom()
    room.wait(thought)
    room.tap("Bo", "answer", "Pickles")
    room.wait(40)
    room.tap("Ana", "reject")

    assert room.seconds_left == left
    assert "has sent this back" in room.page("Bo")
    assert [name for name in ("Ana", "Bo", "Cy", TV) if "Pickles" in room.page(name)] == ["Bo"]
    room.tap("Bo", "answer", "Olives")
    room.tap("Ana", "approve")
    assert answers(room) == ["Olives"]
    assert "Pickles" not in codec.dumps(room.room)


def test_the_host_cannot_approve_an_answer_that_was_changed_after_they_read_it():
    room = classroom()
    form = room.tap("Bo", "answer", "Pickles")
    read = room.offers("Ana", "approve")[0]
    room.wait(30)
    room.act("Bo", form, "Something else")
    assert "no longer waiting" in room.refused("Ana", read)
    assert room.seconds_left == 30


@pytest.mark.parametrize(
    ("timers", "online", "seconds"), [("relaxed", True, 60), ("off", True, 60), ("off", False, 30)]
)
def test_the_game_goes_on_without_an_answer_that_the_host_never_reads(timers, online, seconds):
    room = classroom(timers=timers)
    if not online:
        room.offline("Ana")
    room.tap("Bo", "answer", "Pickles")
    assert room.seconds_left == seconds
    room.run_out()
    assert answers(room) == [STRUCK]
    assert room.phase == "asking"
    assert room.game.match.player(room.seat("Bo")).misses == 0


def test_a_pause_or_an_outage_costs_the_host_no_time():
    room = classroom()
    room.tap("Bo", "answer", "Pickles")
    room.act("Ana", "pause::on")
    room.wait(600)
    room.act("Ana", "pause::off")
    assert room.seconds_left == 60
    since, room.now = room.now, room.now + 600_000
    room.send(ProcessDied(PROCESS, since))
    room.send(Outage(since, room.now))
    room.online("Ana", "Bo", "Cy", "Di")
    assert room.seconds_left == 60
    room.room = codec.loads(codec.dumps(room.room))
    room.tap("Ana", "approve")
    assert answers(room) == ["Pickles"]


def test_a_guess_on_earlier_answers_keeps_its_ten_seconds_and_can_make_a_held_answer_needless():
    room = classroom()
    room.tap("Bo", "aloud")
    room.tap(room.awaited[0], "ask")
    room.tap("Bo", "answer", "Pickles")
    room.tap("Cy", "grab")
    assert room.seconds_left == 10
    room.act("Cy", room.names_for("Cy")[room.target])
    assert room.phase == "reveal"
    assert "Pickles" not in codec.dumps(room.room)


def test_a_playing_host_needs_no_approval_and_gives_the_others_a_start():
    room = HeadDriver(approve_answers=True)
    room.round_won_by("Bo")
    room.tap(room.awaited[0], "ask")
    room.tap("Bo", "aloud")
    room.tap(room.awaited[0], "ask")
    room.tap("Bo", "answer", "Pickles")
    grab = room.offers("Ana", "grab")[0]
    assert "read the answer first" in room.refused("Ana", grab)
    room.tap("Ana", "approve")
    assert "read the answer first" in room.refused("Ana", grab)
    room.wait(3)
    room.act("Ana", grab)
    assert room.phase == "naming"


def test_a_reveal_waits_for_the_targets_own_answer():
    room = classroom()
    room.room = room.room.with_table(
        1, replace(room.table, game=replace(room.game, round=replace(room.game.round, target=room.seat("Di"))))
    )
    room.tap("Bo", "aloud")
    room.guess("Cy", right=True)
    room.act("Di", f"instead:{room.game.match.prompt()}:0", "Olives")
    for name in ("Bo", "Cy"):
        room.tap(name, "ready")
    assert "Olives" not in room.page(TV)
    room.tap("Ana", "approve")
    assert "Olives" in room.page(TV)


def test_the_host_of_a_crowd_gets_every_tables_answers_oldest_first():
    room = classroom(6, table_size=3)
    second = room.room.tables[1]
    room.tap(room.name(second.game.round.phase.asker), "ask")
    room.tap(room.name(second.match.chair), "answer", "Olives")
    room.wait(1)
    room.tap(room.chair, "answer", "Pickles")

    assert [it.text for it in room.see("Ana").approvals.answers] == ["Olives", "Pickles"]
    room.tap("Ana", "approve")
    assert [len(table.game.round.asked) for table in room.room.tables] == [0, 1]


def test_turning_approval_off_lets_a_waiting_answer_through():
    room = classroom()
    room.tap("Bo", "answer", "Pickles")
    room.tap("Ana", "approvals")
    assert answers(room) == ["Pickles"]


def test_by_turns_all_of_a_laps_answers_are_written_in_one_go_and_then_it_is_the_hosts_turn():
    room = classroom(pace="1d")
    room.tap("Bo", "answer", "Pickles")
    assert turns_view.summaries(room.room)["Bo"].task == "move"
    room.tap("Bo", "answer", "Olives")

    assert {name: it.task for name, it in turns_view.summaries(room.room).items() if it.task} == {"Ana": "approve"}
    assert not room.offers("Bo", "answer")
    assert moves.deadline(room.room) == room.now + 24 * 3_600_000
    room.tap("Ana", "approve", at=1)
    room.run_out()
    assert answers(room) == ["Olives", STRUCK]
    assert room.awaited == ["Cy", "Di"]


def test_a_pupil_who_stands_in_for_the_host_cannot_turn_the_protections_off():
    room = HeadDriver(4, approve_answers=True, word_filter=True)
    room.offline("Ana")
    room.wait(30)
    assert all("standing in" in room.refused(room.host, f"{verb}::off") for verb in ("filter", "approvals"))
