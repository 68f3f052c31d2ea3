"""The page for choosing what to report from a table: the room, or a card that the reporter can read."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from play import devices
from play.live.hub import hub
from play.pools import Pool
from play.rendering.template_cache import is_alike
from play.rooms import gateway
from play.rules.base import STRUCK, CardFace
from play.rules.room.view import Viewer
from play.views.decorators import room_page
from play.wordings import Wording, preferred_languages


def wordings_in(part: object, pool: Pool) -> Iterator[Wording]:
    """Yield every card side in a page part, at any depth, as the page words it."""
    if isinstance(part, CardFace):
        yield pool[part].wording(pool.language)
    elif isinstance(part, tuple):
        hints = getattr(type(part), "__annotations__", {}).values()
        for inner, hint in zip_longest(part, hints):
            yield from wordings_in(inner, pool.read_alike([it.face for it in inner]) if is_alike(hint) else pool)


async def visible_sides(code: str, viewer: Viewer, languages: Sequence[str]) -> list[Wording] | None:
    live = (await gateway.get_scheduler(code)).live
    page_parts = live.room_views.of(viewer)
    sides = wordings_in(page_parts, live.shown_pool.read_in(languages))
    # The form for a report quotes its card, so a struck one is not offered.
    return page_parts and list({side.key: side for side in sides if side.text != STRUCK}.values())


@require_safe
@room_page
def choose(request: HttpRequest, code: str) -> HttpResponse:
    viewer = Viewer(devices.identify(request))
    if (sides := hub.call(visible_sides, code, viewer, preferred_languages(request))) is None:
        return redirect("play:table", code)
    return render(request, "play/rooms/report.html", {"code": code, "sides": sides})
