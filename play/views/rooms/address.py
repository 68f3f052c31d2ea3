"""The page on which a host chooses which of this computer's addresses the room hands out."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext

from accounts import site_urls
from play import devices
from play.rooms import addresses, gateway
from play.rooms.addresses import qr_data_uri
from play.rules.room.events import SetAddress
from play.rules.room.state import Party
from play.views.decorators import host_page

COOKIE_MAX_AGE_SECONDS = 24 * 3600


@host_page
def choose(request: HttpRequest, party: Party) -> HttpResponse:
    path, sites = reverse("play:table", args=[party.code]), site_urls.lan_choices()
    if not sites:
        return redirect(path)
    if request.method == "POST":
        if (site := request.POST.get("site", "")) in sites:
            gateway.submit(party.code, SetAddress(devices.identify(request), site + path))
            response = redirect(path)
            response.set_cookie(site_urls.LAN_URL_COOKIE, site, COOKIE_MAX_AGE_SECONDS, httponly=True, samesite="Lax")
            return response
        messages.error(request, gettext("This computer does not have that address. Choose another."))
    choices = [
        {
            "site": site,
            "qr": qr_data_uri(site + path),
            "in_use": site + path == addresses.join_url(request, party),
        }
        for site in sites
    ]
    return render(request, "play/rooms/address.html", {"party": party, "choices": choices})
