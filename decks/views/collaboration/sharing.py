"""The Sharing tab (visibility, co-authors and links), and the pages for answering an invitation."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.request_types import SignedInRequest
from accounts.site_urls import public_url
from decks import access, publishing
from decks.collaboration import coauthors, suggestions
from decks.models import Deck
from decks.models.collaboration import CollectLink, InviteLink
from decks.pack import tidy
from decks.views.collaboration.forms import CollectLinkForm, InviteForm
from decks.views.editor.forms import VisibilityForm
from decks.views.editor.tabs import render_tab
from decks.views.form_errors import errors_as_messages, errors_on_form

COAUTHOR_ACTIONS = ("", "leave", "collect", "stop_collecting")


def link_url(request: HttpRequest, route: str, link: InviteLink | CollectLink | None) -> str:
    return public_url(request, reverse(route, args=[link.token])) if link else ""


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def sharing(request: SignedInRequest, deck_id: str) -> HttpResponse:
    action = request.POST.get("action", "")
    deck = (access.editable_deck if action in COAUTHOR_ACTIONS else access.owned_deck)(request.user, deck_id)
    collecting = CollectLink.objects.filter(deck=deck).first()
    invite = InviteForm(request.POST if action == "invite" else None)
    written = {"brief": collecting.brief, "example": collecting.example} if collecting else {}
    collect = CollectLinkForm(request.POST if action == "collect" else None, initial=written)
    if invite.is_valid():
        with errors_on_form(invite):
            invited = coauthors.invite(deck=deck, name=invite.cleaned_data["name"].lstrip("@"), by=request.user)
            messages.success(request, _("%(name)s is invited.") % {"name": invited.username})
    elif collect.is_valid():
        with errors_on_form(collect):
            suggestions.set_collect_link(deck=deck, **collect.cleaned_data)
            messages.success(request, _("Anyone who has the inbox link can send cards to the inbox."))
    elif action == "leave":
        coauthors.leave(deck=deck, user=request.user)
        return redirect("decks:mine")
    elif action not in ("", "invite", "collect"):
        with errors_as_messages(request):
            messages.success(request, apply_action(request, deck, action))
    if action and not (invite.errors or collect.errors):
        return redirect("decks:sharing", deck.slug)
    return render_tab(
        request,
        deck,
        "decks/collaboration/sharing.html",
        invite=invite,
        collect=collect,
        places=deck.coauthors.select_related("user").order_by("pk"),
        address=public_url(request, deck.get_absolute_url()),
        invite_address=link_url(request, "decks:invitation", InviteLink.objects.filter(deck=deck).first()),
        collect_address=link_url(request, "decks:collect", collecting),
    )


def apply_action(request: SignedInRequest, deck: Deck, action: str) -> str:
    """Applies one of the Sharing tab's buttons, and returns its success message."""
    match action:
        case "visibility" if (form := VisibilityForm(request.POST)).is_valid():
            publishing.set_visibility(deck=deck, by=request.user, visibility=form.cleaned_data["visibility"])
            return _("Who can see this deck is saved.")
        case "replace_link":
            publishing.replace_link(deck=deck)
            return _("The deck has a new link, and the old one no longer works.")
        case "invite_link":
            coauthors.set_invite_link(deck=deck, on=True)
            return _("Anyone who has the invitation link can become a co-author.")
        case "stop_inviting":
            coauthors.set_invite_link(deck=deck, on=False)
            return _("The invitation link no longer works.")
        case "stop_collecting":
            suggestions.delete_collect_link(deck=deck)
            return _("The inbox link no longer works.")
        case "remove" | "hand_over":
            user = get_object_or_404(deck.coauthors, user__username=tidy(request.POST.get("name", ""))).user
            if action == "remove":
                coauthors.remove(deck=deck, user=user)
                return _("%(name)s is removed.") % {"name": user.username}
            coauthors.transfer_ownership(deck=deck, by=request.user, to=user)
            return _("%(name)s now owns this deck, and you are a co-author.") % {"name": user.username}
    raise BadRequest


@require_POST
@login_required
def answer_invitation(request: SignedInRequest) -> HttpResponse:
    invitations = request.user.coauthorships.filter(accepted_at=None, deck__binned_at=None)
    deck = get_object_or_404(invitations, deck__slug=tidy(request.POST.get("deck", ""))).deck
    with errors_as_messages(request):
        if request.POST.get("action") == "accept":
            coauthors.accept(deck=deck, user=request.user)
            return redirect("decks:edit", deck.slug)
        coauthors.leave(deck=deck, user=request.user)
    return redirect("decks:mine")


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def invitation(request: SignedInRequest, token: str) -> HttpResponse:
    link = InviteLink.objects.filter(token=token, deck__in=Deck.objects.filter(access.ACTIVE)).first()
    if link is None:
        return render(request, "decks/collaboration/invitation_closed.html", status=404)
    if access.is_author(request.user, link.deck):
        return redirect("decks:edit", link.deck.slug)
    if request.method == "POST":
        with errors_as_messages(request):
            coauthors.accept(deck=link.deck, user=request.user, link=link)
            return redirect("decks:edit", link.deck.slug)
    return render(request, "decks/collaboration/invitation.html", {"title": link.deck.title, "owner": link.deck.owner})
