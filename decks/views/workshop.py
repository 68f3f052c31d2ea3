"""What the pages of a deck's authors have in common."""

import json
from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts import adult
from accounts.requests import SignedInRequest
from decks import suggestions
from decks.models import Deck

MAX_SEEN = 40_000  # the longest details or card, were each character escaped


def page_of(
    request: HttpRequest, items: Sequence[Any] | QuerySet[Any, Any], size: int, name: str = "page"
) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get(name, "")[:9])


def frame(request: SignedInRequest, deck: Deck) -> dict[str, Any]:
    """What the heading and the tabs show."""
    waiting = suggestions.waiting(adult=adult.sees_black(request)).filter(deck=deck).count()
    return {"deck": deck, "owns": deck.owner_id == request.user.pk, "waiting": waiting, "is_author": True}


def tab(request: SignedInRequest, deck: Deck, name: str, **context: Any) -> HttpResponse:
    return render(request, f"editor/{name}.html", frame(request, deck) | {"tab": name} | context)


def storage_key(request: SignedInRequest, deck: Deck) -> str:
    """The name under which a browser keeps this author's unsaved typing."""
    # Neither the deck's id, which changes with its link, nor its number, which would count the site's decks.
    return f"parlour:{request.user.username}:{deck.created_at.isoformat()}"


def as_cells(field: str) -> dict[str, str]:
    """What a page says that it showed, from a hidden field. One that is mangled shows nothing, and so clashes."""
    try:
        value = json.loads(field[:MAX_SEEN])
    except (ValueError, RecursionError):
        return {}
    return {name: text for name, text in value.items() if isinstance(text, str)} if isinstance(value, dict) else {}
