"""A recap's page, on a phone."""

from tests.support import browsing
from tests.support.http_players import HttpPlayer, play

CUT = "numbers => numbers.filter((number) => number.scrollWidth > number.clientWidth).map((number) => number.innerText)"


def test_a_recap_shows_large_numbers_whole(server, new_page):
    server.add_user(name="counter")
    host = HttpPlayer.at(server, "Ana").sign_in("counter")
    room = host.host("by-the-numbers", rounds=1, timers="off")
    people = [host, *(HttpPlayer.at(server, name, room).join() for name in ("Bo", "Cy", "Di"))]
    host.move("start")
    for person in people:
        for form in person.look().forms():
            if form.typed == "number":
                person.move(form, "999999999999.99")
    recap = play(people).all("a.recap")[0].get("href")

    page = new_page(browsing.PHONE)
    browsing.sign_in(page, "counter")
    page.goto(recap)

    numbers = page.locator(".written b")
    assert numbers.all_inner_texts() == ["999,999,999,999.99"] * 3
    assert numbers.evaluate_all(CUT) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390
