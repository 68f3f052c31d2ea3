"""A teacher with a projector and three pupils, in Chromium."""

from playwright.sync_api import expect

from tests.support.browser_players import HEAD, button, join_room, new_host, play, take_over
from tests.support.browsing import PHONE, assert_accessible
from tests.support.http_players import HttpPlayer


def test_a_teacher_keeps_rude_text_off_the_projector(new_page, server):
    host = new_host(server)
    room = host.host(HEAD, audience="class", watch="on", rounds=1, timers="off", share_ties="on")
    teacher, projector, kofi = take_over(new_page(PHONE), host), new_page(), new_page(PHONE)
    projector.goto(room + "screen/")
    kofi.goto(room)
    kofi.get_by_label("What do your friends call you?").fill("Sh1thead")
    kofi.keyboard.press("Enter")
    expect(kofi.get_by_text("does not allow that name")).to_be_visible()
    join_room(kofi, room, "Kofi")
    pia, sam = (HttpPlayer.at(server, name, room).join() for name in ("Pia", "Mr Smelly"))

    teacher.locator("#pad").get_by_text("Mr Smelly").tap()
    button(teacher, "Strike this name").tap()
    expect(projector.locator("#pad")).to_contain_text("#4")
    expect(projector.locator("#table")).not_to_contain_text("Smelly")

    teacher.get_by_text("Host tools").tap()
    button(teacher, "Approve typed answers first").tap()
    expect(button(teacher, "Stop approving answers")).to_be_visible()
    assert host.move("start") == ""
    teacher.reload()
    assert pia.move("ask") == ""
    box = kofi.get_by_label("Your answer")
    box.fill("f u c k")
    box.press("Enter")
    expect(kofi.locator("#reply")).to_contain_text("word filter stopped that")
    expect(box).to_have_value("f u c k")
    box.fill("Bogeys")
    box.press("Enter")
    expect(teacher.locator("#turn")).to_contain_text("Bogeys")
    expect(projector.locator("#status")).to_contain_text("The host is reading Kofi’s answer")
    expect(projector.locator("#table")).not_to_contain_text("Bogeys")
    assert_accessible(teacher)
    button(teacher, "Send it back").tap()
    expect(kofi.locator("#turn")).to_contain_text("has sent this back")
    box.fill("Pia’s zorgle")
    box.press("Enter")
    button(teacher, "Show it").tap()
    expect(projector.locator("#moment")).to_contain_text("Pia’s zorgle")

    teacher.locator("#moment").get_by_text("Pia’s zorgle").tap()
    button(teacher, "Strike this text").tap()
    for page in (projector, kofi, teacher):
        expect(page.locator("#table")).not_to_contain_text("zorgle")

    assert host.move("approvals") == ""
    play([kofi, pia, sam])
    teacher.get_by_role("link", name="See the recap").tap()
    teacher.locator("header.hero [data-name='Pia'] bdi").tap()
    button(teacher, "Strike this name").tap()
    expect(teacher.get_by_text("That is struck")).to_be_visible()
    for page in (projector, teacher):
        expect(page.locator("main")).not_to_contain_text("Pia")
    teacher.get_by_role("link", name="Strike a text").tap()
    teacher.locator(".strikable summary").first.tap()
    assert_accessible(teacher)
