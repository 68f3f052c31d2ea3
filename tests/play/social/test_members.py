"""Joining a group, leaving it, being removed, and claiming a guest's row."""

import io
import json
import pkgutil
import zipfile
from datetime import timedelta
from hashlib import blake2b
from importlib import import_module

from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import personal_data
from accounts.models import User
from play import migrations
from play.models import Claim, Group, Membership
from play.results import standings
from tests.support.http_players import Page
from tests.support.server import PASSWORD


def names(person, link):
    return [name.text for name in person.page(link).all(".people bdi")]


def member_id(person):
    return Membership.objects.get(user=person.user).pk


def rows(group):
    return {(row.name, bool(row.user)): row.games for row in standings.for_group(group)}


def test_a_group_made_without_playing_is_where_its_members_look_and_opens_a_room(ana, bo, deck):
    link = ana.post("/groups/new/", {"group_name": "Fridays", "deck": deck.slug})["location"]
    for _ in range(2):
        bo.post(link + "join/", {})

    assert names(bo, link) == ["Ana", "Bo"]
    for path in ("/", "/games/", "/groups/"):
        assert bo.page(path).all(f"a[href='{link}']"), path
    ana.room = ana.post(link + "meet/", {})["location"]
    assert "12 cards" in ana.look().says("#plan")


def test_a_new_group_needs_a_name(ana, deck):
    assert "Type something first" in ana.send("/groups/new/", group_name=" ", deck=deck.slug)
    assert not Group.objects.exists()


def test_only_members_see_who_the_members_are(cy, link):
    assert "2 members" in cy.page(link).says("main")
    assert names(cy, link) == []
    assert cy.client.get(link + "members/").status_code == 403


def test_members_keep_the_group_when_its_link_is_replaced_and_others_do_not(ana, bo, cy, group, link):
    ana.post(link + "settings/", {"do": "relink"})
    group.refresh_from_db()

    assert bo.client.get(f"/groups/{group.pk}/")["location"] == group.get_absolute_url() != link
    assert cy.client.get(f"/groups/{group.pk}/")["location"] == "/groups/"


def test_somebody_who_left_can_come_back(ana, bo, link):
    bo.post(link + "leave/", {})
    assert names(ana, link) == ["Ana"]
    bo.post(link + "join/", {})
    assert names(ana, link) == ["Ana", "Bo"]


def test_the_owner_can_leave_only_by_handing_the_group_to_a_cohost(ana, bo, link):
    assert "Make somebody a co-host first" in ana.send(link + "leave/")
    ana.post(link + "members/", {"do": "promote", "member": member_id(bo)})
    ana.post(link + "leave/", {})

    assert Group.objects.get().owner == bo.user
    assert ana.post(link + "meet/", {}).status_code == 403


def test_a_removed_member_is_out_of_the_group_and_its_room_until_they_are_let_back(
    ana, bo, link, django_capture_on_commit_callbacks
):
    bo.room = ana.post(link + "meet/", {})["location"]
    bo.join()
    with django_capture_on_commit_callbacks(execute=True):
        ana.post(link + "members/", {"do": "remove", "member": member_id(bo)})

    bo.post(link + "leave/", {})
    assert "removed you from this group" in bo.send(link + "join/")
    assert bo.room not in bo.client.get(link).text
    assert "removed you from this group" in bo.send(bo.room, name="Robert")
    assert names(ana, link) == ["Ana"]

    ana.post(link + "members/", {"do": "readmit", "member": member_id(bo)})
    bo.post(link + "join/", {})
    assert names(ana, link) == ["Ana", "Bo"]


def test_a_cohost_removes_neither_the_owner_nor_another_cohost(ana, bo, cy, link):
    cy.post(link + "join/", {})
    for person in (bo, cy):
        ana.post(link + "members/", {"do": "promote", "member": member_id(person)})
    for person in (ana, cy):
        assert "Only the owner can" in bo.send(link + "members/", do="remove", member=member_id(person))
    assert names(bo, link) == ["Ana", "Bo", "Cy"]


def test_a_stored_groups_hosts_become_its_members(ana, cy, group):
    group.cohosts.add(cy.user)
    Membership.objects.all().delete()
    migration = next(it.name for it in pkgutil.iter_modules(migrations.__path__) if "hosts_become" in it.name)

    import_module(f"play.migrations.{migration}").add_hosts(apps, None)

    assert {it.user for it in group.memberships.all()} == {ana.user, cy.user}


def test_a_guest_who_signs_in_where_they_played_takes_only_their_own_row(group, played):
    guest = Client()
    guest.cookies["parlour_device"] = "secret"
    game = played("Di", "Ed", circle=group.circle)
    game.seats.filter(name="Di").update(device=blake2b(b"secret", digest_size=10).hexdigest())

    guest.post("/accounts/signup/", {"username": "diana", "password1": PASSWORD, "password2": PASSWORD})

    assert rows(group) == {("Di", True): 1, ("Ed", False): 1}


def test_a_row_from_another_phone_is_claimed_once_a_host_agrees_and_can_be_given_back(ana, bo, group, link, played):
    game = played("Bobby", ana, circle=group.circle)
    played(bo, ana, circle=group.circle)
    for _ in range(2):
        bo.post(link + "claim/", {"do": "ask", "name": "bobby"})
    answer = {"claim": Claim.objects.get().pk}

    assert bo.post(link + "claim/", answer | {"do": "approve"}).status_code == 403
    assert rows(group)["Bobby", False] == 1
    assert len(ana.notices) == 1

    assert "The rows are merged." in ana.send(link + "claim/", **answer | {"do": "approve"})
    assert rows(group) == {("Ana", True): 2, ("Bo", True): 2}
    assert ana.notices == []
    assert bo.client.get(game.get_absolute_url()).status_code == 403

    played("Bobby", ana, circle=group.circle)
    assert rows(group)["Bobby", False] == 1
    ana.post(link + "claim/", answer | {"do": "drop"})
    assert rows(group)["Bobby", False] == 2


def test_nobody_claims_an_accounts_row_or_that_of_a_guest_they_played_against(ana, bo, group, link, played):
    played("Di", bo, circle=group.circle)
    played(ana, circle=group.circle)
    for name in ("Di", "Ana"):
        assert "belongs to somebody else" in bo.send(link + "claim/", do="ask", name=name)
    assert not Claim.objects.exists()


def test_of_two_claims_to_one_row_only_one_can_be_approved(ana, bo, cy, group, link, played):
    played("Di", circle=group.circle)
    cy.post(link + "join/", {})
    for person in (bo, cy):
        person.post(link + "claim/", {"do": "ask", "name": "Di"})
    first, second = Claim.objects.order_by("pk")

    ana.post(link + "claim/", {"do": "approve", "claim": first.pk})

    assert "belongs to somebody else" in ana.send(link + "claim/", do="approve", claim=second.pk)


def test_pages_and_actions_run_as_many_queries_for_30_members_as_for_2(ana, group, link, played):
    def count(day):
        with CaptureQueriesContext(connection) as queries:
            ana.post(link + "evening/", {"day": timezone.localdate() + timedelta(day), "at": "20:00", "zone": "UTC"})
            for path in (link, link + "members/", link + "invite/", "/groups/"):
                assert ana.client.get(path).status_code == 200
        return len(queries)

    played(ana, "Di", circle=group.circle)
    count(2)
    few = count(3)
    for user in User.objects.bulk_create(User(username=f"member{n}") for n in range(28)):
        group.memberships.create(user=user)
        played(ana, circle=group.circle).seats.create(number=2, name=user.username, user=user)

    assert count(4) == few


def test_a_membership_is_downloaded_and_an_owners_group_passes_to_a_member(ana, bo, link):
    with zipfile.ZipFile(io.BytesIO(personal_data.build_archive(bo.user))) as archive:
        assert [it["group"] for it in json.loads(archive.read("memberships.json"))] == ["Fridays"]

    personal_data.delete_account(user=ana.user)

    assert Group.objects.get().owner == bo.user
    assert "1 member" in Page(Client().get(link).text).says("main")


def test_being_made_a_cohost_unasked_puts_nothing_on_the_home_page(ana, cy, link):
    ana.post(link + "settings/", {"do": "add", "username": cy.user.username})
    assert not cy.page("/").all(f"a[href='{link}']")
    assert cy.page("/groups/").all(f"a[href='{link}']")
