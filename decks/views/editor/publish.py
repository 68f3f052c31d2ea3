"""The Publish tab, which turns the working copy into a version."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts import adult as adults
from accounts.request_types import SignedInRequest
from decks import access, publishing
from decks.core import compare
from decks.drafts import checks
from decks.errors import Stale
from decks.models import Deck, Visibility
from decks.moderation.deck_status import DeckStatus
from decks.views.editor.forms import PublishForm
from decks.views.editor.tabs import render_tab, storage_key
from decks.views.form_errors import errors_on_form
from decks.views.pagination import get_page


def published_message(deck: Deck) -> str:
    state = DeckStatus(deck, adult=False).state
    if state in ("down", "suspended"):
        message = _("Nothing has changed: only its authors can see version %(number)s.")
    elif state == "rejected":
        message = _("Version %(number)s was not approved. Mend the deck and publish it again, or appeal.")
    elif deck.visibility == Visibility.PRIVATE:
        message = _("Version %(number)s is saved, and is private. Only its authors can see it, and host games with it.")
    elif deck.visibility == Visibility.LINK:
        message = _("Version %(number)s is published. Anyone who has this page’s link can play it.")
    elif deck.approved_id == deck.latest_id:
        message = _("Version %(number)s is published, and is in the library.")
    else:
        message = _("Version %(number)s is published. It enters the library once a moderator approves it.")
    return message % {"number": deck.latest and deck.latest.number}


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def publish(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck, adult = access.editable_deck(request.user, deck_id), adults.sees_black(request)
    owns, unchanged = deck.owner_id == request.user.pk, bool(deck.latest and deck.latest.revision == deck.revision)
    form = PublishForm(request.POST if request.method == "POST" else None, initial={"visibility": deck.visibility})
    form.fields["visibility"].disabled = not owns
    if form.is_valid():
        with errors_on_form(form):
            note, visibility = form.cleaned_data["note"], form.cleaned_data["visibility"]
            if form.cleaned_data["revision"] not in (None, deck.revision):
                raise Stale
            if note or not unchanged:
                publishing.publish(deck=deck, by=request.user, note=note, visibility=visibility if owns else None)
            elif owns:
                publishing.set_visibility(deck=deck, by=request.user, visibility=visibility)
            messages.success(request, published_message(deck))
            return redirect(deck)
        deck = access.editable_deck(request.user, deck_id)
    comparison = compare.compare(deck.latest, deck, adult=adult) if deck.latest else None
    return render_tab(
        request,
        deck,
        "decks/editor/publish.html",
        form=form,
        unchanged=unchanged,
        storage_key=storage_key(request, deck),
        comparison=comparison,
        page=get_page(request, comparison.cards.rows if comparison else (), 50),
        health=checks.deck_health(deck, adult=adult),
    )
