"""The sheet of a working copy's cards, and what can be done to a selection of them."""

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
from accounts.requests import SignedInRequest
from decks import access, cells, copying, editing, health, insights, pack
from decks.errors import Refused
from decks.models import Deck
from decks.selection import RANKINGS, Selection
from decks.views.authoring_forms import refusals_shown
from decks.views.workshop import frame, page_of, storage_key, tab

PAGE = 100
EXAMINED_AT_ONCE = 1_000  # cards; a larger deck's health follows its page, so that typing can start


@dataclass(frozen=True, slots=True)
class Row:
    uid: str
    cells: dict[str, str]
    ruled_black: bool = False
    down: bool = False
    sides: insights.Insights | None = None  # those that have figures
    present: str = ""  # for an earlier wording, what its card asks now

    @classmethod
    def of(cls, stored: Any, sides: insights.Insights | None, present: str) -> "Row":
        ruled_black = stored.black and not stored.adult
        return cls(stored.uid, cells.cells_of(stored.as_card()), ruled_black, stored.down, sides, present)


def sheet(request: SignedInRequest, deck: Deck, selection: Selection) -> dict[str, Any]:
    adult = adults.sees_black(request)
    page = page_of(request, selection.pageable(deck, adult), PAGE)
    stored = {row.uid: row for row in selection.rows(deck, adult).filter(uid__in=list(page)).order_by()}
    figures = insights.of_cards(deck, stored.values(), few=True)
    others = access.authored_decks(request.user).filter(kind=deck.kind).exclude(pk=deck.pk)
    reworded = {row.wording_of for row in stored.values() if row.wording_of}
    present = dict(access.working_cards(deck, adult=adult).filter(uid__in=reworded).values_list("uid", "standard"))
    rows = [stored[uid] for uid in page if uid in stored]
    return {
        "selection": selection,
        "page": page,
        "rows": [Row.of(row, figures.get(row.uid), present.get(row.wording_of, "")) for row in rows],
        "earlier_details": deck.earlier_details.all()
        if selection == Selection(show="deleted", order=selection.order)
        else (),
        "blank": Row("", cells.BLANK),
        "others": others.order_by("-edited_at").values("slug", "title"),
        "undo": request.GET.get("undo", "")[:40],
    }


@never_cache  # Back must not bring up older texts than those saved
@require_safe
@login_required
def edit(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.editable_deck(request.user, deck_id)
    insights.catch_up(deck)
    context = sheet(request, deck, Selection.read(request.GET))
    if request.htmx:
        return render(request, "editor/sheet.html", context | {"deck": deck, "swapped": True})
    return editor_page(request, deck, context)


def editor_page(request: SignedInRequest, deck: Deck, context: dict[str, Any]) -> HttpResponse:
    small = deck.draft_cards <= EXAMINED_AT_ONCE
    return tab(
        request,
        deck,
        "cards",
        health=health.of(deck, adult=adults.sees_black(request)) if small else None,
        source=copying.source_of(request.user, deck),
        storage_key=storage_key(request, deck),
        csrf_cookie=settings.CSRF_COOKIE_NAME,
        **context,
    )


@require_safe
@login_required
def health_panel(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.editable_deck(request.user, deck_id)
    context = {"health": health.of(deck, adult=adults.sees_black(request))}
    if request.htmx:
        return render(request, "editor/findings.html", {"deck": deck, "swapped": True} | context)
    return render(request, "editor/health.html", frame(request, deck) | context)


@require_POST
@login_required
def act_on_selected(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """The address says which cards the sheet shows, and the form which of them are ticked."""
    deck, adult = access.editable_deck(request.user, deck_id), adults.sees_black(request)
    selection, posted = Selection.read(request.GET), request.POST
    action, uids = "copy" if "into" in posted else posted.get("action", ""), posted.getlist("card")
    if single := next((name for name in ("delete", "undelete") if name in posted), None):  # a row's own button
        action, uids = single, [posted.get(single, "")]
    elif "undo" in posted:
        action, uids = "undelete", editing.deleted_at_once(deck, moment(posted.get("undo", "")))
    elif "undelete_all" in posted:
        action, uids = "undelete", selection.uids(deck, adult)
    elif posted.get("all"):
        uids = selection.uids(deck, adult)
    uids = [uid for uid in uids if pack.CARD_ID.fullmatch(uid)]
    after = {"page": request.GET.get("page", "")[:9]}
    with refusals_shown(request):
        if not uids:
            raise Refused(_("Those cards are already back.") if "undo" in posted else _("Tick the cards first."))
        if action == "delete":
            after["undo"] = delete(request, deck, uids, adult)
        elif action in ("top", "up", "down", "bottom", "above", "below"):
            move(deck, selection, uids, action, pack.tidy(posted.get("anchor", "")), adult)
        else:
            messages.success(request, act(request, deck, action, uids, adult))
    query = "&".join(filter(None, [selection.query, urlencode({name: text for name, text in after.items() if text})]))
    return redirect(f"{reverse('decks:edit', args=[deck.slug])}?{query}".rstrip("?"))


def delete(request: SignedInRequest, deck: Deck, uids: list[str], adult: bool) -> str:
    """Gives the value for Undo. Deleting the same cards twice offers to undo the first time."""
    count, when = editing.delete(deck=deck, uids=uids, adult=adult)
    if not count:
        earlier = editing.last_deleted(deck, uids, adult)
        if earlier is None:
            messages.success(request, _("The deck has no such card."))
            return ""
        count, when = len(editing.deleted_at_once(deck, earlier)), earlier
    messages.success(request, ngettext("%(n)d card deleted.", "%(n)d cards deleted.", count) % {"n": count})
    return when.isoformat()


def moment(text: str) -> datetime:
    try:
        when = datetime.fromisoformat(text)
    except ValueError:
        raise BadRequest from None
    if when.tzinfo is None or not 2000 < when.year < 9999:
        raise BadRequest
    return when


def move(deck: Deck, selection: Selection, uids: list[str], where: str, anchor: str, adult: bool) -> None:
    """Directions are those of the sheet, which may show the deck from its end. A ranking has none of its own."""
    if selection.order in RANKINGS:
        selection = replace(selection, order="")
    downward = where in ("down", "bottom", "below")
    if where in ("up", "down"):
        shown, moving = selection.uids(deck, adult), set(uids)
        ahead = shown[::-1] if downward else shown
        first = next((at for at, uid in enumerate(ahead) if uid in moving), 0)
        anchor = ahead[first - 1] if first else ""
    after = downward == (selection.order == "deck")
    editing.move(deck=deck, uids=uids, adult=adult, after=after, anchor=None if where in ("top", "bottom") else anchor)


def act(request: SignedInRequest, deck: Deck, action: str, uids: list[str], adult: bool) -> str:
    match action:
        case "undelete":
            count = editing.undelete(deck=deck, uids=uids, adult=adult)
            if not count:
                return _("Those cards are already back.")
            said = ngettext("%(n)d card brought back.", "%(n)d cards brought back.", count)
        case "purge":
            count = editing.delete_for_good(deck=deck, uids=uids, adult=adult)
            said = ngettext("%(n)d card deleted for good.", "%(n)d cards deleted for good.", count)
        case "black":
            count = editing.mark(deck=deck, uids=uids, black=True, adult=adult)
            said = ngettext("%(n)d card marked black.", "%(n)d cards marked black.", count)
        case "white":
            count = editing.mark(deck=deck, uids=uids, black=False, adult=adult)
            said = ngettext("%(n)d card is no longer black.", "%(n)d cards are no longer black.", count)
        case "swap":
            count = editing.swap_sides(deck=deck, uids=uids, adult=adult)
            said = ngettext("%(n)d card had its sides swapped.", "%(n)d cards had their sides swapped.", count)
        case "copy":
            into = access.editable_deck(request.user, request.POST.get("into", ""))
            cards = access.as_cards(access.playtest_cards(deck, adult=adult).filter(uid__in=uids))
            return copied(copying.gather(source=deck, cards=cards, into=into, by=request.user), into)
        case _:
            raise BadRequest
    return said % {"n": count}


def copied(count: int, into: Deck) -> str:
    if not count:
        return _("“%(title)s” already has those cards.") % {"title": into.title}
    said = ngettext("%(n)d card copied to “%(title)s”.", "%(n)d cards copied to “%(title)s”.", count)
    return said % {"n": count, "title": into.title}
