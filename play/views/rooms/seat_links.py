"""Moving a seat to another device, by a link that works once."""

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from accounts import site_urls
from play import devices
from play.rendering import refusals
from play.rooms import gateway
from play.rooms.addresses import qr_data_uri
from play.rules.base import MoveRefused
from play.rules.room.events import Act, ClaimSeat
from play.views.decorators import room_page
from play.views.shortcuts import count_as_move, load_room_as_present, render_forbidden

LINK_MAX_AGE_SECONDS = 15 * 60


def signer(code: str) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"play.seat.{code}", sep=".")


@require_POST
@room_page
def create_link(request: HttpRequest, code: str) -> HttpResponse:
    who, seat = devices.identify(request), request.POST.get("seat", "")[:9]
    # A stranger is refused below, and is not counted, so that the rate limiter stores nothing for them.
    if held := load_room_as_present(request, code).party.held_by(who):
        count_as_move(request, code)
    own = any(str(member.seat) == seat for member in held)
    try:
        party = gateway.submit(code, Act(who, f"{'transfer' if own else 'rescue'}:{seat.replace(':', '')}")).party
    except MoveRefused as refused:
        return render_forbidden(request, code, refusals.translate(refused))
    member = next(member for member in party.members if str(member.seat) == seat.replace(":", ""))
    token = signer(code).sign(f"{member.seat}-{member.transfers}")
    address = site_urls.public_url(request, reverse("play:claim", args=[code, token]))
    qr = qr_data_uri(address)
    return render(request, "play/rooms/seat_link.html", {"member": member, "address": address, "qr": qr, "code": code})


@room_page
def claim(request: HttpRequest, code: str, token: str) -> HttpResponse:
    """Move a seat to this device. A GET only asks for confirmation, since chat apps fetch links to preview them."""
    party = gateway.get_state(code).party
    try:
        seat, transfers = map(int, signer(code).unsign(token, max_age=LINK_MAX_AGE_SECONDS).split("-"))
    except signing.BadSignature:
        return render_forbidden(
            request, code, gettext("This link is incomplete, or more than 15 minutes old. Ask for a new one.")
        )
    member = party.member(seat)
    if member and not member.gone and member.transfers == transfers:
        if request.method != "POST":
            held = party.held_by(devices.identify(request))
            context = {"member": member, "code": code, "others": [other for other in held if other != member]}
            return render(request, "play/rooms/claim_seat.html", context)
        count_as_move(request, code)
    try:
        gateway.submit(code, ClaimSeat(devices.identify(request), seat, transfers))
    except MoveRefused as refused:
        return render_forbidden(request, code, refusals.translate(refused))
    return redirect("play:table", code)
