"""The History tab: listing, comparing and restoring a deck's versions."""

from dataclasses import dataclass, replace
from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts import adult as adults
from accounts.request_types import SignedInRequest
from decks import access, publishing
from decks.collaboration import copying
from decks.core import compare
from decks.drafts import overwritten_text
from decks.models import Deck, Version
from decks.models.columns import detail_columns
from decks.views.editor.tabs import tabs_context
from decks.views.form_errors import errors_as_messages
from decks.views.pagination import get_page


def version_or_404(request: HttpRequest, deck: Deck, number: str) -> Version:
    if not (number.isdecimal() and len(number) < 10):
        raise Http404
    return access.readable_version(request.user, deck, int(number))


@dataclass(frozen=True, slots=True)
class RestorePreview:
    """What restoring a version would move to Deleted cards, because no version has it."""

    version: Version
    cards: int
    details: bool

    @classmethod
    def of(cls, deck: Deck, version: Version, adult: bool) -> "RestorePreview":
        draft = publishing.pack_to_restore(deck, version, keep_black=not adult)
        cards = overwritten_text.rows_missing_from(deck, access.working_cards(deck, adult=adult), draft.cards)
        return cls(version, len(cards), bool(overwritten_text.details_to_keep(deck, detail_columns(draft))))


@require_safe
def history(request: HttpRequest, deck_id: str) -> HttpResponse:
    """Lists the versions and compares two of them.

    `from` and `to` are each a version's number, `draft` for authors, or `source` for the version that a fork was made
    from. `restore` is a version's number, and asks an author to confirm what restoring it would change.
    """
    deck, adult = access.readable_deck(request.user, deck_id), adults.sees_black(request)
    is_author, source = access.is_author(request.user, deck), copying.fork_source(request.user, deck)
    versions = access.readable_versions(request.user, deck).select_related("published_by")
    shown = access.shown_version(request.user, deck)

    def resolve(name: str) -> Version | Deck:
        if name == "draft" and is_author:
            return deck
        return source.version if name == "source" and source else version_or_404(request, deck, name)

    unpublished = is_author and not (shown and shown.revision == deck.revision)
    to_restore = request.GET.get("restore", "") if is_author else ""
    restoring = RestorePreview.of(deck, version_or_404(request, deck, to_restore), adult) if to_restore else None
    new_name = to_restore or request.GET.get("to") or str(shown.number if shown and not unpublished else "draft")
    new = resolve(new_name)
    earlier = versions.filter(number__lt=new.number) if isinstance(new, Version) else versions
    old_name = ("draft" if restoring else request.GET.get("from")) or str(
        earlier.values_list("number", flat=True).first() or ("source" if source else "")
    )
    comparison = compare.compare(resolve(old_name) if old_name else None, new, adult=adult)
    if restoring:
        comparison = replace(comparison, details=[each for each in comparison.details if each[0] != _("Licence")])
    context = {
        "restoring": restoring,
        "deck": deck,
        "tab": "history",
        "title": deck.title if is_author or not shown else shown.title,
        "source": source,
        "unpublished": unpublished,
        "versions": get_page(request, versions, 20, "versions"),
        "numbers": [str(number) for number in versions.values_list("number", flat=True)],
        "old": old_name,
        "new": new_name,
        "comparison": comparison,
        "page": get_page(request, comparison.cards.rows, 50),
        "black": access.black_count(new) if isinstance(new, Version) and not adult else 0,
    }
    tabs = tabs_context(cast(SignedInRequest, request), deck) if is_author else {}
    response = render(request, "decks/editor/history.html", tabs | context)
    response["X-Robots-Tag"] = "noindex"
    return response


@require_POST
@login_required
def restore(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.editable_deck(request.user, deck_id)
    version = version_or_404(request, deck, request.POST.get("version", ""))
    adult = adults.sees_black(request)
    with errors_as_messages(request):
        restoring = RestorePreview.of(deck, version, adult)
        publishing.restore(deck=deck, version=version, keep_black=not adult)
        if restoring.cards or restoring.details:
            message = _("The working copy is version %(number)s again. What was not published is in Deleted cards.")
        else:
            message = _("The working copy is version %(number)s again.")
        messages.success(request, message % {"number": version.number})
    return redirect("decks:edit", deck.slug)
