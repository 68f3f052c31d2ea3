"""Practising against computer players."""

import pytest
from django.test import Client

from tests.support.http_players import HttpPlayer


@pytest.mark.slow
def test_practice_is_no_way_to_host_others_without_an_account(starters):
    alone = HttpPlayer(Client(), "Newcomer")
    alone.room = alone.post("/practise/", {}).headers["location"]
    assert not alone.move("stop")
    assert not alone.move("again")

    page = alone.look()
    assert alone.room.split("/")[2] not in page.says()
    assert not {form.verb for form in page.forms("#table")} & {"lock", "hide", "companion"}
    assert alone.move("lock::off")
    assert alone.move("companion:", "Gran")
    assert Client().post(alone.room, {"name": "Bo"}).status_code == 403
    assert Client().get(alone.room + "screen/").status_code == 403
    assert "no computer players" in alone.post(alone.room + "setup/", {"deck": "in-your-head"}).text
    assert not alone.move("start")
