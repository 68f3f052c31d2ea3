"""The Cards tab: the sheet of a working copy's cards."""

from dataclasses import dataclass, replace
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import adult as adults
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.caching.pages import holds_no_secrets
from decks.cards import cells
from decks.cards.tags import TagFilter
from decks.collaboration import copying
from decks.drafts import checks, tagging
from decks.drafts.filters import SheetFilter
from decks.models import Deck
from decks.stats import card_stats, play_counts
from decks.views.editor.tabs import render_tab, storage_key, tabs_context
from decks.views.pagination import get_page

PAGE_SIZE = 100
TAGS_IN_VIEW = 10  # the rest wait behind More
MAX_TAGS_LISTED = 300
MAX_CARDS_CHECKED_INLINE = 1_000  # a larger deck's checks load after the page, so that typing can start


@dataclass(frozen=True, slots=True)
class SheetRow:
    uid: str
    cells: dict[str, str]
    ruled_black: bool = False
    down: bool = False
    sides: card_stats.CardReport | None = None  # statistics, for the sides that have any
    present: str = ""  # for an earlier wording, its card's current question

    @classmethod
    def of(cls, stored: Any, sides: card_stats.CardReport | None, present: str) -> "SheetRow":
        ruled_black = stored.black and not stored.adult
        return cls(stored.uid, cells.editor_cells(stored.as_card()), ruled_black, stored.down, sides, present)


def tags_context(deck: Deck, selection: SheetFilter, adult: bool) -> dict[str, Any]:
    """The context for the row of tags: the commonest, and any that the filter names."""
    counts = tagging.counts(deck, adult=adult)
    listed = list(counts.tags.items())[:MAX_TAGS_LISTED]
    in_view = dict(listed[:TAGS_IN_VIEW]) | {tag: counts.tags.get(tag, 0) for tag in selection.tags.wanted}
    return {
        "selection": selection,
        "tags_in_view": in_view.items(),
        "more_tags": [(tag, count) for tag, count in listed if tag not in in_view],
        "untagged": counts.untagged,
        "tagged": counts.tags.get(selection.tag, 0),
        "without_tags": replace(selection, tags=TagFilter(), untagged=False, card="").query,
    }


def sheet_context(request: SignedInRequest, deck: Deck, selection: SheetFilter) -> dict[str, Any]:
    adult = adults.sees_black(request)
    page = get_page(request, selection.pageable(deck, adult), PAGE_SIZE)
    stored = {row.uid: row for row in selection.rows(deck, adult).filter(uid__in=list(page)).order_by()}
    stats = card_stats.for_cards(deck, stored.values(), few=True)
    others = copying.target_decks(request.user, deck.kind).exclude(pk=deck.pk)
    reworded = {row.wording_of for row in stored.values() if row.wording_of}
    present = dict(access.working_cards(deck, adult=adult).filter(uid__in=reworded).values_list("uid", "standard"))
    rows = [stored[uid] for uid in page if uid in stored]
    return tags_context(deck, selection, adult) | {
        "page": page,
        "rows": [SheetRow.of(row, stats.get(row.uid), present.get(row.wording_of, "")) for row in rows],
        "earlier_details": deck.earlier_details.all()
        if selection == SheetFilter(show="deleted", order=selection.order)
        else (),
        "blank": SheetRow("", cells.BLANK_EDITOR_CELLS),
        "others": others.values("slug", "title"),
        "undo": request.GET.get("undo", "")[:40],
        "once": pack.new_id(),
    }


@never_cache  # the Back button must not show text older than what is saved
@require_safe
@login_required
@holds_no_secrets
def edit(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.editable_deck(request.user, deck_id)
    play_counts.count_pending_games(deck)
    context = sheet_context(request, deck, SheetFilter.read(request.GET))
    if request.htmx:
        return render(request, "decks/editor/sheet.html", context | {"deck": deck, "swapped": True})
    return render_editor(request, deck, context)


def render_editor(request: SignedInRequest, deck: Deck, context: dict[str, Any]) -> HttpResponse:
    small = deck.draft_cards <= MAX_CARDS_CHECKED_INLINE
    return render_tab(
        request,
        deck,
        "decks/editor/cards.html",
        health=checks.deck_health(deck, adult=adults.sees_black(request)) if small else None,
        source=copying.fork_source(request.user, deck),
        storage_key=storage_key(request, deck),
        csrf_cookie=settings.CSRF_COOKIE_NAME,
        **context,
    )


@require_safe
@login_required
def tag_row(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """The row of tags alone, which the editor's script fetches after a card's tags are saved."""
    deck = access.editable_deck(request.user, deck_id)
    context = tags_context(deck, SheetFilter.read(request.GET), adults.sees_black(request))
    return render(request, "decks/editor/tags.html#row", context | {"deck": deck})


@require_safe
@login_required
def health_panel(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.editable_deck(request.user, deck_id)
    context = {"health": checks.deck_health(deck, adult=adults.sees_black(request))}
    if request.htmx:
        return render(request, "decks/editor/health_findings.html", {"deck": deck, "swapped": True} | context)
    return render(request, "decks/editor/health.html", tabs_context(request, deck) | context)
