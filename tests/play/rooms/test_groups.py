"""Groups: saving a room as one, its hosts, its later rooms and its standings."""

from dataclasses import replace

import pytest
from django.test import Client
from django.utils import timezone

from accounts import personal_data
from play import models
from play.models import Group, RoundResult
from play.models.rooms import new_key
from play.rooms import gateway, groups, lifecycle
from play.rules import codec
from tests.support.http_players import HttpPlayer, Page, play


@pytest.fixture
def team(gather, make_deck):
    """Three people in a room that is saved as a group, on a private deck of 24 sides."""
    people = gather(make_deck(12, kind="number", visibility="private"), sides="mixed", timers="off", rounds=1)
    people[0].post(people[0].room + "group/", {"name": "Fridays"})
    return people


def meet_again(people, host=0):
    lifecycle.close(people[0].room.split("/")[2])
    room = people[host].post(Group.objects.get().get_absolute_url() + "meet/", {}).headers["location"]
    for person in people:
        person.room = room
        person.look() if person is people[host] else person.join()


def play_without_replacing(people):
    return play(people, avoid=("replace",))


@pytest.mark.slow
def test_ten_weeks_repeat_no_question_and_the_lobby_counts_the_fresh_ones(gather, make_deck):
    people = gather(make_deck(14, kind="number"), sides="mixed", rounds=1)
    people[0].post(people[0].room + "group/", {"name": "Fridays"})
    for week in range(1, 11):
        play_without_replacing(people)
        meet_again(people)
        lobby = people[1].look()
        assert lobby.all("[data-fresh]")[0].get("data-fresh") == str(28 - week)
        assert "may come up again" not in lobby.says()

    asked = list(RoundResult.objects.values_list("asked", flat=True))
    assert len(asked) == len(set(asked)) == 10


@pytest.mark.slow
def test_the_lobby_warns_before_a_question_could_come_back(gather, make_deck):
    people = gather(make_deck(9, kind="number"), rounds=1)
    people[0].post(people[0].room + "group/", {"name": "Fridays"})
    assert "may come up again" not in people[0].look().says()
    play_without_replacing(people)
    meet_again(people)

    assert "may come up again" in people[0].look().says()
    assert people[0].move("start") == ""


@pytest.mark.slow
def test_the_link_leads_to_the_open_room_and_shows_standings_over_the_weeks(team):
    link, totals = Group.objects.get().get_absolute_url(), {"Ana": 0, "Bo": 0, "Cy": 0}
    for _ in range(2):
        totals = {name: totals[name] + score for name, score in play_without_replacing(team).scores.items()}
        team[1].client = Client()  # a new phone
        meet_again(team)

    page = Page(Client().get(link).text)
    rows = {row[0].text_content(): (int(row[2].text), int(row[3].text)) for row in page.all(".standings tbody tr")}
    assert rows == {name: (2, points) for name, points in totals.items()}
    assert page.all(f"a[href='{team[0].room}']")


@pytest.mark.slow
def test_a_cohost_opens_the_room_with_the_owners_private_deck_and_settings(team, stranger):
    link = Group.objects.get().get_absolute_url()
    team[1].client.force_login(stranger)
    assert team[1].post(link + "meet/", {}).status_code == 403
    team[0].post(link + "settings/", {"do": "add", "username": "STRANGER"})
    assert team[1].post(link + "settings/", {"do": "delete"}).status_code == 403

    meet_again(team, host=1)

    assert "12 cards" in team[1].look().says("#plan")
    assert "No timers" in team[1].look().says("#plan")
    assert "Standard question" not in team[1].look("cards/").text
    assert team[0].move("reclaim") == ""
    assert team[0].move("start") == ""


def test_only_the_host_saves_a_group_and_it_needs_a_name(gather, make_deck, stranger):
    host, guest, _ = gather(make_deck(12))
    guest.client.force_login(stranger)

    assert guest.post(host.room + "group/", {"name": "Mine"}).status_code == 403
    assert "Type something first" in host.post(host.room + "group/", {"name": " "}).text
    assert not Group.objects.exists()


def test_a_replaced_link_stops_working(team):
    link = Group.objects.get().get_absolute_url()
    team[0].post(link + "settings/", {"do": "relink"})

    assert Client().get(link).status_code == 404
    assert Client().get(Group.objects.get().get_absolute_url()).status_code == 200


def test_a_group_passes_to_a_cohost_when_its_owner_deletes_their_account(team, owner, stranger):
    Group.objects.get().cohosts.add(stranger)

    personal_data.delete_account(user=owner)

    assert Group.objects.get().owner == stranger


@pytest.mark.slow
@pytest.mark.parametrize(("visibility", "cards"), [("private", 0), ("link", 12)])
def test_a_guest_who_comes_to_host_cannot_keep_a_private_deck_by_saving_a_group(
    gather, make_deck, stranger, visibility, cards
):
    people = host, guest, _ = gather(make_deck(12, visibility=visibility), draft="on")
    guest.client.force_login(stranger)
    host.move("crown:2")
    guest.post(host.room + "group/", {"name": "Mine"})
    guest.post(Group.objects.get().get_absolute_url() + "settings/", {"do": "add", "username": "owner"})

    meet_again(people, host=1)

    assert guest.look().all("#plan .chip")[0].text == f"{cards} cards"


def test_a_guest_who_comes_to_host_cannot_ban_the_owner_from_the_groups_room(team):
    owner, guest, _ = team
    owner.move("crown:2")
    assert "a stand-in cannot remove them" in guest.move("ban:1")

    owner.post(Group.objects.get().get_absolute_url() + "meet/", {})

    assert not owner.move("reclaim")


def test_a_group_whose_room_will_not_load_meets_in_one_new_room(gather, make_deck):
    ana = gather(make_deck(20), 1)[0]
    group = ana.post(f"{ana.room}group/", {"name": "Fridays"})["location"]
    models.Move.objects.all().delete()
    room = ana.post(f"{group}meet/", {})["location"]
    assert [row.get_absolute_url() for row in models.Room.objects.filter(closed_at=None)] == [room]
    assert room != ana.room


def test_a_group_is_renamed_though_its_room_closes_at_that_moment(gather, make_deck, monkeypatch):
    ana = gather(make_deck(20), 1)[0]
    group = ana.post(f"{ana.room}group/", {"name": "Fridays"})["location"]
    code = ana.room.split("/")[2]
    lifecycle.close(code)
    monkeypatch.setattr(groups, "open_room_code", lambda group: code)
    assert ana.post(f"{group}settings/", {"do": "rename", "name": "Mondays"}).status_code == 302
    assert models.Group.objects.get().name == "Mondays"


def standings_after(group, *games):
    """Store these games, each a list of (user or None, name, score), and return the rows of the standings."""
    for seats in games:
        game = models.Game.objects.create(key=new_key(), circle=group.circle, kind="number", ended_at=timezone.now())
        for number, (user, name, score) in enumerate(seats, 1):
            game.seats.create(number=number, user=user, name=name, score=score)
    page = Page(Client().get(group.get_absolute_url()).text)
    return [" ".join(" ".join(row.itertext()).split()) for row in page.all(".standings tbody tr")]


def test_an_account_and_a_guest_who_used_one_name_have_a_row_each(team, stranger):
    rows = standings_after(Group.objects.get(), [(stranger, "Sam", 5)], [(None, "sam", 3)], [(None, "Sam", 1)])
    assert rows == ["Sam 0 1 5", "Sam Guest 0 2 4"]


def test_an_account_has_one_row_under_its_latest_name_even_if_it_changed_it_during_a_game(team, stranger):
    games = [(stranger, "Sam", 5)], [(stranger, "Sammy", 1), (stranger, "Samuel", 2)]
    assert standings_after(Group.objects.get(), *games) == ["Samuel 0 2 8"]


@pytest.mark.slow
def test_someone_who_left_early_keeps_their_points_in_the_standings(gather, make_deck):
    people = gather(make_deck(30, kind="number"), count=4, scores="5 5 5 5")
    link = people[0].post(people[0].room + "group/", {"name": "Fridays"})["location"]
    scores = play(people, until=lambda page: page.phase == "reveal", avoid=["replace"]).scores
    leaver = max(people, key=lambda person: scores[person.name])
    assert not leaver.move("leave:")
    play([person for person in people if person is not leaver])

    rows = Page(Client().get(link).text).all(".standings tbody tr")
    assert {row[0].text_content(): int(row[3].text) for row in rows}[leaver.name] == scores[leaver.name] > 0


@pytest.mark.slow
def test_a_cohost_who_is_added_or_removed_while_seated_gains_or_loses_the_right_at_once(team, stranger):
    owner, guest, _ = team
    settings, code = Group.objects.get().get_absolute_url() + "settings/", owner.room.split("/")[2]
    guest.client.force_login(stranger)
    guest.look()

    owner.post(settings, {"do": "add", "username": "stranger"})
    assert gateway.get_state(code).party.member(2).cohost
    assert not guest.move("reclaim")
    assert not owner.move("reclaim")

    owner.post(settings, {"do": "remove", "username": "stranger"})
    assert not gateway.get_state(code).party.member(2).cohost
    assert guest.move("reclaim:")


@pytest.mark.slow
def test_friends_can_join_a_group_that_was_saved_from_practice(starters, host):
    host.room = host.post("/practise/", {})["location"]
    host.move("stop")
    link = host.post(host.room + "group/", {"name": "Fridays"})["location"]

    assert HttpPlayer(Client(), "Bo", host.room).join().look().phase == "over"
    assert not Page(Client().get(link).text).all(".standings")


def test_a_practice_room_that_was_stored_as_a_groups_opens_when_it_is_loaded(starters, host):
    host.room = host.post("/practise/", {})["location"]
    stored = gateway.get_state(host.room.split("/")[2])
    stored = replace(stored, party=replace(stored.party, group="Fridays"))
    models.Move.objects.filter(pk=models.Move.objects.latest("number").pk).update(snapshot=codec.dumps(stored))

    assert HttpPlayer(Client(), "Bo", host.room).join().look().phase


def test_a_group_passes_to_a_suspended_cohost_if_it_has_no_other(team, owner, make_user):
    Group.objects.get().cohosts.add(suspended := make_user("suspended", is_active=False))
    personal_data.delete_account(user=owner)
    assert Group.objects.get().owner == suspended
