"""The Cards tab: the sheet of a working copy's cards, and bulk actions on them."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import adult as adults
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.cards import cells
from decks.collaboration import copying
from decks.drafts import card_edits, checks
from decks.drafts.filters import RANKINGS, SheetFilter
from decks.errors import Refused
from decks.models import Deck
from decks.stats import card_stats, play_counts
from decks.views.editor.tabs import render_tab, storage_key, tabs_context
from decks.views.form_errors import errors_as_messages
from decks.views.pagination import get_page

PAGE_SIZE = 100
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
        return cls(stored.uid, cells.from_card(stored.as_card()), ruled_black, stored.down, sides, present)


def sheet_context(request: SignedInRequest, deck: Deck, selection: SheetFilter) -> dict[str, Any]:
    adult = adults.sees_black(request)
    page = get_page(request, selection.pageable(deck, adult), PAGE_SIZE)
    stored = {row.uid: row for row in selection.rows(deck, adult).filter(uid__in=list(page)).order_by()}
    stats = card_stats.for_cards(deck, stored.values(), few=True)
    others = access.authored_decks(request.user).filter(kind=deck.kind).exclude(pk=deck.pk)
    reworded = {row.wording_of for row in stored.values() if row.wording_of}
    present = dict(access.working_cards(deck, adult=adult).filter(uid__in=reworded).values_list("uid", "standard"))
    rows = [stored[uid] for uid in page if uid in stored]
    return {
        "selection": selection,
        "page": page,
        "rows": [SheetRow.of(row, stats.get(row.uid), present.get(row.wording_of, "")) for row in rows],
        "earlier_details": deck.earlier_details.all()
        if selection == SheetFilter(show="deleted", order=selection.order)
        else (),
        "blank": SheetRow("", cells.BLANK_CELLS),
        "others": others.order_by("-edited_at").values("slug", "title"),
        "undo": request.GET.get("undo", "")[:40],
    }


@never_cache  # the Back button must not show text older than what is saved
@require_safe
@login_required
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
def health_panel(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.editable_deck(request.user, deck_id)
    context = {"health": checks.deck_health(deck, adult=adults.sees_black(request))}
    if request.htmx:
        return render(request, "decks/editor/health_findings.html", {"deck": deck, "swapped": True} | context)
    return render(request, "decks/editor/health.html", tabs_context(request, deck) | context)


@require_POST
@login_required
def bulk_action(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """Applies an action to cards. The query string holds the sheet's filter, and the form holds the ticked cards."""
    deck, adult = access.editable_deck(request.user, deck_id), adults.sees_black(request)
    selection, posted = SheetFilter.read(request.GET), request.POST
    action, uids = "copy" if "into" in posted else posted.get("action", ""), posted.getlist("card")
    if single := next((name for name in ("delete", "undelete") if name in posted), None):  # a row's own button
        action, uids = single, [posted.get(single, "")]
    elif "undo" in posted:
        action, uids = "undelete", card_edits.ids_deleted_at(deck, parse_timestamp(posted.get("undo", "")))
    elif "undelete_all" in posted:
        action, uids = "undelete", selection.uids(deck, adult)
    elif posted.get("all"):
        uids = selection.uids(deck, adult)
    uids = [uid for uid in uids if pack.CARD_ID.fullmatch(uid)]
    after = {"page": request.GET.get("page", "")[:9]}
    with errors_as_messages(request):
        if not uids:
            raise Refused(_("Those cards are already back.") if "undo" in posted else _("Tick the cards first."))
        if action == "delete":
            after["undo"] = delete_selected(request, deck, uids, adult)
        elif action in ("top", "up", "down", "bottom", "above", "below"):
            move_selected(deck, selection, uids, action, pack.tidy(posted.get("anchor", "")), adult)
        else:
            messages.success(request, apply_action(request, deck, action, uids, adult))
    query = "&".join(filter(None, [selection.query, urlencode({name: text for name, text in after.items() if text})]))
    return redirect(f"{reverse('decks:edit', args=[deck.slug])}?{query}".rstrip("?"))


def delete_selected(request: SignedInRequest, deck: Deck, uids: list[str], adult: bool) -> str:
    """Deletes the cards, and returns the timestamp that Undo posts. A repeated request offers to undo the first."""
    count, when = card_edits.delete(deck=deck, uids=uids, adult=adult)
    if not count:
        earlier = card_edits.last_deleted_at(deck, uids, adult)
        if earlier is None:
            messages.success(request, _("The deck has no such card."))
            return ""
        count, when = len(card_edits.ids_deleted_at(deck, earlier)), earlier
    messages.success(request, ngettext("%(n)d card deleted.", "%(n)d cards deleted.", count) % {"n": count})
    return when.isoformat()


def parse_timestamp(text: str) -> datetime:
    try:
        when = datetime.fromisoformat(text)
    except ValueError:
        raise BadRequest from None
    if when.tzinfo is None or not 2000 < when.year < 9999:
        raise BadRequest
    return when


def move_selected(deck: Deck, selection: SheetFilter, uids: list[str], where: str, anchor: str, adult: bool) -> None:
    """Moves cards in a direction as the sheet shows it, which may be the reverse of the deck's order.

    A sheet sorted by a statistic is treated as being in the default order.
    """
    if selection.order in RANKINGS:
        selection = replace(selection, order="")
    downward = where in ("down", "bottom", "below")
    if where in ("up", "down"):
        shown, moving = selection.uids(deck, adult), set(uids)
        ahead = shown[::-1] if downward else shown
        first = next((at for at, uid in enumerate(ahead) if uid in moving), 0)
        anchor = ahead[first - 1] if first else ""
    after = downward == (selection.order == "deck")
    card_edits.move(
        deck=deck, uids=uids, adult=adult, after=after, anchor=None if where in ("top", "bottom") else anchor
    )


def apply_action(request: SignedInRequest, deck: Deck, action: str, uids: list[str], adult: bool) -> str:
    """Applies a bulk action, and returns its success message."""
    match action:
        case "undelete":
            count = card_edits.undelete(deck=deck, uids=uids, adult=adult)
            if not count:
                return _("Those cards are already back.")
            message = ngettext("%(n)d card brought back.", "%(n)d cards brought back.", count)
        case "purge":
            count = card_edits.delete_permanently(deck=deck, uids=uids, adult=adult)
            message = ngettext("%(n)d card deleted for good.", "%(n)d cards deleted for good.", count)
        case "black":
            count = card_edits.set_black(deck=deck, uids=uids, black=True, adult=adult)
            message = ngettext("%(n)d card marked black.", "%(n)d cards marked black.", count)
        case "white":
            count = card_edits.set_black(deck=deck, uids=uids, black=False, adult=adult)
            message = ngettext("%(n)d card is no longer black.", "%(n)d cards are no longer black.", count)
        case "swap":
            count = card_edits.swap_sides(deck=deck, uids=uids, adult=adult)
            message = ngettext("%(n)d card had its sides swapped.", "%(n)d cards had their sides swapped.", count)
        case "copy":
            into = access.editable_deck(request.user, request.POST.get("into", ""))
            cards = access.as_cards(access.playtest_cards(deck, adult=adult).filter(uid__in=uids))
            return copied_message(copying.copy_cards(source=deck, cards=cards, into=into, by=request.user), into)
        case _:
            raise BadRequest
    return message % {"n": count}


def copied_message(count: int, into: Deck) -> str:
    if not count:
        return _("“%(title)s” already has those cards.") % {"title": into.title}
    message = ngettext("%(n)d card copied to “%(title)s”.", "%(n)d cards copied to “%(title)s”.", count)
    return message % {"n": count, "title": into.title}
