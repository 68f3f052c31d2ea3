"""The table and the shared screen over plain HTTP: the first page, polling, and moves without a socket."""

import io

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext
from django.views.decorators.http import require_GET, require_http_methods

from accounts import ratelimit
from accounts.request_types import HtmxRequest
from play import devices
from play.live import dispatch
from play.live.db_threads import DatabaseUnavailable
from play.live.wall_clock import now_ms
from play.rendering import refusals, region_html
from play.rooms import addresses, gateway, lookup, recent_seats
from play.rooms.addresses import make_qr
from play.rules.base import MoveRefused
from play.rules.room import seat_transfers
from play.rules.room.events import OpenScreen, ScreenRefused, SetHosts
from play.rules.room.state import Party
from play.rules.room.view import Viewer
from play.views import by_turns
from play.views.decorators import room_page
from play.views.rooms import joining
from play.wordings import preferred_languages

# How long a request keeps a member online. A page without JavaScript sends no requests while its reader types.
PAGE_LEASE_MS, POLL_LEASE_MS = 50_000, 8_000


@require_http_methods(["GET", "HEAD", "POST"])
@room_page
def table(request: HtmxRequest, code: str) -> HttpResponse:
    """The player's page, or the join form for somebody who has no seat."""
    viewer = Viewer(devices.identify(request))
    party = gateway.get_state(code).party
    if not (held := party.held_by(viewer.who)):
        # 205 Reset Content tells the page's script that it has lost its seat.
        return HttpResponse(status=205) if request.htmx else joining.join_form(request, party)
    if request.POST.get("move") == "join" or "ask" in request.POST or "asked" in request.GET:
        return redirect(request.path)
    if party.group and not request.htmx:
        gateway.submit(code, SetHosts(dispatch.group_hosts(lookup.circle_of(code))))
    if not request.htmx and any(member.seat == party.host for member in held):
        gateway.recount_if_short(party)
    response = render_table(request, code, viewer)
    if not request.htmx:
        recent_seats.remember(request, response, code, held[0].seat)
        if party.setup.by_turns:
            by_turns.mark_notices_read(request, code)
    return response


@require_http_methods(["GET", "HEAD", "POST"])
@room_page
def screen(request: HtmxRequest, code: str) -> HttpResponse:
    """The shared screen. Opening it registers the device as one of the room's screens."""
    viewer = Viewer(devices.identify(request), screen=True)
    try:
        party = gateway.get_state(code).party
        if viewer.who.device not in dict(party.screens):
            if party.locked and seat_transfers.request_of(party, viewer.who, screen=True) and not request.htmx:
                return render(request, "play/rooms/waiting_for_host.html", status=403)
            if wait := ratelimit.hit("guests", ratelimit.client_address(request)):
                return ratelimit.too_many_requests(request, wait)
            gateway.submit(code, OpenScreen(viewer.who))
    except DatabaseUnavailable:
        raise
    except MoveRefused as refused:
        return HttpResponse(status=205) if request.htmx else refuse_screen(request, party, refused)
    return redirect(request.path) if "asked" in request.GET else render_table(request, code, viewer)


def refuse_screen(request: HttpRequest, party: Party, refused: MoveRefused) -> HttpResponse:
    """Ask the host of a locked room to let this screen in, unless they have just said no."""
    who, cause = devices.identify(request), refusals.translate(refused)
    if "asked" in request.GET:
        cause = gettext("The host did not let this screen in.")
    elif seat_transfers.request_of(gateway.submit(party.code, ScreenRefused(who)).party, who, screen=True):
        return render(request, "play/rooms/waiting_for_host.html", status=403)
    return render(request, "play/rooms/join.html", {"party": party, "barred": cause, "screen": True}, status=403)


def render_table(request: HtmxRequest, code: str, viewer: Viewer) -> HttpResponse:
    """Apply a POSTed move, then render the whole page, or only its regions for an htmx request."""
    fields, refused, language = request.POST.dict(), None, get_language()
    if request.method == "POST":
        try:
            gateway.make_move(code, viewer, fields)
        except MoveRefused as error:
            refused = error
        if not (refused or request.htmx):
            return redirect(request.path)
    lease = POLL_LEASE_MS if request.htmx else PAGE_LEASE_MS
    room, regions = gateway.load_page(code, viewer, language, lease=lease, card_languages=preferred_languages(request))
    if regions is None:
        return HttpResponse(status=205) if request.htmx else redirect(request.path)
    reply = region_html.render_reply(dispatch.nonce_of(fields), refused, language)
    status = (
        429 if isinstance(refused, dispatch.TooManyMoves) else 503 if isinstance(refused, DatabaseUnavailable) else 200
    )
    if request.htmx:
        return HttpResponse("".join(regions.values()) + reply * bool(fields) + f"<!--{now_ms()}-->", status=status)
    if room.party.setup.by_turns:
        regions = by_turns.complete_regions(request, room, viewer, regions)
    token = f'<input type="hidden" name="csrfmiddlewaretoken" value="{get_token(request)}">'
    context = {
        "region": {
            name: SafeString(html.replace(region_html.CSRF_PLACEHOLDER, token)) for name, html in regions.items()
        },
        "reply": SafeString(reply),
        "typed": refused and next((fields[name][:300] for name in dispatch.TEXT_FIELDS if name in fields), ""),
        "typing": "autocomplete" in regions["entry"] + regions["verdict"],
        "code": code,
        "by_turns": room.party.setup.by_turns,
        "last_game": room.party.setup.by_turns and by_turns.last_game(room, viewer),
        "now": now_ms(),
    }
    return render(request, "play/screen.html" if viewer.screen else "play/table.html", context, status=status)


@require_GET
@room_page
def qr_code(request: HttpRequest, code: str) -> HttpResponse:
    party = gateway.get_state(code).party
    image = io.BytesIO()
    make_qr(addresses.join_url(request, party)).save(image, kind="svg", omitsize=True, border=3, light="#fffdf8")
    return HttpResponse(image.getvalue(), content_type="image/svg+xml")
