"""Picking a character, and taking a game's picture away."""

import struct

from playwright.sync_api import expect

from tests.support import browsing
from tests.support.http_players import HttpPlayer

RECORD_DRAWING = """window.drawn = [];
for (const name of ["fillText", "drawImage"]) {
  const draw = CanvasRenderingContext2D.prototype[name];
  CanvasRenderingContext2D.prototype[name] = function (what, ...rest) {
    drawn.push(what.src?.split("/").pop() ?? what);
    draw.call(this, what, ...rest);
  };
}"""
SHARE_SHEET = """navigator.canShare = () => true;
navigator.share = async ({ files }) => { document.title = files[0].type; };"""


def test_a_guest_picks_a_character_and_finds_it_in_a_picture_to_save_or_send(server, new_page):
    server.add_user(name="painter")
    host = HttpPlayer.at(server, "Ana").sign_in("painter")
    room = host.host("in-your-head", timers="off")
    HttpPlayer.at(server, "<b>Cy</b>", room).join()
    page = new_page(browsing.PHONE)
    page.add_init_script(RECORD_DRAWING)
    page.goto(room)
    page.fill("[name=name]", "さくら🌸")
    page.press("[name=name]", "Enter")

    page.press("#characters summary", "Enter")
    page.get_by_role("button", name="Whale").press("Enter")
    expect(page.get_by_role("button", name="Whale", pressed=True)).to_be_focused()
    expect(page.get_by_role("button", name="Fox Taken")).to_be_disabled()
    browsing.assert_accessible(page)

    host.move("start")
    host.move("stop")
    page.get_by_role("link", name="Save a picture").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the picture").click()
    picture = download.value.path().read_bytes()
    assert (picture[1:4], *struct.unpack(">I", picture[16:20])) == (b"PNG", 1080)
    assert {"さくら🌸", "<b>Cy</b>", "whale.svg"} <= set(page.evaluate("drawn"))
    browsing.assert_accessible(page)

    page.add_init_script(SHARE_SHEET)
    page.reload()
    page.get_by_role("button", name="Send or save the picture").click()
    expect(page).to_have_title("image/png")


BREAK_LINES = """async () => {
  const { textBlock } = await import("/static/js/recap/canvas-text.js");
  const lines = [], title = Object.assign(document.createElement("h1"), { textContent: "同時優勝：ana、Gus" });
  const context = { measureText: (text) => ({ width: text.length }), fillText: (line) => lines.push(line) };
  textBlock(context, title, { width: 11, size: 10 }).draw(0, 0);
  return lines;
}"""


def test_a_japanese_line_in_the_picture_breaks_before_a_latin_name(server, new_page):
    page = new_page()
    page.goto(server.url)
    assert page.evaluate(BREAK_LINES) == ["同時優勝：ana、", "Gus"]
