"""Hosting, presence and downtime."""

from dataclasses import replace

import pytest

from play.rules.base import MoveRefused
from play.rules.games import GAMES
from play.rules.room import hosting
from play.rules.room.events import Act, ClaimSeat, Configure, ExpelAccount, Join, LinkAccount, Outage, ProcessDied, Tick
from play.rules.room.state import Identity
from tests.support.rules_driver import NAMES, PROCESS, SECOND_MS, TV, HeadDriver, NumbersDriver


def configure(driver, **changes):
    driver.send(Configure(Identity("Ana"), replace(driver.party.setup, **changes)))


def names(driver):
    return [member.name for member in driver.party.players]


def down_for(driver, seconds):
    """Simulate an outage: send the events that a new process submits after the only one has been killed."""
    start = driver.now
    driver.now += seconds * SECOND_MS
    driver.send(ProcessDied(PROCESS, start))
    driver.send(Outage(start, driver.now))
    return Outage(start, driver.now)


@pytest.mark.parametrize("verb", sorted(hosting.VERBS))
def test_only_the_host_hosts(verb):
    assert HeadDriver().refused("Bo", f"{verb}:1:on") == "Only the host can do that."


def test_a_stranger_can_make_no_move():
    assert HeadDriver().refused("Stranger", "leave:1") == "You have no seat in this room."


def test_a_second_tab_or_the_same_account_is_the_same_seat():
    driver = HeadDriver(begin=False)
    driver.send(LinkAccount(Identity("Bo", 7)))
    before = driver.room
    driver.send(Join(Identity("Bo"), "Another name"))
    driver.send(Join(Identity("laptop", 7), "Another name"))
    assert driver.room is before


def test_a_seat_on_a_borrowed_phone_is_never_tied_to_its_owners_account():
    driver = HeadDriver(begin=False)
    driver.send(Act(Identity("Bo"), "companion", "Gran"))
    driver.act("Bo", "leave:2")
    driver.send(LinkAccount(Identity("Bo", 7)))
    assert [(member.name, member.user) for member in driver.room.party.held_by(Identity("Bo"))] == [("Gran", 0)]


def test_a_removed_player_may_come_back_and_a_banned_one_may_not():
    driver = HeadDriver(5)
    driver.send(LinkAccount(Identity("Cy", 7)))
    driver.act("Ana", "remove:2")
    driver.act("Ana", "ban:3")
    driver.join("Bo")
    for who in (Identity("Cy"), Identity("laptop", 7)):
        with pytest.raises(MoveRefused, match="removed you"):
            driver.send(Join(who, "Somebody new"))
    assert names(driver) == ["Ana", "Bo", "Di", "Ed"]


def test_a_suspended_account_loses_its_seat():
    driver = HeadDriver(4)
    driver.send(LinkAccount(Identity("Di", 7)))
    driver.send(ExpelAccount(7))
    assert driver.marks == {"Di": "gone"}
    with pytest.raises(MoveRefused, match="You have been removed"):
        driver.send(Join(Identity("Di"), "Somebody new"))


def test_a_reinstated_account_gets_its_seat_and_its_name_back_until_the_host_bans_it():
    driver, account = HeadDriver(4), Identity("Di", 7)
    driver.send(LinkAccount(account))
    driver.send(ExpelAccount(7))
    driver.send(Join(account, "Di"))
    assert (driver.marks, driver.table.withdrawn) == ({"Di": "offline"}, ())

    driver.act("Ana", f"ban:{driver.seat('Di')}")
    driver.send(ExpelAccount(7))
    with pytest.raises(MoveRefused, match="The host has removed you"):
        driver.send(Join(account, "Di"))


def test_a_ban_holds_for_a_reinstated_account_that_came_back_as_a_guest():
    driver, phone = HeadDriver(4), Identity("phone", 7)
    driver.send(LinkAccount(Identity("Di", 7)))
    driver.send(ExpelAccount(7))
    driver.send(Join(Identity("phone"), "Dee"))
    driver.send(LinkAccount(phone))
    driver.act("Ana", f"ban:{driver.seat('Dee')}")
    with pytest.raises(MoveRefused, match="The host has removed you"):
        driver.send(Join(phone, "Dee"))


def test_leaving_and_coming_back_does_not_undo_a_wrong_guess():
    driver = HeadDriver(4)
    driver.question()
    driver.guess("Di", right=False)
    driver.act("Di", "leave")
    driver.join("Di")
    assert driver.marks == {"Di": "out"}


def test_a_locked_room_lets_nobody_new_in():
    driver = HeadDriver()
    driver.tap("Ana", "lock")
    with pytest.raises(MoveRefused, match="locked"):
        driver.join("Di")
    assert "locked" in driver.refused("Bo", "companion", "Di")
    driver.tap("Ana", "lock")
    driver.join("Di")


def test_a_hidden_code_is_nowhere_on_the_shared_screen():
    driver = HeadDriver(begin=False)
    assert "ABCD" in driver.page(TV)
    driver.tap("Ana", "hide")
    assert "ABCD" not in driver.page(TV)
    driver.start()
    assert "ABCD" not in driver.page(TV)


def test_seats_can_be_reordered_only_in_the_lobby():
    driver = HeadDriver(begin=False)
    driver.act("Ana", "earlier:3")
    driver.start()
    assert driver.question(2) == ["Cy", "Bo"]
    assert "only in the lobby" in driver.refused("Ana", "later:3")


def test_a_seat_moves_to_another_device_by_the_newest_link_and_only_once():
    driver = HeadDriver()
    hand = driver.see("Bo").prompt
    driver.act("Bo", "transfer")
    driver.act("Ana", "rescue:2")
    assert "made a link" in driver.page("Cy")
    with pytest.raises(MoveRefused, match="used or replaced"):
        driver.send(ClaimSeat(Identity("tablet"), 2, 1))
    driver.send(ClaimSeat(Identity("tablet"), 2, 2))
    assert (driver.device("Bo"), driver.see("Bo").prompt) == ("tablet", hand)
    for event in (ClaimSeat(Identity("third"), 2, 2), Act(Identity("Bo"), "leave")):
        with pytest.raises(MoveRefused):
            driver.send(event)


def test_playing_again_keeps_the_people_and_forgets_the_scores_and_old_moves():
    driver = HeadDriver(4)
    old = driver.offers("Bo", "ask")[0]
    driver.round_won_by("Bo")
    driver.act("Di", "leave")
    driver.tap("Ana", "stop")
    driver.tap("Ana", "again")
    driver.start()
    assert driver.scores == dict.fromkeys(NAMES[:3], 0)
    driver.refused("Bo", old)


def test_a_paused_game_that_everyone_leaves_can_be_played_again():
    driver = HeadDriver(4, begin=False)
    driver.tap("Ana", "watch")
    driver.start()
    driver.tap("Ana", "pause")
    for name in driver.players:
        driver.act(name, "leave")
    driver.tap("Ana", "again")
    assert driver.phase == "lobby"


def test_a_limit_in_rounds_ends_the_game():
    driver = NumbersDriver(5, rounds=2)
    driver.play_round()
    driver.play_round()
    assert driver.phase == "over"


@pytest.mark.parametrize("timers", ["relaxed", "off"])
def test_no_round_starts_after_a_limit_in_minutes_and_a_pause_does_not_count(timers):
    driver = NumbersDriver(minutes=1, timers=timers)
    driver.tap("Ana", "pause")
    driver.wait(600)
    driver.tap("Ana", "pause")
    driver.play_round()
    driver.wait(50)
    driver.line_up()
    driver.pick("correct")
    driver.wait(20)
    if timers == "off":
        driver.tap("Ana", "skip")
    assert (driver.phase, driver.see(TV).bar.round) == ("over", 2)


def test_the_next_lobby_has_no_news_of_the_last_game():
    driver = HeadDriver()
    driver.tap("Ana", "stop")
    assert "has ended the game" in driver.page("Bo")
    assert ["the host can start another" in driver.page(name) for name in ("Ana", "Bo")] == [False, True]
    driver.tap("Ana", "again")
    assert "has ended the game" not in driver.page("Bo")


def test_changing_to_a_smaller_game_makes_watchers_of_the_last_to_join():
    driver = HeadDriver(8, begin=False)
    configure(driver, kind="number", options=GAMES["number"].Options())
    assert names(driver) == list(NAMES[:6])
    assert driver.see(NAMES[7]).status.title == "You are watching"


def test_a_room_for_a_class_has_no_black_cards_and_no_chat_and_its_host_renames():
    driver = HeadDriver(begin=False, party={"classroom": True})
    with pytest.raises(MoveRefused, match="no black cards"):
        configure(driver, black=True)
    assert driver.refused("Bo", "say", "Hello") == "Chat is off in this room."
    driver.act("Ana", "rename:2", "Bob")
    assert names(driver) == ["Ana", "Bob", "Cy"]
    HeadDriver(begin=False).refused("Ana", "rename:2", "Bob")


def test_a_host_who_does_not_play_stays_the_host_while_offline():
    driver = HeadDriver(4, begin=False)
    driver.tap("Ana", "watch")
    driver.offline("Ana")
    driver.wait(3_600)
    assert driver.host == "Ana"


def test_whoever_opened_the_room_can_take_the_hosting_back():
    driver = HeadDriver(0, begin=False)
    driver.join("Ana", cohost=True)
    driver.join("Bo")
    driver.join("Cy")
    driver.act("Ana", "crown:2")
    assert driver.host == "Bo"
    driver.refused("Cy", "reclaim")
    driver.tap("Ana", "reclaim")
    assert driver.host == "Ana"


def test_a_table_with_nobody_online_waits_and_gives_everyone_their_grace_again():
    driver = HeadDriver()
    driver.wait(10)
    driver.offline(*driver.players)
    driver.wait(3_600)
    driver.online("Cy")
    assert (driver.awaited, driver.host, driver.seconds_left) == (["Bo"], "Ana", 30)
    driver.online("Ana", "Bo")
    assert driver.seconds_left == 50


def test_a_process_that_a_player_has_moved_from_cannot_mark_them_offline():
    driver = HeadDriver()
    driver.online("Bo", process="second")
    driver.offline("Bo")
    driver.send(ProcessDied(PROCESS, driver.now))
    assert driver.marks == {"Ana": "offline", "Cy": "offline"}


@pytest.mark.parametrize("game", [HeadDriver, NumbersDriver])
def test_nobody_loses_time_to_a_restart(game):
    driver = game()
    driver.wait(20)
    before = driver.game
    down_for(driver, 600)
    driver.send(Tick())
    driver.wait(3)
    driver.online(*driver.players, process="second")
    assert (driver.game, driver.host, driver.seconds_left) == (before, "Ana", 40)


def test_downtime_is_made_up_for_once_and_leaves_five_seconds_at_least():
    driver = HeadDriver()
    driver.wait(59)
    outage = Outage(driver.now, driver.now + 600 * SECOND_MS)
    driver.now = outage.end
    driver.send(outage)
    assert driver.seconds_left == 5
    before = driver.room
    driver.send(outage)
    assert driver.room is before


def test_a_restart_while_the_pawn_is_held_keeps_both_clocks():
    driver = HeadDriver(4)
    driver.question()
    driver.wait(20)
    driver.tap("Di", "grab")
    driver.wait(2)
    down_for(driver, 600)
    driver.online(*driver.players, process="second")
    assert driver.seconds_left == 8
    driver.run_out()
    assert (driver.awaited, driver.seconds_left) == (["Cy"], 40)
