"""The Source tab: what has changed in the deck that this one was copied from, and what this one can offer to it."""

from dataclasses import dataclass

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from accounts import adult as adults
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.cards import diffs
from decks.collaboration import copying, following
from decks.core import source_changes, source_notices
from decks.core.source_changes import Change, Comparison
from decks.drafts.undoable_edits import Undoable
from decks.errors import Refused
from decks.models import Deck
from decks.views.collaboration.inbox import check_rate
from decks.views.editor.bulk_actions import request_token, undone_message
from decks.views.editor.tabs import render_tab
from decks.views.form_errors import errors_as_messages
from decks.views.pagination import get_page

PAGE_SIZE = 50
MAX_NOTES = 5


@dataclass(frozen=True, slots=True)
class Group:
    """Changes that one button answers."""

    changes: list[Change]

    def __len__(self) -> int:
        return len(self.changes)

    @property
    def key(self) -> str:
        return following.key_for(self.changes)

    @property
    def labels(self) -> list[diffs.LabelChange]:
        return diffs.group_label_changes(change.diff for change in self.changes)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def source(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """Lists the source's changes or, with `?show=ours`, the fork's own."""
    deck, adult = access.editable_deck(request.user, deck_id), adults.sees_black(request)
    if request.method == "POST":
        after = {name: request.GET.get(name, "")[:9] for name in ("show", "page")}
        with errors_as_messages(request):
            after["undo"] = act(request, deck, adult)
        query = urlencode({name: text for name, text in after.items() if text})
        return redirect(f"{reverse('decks:source', args=[deck.slug])}?{query}".rstrip("?"))

    view = Comparison(deck, request.user, adult=adult)
    marked = Deck.objects.filter(source_notices.has_news(request.user), pk=deck.pk).exists()
    if marked != bool(view.changes):  # as after an edit that made the same change by hand
        source_notices.refresh(deck)
    relabelled = following.label_changes(view.changes)
    grouped = {change.uid for change in relabelled}
    ours = request.GET.get("show") == "ours"
    theirs = [change for change in view.changes if change.uid not in grouped]
    page, last = get_page(request, view.offers if ours else theirs, PAGE_SIZE), view.record.last_answer
    origin = copying.fork_source(request.user, deck)
    return render_tab(
        request,
        deck,
        "decks/following/source.html",
        view=view,
        source=view.source,
        source_url=deck.source_url or (origin.url if origin else ""),
        new_versions=new_versions(request, view),
        obstacle=obstacle(view),
        ours=ours,
        page=page,
        rows=[(row, source_changes.key_of([row if ours else row.diff])) for row in page],
        relabelled=Group(relabelled),
        one_sided=Group(following.one_sided(view.changes)),
        everything=Group(view.changes),
        hidden=len(view.all_changes) - len(view.changes),
        once=pack.new_id(),
        undo=last["token"] if last and last["token"] == request.GET.get("undo") else "",
    )


def new_versions(request: SignedInRequest, view: Comparison) -> list[tuple[int | None, str]]:
    """The numbers and notes of the source's newest versions, back to the last one that was answered."""
    if not (view.changes and view.source and view.source.version and view.deck.forked_from):
        return []
    since = max(view.record.answered_number, (view.deck.forked_from.number or 0) + 1)
    versions = access.readable_versions(request.user, view.source.version.deck).filter(number__gte=since)
    return list(versions.exclude(note="").values_list("number", "note")[:MAX_NOTES])


def obstacle(view: Comparison) -> str:
    """Why the changes cannot be taken, if they cannot."""
    try:
        if view.source:
            following.check_may_take(view.deck, view.source)
    except Refused as refusal:
        return str(refusal)
    return ""


def act(request: SignedInRequest, deck: Deck, adult: bool) -> str:
    """Does what the form asks and reports it. Returns the token by which it can be undone, if it can."""
    posted, user = request.POST, request.user
    if "undo" in posted:
        result = following.undo_answer(deck=deck, user=user, token=posted.get("undo", ""), adult=adult)
        messages.success(request, undone_message(result))
        return ""
    if "take" not in posted and "skip" not in posted:
        send_offers(request, deck, adult)
        return ""
    take, token = "take" in posted, request_token(request)
    if source_changes.record_of(deck).last_answer.get("token") == token:
        messages.success(request, _("That is done."))
        return token
    key = posted.get("take" if take else "skip", "")
    count = following.answer(deck=deck, key=key, take=take, adult=adult, undoable=Undoable(user, token))
    if take:
        message = ngettext("%(n)d change is in the working copy.", "%(n)d changes are in the working copy.", count)
    else:
        message = ngettext("%(n)d change skipped.", "%(n)d changes skipped.", count)
    messages.success(request, message % {"n": count})
    return token


def send_offers(request: SignedInRequest, deck: Deck, adult: bool) -> None:
    keys = set((request.POST.get("all", "").split() or request.POST.getlist("offer"))[:PAGE_SIZE])
    if not keys:
        raise Refused(_("Tick the cards first."))
    for _key in keys:
        check_rate(f"user{request.user.pk}")
    count = following.offer(deck=deck, by=request.user, keys=keys, adult=adult, note=request.POST.get("note", ""))
    if count:
        message = ngettext("%(n)d card is in the source’s inbox.", "%(n)d cards are in the source’s inbox.", count)
        messages.success(request, message % {"n": count})
    if count < len(keys):
        messages.info(request, _("Cards that were already offered, or have changed since, were not sent."))
