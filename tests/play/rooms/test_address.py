"""Choosing which of the computer's addresses a room hands out."""

import io

import pytest
from django.test import Client

from play.rooms.addresses import make_qr
from tests.support.http_players import HttpPlayer, Page

VIRTUAL, WIFI = "http://192.168.56.1:8000", "http://192.168.1.20:8000"


@pytest.fixture
def people(settings, gather, make_deck):
    settings.PARLOUR_LAN_URLS = [VIRTUAL, WIFI]
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "localhost"]
    return gather(make_deck(20))


def shows_qr_code_of(person, address):
    image = io.BytesIO()
    make_qr(address).save(image, kind="svg", omitsize=True, border=3, light="#fffdf8")
    return person.client.get(f"{person.room}qr.svg", headers={"Host": "localhost"}).content == image.getvalue()


def test_the_chosen_address_is_in_every_lobby_and_on_a_shared_screen(people):
    host, guest, _ = people
    assert [link.get("href") for link in host.look().all("a[href='address/']")] == ["address/"]
    assert [button.get("value") for button in host.look("address/").all("[name=site]")] == [VIRTUAL, WIFI]
    before = guest.look().all(".invite img")[0].get("src")

    host.post(f"{host.room}address/", {"site": WIFI})

    assert guest.look().says(".address") == f"192.168.1.20:8000{host.room}"
    assert guest.look().all(".invite img")[0].get("src") != before
    assert shows_qr_code_of(HttpPlayer(Client(), "TV", host.room), WIFI + host.room)


def test_the_choice_holds_for_the_hosts_next_room(people, make_deck):
    host = people[0]
    host.post(f"{host.room}address/", {"site": WIFI})
    room = host.host(make_deck(20).slug)
    assert host.look().says(".address") == f"192.168.1.20:8000{room}"


def test_the_qr_code_leaves_an_address_that_the_computer_has_lost(people, settings):
    host = people[0]
    host.post(f"{host.room}address/", {"site": WIFI})
    settings.PARLOUR_LAN_URLS = ["http://10.0.0.5:8000"]
    assert shows_qr_code_of(host, f"http://10.0.0.5:8000{host.room}")


def test_only_the_host_chooses_and_only_among_this_computers_addresses(people):
    host, guest, _ = people
    address = host.look().says(".address")
    assert guest.look().all("a[href='address/']") == []
    assert guest.post(f"{host.room}address/", {"site": WIFI}).status_code == 403
    assert "does not have that address" in Page(host.post(f"{host.room}address/", {"site": "http://x"}).text).text
    assert host.look().says(".address") == address
