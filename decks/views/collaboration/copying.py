"""The pages for forking a deck, and for copying some of its cards into one's own."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts import adult as adults
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.collaboration import copying
from decks.drafts import filters
from decks.errors import Refused
from decks.models import Version
from decks.models.columns import LICENSES
from decks.views.editor.sheet import copied_message
from decks.views.form_errors import errors_as_messages


def copy_context(request: SignedInRequest, version: Version) -> dict[str, object]:
    return {
        "deck": version.deck,
        "version": version,
        "terms": copying.inherited_license(request.user, version),
        "terms_name": LICENSES.get(copying.inherited_license(request.user, version)),
        "black": 0 if adults.sees_black(request) else access.black_count(version),
    }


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
        messages.success(request, _("This fork is yours. It is private until you share it."))
        return redirect("decks:edit", copy.slug)
    return redirect(deck)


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
    query = pack.tidy((posted if "search" in posted else request.GET).get("q", "")[: pack.MAX_TEXT])
    found, sent = filters.matching_ids(rows, query), {*posted.getlist("card"), *posted.get("elsewhere", "").split()}
    ticked = sent.intersection(rows.values_list("uid", flat=True)) if sent else set()
    slug = pack.tidy(posted.get("into", ""))
    if request.method == "POST" and not ("search" in posted or "page" in posted):
        with errors_as_messages(request):
            uids = ticked.union(found) if "all" in posted else ticked
            if not uids:
                raise Refused(_("Tick the cards first."))
            cards = access.as_cards(rows.filter(uid__in=uids))
            if slug:
                into = access.editable_deck(request.user, slug)
                count = copying.copy_cards(source=version, cards=cards, into=into, by=request.user)
            else:
                title = _("Gathered cards")
                into, count = (
                    copying.copy_to_new_deck(source=version, cards=cards, title=title, by=request.user),
                    len(cards),
                )
            messages.success(request, copied_message(count, into))
            return redirect("decks:edit", into.slug)
    page = Paginator(found, 200).get_page(posted.get("page", request.GET.get("page", ""))[:9])
    context = {
        "page": page,
        "cards": rows.filter(uid__in=list(page)),
        "q": query,
        "ticked": ticked,
        "elsewhere": sorted(ticked.difference(page)),
        "into": slug if "into" in posted else None,
        "mine": access.authored_decks(request.user)
        .filter(kind=version.kind)
        .exclude(pk=deck.pk)
        .order_by("-edited_at"),
    }
    return render(request, "decks/collaboration/copy_cards.html", copy_context(request, version) | context)
