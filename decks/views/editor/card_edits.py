"""Views that save card edits, from the editor's script and from plain forms."""

import json
from collections.abc import Collection
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST

from accounts import adult as adults
from accounts.request_limits import FILE_BYTES, Limits
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.cards import cells
from decks.drafts import card_edits
from decks.drafts.filters import SheetFilter
from decks.errors import Refused, explain
from decks.pack import PackError
from decks.views.editor import sheet
from decks.views.editor.forms import EditCardForm
from decks.views.editor.tabs import parse_seen, render_tab
from decks.views.form_errors import add_conflict_errors, errors_on_form


def parse_edit(sent: object, names: Collection[str] = cells.BLANK_EDITOR_CELLS) -> card_edits.Edit:
    match sent:
        case {"uid": str(uid), "now": dict(now), "was": dict(was), **rest} if (
            pack.CARD_ID.fullmatch(uid)
            and all(name in names and isinstance(text, str) for name, text in now.items())
            and all(isinstance(texts, list) and len(texts) <= card_edits.MAX_EDITS for texts in was.values())
            and all(isinstance(text, str) for texts in was.values() for text in texts)
            and isinstance(interim := rest.get("interim", {}), dict)
        ):
            return card_edits.Edit(uid, now, was, interim)
    raise BadRequest


def parse_edits(body: bytes, names: Collection[str] = cells.BLANK_EDITOR_CELLS) -> list[card_edits.Edit]:
    try:
        sent = json.loads(body)
    except (ValueError, RecursionError):
        raise BadRequest from None
    if not isinstance(sent, list) or len(sent) > card_edits.MAX_EDITS:
        raise BadRequest
    edits = [parse_edit(edit, names) for edit in sent]
    if len({edit.uid for edit in edits}) < len(edits):
        raise BadRequest
    return edits


def result_as_json(outcome: card_edits.EditResult) -> dict[str, Any]:
    error = outcome.error and {"cell": outcome.error.field, "message": explain(outcome.error)}
    return {
        "uid": outcome.uid,
        "cells": outcome.cells,
        "clashes": outcome.clashes,
        "error": error,
        "revived": outcome.revived,
    }


@Limits(body=FILE_BYTES)
@require_POST
@login_required
def save(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """Saves a JSON list of `card_edits.Edit`, and responds with the result of each."""
    deck = access.editable_deck(request.user, deck_id)
    try:
        outcomes = card_edits.save(deck=deck, edits=parse_edits(request.body), adult=adults.sees_black(request))
    except Refused as error:
        return JsonResponse({"message": explain(error)}, status=409)
    return JsonResponse({"cards": [result_as_json(outcome) for outcome in outcomes]})


def added_message(added: card_edits.AddListResult) -> str:
    sentences = [ngettext("%(n)d card added.", "%(n)d cards added.", added.new) % {"n": added.new}]
    if added.black:
        black = ngettext(
            "%(n)d is black, because of its heading.", "%(n)d are black, because of their heading.", added.black
        )
        sentences.append(black % {"n": added.black})
    if added.known:
        known = ngettext("%(n)d was already in the deck.", "%(n)d were already in the deck.", added.known)
        sentences.append(known % {"n": added.known})
    return " ".join(sentences)


@Limits(body=FILE_BYTES)
@require_POST
@login_required
def add_list(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """Adds a card for each pasted line. Lines that are refused stay in the text box."""
    deck = access.editable_deck(request.user, deck_id)
    left, done, problem = request.POST.get("lines", ""), "", ""
    try:
        added = card_edits.add_list(deck=deck, text=left, adult=adults.sees_black(request))
    except (PackError, Refused) as error:
        problem = explain(error)
    else:
        done = added_message(added)
        left = "\n".join(line for line, _error in added.refused)
        if added.refused:
            reason = {"reason": explain(added.refused[0][1])}
            problem = _("What is left in the box was not added. About its first line: %(reason)s") % reason
    if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
        return JsonResponse({"left": left, "done": done, "problem": problem})
    if done:
        messages.success(request, done)
    if not problem:
        return redirect("decks:edit", deck.slug)
    deck.refresh_from_db()
    context = sheet.sheet_context(request, deck, SheetFilter())
    return sheet.render_editor(request, deck, context | {"left": left, "problem": problem})


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def edit_card(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """The page for editing one card, which works without JavaScript."""
    deck, adult = access.editable_deck(request.user, deck_id), adults.sees_black(request)
    uid = request.GET.get("card", "")
    if not pack.CARD_ID.fullmatch(uid):
        return redirect("decks:edit", deck.slug)
    if request.method != "POST":
        stored = cells.editor_cells(get_object_or_404(access.working_cards(deck, adult=adult), uid=uid).as_card())
        return render_tab(
            request,
            deck,
            "decks/editor/card.html",
            form=EditCardForm(kind=deck.kind, initial=stored | {"seen": json.dumps(stored)}),
        )
    data = request.POST.copy()
    form = EditCardForm(data, kind=deck.kind)
    if form.is_valid():
        with errors_on_form(form):
            seen = cells.BLANK_EDITOR_CELLS | parse_seen(form.cleaned_data["seen"])
            now = {name: text for name, text in form.cells().items() if text != seen[name]}
            edit = card_edits.Edit(uid, now, {name: [seen[name]] for name in now})
            [outcome] = card_edits.save(deck=deck, edits=[edit], adult=adult)
            if outcome.error:
                raise outcome.error
            if outcome.saved:
                messages.success(request, _("The card is saved."))
                return redirect("decks:edit", deck.slug)
            theirs = {name: (outcome.cells or cells.BLANK_EDITOR_CELLS)[name] for name in outcome.clashes}
            add_conflict_errors(form, theirs)
            data["seen"] = json.dumps(seen | theirs)
    return render_tab(request, deck, "decks/editor/card.html", form=form)
