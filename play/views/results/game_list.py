"""The list of a person's own finished games."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from play import devices
from play.results import history

PAGE_SIZE = 20


@never_cache
@require_safe
def my_games(request: HttpRequest) -> HttpResponse:
    who = devices.identify(request)
    page = Paginator(history.games(who), PAGE_SIZE).get_page(request.GET.get("page", "")[:9])
    context = {
        "page": page,
        "entries": history.entries(who, list(page)),
        "totals": history.totals(who),
        "opponents": history.frequent_opponents(who),
    }
    return render(request, "play/results/history.html", context)
