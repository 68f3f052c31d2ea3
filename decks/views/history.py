"""A deck's versions, the differences between them, and going back to one."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts import adult as adults
from accounts.requests import SignedInRequest
from decks import access, comparing, copying, publishing
from decks.models import Deck, Version
from decks.views.authoring_forms import refusals_shown
from decks.views.workshop import frame, page_of


def numbered(request: HttpRequest, deck: Deck, number: str) -> Version:
    if not (number.isdecimal() and len(number) < 10):
        raise Http404
    return access.readable_version(request.user, deck, int(number))


@require_safe
def history(request: HttpRequest, deck_id: str) -> HttpResponse:
    """`from` and `to` are each a version's number, `draft` for authors, or `source` for what a fork was made from."""
    deck, adult = access.readable_deck(request.user, deck_id), adults.sees_black(request)
    is_author, source = access.is_author(request.user, deck), copying.source_of(request.user, deck)
    versions = access.readable_versions(request.user, deck).select_related("published_by")
    shown = access.shown_version(request.user, deck)

    def named(name: str) -> Version | Deck:
        if name == "draft" and is_author:
            return deck
        return source.version if name == "source" and source else numbered(request, deck, name)

    unpublished = is_author and not (shown and shown.revision == deck.revision)
    new_name = request.GET.get("to") or str(shown.number if shown and not unpublished else "draft")
    new = named(new_name)
    earlier = versions.filter(number__lt=new.number) if isinstance(new, Version) else versions
    old_name = request.GET.get("from") or str(
        earlier.values_list("number", flat=True).first() or ("source" if source else "")
    )
    comparison = comparing.compare(named(old_name) if old_name else None, new, adult=adult)
    context = {
        "deck": deck,
        "tab": "history",
        "title": deck.title if is_author or not shown else shown.title,
        "source": source,
        "unpublished": unpublished,
        "versions": page_of(request, versions, 20, "versions"),
        "numbers": [str(number) for number in versions.values_list("number", flat=True)],
        "old": old_name,
        "new": new_name,
        "comparison": comparison,
        "page": page_of(request, comparison.cards.changes, 50),
        "black": access.black_count(new) if isinstance(new, Version) and not adult else 0,
    }
    tabs = frame(cast(SignedInRequest, request), deck) if is_author else {}
    response = render(request, "editor/history.html", tabs | context)
    response["X-Robots-Tag"] = "noindex"
    return response


@require_POST
@login_required
def restore(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.editable_deck(request.user, deck_id)
    version = numbered(request, deck, request.POST.get("version", ""))
    with refusals_shown(request):
        publishing.restore(deck=deck, version=version, keep_black=not adults.sees_black(request))
        said = _("The working copy is version %(number)s again. What was not published is among the deleted cards.")
        messages.success(request, said % {"number": version.number})
    return redirect("decks:edit", deck.slug)
