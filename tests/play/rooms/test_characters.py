import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts import personal_data
from play.models import FavouriteCharacter, Seat
from play.results import favourite_characters
from tests.support.http_players import HttpPlayer, Page


@pytest.fixture
def deck(make_deck):
    return make_deck(20)


def faces(person):
    rows = person.look().all("#pad [data-name]")
    return {row.get("data-name"): row.cssselect(".face")[0].get("class").removeprefix("face is-") for row in rows}


def test_a_pick_is_made_outside_the_turn_and_everyone_sees_it(gather, deck):
    ana, bo, _ = gather(deck)
    offered = {it.text_content(): it.get("value") for it in bo.look().all("#characters form [name=move]")}

    assert "Fox" not in offered
    assert not bo.look().forms("#turn")
    assert bo.move(offered["Crab"]) == ""
    assert faces(ana) == {"Ana": "fox", "Bo": "crab", "Cy": "owl"}
    assert bo.look().says("#characters [aria-pressed=true]") == "Crab"


def test_the_next_room_remembers_a_guest_and_an_account(gather, deck, host):
    ana, bo, _ = gather(deck)
    ana.move("character:1:whale")
    bo.move("character:2:crab")

    bo.room = host.host(deck.slug)

    assert faces(bo.join()) == {"Ana": "whale", "Bo": "crab"}


def test_somebody_on_a_shared_phone_does_not_change_its_owners_pick(gather, deck):
    _, bo = gather(deck, 2)
    bo.move("character:2:crab")
    bo.move("companion:2", "Cy")

    assert bo.move("character:3:bee") == ""
    assert list(FavouriteCharacter.objects.values_list("character", flat=True)) == ["crab"]


def test_the_profiles_pick_is_used_when_free_and_is_kept_when_not(gather, deck, stranger):
    client = Client()
    client.force_login(stranger)
    client.post("/character/", {"character": "fox"})
    refusal = client.post("/character/", {"character": "robot"}, follow=True)
    (ana,) = gather(deck, 1)

    assert "There is no such character" in refusal.text
    assert faces(HttpPlayer(client, "Bo", ana.room).join()) == {"Ana": "fox", "Bo": "frog"}
    assert Page(client.get(reverse("accounts:profile")).text).says(".character-grid [aria-pressed=true]") == "Fox"


def test_a_guests_pick_moves_to_their_account_and_goes_with_it(gather, deck, stranger):
    _, bo = gather(deck, 2)
    bo.move("character:2:crab")
    bo.sign_in(stranger.username)

    archive = zipfile.ZipFile(io.BytesIO(personal_data.build_archive(stranger)))
    assert json.loads(archive.read("character.json")) == {"picked": "crab"}
    personal_data.delete_account(user=stranger)
    assert not FavouriteCharacter.objects.exists()


@pytest.mark.slow
def test_a_character_reaches_the_recap_and_the_next_room_until_the_name_is_withdrawn(gather, deck, host):
    ana, bo, _ = gather(deck)
    ana.move("start")
    ana.move("stop:1")
    recap = ana.look().all("a.recap")[0].get("href")
    assert Page(ana.client.get(recap).text).all("[data-name=Bo] .is-frog")
    elsewhere = HttpPlayer(host.client, "Ana").host(deck.slug)
    HttpPlayer(Client(), "Di", elsewhere).join().move("character:2:bee")
    assert faces(HttpPlayer(bo.client, "Bo", elsewhere).join())["Bo"] == "frog"

    bo.client.post(f"{recap}withdraw/", {"seat": 2})

    assert Seat.objects.get(number=2).character == ""
    for page in (ana.look(), Page(ana.client.get(recap).text)):
        assert page.all(".is-anonymous")
        assert not page.all("#story .is-frog, #pad .is-frog, .finish .is-frog")


def test_old_picks_are_forgotten_for_guests_only(owner):
    FavouriteCharacter.objects.create(user=owner, character="fox")
    FavouriteCharacter.objects.create(device="old", character="owl")
    FavouriteCharacter.objects.update(picked_at=timezone.now() - timedelta(days=91))
    FavouriteCharacter.objects.create(device="new", character="bee")

    favourite_characters.sweep()

    assert {row.character for row in FavouriteCharacter.objects.all()} == {"fox", "bee"}
