"""Invitations, blocks, rematches and the record of two people."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import personal_data
from play.models import Game, Invite, Rematch, Room, RoundResult
from play.results import seats
from play.rooms import gateway, groups, lifecycle
from play.social import invitations
from play.social import personal_data as social_data


@pytest.fixture
def game(ana, bo, played):
    return played(ana, bo, "Di")


@pytest.fixture
def invite(ana, deck, game, run_jobs):
    """Returns a function by which Ana invites Bo to a new room, and returns what she is then shown."""

    def send():
        room = ana.host(deck.slug)
        page = ana.send(room + "invite/", seat=game.seats.get(number=2).pk)
        run_jobs()
        return page

    return send


def offered(person, path):
    return [name.text for name in person.page(path).all(".picks bdi")]


def test_an_invitation_says_when_the_game_is_by_turns(ana, bo, deck, game):
    ana.post(ana.host(deck.slug, pace="1d") + "invite/", {"seat": game.seats.get(number=2).pk})
    assert "Ana invites you to a game by turns." in bo.page("/").says("main")


def test_an_invitation_leads_to_the_room_and_is_sent_once(ana, bo, game, invite, run_jobs):
    assert "Invited" in invite()
    assert ana.look().all(f"a[href='{ana.room}invite/']")
    assert bo.notices == ["Ana invites you to a game."]
    assert bo.page("/").all(f"a[href='{ana.room}']")

    bo.post("/invitations/", {"do": "decline", "invite": Invite.objects.get().pk})
    ana.post(ana.room + "invite/", {"seat": game.seats.get(number=2).pk})
    run_jobs()
    assert bo.notices == []


@pytest.mark.slow
@pytest.mark.parametrize("end", ["joined", "closed", "sender deleted"])
def test_an_invitation_goes_stale(ana, bo, invite, end):
    invite()
    if end == "joined":
        bo.room = ana.room
        bo.join()
    elif end == "closed":
        lifecycle.close(ana.room.split("/")[2])
    else:
        personal_data.delete_account(user=ana.user)

    assert bo.notices == []
    assert "No invitation is waiting" in bo.page("/invitations/").says("main")


def test_only_people_played_with_can_be_invited_and_no_username_is_shown(ana, bo, cy, deck, game, played, run_jobs):
    elsewhere, withdrawn = played(cy, bo).seats.get(number=1), played(cy, ana).seats.get(number=1)
    seats.anonymize(seat=withdrawn)
    room = ana.host(deck.slug)

    assert offered(ana, room + "invite/") == ["Bo"]
    assert "bo-login" not in ana.client.get(room + "invite/").text
    answers = {ana.send(room + "invite/", seat=seat) for seat in (elsewhere.pk, withdrawn.pk, 10**17, "²")}
    assert len(answers) == 1
    assert not Invite.objects.exists()


@pytest.mark.parametrize("how", ["block", "nobody", "groups"])
@pytest.mark.slow
def test_somebody_who_wants_no_invitation_gets_none_and_the_sender_cannot_tell(ana, bo, game, invite, how):
    usual = invite()
    lifecycle.close(ana.room.split("/")[2])
    if how == "block":
        bo.post(f"/games/{game.pk}/with/1/", {"block": "on"})
    else:
        bo.post("/invitations/", {"do": "allow", "senders": how})

    assert invite() == usual
    assert bo.notices == []
    assert not bo.page("/").all(f"a[href='{ana.room}']")
    (sent,) = social_data.download(ana.user)["invitations_to_play"]["sent"]
    assert sent.keys() == {"to", "sent_at"}


def test_blocking_takes_an_invitation_away_and_can_be_undone(bo, invite):
    invite()
    bo.post("/invitations/", {"do": "block", "invite": Invite.objects.get().pk})
    assert bo.notices == []
    assert social_data.download(bo.user)["invitations_to_play"]["blocked"] == ["Ana"]

    bo.post("/invitations/", {"do": "unblock", "block": bo.page("/invitations/").all("[name=block]")[0].value})
    invite()
    assert len(bo.notices) == 1


def test_a_whole_group_is_invited_by_its_members_only(ana, bo, cy, deck, group, run_jobs):
    ana.post("/invitations/", {"do": "allow", "senders": "groups"})
    for person in (cy, bo):
        person.post(person.host(deck.slug) + "invite/", {"group": group.pk})
    run_jobs()
    assert (ana.notices, bo.notices) == (["Bo invites you to a game."], [])


def test_the_call_to_a_groups_room_ends_for_whoever_joins_it_or_is_removed(ana, bo, cy, group, link, run_jobs):
    cy.post(link + "join/", {})
    bo.room = ana.post(link + "meet/", {})["location"]
    ana.post(bo.room + "invite/", {"group": group.pk})
    run_jobs()
    assert len(bo.notices) == len(cy.notices) == 2

    bo.join()
    ana.post(link + "members/", {"do": "remove", "member": group.memberships.get(user=cy.user).pk})
    assert bo.notices == cy.notices == []
    assert not cy.page("/").all(f"a[href='{bo.room}']")


def test_invitations_are_rate_limited(bo, invite, settings):
    settings.PARLOUR_RATE_LIMITS, settings.PARLOUR_RATES = True, settings.PARLOUR_RATES | {"invitations": "1/day"}
    invite()
    assert "many invitations and notices" in invite()
    assert len(bo.notices) == 1


def test_an_invitation_to_a_group_ends_on_joining_or_with_the_link(ana, cy, account, link, played, run_jobs):
    di = account("Di")
    ana.post(link + "invite/", {"seat": [seat.pk for seat in played(cy, di, ana).seats.all()]})
    run_jobs()
    assert cy.notices == di.notices == ["Ana invites you to join “Fridays”."]

    cy.post(link + "join/", {})
    assert (len(cy.notices), len(di.notices)) == (0, 1)
    ana.post(link + "settings/", {"do": "relink"})
    assert di.notices == []
    assert not di.page("/invitations/").all("a[href^='/g/']")


@pytest.fixture
def finished(ana, bo, cy, deck):
    """A game that Ana hosted for Bo and Cy, whose room is still open."""
    bo.room = cy.room = ana.host(deck.slug, timers="off", audience="class")
    bo.join()
    cy.join()
    assert not ana.move("start")
    assert not ana.move("stop")
    return Game.objects.get()


@pytest.mark.slow
def test_a_rematch_asked_for_twice_and_by_two_is_one_room_with_the_same_settings(
    ana, bo, cy, account, finished, run_jobs
):
    lifecycle.close(finished.room.code)
    path = finished.get_absolute_url()
    assert "Offer a rematch" in bo.page(path).says("main")
    assert account("Ed").post(path + "rematch/", {}).status_code == 404

    (room,) = {person.post(path + "rematch/", {})["location"] for person in (bo, bo, cy)}
    run_jobs()

    again = Room.objects.get(closed_at=None)
    party = gateway.get_state(again.code).party
    assert (again.get_absolute_url(), again.circle) == (room, finished.circle)
    assert (party.setup.timers, party.setup.supply.cards, party.classroom) == ("off", 12, True)
    assert ana.notices == cy.notices == ["Bo offers a rematch."]
    assert ana.page(path).all(f"a[href='{room}']")


def test_a_rematch_saved_as_a_group_shows_no_game_that_its_host_was_not_in(ana, bo, game, played):
    played(ana, "Stranger", circle=game.circle)
    room = bo.post(game.get_absolute_url() + "rematch/", {})["location"]
    group = groups.create_from_room(party=gateway.get_state(room.split("/")[2]).party, owner=bo.user, name="Mine")
    assert "Stranger" not in bo.page(group.get_absolute_url()).text


@pytest.mark.slow
def test_a_host_whose_room_is_still_open_has_the_rematch_there(ana, bo, finished, run_jobs):
    bo.move("leave")
    assert ana.post(finished.get_absolute_url() + "rematch/", {})["location"] == ana.room
    run_jobs()
    assert (ana.look().phase, Room.objects.count()) == ("lobby", 1)
    assert bo.notices == ["Ana offers a rematch."]


@pytest.mark.slow
def test_a_rematch_lends_nobody_the_hosts_private_deck(bo, cy, host, make_deck):
    bo.room = cy.room = host.host(make_deck(12, kind="number", visibility="private").slug)
    bo.join()
    cy.join()
    host.move("start")
    host.move("stop")

    bo.room = bo.post(Game.objects.get().get_absolute_url() + "rematch/", {})["location"]

    assert "0 cards" in bo.look().says("#plan")


@pytest.mark.slow
def test_a_shared_recap_does_not_lead_strangers_to_the_rematch(bo, client, finished):
    Game.objects.update(shared=True)
    bo.post(finished.get_absolute_url() + "rematch/", {})
    assert Rematch.objects.get().room.code not in client.get(finished.get_absolute_url()).text


def test_a_name_in_my_games_leads_to_our_record_without_games_they_withdrew_from(ana, bo, cy, played):
    game = played(ana, bo, cy, kind="personal")
    guesses = [{"seat": 1, "right": True}, {"seat": 3, "right": False}]
    for number, (chair, target, guessed) in enumerate([(3, 2, guesses), (2, 1, []), (1, 2, [])], 1):
        data = {"chair": chair, "target": target, "outcome": "found" if guessed else "lost", "guesses": guessed}
        RoundResult.objects.create(game=game, number=number, data=data)
    played(bo, ana)
    played(bo, cy)
    hidden = played(bo, ana)
    seats.anonymize(seat=hidden.seats.get(number=1))

    path = next(a.get("href") for a in ana.page("/games/").all(".company a") if a.text_content() == "Bo")
    page = ana.page(path)

    assert page.says(".versus") == "You and Bo 2 games together 1 Your wins 1 Their wins"
    assert re.findall(r"\d of \d", page.says(".reading")) == ["1 of 2", "0 of 1"]
    assert "bo-login" not in page.text
    assert hidden.pk not in page.text
    assert ana.client.get(f"/games/{hidden.pk}/with/1/").status_code == 404
    assert cy.client.get(path).status_code == 404


def test_an_invitation_to_a_group_lasts_30_days(ana, cy, link, played, run_jobs, time_machine):
    ana.post(link + "invite/", {"seat": played(cy, ana).seats.get(number=1).pk})
    run_jobs()
    for days, left in ((29, 1), (2, 0)):
        time_machine.move_to(timezone.now() + timedelta(days))
        invitations.delete_expired()
        assert (Invite.objects.count(), len(cy.notices)) == (left, left)


def test_no_page_of_a_member_and_no_sweep_reads_every_waiting_room_or_its_invitations(bo, link):
    with CaptureQueriesContext(connection) as queries:
        bo.page("/")
        bo.page(link)
        invitations.delete_expired()
    with connection.cursor() as cursor:
        plans = []
        for query in queries.captured_queries:
            if connection.vendor == "sqlite" and re.search("play_room|play_invite", query["sql"]):
                plans += [row[-1] for row in cursor.execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall()]
    assert [plan for plan in plans if re.search(r"SCAN play_(room|invite)|\(closed_at=\?\)", plan)] == []
