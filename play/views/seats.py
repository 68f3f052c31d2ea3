"""Moving a seat to another device, by a link that works once."""

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from accounts import links
from play import devices, rooms, screens
from play.rules.base import Refused
from play.rules.room.events import Act, Claim
from play.views.door import qr, refusal, room_page, spend, step_aside

LINK_LASTS = 15 * 60


def signer(code: str) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"play.seat.{code}", sep=".")


@require_POST
@room_page
def link(request: HttpRequest, code: str) -> HttpResponse:
    who, seat = devices.who(request), request.POST.get("seat", "")[:9]
    if held := step_aside(request, code).party.held_by(who):  # a stranger is refused, and given no allowance to keep
        spend(request, code)
    own = any(str(member.seat) == seat for member in held)
    try:
        party = rooms.submit(code, Act(who, f"{'transfer' if own else 'rescue'}:{seat.replace(':', '')}")).party
    except Refused as refused:
        return refusal(request, code, screens.explain(refused))
    member = next(member for member in party.members if str(member.seat) == seat.replace(":", ""))
    token = signer(code).sign(f"{member.seat}-{member.transfers}")
    address = links.public_url(request, reverse("play:claim", args=[code, token]))
    picture = qr(address).svg_data_uri(omitsize=True, border=3, light="#fffdf8")
    return render(request, "play/seat_link.html", {"member": member, "address": address, "qr": picture, "code": code})


@room_page
def claim(request: HttpRequest, code: str, token: str) -> HttpResponse:
    """Opening the link only asks, since a chat app may open it first to make a preview."""
    party = rooms.state_of(code).party
    try:
        seat, transfers = map(int, signer(code).unsign(token, max_age=LINK_LASTS).split("-"))
    except signing.BadSignature:
        return refusal(
            request, code, gettext("This link is incomplete, or more than 15 minutes old. Ask for a new one.")
        )
    member = party.member(seat)
    if member and not member.gone and member.transfers == transfers:
        if request.method != "POST":
            held = party.held_by(devices.who(request))
            context = {"member": member, "code": code, "others": [other for other in held if other != member]}
            return render(request, "play/claim.html", context)
        spend(request, code)
    try:
        rooms.submit(code, Claim(devices.who(request), seat, transfers))
    except Refused as refused:
        return refusal(request, code, screens.explain(refused))
    return redirect("play:table", code)
