"""Keeps the pages of decks behind sign-in when `PARLOUR_LIBRARY` is `members`. The API checks its own tokens."""

from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase

# Any other page of the `decks` namespace is closed, so a new one is closed too.
OPEN_PAGES = {"decks:home", "decks:robots", "decks:reported"}


class MembersOnlyMiddleware(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase | None:
        if settings.PARLOUR_MEMBERS_ONLY and is_for_members(request):
            return super().process_view(request, *args, **kwargs)
        return None


def is_for_members(request: HttpRequest) -> bool:
    assert request.resolver_match
    name = request.resolver_match.view_name
    if name == "decks:report":
        return not request.GET.get("room", "").strip()  # a guest may report what they meet in a game
    return name == "play:practise" or (name.startswith("decks:") and name not in OPEN_PAGES)
