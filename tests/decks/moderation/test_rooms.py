from datetime import timedelta

import pytest
from django.utils import timezone

from decks.models.moderation import Decision, Report
from decks.moderation import personal_data
from decks.pack import Side
from play.models import Pool, Room
from tests.support.http_players import HttpPlayer

pytestmark = pytest.mark.django_db

SIDE = Side("Extended question 7?")


@pytest.fixture
def deck(make_deck):
    return make_deck(20)


@pytest.fixture
def people(deck, client_of, owner, stranger):
    """Clients for the host, a signed-in player and a guest."""
    host = HttpPlayer(client_of(owner), "Ana")
    room = host.host(deck.slug, sides="mixed")
    return host, HttpPlayer(client_of(stranger), "Bo", room).join(), HttpPlayer(client_of(), "Cy", room).join()


@pytest.fixture
def code(people):
    return Room.objects.get().code


@pytest.mark.slow
def test_a_guest_reports_a_room_with_its_chat_and_a_moderator_closes_it(
    people, code, report, decide, desk, owner, django_capture_on_commit_callbacks
):
    host, other, guest = people
    other.move("say", "Something nasty")
    case = report(room=code.lower(), by=guest.client)
    other.move("say", "Something later")
    page = desk.get(case.get_absolute_url()).text
    assert "Something nasty" in page
    assert "Something later" not in page

    with django_capture_on_commit_callbacks(execute=True):
        decision = decide(case, "close_room", "Abuse in the chat.")

    assert host.client.get(host.room).status_code == 404
    assert "Abuse in the chat." in str(owner.notices.first())
    assert "cannot be opened again" in desk.post(decision.get_absolute_url(), {"undo": "1", "reason": "Oops."}).text
    assert Decision.objects.get().undone_at is None


def test_only_those_in_a_room_can_report_it(code, client):
    assert client.post(f"/report/?room={code}", {"ground": "spam"}).status_code == 404


def test_a_late_decision_does_not_close_another_room_that_has_the_code(people, code, report, desk):
    case = report(room=code, by=people[2].client)
    Room.objects.all().delete()
    Room.objects.create(code=code, pk=10**6)
    assert desk.post(case.get_absolute_url(), {"turn": 0, "action": "close_room", "reason": "Late."}).status_code == 400


def test_a_moderator_can_suspend_whoever_spoke_rather_than_the_host(
    people, code, report, decide, django_capture_on_commit_callbacks
):
    people[1].move("say", "Something nasty")
    with django_capture_on_commit_callbacks(execute=True):
        decision = decide(report(room=code, by=people[2].client), "suspend", person="stranger")
    assert (decision.person.username, decision.person.is_active) == ("stranger", False)
    assert not Room.objects.get().members.filter(user=decision.person).exists()


@pytest.mark.slow
def test_a_card_reported_from_a_game_gives_away_no_deck_and_is_in_no_new_game(people, code, deck, report, decide):
    host, _other, guest = people
    form = guest.client.get("/report/", {"room": code, "side": SIDE.key}).text
    assert SIDE.text in form
    assert deck.slug not in form
    assert "Standard question 7?" not in form

    decision = decide(report(room=code, side=SIDE.key, by=guest.client), "card_down")

    assert [ruling.key for ruling in decision.rulings.all()] == [SIDE.key]
    assert not host.move("start")
    assert "Extended question 8?" in Pool.objects.get().cards
    assert "question 7?" not in Pool.objects.get().cards


@pytest.mark.slow
def test_a_room_that_is_already_open_cannot_start_a_deck_that_is_taken_down(people, deck, report, decide):
    decide(report(deck=deck.slug), "deck_down", copies="")
    assert people[0].move("start")
    assert people[0].look().phase == "lobby"


def test_a_rooms_chat_is_erased_90_days_after_the_answer(people, code, report, decide):
    decide(report(room=code, by=people[2].client), "dismiss")
    kept = []
    for days in (89, 91):
        Decision.objects.update(made_at=timezone.now() - timedelta(days=days))
        personal_data.delete_expired()
        kept.append(Report.objects.get().room is not None)
    assert kept == [True, False]


def test_a_card_reported_from_a_game_is_filed_under_the_deck_that_dealt_it(deck, make_deck, client_of, owner, report):
    host = HttpPlayer(client_of(owner), "Ana")
    room = host.host([deck.slug, make_deck(20).slug], sides="mixed")
    for name in ("Bo", "Cy"):
        HttpPlayer(client_of(), name, room).join()
    assert not host.move("start")
    assert report(room=Room.objects.get().code, side=SIDE.key, by=host.client).deck == deck
