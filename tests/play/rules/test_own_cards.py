"""G10: the cards that players write in the lobby, up to the start of the game."""

from dataclasses import replace

import pytest

from play.rules import codec
from play.rules.base import MoveRefused
from play.rules.games import GAMES
from play.rules.room.events import Configure, ExpelAccount, Join, LinkAccount, Start
from play.rules.room.state import CardSupply, Identity
from tests.support.rules_driver import TV, RulesDriver

GHOST, SOCKS = "Whom would you haunt?", "Which socks are lucky?"


def lobby(players=3, kind="personal", **settings):
    return RulesDriver(kind, players, begin=False, **settings)


def write(room, name, *texts):
    for text in texts:
        room.tap(name, "add_card", text)


def configure(room, **changes):
    room.send(Configure(Identity(room.host), replace(room.party.setup, **changes)))


def judge(room, text, choice):
    after_text = room.page(room.host).partition(text)[2]
    handle = after_text.partition('value="judge_card:')[2].partition(":")[0]
    room.act(room.host, move := f"judge_card:{handle}:{choice}")
    return move


def count(room):
    return int(room.page(TV).partition('data-cards="')[2].partition('"')[0])


def readers(room, text):
    return [name for name in (*(m.name for m in room.party.members), TV) if text in room.page(name)]


def test_g10_a_player_writes_up_to_three_cards_that_only_they_see():
    room = lobby()
    (move,) = room.offers("Bo", "add_card")
    write(room, "Bo", GHOST, SOCKS, "A third?")

    assert (count(room), readers(room, GHOST)) == (3, ["Bo"])
    assert not room.offers("Bo", "add_card")
    assert room.refused("Bo", move, "A fourth?") == "You have written three cards. Change or remove one."


def test_only_its_writer_can_change_or_remove_a_card_and_doing_so_twice_does_no_more():
    room = lobby()
    write(room, "Bo", GHOST)
    room.act("Ana", "drop_card:1:1")
    assert room.refused("Ana", "edit_card:1:1", SOCKS) == room.refused("Ana", "edit_card:1:99", SOCKS)
    assert room.refused("Ana", "drop_card:2:1")

    room.act("Bo", room.tap("Bo", "edit_card", SOCKS), SOCKS)
    assert (count(room), readers(room, GHOST), readers(room, SOCKS)) == (1, [], ["Bo"])
    room.act("Bo", room.tap("Bo", "drop_card"))
    assert count(room) == 0


@pytest.mark.parametrize(("text", "cause"), [(" ", "Type something"), ("x" * 301, "300"), (GHOST.upper(), "already")])
def test_a_bad_card_is_refused_with_its_cause(text, cause):
    room = lobby()
    write(room, "Bo", GHOST)
    assert cause in room.refused("Bo", room.offers("Bo", "add_card")[0], text)


@pytest.mark.parametrize("own_cards", ["on", "approve"])
def test_g3_who_wrote_which_card_and_in_what_order_changes_no_byte_for_the_others(own_cards):
    one, other = lobby(4, own_cards=own_cards), lobby(4, own_cards=own_cards)
    write(one, "Bo", GHOST)
    write(one, "Cy", SOCKS)
    one.tap("Cy", "withhold_card")
    write(other, "Cy", SOCKS, GHOST)

    assert [name for name in ("Ana", "Bo", "Cy", "Di", TV) if one.page(name) != other.page(name)] == ["Bo", "Cy"]


def test_g3_a_writer_cannot_tell_that_somebody_else_wrote_the_same():
    one, other = (lobby(supply=CardSupply(2), own_cards="approve") for _ in range(2))
    for room, text in ((one, GHOST), (other, SOCKS)):
        write(room, "Bo", text)
        judge(room, text, "no")
        write(room, "Cy", GHOST)

    assert (one.page("Cy"), one.page(TV)) == (other.page("Cy"), other.page(TV))


def test_own_cards_count_towards_the_missing_ones_while_they_are_on():
    room = lobby(supply=CardSupply(7))
    write(room, "Bo", GHOST)
    assert "1 more card is needed" in room.page("Ana")
    write(room, "Cy", SOCKS)
    assert room.offers("Ana", "start")

    configure(room, own_cards="off")

    assert not room.offers("Ana", "start")
    assert not room.offers("Bo", "add_card")
    assert "off in this room" in room.refused("Bo", "add_card:2:personal", "More?")


def test_watchers_write_none_and_each_player_on_a_shared_device_writes_their_own():
    room = lobby()
    room.join("Di", watching=True)
    room.share("Bo", "Ed")

    assert "Only players" in room.refused("Di", "add_card:4:personal", GHOST)
    assert room.offers("Bo", "add_card") == ["add_card:2:personal", "add_card:5:personal"]


@pytest.mark.parametrize("settings", [{"own_cards": "approve"}, {"party": {"classroom": True}}])
def test_an_approving_host_passes_or_rejects_each_card_and_its_writer_is_told(settings):
    room = lobby(**settings)
    write(room, "Bo", GHOST, SOCKS)
    assert readers(room, GHOST) == ["Ana", "Bo"]
    assert room.page("Bo").count("Waiting for the host") == 2

    passing = judge(room, GHOST, "yes")
    judge(room, SOCKS, "no")

    assert ("In the game" in room.page("Bo"), "left this one out" in room.page("Bo"), count(room)) == (True, True, 1)
    assert room.refused("Bo", passing) == "Only the host can do that."
    judge(room, SOCKS, "yes")
    assert count(room) == 2


def test_a_card_that_is_reworded_waits_again_and_a_late_pass_does_not_count():
    room = lobby(own_cards="approve")
    write(room, "Bo", GHOST)
    passing = judge(room, GHOST, "yes")
    room.tap("Bo", "edit_card", SOCKS)

    assert "changed or removed" in room.refused("Ana", passing)
    assert "Waiting for the host" in room.page("Bo")


def test_the_start_forgets_the_writers_of_its_cards_and_leaves_waiting_ones_for_the_next_game():
    room = lobby(own_cards="approve")
    write(room, "Bo", GHOST, SOCKS, "Rude?")
    judge(room, GHOST, "yes")
    judge(room, "Rude?", "no")
    assert "they wait for the next game" in room.page("Ana")

    room.start()

    assert [text in codec.dumps(room.room) for text in (GHOST, "Rude?", SOCKS)] == [False, False, True]
    assert "has started" in room.refused("Bo", "add_card:2:personal", "Late?")
    room.tap("Ana", "stop")
    room.tap("Ana", "again")
    assert (readers(room, SOCKS), count(room)) == (["Ana", "Bo"], 1)


def test_a_card_that_is_removed_while_the_pool_is_built_is_not_dealt():
    room = lobby()
    write(room, "Bo", GHOST)
    room.tap("Bo", "drop_card")
    with pytest.raises(MoveRefused, match="just changed a card"):
        room.send(Start(Identity("Ana"), "0", "pool", room.pool.shape, False, "seed", own_cards=(1,)))


def test_a_new_host_reads_only_the_waiting_cards_and_a_stand_in_none():
    room = lobby(4, own_cards="approve")
    write(room, "Di", GHOST, SOCKS)
    judge(room, GHOST, "yes")
    room.act("Ana", "crown:2")
    assert (readers(room, GHOST), readers(room, SOCKS)) == (["Di"], ["Bo", "Di"])
    passing = room.offers("Bo", "judge_card")[0]

    room.offline("Bo")
    room.wait(121)
    room.tap("Cy", "reclaim")

    assert readers(room, SOCKS) == ["Di"]
    assert room.refused("Cy", passing)


@pytest.mark.parametrize("change", [{"own_cards": "on"}, {"audience": ""}])
def test_a_stand_in_cannot_set_up_a_game_without_approval_or_the_filter(change):
    room = lobby(own_cards="approve")
    configure(room, audience="work" if "audience" in change else "")
    room.offline("Ana")
    room.wait(121)
    room.tap("Cy", "reclaim")

    with pytest.raises(MoveRefused, match="only standing in"):
        configure(room, **change)
    configure(room, timers="off")


def test_cards_need_approval_once_the_audience_is_changed_to_work():
    room = lobby()
    configure(room, audience="work")
    write(room, "Bo", GHOST)
    assert readers(room, GHOST) == ["Ana", "Bo"]


def test_writers_are_told_when_the_host_starts_to_read_their_cards():
    room = lobby()
    write(room, "Bo", GHOST)
    configure(room, own_cards="approve")
    assert "The host now reads" in room.page("Bo")


def test_cards_stay_when_their_writer_leaves_who_gets_them_back_and_no_more():
    room = lobby(4)
    write(room, "Bo", GHOST, SOCKS, "A third?")
    room.tap("Bo", "leave")
    assert (count(room), readers(room, GHOST)) == (3, [])

    room.send(Join(Identity("Bo"), "Bob"))

    assert readers(room, GHOST) == ["Bob"]
    assert not room.offers("Bob", "add_card")


def test_a_deleted_account_loses_its_cards_unless_that_would_show_the_host_whose_they_are():
    room = lobby(4, own_cards="approve")
    write(room, "Bo", GHOST)
    configure(room, own_cards="on")
    write(room, "Bo", SOCKS)
    room.send(LinkAccount(Identity("Bo", 7)))

    room.send(ExpelAccount(7))

    assert [(card.text, card.withheld) for card in room.party.own_cards] == [(GHOST, True)]


def test_cards_are_set_aside_while_the_room_plays_the_other_game():
    room = lobby()
    write(room, "Bo", GHOST)
    configure(room, kind="number", options=GAMES["number"].Options())

    assert (count(room), "set aside" in room.page("Bo"), "with a number" in room.page("Bo")) == (0, True, True)
    assert "changed the game" in room.refused("Bo", "add_card:2:personal", SOCKS)
    configure(room, kind="personal", options=GAMES["personal"].Options())
    assert readers(room, GHOST) == ["Bo"]


def test_the_example_suits_the_game_and_the_audience():
    assert "How many pens" in lobby(kind="number", audience="class").page("Bo")
    assert "a meeting" in lobby(audience="work").page("Bo")
