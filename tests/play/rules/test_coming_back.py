"""Leaving, arriving late, going offline, and what the end of a game then says."""

import pytest

from play.live import log
from play.rules import codec
from play.rules.base import Refused
from play.rules.room.events import Act, Claim, Expel, Identify, Join, Lapse, Presence, Resume, Tick, Withdraw
from play.rules.room.state import Who
from tests.support.evening import PROCESS, SECOND, TV, Head, Numbers


def at_reveal(**settings):
    evening = Numbers(4, **settings)
    evening.line_up()
    evening.pick("correct")
    return evening


def with_a_point_for_bo_who_then_leaves(how="leave"):
    """Bo scores in round one, is questioned in round two, and is gone in round three of five."""
    evening = Head(5, turns=1)
    evening.round_won_by("Bo")
    evening.question()
    evening.guess("Cy", right=True)
    evening.act(*(("Bo", "leave") if how == "leave" else ("Ana", "remove:2")))
    evening.next_round()
    return evening


@pytest.mark.parametrize("how", ["leave", "remove"])
@pytest.mark.parametrize(("device", "name"), [("Bo", "Bo"), ("Bo", "Robert"), ("laptop", "bo")])
def test_g8_someone_who_comes_back_has_their_score_and_gets_no_extra_turn(how, device, name):
    evening = with_a_point_for_bo_who_then_leaves(how)
    evening.send(Join(Who(device), name))
    evening.online(name)
    chairs = []
    while evening.phase != "over":
        chairs.append(evening.chair)
        evening.round_won_by(None)
    assert chairs == ["Cy", "Di", "Ed"]
    assert evening.scores[name] == 2


def test_g8_someone_who_is_back_only_for_the_last_round_can_still_win():
    evening = with_a_point_for_bo_who_then_leaves()
    evening.round_won_by(None)
    evening.round_won_by(None)
    evening.join("Bo")
    assert "Your score still counts." in evening.page("Bo")
    evening.round_won_by(None)
    assert evening.winners == ["Bo"]


def test_g8_a_name_alone_does_not_open_a_seat_that_holds_a_secret_of_the_round():
    evening = Numbers(5)
    writer = evening.others[0]
    evening.act(writer, "leave")
    with pytest.raises(Refused, match="already called"):
        evening.send(Join(Who("another browser"), writer))


def test_g8_a_latecomer_in_the_last_round_is_promised_no_seat():
    evening = Numbers()
    evening.join("Di")
    assert "will take a free seat" in evening.page("Di")
    evening.tap("Ana", "last")
    assert "You can play in the next game." in evening.page("Di")


def test_a_crowds_overview_has_its_latecomers_and_at_the_end_its_recaps():
    evening = Numbers(8, table_size=4)
    evening.join("Zed")
    assert evening.see(TV).story.people == 9
    assert "<bdi>Zed</bdi>" in evening.page(TV).partition('class="overview')[2].partition("</div>")[0]
    assert "/games/" not in evening.page(TV)
    evening.tap("Ana", "stop")
    assert all(f'href="/games/{table.key}/"' in evening.page(TV) for table in evening.room.tables)


def test_g6_a_reveal_waits_thirty_seconds_for_someone_who_has_just_gone_offline():
    evening = at_reveal(timers="off")
    evening.offline("Di")
    evening.wait(5)
    for name in ("Ana", "Bo", "Cy"):
        evening.tap(name, "ready")
    assert (evening.see("Ana").awaited.names, evening.seconds_left) == (("Di",), 25)
    evening.run_out()
    assert evening.see(TV).bar.round == 2


def test_g6_a_reveal_does_not_wait_for_someone_who_has_long_been_offline():
    evening = at_reveal(timers="off")
    evening.offline("Di")
    evening.wait(30)
    for name in ("Ana", "Bo", "Cy"):
        evening.tap(name, "ready")
    assert evening.see(TV).bar.round == 2


@pytest.mark.parametrize("cause", ["restart", "locked phones"])
def test_g6_the_first_player_back_at_a_reveal_cannot_skip_it_for_the_others(cause):
    evening = at_reveal()
    evening.join("Gran", watching=True)
    evening.tap("Bo", "ready")
    since = evening.now
    if cause == "restart":
        evening.now += 600 * SECOND
        evening.send(Lapse(PROCESS, since))
        evening.send(Resume(since, evening.now))
    else:
        evening.offline(*evening.players)
        evening.wait(600)
    evening.online("Bo")
    evening.wait(15)
    assert evening.phase == "reveal"


def test_a_lifted_cover_can_be_put_back():
    evening = Head(1, begin=False)
    evening.share("Ana", "Bo", "Cy")
    evening.start()
    covered = evening.page("Ana")
    assert not evening.offers("Ana", "cover")
    evening.tap("Ana", "uncover")
    assert evening.offers("Ana", "ask")
    evening.tap("Ana", "cover")
    assert evening.page("Ana") == covered


def test_a_game_that_ends_before_its_first_round_does_has_no_winner():
    evening = Numbers(4)
    evening.line_up()
    evening.pick(evening.others[0])
    assert max(evening.scores.values()) == 2
    evening.tap("Ana", "stop")
    assert evening.winners == []

    evening = at_reveal()
    evening.tap("Ana", "stop")
    assert evening.winners == [evening.chair]


@pytest.mark.parametrize("how", ["withdrawn", "account deleted"])
def test_a_name_that_is_taken_out_leaves_the_podium(how):
    evening = at_reveal()
    winner = evening.chair
    evening.tap("Ana", "stop")
    evening.send(Identify(Who(winner, 7)))
    evening.send(Withdraw(evening.table.key, evening.seat(winner)) if how == "withdrawn" else Expel(7))
    play = evening.see(TV)
    assert repr(winner) not in repr((play.status, play.story, play.pad))
    assert f"<bdi>Player {evening.seat(winner)}</bdi>" in evening.page(TV)


@pytest.mark.parametrize("name", ["Ana\u034f", "Ana\ufe0e", "\u0410na", "\u115f", "\u202eAna"])
def test_a_name_that_is_blank_or_looks_like_another_is_refused(name):
    with pytest.raises(Refused, match=r"already called|Type a name"):
        Head(begin=False).send(Join(Who("stranger"), name))


def replayed_as_version_1(evening, *events):
    first = log.Entry(1, evening.now, 1, codec.dumps(Tick()), codec.dumps(evening.room))
    rest = [log.Entry(n, evening.now + seconds * SECOND, 1, codec.dumps(e)) for n, (seconds, e) in enumerate(events, 2)]
    evening.room = log.replay(None, [first, *rest])


def test_an_upgrade_keeps_a_name_that_would_now_be_refused():
    evening = Head(begin=False)
    replayed_as_version_1(evening, (0, Join(Who("a"), "\u0410na")), (0, Join(Who("b"), "Ed")))
    assert [(member.seat, member.name) for member in evening.party.members[3:]] == [(4, "\u0410na"), (5, "Ed")]


def test_an_upgrade_keeps_what_a_guest_did_after_the_hosting_passed_in_the_lobby():
    evening = Head(begin=False)
    replayed_as_version_1(evening, (0, Presence(PROCESS, left=(1,))), (30, Tick()), (31, Act(Who("Bo"), "lock::on")))
    assert (evening.host, evening.party.locked) == ("Bo", True)


def test_an_upgrade_does_not_go_back_to_a_reveal_that_was_left_without_someone_offline():
    evening = at_reveal()
    ready = [(1, Act(Who(name), evening.offers(name, "ready")[0])) for name in ("Ana", "Bo", "Cy")]
    replayed_as_version_1(evening, (0, Presence(PROCESS, left=(4,))), *ready)
    assert evening.see(TV).bar.round == 2


def test_an_upgrade_keeps_the_seat_numbers_that_later_moves_name():
    evening = with_a_point_for_bo_who_then_leaves()
    joins = [(0, Join(Who("Bo"), "Robert")), (0, Join(Who("Flo"), "Flo"))]
    replayed_as_version_1(evening, *joins, (1, Act(Who("Ana"), "ban:6")))
    assert [member.name for member in evening.party.players] == ["Ana", "Cy", "Di", "Ed", "Flo"]


def test_an_upgrade_keeps_what_an_account_did_after_its_seat_was_copied_by_a_link():
    evening = Head(begin=False)
    evening.send(Identify(Who("Ana", 7)))
    replayed_as_version_1(evening, (0, Claim(Who("laptop"), 1, 0)), (1, Act(Who("Ana", 7), "lock::on")))
    assert evening.party.locked
