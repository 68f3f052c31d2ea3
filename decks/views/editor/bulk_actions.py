"""The actions on a selection of cards, or on a whole tag, and undoing them."""

import hashlib
import re
from dataclasses import replace
from datetime import datetime

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from accounts import adult as adults
from accounts.request_limits import LONG_FORM_BYTES, Limits
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.cards import cells
from decks.cards.tags import TagFilter
from decks.collaboration import copying
from decks.drafts import card_edits, pairing, tagging, undo
from decks.drafts.filters import RANKINGS, SheetFilter
from decks.drafts.undoable_edits import Undoable
from decks.errors import Refused
from decks.models import Deck
from decks.views.collaboration.copying import added_message, chosen_deck
from decks.views.collections.editing import offer_collection
from decks.views.form_errors import errors_as_messages

UNDO_TOKEN = re.compile("[0-9a-f]{32}")  # undoing a deletion posts its time instead


@Limits(body=LONG_FORM_BYTES)
@require_POST
@login_required
def bulk_action(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """Applies an action to cards. The query string holds the sheet's filter, and the form holds the ticked cards."""
    deck, adult = access.editable_deck(request.user, deck_id), adults.sees_black(request)
    selection, posted = SheetFilter.read(request.GET), request.POST
    undoable = Undoable(request.user, request_token(request))
    done = undo.records(request.user, undoable.token)
    after = {"page": request.GET.get("page", "")[:9]}
    with errors_as_messages(request):
        if UNDO_TOKEN.fullmatch(token := posted.get("undo", "")):
            messages.success(request, undone_message(undo.undo(user=request.user, token=token, adult=adult)))
        elif done.filter(deck=deck).exists():
            messages.success(request, _("That is done."))
        else:
            after["undo"] = act_on_cards(request, deck, selection, undoable)
    if done.exists():
        after["undo"] = undoable.token
    if selection.tag and not tagging.cards_tagged(deck, selection.tag, adult=adult).exists():
        # The tag has gone, so show it under its new name, or else all the cards.
        renamed = posted.getlist("name") if posted.get("action") == "rename_tag" else []
        selection, after["page"] = replace(selection, tags=TagFilter.parse(map(pack.tidy_tag, renamed))), ""
    query = "&".join(filter(None, [selection.query, urlencode({name: text for name, text in after.items() if text})]))
    return redirect(f"{reverse('decks:edit', args=[deck.slug])}?{query}".rstrip("?"))


def request_token(request: SignedInRequest) -> str:
    """Names the action for Undo. A form that is sent twice has the same token, so both answers can offer Undo."""
    sent = f"{request.POST.get('once') or pack.new_id()} {request.get_full_path()} {request.POST.urlencode()}"
    return hashlib.blake2b(sent.encode(), digest_size=16).hexdigest()


def act_on_cards(request: SignedInRequest, deck: Deck, selection: SheetFilter, undoable: Undoable) -> str:
    """Applies the posted action and reports it. After a deletion, returns the timestamp that Undo posts."""
    posted, adult = request.POST, adults.sees_black(request)
    action, uids = posted.get("action") or ("copy" if "into" in posted else ""), posted.getlist("card")
    if single := next((name for name in ("delete", "undelete") if name in posted), None):  # a row's own button
        action, uids = single, [posted.get(single, "")]
    elif "undo" in posted:
        action, uids = "undelete", card_edits.ids_deleted_at(deck, parse_timestamp(posted.get("undo", "")))
    elif "undelete_all" in posted:
        action, uids = "undelete", selection.uids(deck, adult)
    elif "whole_tag" in posted:
        uids = list(tagging.cards_tagged(deck, selection.tag, adult=adult).values_list("uid", flat=True))
        if not uids:
            raise Refused(_("No card has that tag any more."))
    elif posted.get("all"):
        uids = selection.uids(deck, adult)
    uids = [uid for uid in uids if pack.CARD_ID.fullmatch(uid)]
    if not uids:
        raise Refused(_("Those cards are already back.") if "undo" in posted else _("Tick the cards first."))
    match action:
        case "delete":
            return delete_selected(request, deck, uids, adult)
        case "top" | "up" | "down" | "bottom" | "above" | "below":
            move_selected(deck, selection, uids, action, pack.tidy(posted.get("anchor", "")), adult)
        case "tag" | "untag" | "rename_tag" | "delete_tag":
            messages.success(request, change_tags(request, deck, action, uids, selection.tag, undoable))
        case "copy" | "move_to":
            messages.success(request, send_to_deck(request, deck, uids, undoable, move=action == "move_to"))
            if action == "move_to" and not posted.get("into"):
                offer_collection(request, deck.title, [deck, *copying.decks_split_from(deck, request.user)])
        case _:
            messages.success(request, apply_action(deck, action, uids, adult, undoable))
    return ""


def undone_message(result: undo.UndoResult) -> str:
    if not result.left:
        return _("Undone.")
    message = ngettext(
        "Undone, except for %(n)d card that has changed since.",
        "Undone, except for %(n)d cards that have changed since.",
        result.left,
    )
    return message % {"n": result.left} if result.undone else _("Nothing was undone: the cards have changed since.")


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


def change_tags(
    request: SignedInRequest, deck: Deck, action: str, uids: list[str], tag: str, undoable: Undoable
) -> str:
    """Applies an action on tags, and returns its success message. `tag` is the one that the sheet shows."""
    adult, name = adults.sees_black(request), pack.tidy_tag(request.POST.get("name", ""))
    tags = (tag,) if action == "delete_tag" else cells.parse_tags(request.POST.get("tags", ""))
    if action == "rename_tag":
        count = tagging.rename(deck=deck, tag=tag, to=name, adult=adult, undoable=undoable)
        message = ngettext("“%(old)s” is “%(new)s” on %(n)d card.", "“%(old)s” is “%(new)s” on %(n)d cards.", count)
        return message % {"old": tag, "new": name, "n": count} if count else _("The tag already has that name.")
    if action == "tag":
        count = tagging.add(deck=deck, uids=uids, tags=tags, adult=adult, undoable=undoable)
        message = ngettext("%(n)d card tagged “%(tags)s”.", "%(n)d cards tagged “%(tags)s”.", count)
        unchanged = _("Those cards are already tagged “%(tags)s”.")
    else:
        count = tagging.remove(deck=deck, uids=uids, tags=tags, adult=adult, undoable=undoable)
        message = ngettext("“%(tags)s” taken off %(n)d card.", "“%(tags)s” taken off %(n)d cards.", count)
        unchanged = _("None of those cards is tagged “%(tags)s”.")
    return (message if count else unchanged) % {"n": count, "tags": ", ".join(tags)}


def send_to_deck(request: SignedInRequest, deck: Deck, uids: list[str], undoable: Undoable, *, move: bool) -> str:
    """Copies or moves cards to the deck that the form names, and returns the success message."""
    user, adult = request.user, adults.sees_black(request)
    into, title = chosen_deck(request), request.POST.get("title", "")
    if not move:
        cards = access.as_cards(access.playtest_cards(deck, adult=adult).filter(uid__in=uids))
        return added_message(
            copying.add_cards(source=deck, cards=cards, into=into, by=user, title=title, undoable=undoable)
        )
    result = copying.move_cards(deck=deck, uids=uids, into=into, by=user, adult=adult, title=title, undoable=undoable)
    moved = ngettext("%(n)d card moved to “%(title)s”.", "%(n)d cards moved to “%(title)s”.", result.moved)
    sentences = [moved % {"n": result.moved, "title": result.deck.title}]
    if left := card_edits.selected_cards(deck, uids, adult).count():
        stayed = ngettext(
            "%(n)d stays here: it is taken down, or that deck has a different card with its questions.",
            "%(n)d stay here: they are taken down, or that deck has different cards with their questions.",
            left,
        )
        sentences.append(stayed % {"n": left})
    return " ".join(sentences)


def apply_action(deck: Deck, action: str, uids: list[str], adult: bool, undoable: Undoable) -> str:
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
        case "pair" | "pair_halves":
            count = pairing.pair(deck=deck, uids=uids, adult=adult, halves=action == "pair_halves", undoable=undoable)
            message = ngettext("%(n)d pair made.", "%(n)d pairs made.", count)
        case _:
            raise BadRequest
    return message % {"n": count}
