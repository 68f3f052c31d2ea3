"""The join box, which takes a room's code or a pasted link."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from play import rooms

GROUP_OR_SEAT_LINK = re.compile(r"/g/[0-9a-f]{20}\b|/r/[A-Z]+/seat/[\w.-]+", re.ASCII)


@require_GET
def find(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("code", "")
    if link := GROUP_OR_SEAT_LINK.search(typed):
        return redirect(f"{link[0]}/")
    if code := rooms.spelt(typed):
        return redirect("play:table", code)
    return render(request, "play/no_room.html")
