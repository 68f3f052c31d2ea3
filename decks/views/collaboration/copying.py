"""The pages for copying a deck, and for adding some of its cards to one's own."""

from collections.abc import Iterable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST

from accounts import adult as adults
from accounts.request_limits import LONG_FORM_BYTES, Limits
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.cards.tags import TagFilter
from decks.collaboration import copying
from decks.drafts import filters
from decks.errors import Refused, explain
from decks.models import Deck, Version
from decks.models.columns import LICENSES
from decks.views.form_errors import errors_as_messages


def chosen_deck(request: SignedInRequest) -> Deck | None:
    """The deck that the form's `into` names, or None for a new one."""
    slug = pack.tidy(request.POST.get("into", ""))
    return access.editable_deck(request.user, slug) if slug else None


def added_message(result: copying.AddResult) -> str:
    names = {"n": result.added, "title": result.deck.title}
    if not result.added:
        return (
            ngettext("“%(title)s” already has that card.", "“%(title)s” already has those cards.", result.known) % names
        )
    sentences = [
        ngettext("%(n)d card added to “%(title)s”.", "%(n)d cards added to “%(title)s”.", result.added) % names
    ]
    if result.known:
        known = ngettext("%(n)d was already in the deck.", "%(n)d were already in the deck.", result.known)
        sentences.append(known % {"n": result.known})
    return " ".join(sentences)


def add_chosen(request: SignedInRequest, version: Version, uids: Iterable[str]) -> copying.AddResult:
    rows = access.version_cards(version, adult=adults.sees_black(request))
    cards = access.as_cards(rows.filter(uid__in=[uid for uid in uids if pack.CARD_ID.fullmatch(uid)]))
    title = request.POST.get("title", "")
    return copying.add_cards(source=version, cards=cards, into=chosen_deck(request), by=request.user, title=title)


@Limits(body=LONG_FORM_BYTES)
@require_POST
@login_required
def add_to_deck(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """Adds the posted cards to one of the user's decks. It answers htmx with a line that takes the form's place."""
    deck = access.readable_deck(request.user, deck_id)
    version, into = access.readable_version(request.user, deck), None
    try:
        result = add_chosen(request, version, request.POST.getlist("card"))
        into, message = result.deck, added_message(result)
    except (pack.PackError, Refused) as error:
        message = explain(error)
    if request.htmx:
        return render(request, "decks/collaboration/added.html", {"into": into, "message": message})
    messages.add_message(request, messages.SUCCESS if into else messages.ERROR, message)
    back = request.POST.get("next", "")
    if back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None):
        return HttpResponseRedirect(back)
    return redirect("decks:edit", into.slug) if into else redirect(deck)


def copy_context(request: SignedInRequest, version: Version) -> dict[str, object]:
    return {
        "deck": version.deck,
        "version": version,
        "terms": copying.inherited_license(request.user, version),
        "terms_name": LICENSES.get(copying.inherited_license(request.user, version)),
        "black": 0 if adults.sees_black(request) else access.black_count(version),
    }


@Limits(body=LONG_FORM_BYTES)
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def fork(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.readable_deck(request.user, deck_id)
    version = access.readable_version(request.user, deck)
    with errors_as_messages(request):
        copying.check_may_copy(request.user, version)
        if request.method != "POST":
            return render(request, "decks/collaboration/fork.html", copy_context(request, version))
        copy = copying.fork(version=version, by=request.user, adult=adults.sees_black(request))
        messages.success(request, _("This copy is yours. It is private until you share it."))
        return redirect("decks:edit", copy.slug)
    return redirect(deck)


@Limits(body=LONG_FORM_BYTES)
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def copy_cards(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """The page for choosing cards to copy.

    Searching and paging also post the form, so that the `elsewhere` field can keep the ticked cards that are on other
    pages.
    """
    deck = access.readable_deck(request.user, deck_id)
    version = access.readable_version(request.user, deck)
    try:
        copying.check_may_copy(request.user, version)
    except Refused as error:
        messages.error(request, str(error))
        return redirect(deck)
    rows = access.version_cards(version, adult=adults.sees_black(request))
    posted = request.POST
    searched = posted if "search" in posted else request.GET
    query = pack.tidy(searched.get("q", "")[: pack.MAX_TEXT])
    tags = TagFilter.parse(searched.getlist("tag"))
    found = filters.matching_ids(access.with_tags(rows, tags), query)
    sent = {*posted.getlist("card"), *posted.get("elsewhere", "").split()}
    ticked = sent.intersection(rows.values_list("uid", flat=True)) if sent else set()
    slug = pack.tidy(posted.get("into", ""))
    if request.method == "POST" and not ("search" in posted or "page" in posted):
        with errors_as_messages(request):
            uids = ticked.union(found) if "all" in posted else ticked
            if not uids:
                raise Refused(_("Tick the cards first."))
            result = add_chosen(request, version, uids)
            messages.success(request, added_message(result))
            return redirect("decks:edit", result.deck.slug)
    page = Paginator(found, 200).get_page(posted.get("page", request.GET.get("page", ""))[:9])
    context = {
        "page": page,
        "cards": rows.filter(uid__in=list(page)),
        "q": query,
        "tags": tags,
        "tag_counts": access.tag_counts(rows),
        "ticked": ticked,
        "elsewhere": sorted(ticked.difference(page)),
        "into": slug if "into" in posted else None,
        "mine": copying.target_decks(request.user, version.kind).exclude(pk=deck.pk),
    }
    return render(request, "decks/collaboration/copy_cards.html", copy_context(request, version) | context)
