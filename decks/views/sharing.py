"""Who sees a deck, who writes it, and who may send it cards."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from accounts.links import public_url
from accounts.requests import SignedInRequest
from decks import access, coauthors, publishing, suggestions
from decks.models import Deck
from decks.models.collaboration import CollectLink, InviteLink
from decks.pack import tidy
from decks.views.authoring_forms import CollectLinkForm, InviteForm, VisibilityForm, refusals_on, refusals_shown
from decks.views.workshop import tab

FOR_COAUTHORS = ("", "leave", "collect", "stop_collecting")


def address(request: HttpRequest, route: str, link: InviteLink | CollectLink | None) -> str:
    return public_url(request, reverse(route, args=[link.token])) if link else ""


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def sharing(request: SignedInRequest, deck_id: str) -> HttpResponse:
    action = request.POST.get("action", "")
    deck = (access.editable_deck if action in FOR_COAUTHORS else access.owned_deck)(request.user, deck_id)
    collecting = CollectLink.objects.filter(deck=deck).first()
    invite = InviteForm(request.POST if action == "invite" else None)
    written = {"brief": collecting.brief, "example": collecting.example} if collecting else {}
    collect = CollectLinkForm(request.POST if action == "collect" else None, initial=written)
    if invite.is_valid():
        with refusals_on(invite):
            invited = coauthors.invite(deck=deck, name=invite.cleaned_data["name"].lstrip("@"), by=request.user)
            messages.success(request, _("%(name)s is invited.") % {"name": invited.username})
    elif collect.is_valid():
        with refusals_on(collect):
            suggestions.open_collection(deck=deck, **collect.cleaned_data)
            messages.success(request, _("Anyone who has the Collect cards link can send cards to the inbox."))
    elif action == "leave":
        coauthors.leave(deck=deck, user=request.user)
        return redirect("decks:mine")
    elif action not in ("", "invite", "collect"):
        with refusals_shown(request):
            messages.success(request, act(request, deck, action))
    if action and not (invite.errors or collect.errors):
        return redirect("decks:sharing", deck.slug)
    return tab(
        request,
        deck,
        "sharing",
        invite=invite,
        collect=collect,
        places=deck.coauthors.select_related("user").order_by("pk"),
        address=public_url(request, deck.get_absolute_url()),
        invite_address=address(request, "decks:invitation", InviteLink.objects.filter(deck=deck).first()),
        collect_address=address(request, "decks:collect", collecting),
    )


def act(request: SignedInRequest, deck: Deck, action: str) -> str:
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
            suggestions.close_collection(deck=deck)
            return _("The Collect cards link no longer works.")
        case "remove" | "hand_over":
            user = get_object_or_404(deck.coauthors, user__username=tidy(request.POST.get("name", ""))).user
            if action == "remove":
                coauthors.remove(deck=deck, user=user)
                return _("%(name)s is removed.") % {"name": user.username}
            coauthors.hand_over(deck=deck, by=request.user, to=user)
            return _("%(name)s now owns this deck, and you are a co-author.") % {"name": user.username}
    raise BadRequest


@require_POST
@login_required
def answer_invitation(request: SignedInRequest) -> HttpResponse:
    invitations = request.user.coauthorships.filter(accepted_at=None, deck__binned_at=None)
    deck = get_object_or_404(invitations, deck__slug=tidy(request.POST.get("deck", ""))).deck
    with refusals_shown(request):
        if request.POST.get("action") == "accept":
            coauthors.accept(deck=deck, user=request.user)
            return redirect("decks:edit", deck.slug)
        coauthors.leave(deck=deck, user=request.user)
    return redirect("decks:mine")


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def invitation(request: SignedInRequest, token: str) -> HttpResponse:
    link = InviteLink.objects.filter(token=token, deck__in=Deck.objects.filter(access.STANDING)).first()
    if link is None:
        return render(request, "editor/invitation_closed.html", status=404)
    if access.is_author(request.user, link.deck):
        return redirect("decks:edit", link.deck.slug)
    if request.method == "POST":
        with refusals_shown(request):
            coauthors.accept(deck=link.deck, user=request.user, link=link)
            return redirect("decks:edit", link.deck.slug)
    return render(request, "editor/invitation.html", {"title": link.deck.title, "owner": link.deck.owner})
