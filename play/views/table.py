"""The table and the shared screen over plain HTTP: the first page, polling, and moves without a socket."""

import io

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext
from django.views.decorators.http import require_GET, require_http_methods

from accounts import limits
from accounts.requests import HtmxRequest
from play import addresses, devices, groups, moves, returning, rooms, screens
from play.live.log import millis
from play.live.storage import Unavailable
from play.rules.base import Refused, gettext_noop
from play.rules.room import people, transfers
from play.rules.room.events import AskSeat, Hosts, Join, Screen, ScreenRefused
from play.rules.room.state import MAX_NAME, Party
from play.rules.room.view import Viewer
from play.views.door import qr, room_page

# How long a request counts as presence. A page without JavaScript is not heard from while its reader types.
PAGE_LEASE, POLL_LEASE = 50_000, 8_000


@require_http_methods(["GET", "HEAD", "POST"])
@room_page
def table(request: HtmxRequest, code: str) -> HttpResponse:
    viewer = Viewer(devices.who(request))
    party = rooms.state_of(code).party
    if not (held := party.held_by(viewer.who)):
        # Resetting the content is how a table's script learns that it no longer has a seat.
        return HttpResponse(status=205) if request.htmx else join(request, party)
    if request.POST.get("move") == "join" or "ask" in request.POST or "asked" in request.GET:
        return redirect(request.path)
    if party.group and not request.htmx:
        rooms.submit(code, Hosts(moves.group_hosts(rooms.circle_of(code))))
    response = show(request, code, viewer)
    if not request.htmx:
        returning.remember(request, response, code, held[0].seat)
    return response


@require_http_methods(["GET", "HEAD", "POST"])
@room_page
def screen(request: HtmxRequest, code: str) -> HttpResponse:
    viewer = Viewer(devices.who(request), screen=True)
    try:
        party = rooms.state_of(code).party
        if viewer.who.device not in dict(party.screens):
            if party.locked and transfers.request_of(party, viewer.who, screen=True) and not request.htmx:
                return render(request, "play/room/asking.html", status=403)
            if wait := limits.wait("guests", limits.address(request)):
                return limits.too_many(request, wait)
            rooms.submit(code, Screen(viewer.who))
    except Unavailable:
        raise
    except Refused as refused:
        return HttpResponse(status=205) if request.htmx else refuse_screen(request, party, refused)
    return redirect(request.path) if "asked" in request.GET else show(request, code, viewer)


def refuse_screen(request: HttpRequest, party: Party, refused: Refused) -> HttpResponse:
    """Ask the host of a locked room to let this screen in, unless they have just said no."""
    who, cause = devices.who(request), screens.explain(refused)
    if "asked" in request.GET:
        cause = gettext("The host did not let this screen in.")
    elif transfers.request_of(rooms.submit(party.code, ScreenRefused(who)).party, who, screen=True):
        return render(request, "play/room/asking.html", status=403)
    return render(request, "play/join.html", {"party": party, "barred": cause, "screen": True}, status=403)


def show(request: HtmxRequest, code: str, viewer: Viewer) -> HttpResponse:
    fields, refused, language = request.POST.dict(), None, get_language()
    if request.method == "POST":
        try:
            rooms.make_move(code, viewer, fields)
        except Refused as error:
            refused = error
        if not (refused or request.htmx):
            return redirect(request.path)
    regions = rooms.look(code, viewer, language, lease=POLL_LEASE if request.htmx else PAGE_LEASE).regions
    if regions is None:
        return HttpResponse(status=205) if request.htmx else redirect(request.path)
    reply = screens.reply(moves.nonce_of(fields), refused, language)
    status = 429 if isinstance(refused, moves.Flooding) else 503 if isinstance(refused, Unavailable) else 200
    if request.htmx:
        return HttpResponse("".join(regions.values()) + reply * bool(fields) + f"<!--{millis()}-->", status=status)
    token = f'<input type="hidden" name="csrfmiddlewaretoken" value="{get_token(request)}">'
    context = {
        "region": {name: SafeString(html.replace(screens.CSRF, token)) for name, html in regions.items()},
        "reply": SafeString(reply),
        "typed": refused and next((fields[name][:300] for name in moves.TYPED if name in fields), ""),
        "typing": "autocomplete" in regions["entry"],
        "code": code,
        "now": millis(),
    }
    return render(request, "play/screen.html" if viewer.screen else "play/table.html", context, status=status)


def join(request: HttpRequest, party: Party) -> HttpResponse:
    who, name, error = devices.who(request), request.POST.get("name"), ""
    cohost = bool(party.group) and groups.hosted_by(request.user).filter(circle=rooms.circle_of(party.code)).exists()
    banned = party.bars(who)
    context = {"party": party, "banned": banned, "unseated": "" if banned else returning.why_unseated(request, party)}
    if "ask" in request.POST:
        if wait := limits.wait("guests", limits.address(request)):
            return limits.too_many(request, wait)
        try:
            rooms.submit(party.code, AskSeat(who, request.POST["ask"][:200]))
        except Refused as refused:
            context["ask_error"] = screens.explain(refused)
        else:
            return redirect(request.path)
    elif name is None and (asking := transfers.request_of(party, who)):
        return render(request, "play/room/asking.html", {"member": party.member(asking.seat)})
    elif name is None and "asked" in request.GET:
        context["unseated"] = gettext_noop("The host did not give you that seat.")
    try:
        if not cohost:
            people.check_door(party, who)
    except Refused as refused:
        return render(request, "play/join.html", context | {"barred": screens.explain(refused)}, status=403)
    if name is not None:
        if wait := limits.wait("guests", limits.address(request)):
            return limits.too_many(request, wait)
        try:
            rooms.submit(party.code, Join(who, name[:200], watching="watch" in request.POST, cohost=cohost))
        except Refused as refused:
            error = screens.explain(refused)
        else:
            return redirect(request.path)
    if name is None:
        name = request.user.name[:MAX_NAME] if request.user.is_authenticated else ""
    return render(request, "play/join.html", context | {"name": name[:200], "error": error})


@require_GET
@room_page
def qr_code(request: HttpRequest, code: str) -> HttpResponse:
    party = rooms.state_of(code).party
    image = io.BytesIO()
    qr(addresses.join_url(request, party)).save(image, kind="svg", omitsize=True, border=3, light="#fffdf8")
    return HttpResponse(image.getvalue(), content_type="image/svg+xml")
