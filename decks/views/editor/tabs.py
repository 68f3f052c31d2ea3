"""What the editor's tabs share: their context, their rendering and their conflict detection."""

import json
from pathlib import PurePath
from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from accounts import adult
from accounts.request_types import SignedInRequest
from decks import access
from decks.collaboration import suggestions
from decks.core import source_notices
from decks.models import Deck

MAX_SEEN_LENGTH = 40_000  # fits the longest details or card with every character escaped


def tabs_context(request: SignedInRequest, deck: Deck) -> dict[str, Any]:
    """The context for the editor's heading and tab bar."""
    waiting = suggestions.pending(adult=adult.sees_black(request)).filter(deck=deck).count()
    links = Deck.objects.filter(
        Q(translation__deck=deck) | Q(translation__original=deck) & (access.LISTED | access.authored_by(request.user))
    )
    linked = links.values_list("pk", flat=True).first()
    has_source = bool(deck.forked_from_id or deck.source_url)
    return {
        "has_source": has_source,
        "source_news": has_source and Deck.objects.filter(source_notices.has_news(request.user), pk=deck.pk).exists(),
        "is_translation": linked == deck.pk,
        "is_translated": linked not in (None, deck.pk),
        "deck": deck,
        "owns": deck.owner_id == request.user.pk,
        "waiting": waiting,
        "is_author": True,
    }


def render_tab(request: SignedInRequest, deck: Deck, template: str, **context: Any) -> HttpResponse:
    """Render one of the authors' tabs, which is named after its template."""
    return render(request, template, tabs_context(request, deck) | {"tab": PurePath(template).stem} | context)


def storage_key(request: SignedInRequest, deck: Deck) -> str:
    """The key under which the browser stores this author's unsaved typing."""
    # Not the deck's slug, which changes with its link, nor its primary key, which reveals how many decks exist.
    return f"parlour:{request.user.username}:{deck.created_at.isoformat()}"


def parse_seen(field: str) -> dict[str, str]:
    """Parses the hidden field that holds the values a page first showed.

    Malformed input gives no values, so that saving reports a conflict and overwrites nothing.
    """
    try:
        value = json.loads(field[:MAX_SEEN_LENGTH])
    except (ValueError, RecursionError):
        return {}
    return {name: text for name, text in value.items() if isinstance(text, str)} if isinstance(value, dict) else {}
