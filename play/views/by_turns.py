"""What a table's page adds for a game by turns: the reveals that its reader missed, and deadlines in their zone."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.views.decorators.http import require_GET

from accounts import adult, notices
from accounts.models import NoticeKind
from accounts.request_types import HtmxRequest
from play import devices, models
from play.live import turn_notices
from play.rendering import local_times
from play.results import missed_rounds, seats
from play.rooms import gateway
from play.rules.room.state import Room
from play.rules.room.turns_view import Missed, summary
from play.rules.room.view import RoomViews, Viewer
from play.views.decorators import room_page
from play.wordings import preferred_languages


@require_GET
@room_page
def missed(request: HtmxRequest, code: str) -> HttpResponse:
    """The content of the region `missed`, which an open page fetches when a round ends."""
    if not request.htmx:
        return redirect("play:table", code)
    return HttpResponse(render_missed(request, gateway.get_state(code), Viewer(devices.identify(request))))


def render_missed(request: HttpRequest, room: Room, viewer: Viewer) -> str:
    """The viewer's own view says which rounds they are shown, so somebody who may not see the table gets none."""
    views = RoomViews(room)
    if not ((page_parts := views.of(viewer)) and isinstance(part := page_parts[1].missed, Missed)):
        return ""
    table, numbers = room.tables[views.table_shown_to(viewer) - 1], range(part.first, part.last + 1)
    rounds = missed_rounds.build(
        room.party, table, numbers, adult=adult.sees_black(request), languages=preferred_languages(request)
    )
    context = {"missed": part, "rounds": rounds, "game": {"kind": room.party.setup.kind}, "over": table.over}
    return render_to_string("play/rooms/turns/missed.html", context, request)


def complete_regions(request: HttpRequest, room: Room, viewer: Viewer, regions: dict[str, str]) -> dict[str, str]:
    """The regions for a whole page, with the parts that depend on more than the room filled in."""
    opening_tag = regions["missed"][: regions["missed"].index(">") + 1]
    return regions | {
        "missed": f"{opening_tag}{render_missed(request, room, viewer)}</div>",
        "timer": local_times.fill_in(regions["timer"]),
    }


def last_game(room: Room, viewer: Viewer) -> models.Game | None:
    """The viewer's previous game here, whose end they may have missed, until the next one's second round."""
    held = room.party.held_by(viewer.who)
    if not (held and room.party.games) or room.phase == "over" or summary(room, held).round > 1:
        return None
    played = models.Game.objects.filter(room__code=room.party.code, seats__in=seats.held_by(viewer.who))
    return played.exclude(ended_at=None).order_by("ended_at").last()


def mark_notices_read(request: HttpRequest, code: str) -> None:
    """The notice of a game's end stays unread once the room has moved on, since only its link shows the result."""
    if request.user.is_authenticated:
        unseen = None if gateway.get_state(code).phase == "over" else NoticeKind.GAME
        about = turn_notices.about(models.Room.objects.get(code=code).pk)
        notices.mark_read(user=request.user, about=about, but=unseen)
