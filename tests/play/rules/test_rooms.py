"""Hosting, presence and downtime."""

from dataclasses import replace

import pytest

from play.rules.base import Refused
from play.rules.games import GAMES
from play.rules.room import hosting
from play.rules.room.events import Act, Claim, Configure, Expel, Identify, Join, Lapse, Resume, Tick
from play.rules.room.state import Who
from tests.support.evening import NAMES, PROCESS, SECOND, TV, Head, Numbers


def configure(evening, **changes):
    evening.send(Configure(Who("Ana"), replace(evening.party.setup, **changes)))


def names(evening):
    return [member.name for member in evening.party.players]


def down_for(evening, seconds):
    """What a new process submits after the only one has been killed."""
    start = evening.now
    evening.now += seconds * SECOND
    evening.send(Lapse(PROCESS, start))
    evening.send(Resume(start, evening.now))
    return Resume(start, evening.now)


@pytest.mark.parametrize("verb", sorted(hosting.VERBS))
def test_only_the_host_hosts(verb):
    assert Head().refused("Bo", f"{verb}:1:on") == "Only the host can do that."


def test_a_stranger_can_make_no_move():
    assert Head().refused("Stranger", "leave:1") == "You have no seat in this room."


def test_a_second_tab_or_the_same_account_is_the_same_seat():
    evening = Head(begin=False)
    evening.send(Identify(Who("Bo", 7)))
    before = evening.room
    evening.send(Join(Who("Bo"), "Another name"))
    evening.send(Join(Who("laptop", 7), "Another name"))
    assert evening.room is before


def test_a_seat_on_a_borrowed_phone_is_never_tied_to_its_owners_account():
    evening = Head(begin=False)
    evening.send(Act(Who("Bo"), "companion", "Gran"))
    evening.act("Bo", "leave:2")
    evening.send(Identify(Who("Bo", 7)))
    assert [(member.name, member.user) for member in evening.room.party.held_by(Who("Bo"))] == [("Gran", 0)]


def test_a_removed_player_may_come_back_and_a_banned_one_may_not():
    evening = Head(5)
    evening.send(Identify(Who("Cy", 7)))
    evening.act("Ana", "remove:2")
    evening.act("Ana", "ban:3")
    evening.join("Bo")
    for who in (Who("Cy"), Who("laptop", 7)):
        with pytest.raises(Refused, match="removed you"):
            evening.send(Join(who, "Somebody new"))
    assert names(evening) == ["Ana", "Bo", "Di", "Ed"]


def test_a_suspended_account_loses_its_seat():
    evening = Head(4)
    evening.send(Identify(Who("Di", 7)))
    evening.send(Expel(7))
    assert evening.marks == {"Di": "gone"}


def test_leaving_and_coming_back_does_not_undo_a_wrong_guess():
    evening = Head(4)
    evening.question()
    evening.guess("Di", right=False)
    evening.act("Di", "leave")
    evening.join("Di")
    assert evening.marks == {"Di": "out"}


def test_a_locked_room_lets_nobody_new_in():
    evening = Head()
    evening.tap("Ana", "lock")
    with pytest.raises(Refused, match="locked"):
        evening.join("Di")
    assert "locked" in evening.refused("Bo", "companion", "Di")
    evening.tap("Ana", "lock")
    evening.join("Di")


def test_a_hidden_code_is_nowhere_on_the_shared_screen():
    evening = Head(begin=False)
    assert "ABCD" in evening.page(TV)
    evening.tap("Ana", "hide")
    assert "ABCD" not in evening.page(TV)
    evening.start()
    assert "ABCD" not in evening.page(TV)


def test_seats_can_be_reordered_only_in_the_lobby():
    evening = Head(begin=False)
    evening.act("Ana", "earlier:3")
    evening.start()
    assert evening.question(2) == ["Cy", "Bo"]
    assert "only in the lobby" in evening.refused("Ana", "later:3")


def test_a_seat_moves_to_another_device_by_the_newest_link_and_only_once():
    evening = Head()
    hand = evening.see("Bo").prompt
    evening.act("Bo", "transfer")
    evening.act("Ana", "rescue:2")
    assert "made a link" in evening.page("Cy")
    with pytest.raises(Refused, match="used or replaced"):
        evening.send(Claim(Who("tablet"), 2, 1))
    evening.send(Claim(Who("tablet"), 2, 2))
    assert (evening.device("Bo"), evening.see("Bo").prompt) == ("tablet", hand)
    for event in (Claim(Who("third"), 2, 2), Act(Who("Bo"), "leave")):
        with pytest.raises(Refused):
            evening.send(event)


def test_playing_again_keeps_the_people_and_forgets_the_scores_and_old_moves():
    evening = Head(4)
    old = evening.offers("Bo", "ask")[0]
    evening.round_won_by("Bo")
    evening.act("Di", "leave")
    evening.tap("Ana", "stop")
    evening.tap("Ana", "again")
    evening.start()
    assert evening.scores == dict.fromkeys(NAMES[:3], 0)
    evening.refused("Bo", old)


def test_a_paused_game_that_everyone_leaves_can_be_played_again():
    evening = Head(4, begin=False)
    evening.tap("Ana", "watch")
    evening.start()
    evening.tap("Ana", "pause")
    for name in evening.players:
        evening.act(name, "leave")
    evening.tap("Ana", "again")
    assert evening.phase == "lobby"


def test_a_limit_in_rounds_ends_the_game():
    evening = Numbers(5, rounds=2)
    evening.play_round()
    evening.play_round()
    assert evening.phase == "over"


@pytest.mark.parametrize("timers", ["relaxed", "off"])
def test_no_round_starts_after_a_limit_in_minutes_and_a_pause_does_not_count(timers):
    evening = Numbers(minutes=1, timers=timers)
    evening.tap("Ana", "pause")
    evening.wait(600)
    evening.tap("Ana", "pause")
    evening.play_round()
    evening.wait(50)
    evening.line_up()
    evening.pick("correct")
    evening.wait(20)
    if timers == "off":
        evening.tap("Ana", "skip")
    assert (evening.phase, evening.see(TV).bar.round) == ("over", 2)


def test_the_next_lobby_has_no_news_of_the_last_game():
    evening = Head()
    evening.tap("Ana", "stop")
    assert "has ended the game" in evening.page("Bo")
    assert ["the host can start another" in evening.page(name) for name in ("Ana", "Bo")] == [False, True]
    evening.tap("Ana", "again")
    assert "has ended the game" not in evening.page("Bo")


def test_changing_to_a_smaller_game_makes_watchers_of_the_last_to_join():
    evening = Head(8, begin=False)
    configure(evening, kind="number", options=GAMES["number"].Options())
    assert names(evening) == list(NAMES[:6])
    assert evening.see(NAMES[7]).status.title == "You are watching"


def test_a_room_for_a_class_has_no_black_cards_and_no_chat_and_its_host_renames():
    evening = Head(begin=False, party={"classroom": True})
    with pytest.raises(Refused, match="no black cards"):
        configure(evening, black=True)
    assert evening.refused("Bo", "say", "Hello") == "Chat is off in this room."
    evening.act("Ana", "rename:2", "Bob")
    assert names(evening) == ["Ana", "Bob", "Cy"]
    Head(begin=False).refused("Ana", "rename:2", "Bob")


def test_a_host_who_does_not_play_stays_the_host_while_offline():
    evening = Head(4, begin=False)
    evening.tap("Ana", "watch")
    evening.offline("Ana")
    evening.wait(3_600)
    assert evening.host == "Ana"


def test_whoever_opened_the_room_can_take_the_hosting_back():
    evening = Head(0, begin=False)
    evening.join("Ana", cohost=True)
    evening.join("Bo")
    evening.join("Cy")
    evening.act("Ana", "crown:2")
    assert evening.host == "Bo"
    evening.refused("Cy", "reclaim")
    evening.tap("Ana", "reclaim")
    assert evening.host == "Ana"


def test_a_table_with_nobody_online_waits_and_gives_everyone_their_grace_again():
    evening = Head()
    evening.wait(10)
    evening.offline(*evening.players)
    evening.wait(3_600)
    evening.online("Cy")
    assert (evening.awaited, evening.host, evening.seconds_left) == (["Bo"], "Ana", 30)
    evening.online("Ana", "Bo")
    assert evening.seconds_left == 50


def test_a_process_that_a_player_has_moved_from_cannot_mark_them_offline():
    evening = Head()
    evening.online("Bo", process="second")
    evening.offline("Bo")
    evening.send(Lapse(PROCESS, evening.now))
    assert evening.marks == {"Ana": "offline", "Cy": "offline"}


@pytest.mark.parametrize("game", [Head, Numbers])
def test_nobody_loses_time_to_a_restart(game):
    evening = game()
    evening.wait(20)
    before = evening.game
    down_for(evening, 600)
    evening.send(Tick())
    evening.wait(3)
    evening.online(*evening.players, process="second")
    assert (evening.game, evening.host, evening.seconds_left) == (before, "Ana", 40)


def test_downtime_is_made_up_for_once_and_leaves_five_seconds_at_least():
    evening = Head()
    evening.wait(59)
    outage = Resume(evening.now, evening.now + 600 * SECOND)
    evening.now = outage.end
    evening.send(outage)
    assert evening.seconds_left == 5
    before = evening.room
    evening.send(outage)
    assert evening.room is before


def test_a_restart_while_the_pawn_is_held_keeps_both_clocks():
    evening = Head(4)
    evening.question()
    evening.wait(20)
    evening.tap("Di", "grab")
    evening.wait(2)
    down_for(evening, 600)
    evening.online(*evening.players, process="second")
    assert evening.seconds_left == 8
    evening.run_out()
    assert (evening.awaited, evening.seconds_left) == (["Cy"], 40)
