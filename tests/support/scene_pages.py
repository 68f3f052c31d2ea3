"""Shows scenes in a browser. The page and its scripts are real, and the test is the socket."""

from tests.support.table_scenes import CODE, TV

SOCKET = """window.WebSocket = class {
  static OPEN = 1;
  readyState = 1;
  constructor() { window.socket = this; }
  send() { this.onmessage({ data: "" }); }
  close() {}
}"""

# All in one call, so that the browser lays each scene out and need paint none.
TOUR = """async (messages) => {
  const found = {};
  for (const [name, data] of messages) {
    await socket.onmessage({ data });
    const { phase } = document.getElementById("status").dataset;
    const faults = data.includes(`data-phase="${phase}"`) ? await (CHECK)() : ["it was not shown"];
    if (faults.length) found[name] = faults;
  }
  return found;
}"""


def open_scene(new_page, scene, seat, size, **options):
    page = new_page({"viewport": {"width": size[0], "height": size[1]}}, **options)
    html = scene.page(seat)
    page.route(f"**/r/{CODE}/", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.add_init_script(SOCKET)
    page.goto(f"/r/{CODE}/")
    return page


def message(scene, seat, language="en"):
    return "".join(scene.regions(seat, language).values())


def tour_scenes(new_page, shown, size, check, *, screen=False, before=""):
    page = open_scene(new_page, shown[0], TV if screen else 1, size)
    page.evaluate(before)
    return tour_page(page, shown, check, screen=screen)


def tour_page(page, shown, check, *, screen=False, language="en"):
    """Shows each scene in turn, and returns the faults that a script finds."""
    page.evaluate("(language) => { document.documentElement.lang = language }", language)
    messages = [
        (f"{scene.name}, seat {seat}", message(scene, seat, language))
        for scene in shown
        for seat in ([TV] if screen else scene.seats)
    ]
    return page.evaluate(TOUR.replace("CHECK", check), messages)
