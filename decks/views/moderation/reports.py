"""The page on which anyone can report a deck, a card, a collection, an author or a room."""

import math

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts import ratelimit, site_urls
from accounts.adult import sees_black
from accounts.models import User
from decks import access
from decks.models.moderation import Case, Report
from decks.moderation import permissions, reporting
from decks.moderation.reporting import ReportTarget
from decks.pack import tidy
from decks.views.moderation.forms import reason_field

HEADINGS = {
    Case.Kind.DECK: _("Report this deck"),
    Case.Kind.CARD: _("Report this card"),
    Case.Kind.AUTHOR: _("Report this author"),
    Case.Kind.COLLECTION: _("Report this collection"),
    Case.Kind.ROOM: _("Report this room"),
}


class ReportTargetForm(forms.Form):
    deck = forms.CharField(required=False)
    card = forms.CharField(required=False)
    version = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1)
    collection = forms.CharField(required=False)
    author = forms.CharField(required=False)
    room = forms.CharField(required=False)
    side = forms.CharField(required=False)


class ReportForm(forms.Form):
    ground = forms.ChoiceField(label=_("What is wrong?"), choices=Report.Ground, widget=forms.RadioSelect)
    text = reason_field(_("Anything that would help the moderator"), required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("ground") == Report.Ground.OTHER and self.cleaned_data.get("text") == "":
            self.add_error("text", _("Say what is wrong."))


def requested_target(request: HttpRequest) -> ReportTarget | None:
    address = ReportTargetForm(request.GET)
    if not address.is_valid():
        raise Http404
    asked = address.cleaned_data
    if asked["room"]:
        return reporting.target_in_room(request, asked["room"], side_key=asked["side"])
    if asked["deck"]:
        return reporting.target_in_deck(request, asked["deck"], card_id=asked["card"], number=asked["version"])
    if asked["collection"]:
        return reporting.collection_target(request, asked["collection"])
    return reporting.author_target(asked["author"]) if asked["author"] else None


def return_url(target: ReportTarget) -> str:
    if target.room_code:
        return f"/r/{target.room_code}/"
    if target.collection:
        return target.collection.collection.get_absolute_url()
    if target.person:
        return reverse("decks:author", args=[target.person.username])
    return target.deck.get_absolute_url() if target.deck else "/"


def reporter_fingerprint(request: HttpRequest) -> str:
    """An opaque id for the reporter. Guests at a party share an IP address, so their CSRF cookie tells them apart."""
    who = request.user.pk or request.META.get("CSRF_COOKIE") or ratelimit.client_address(request)
    return salted_hmac("report", str(who), algorithm="sha256").hexdigest()[:32]


def reported_texts(request: HttpRequest, target: ReportTarget) -> list[str]:
    """The card's texts to quote on the page. For a report from a game, that is only the side that the player saw."""
    if target.card is None:
        return []
    if target.deck is None:  # a player wrote it
        key, rulings = target.side_key, access.SideRulings((), [target.side_key])
        hidden = rulings.is_down(0, key) or (rulings.is_black(0, key) and not sees_black(request))
        return [] if hidden else [target.card.standard]
    card = access.filter_visible(type(target.card).objects.filter(pk=target.card.pk), adult=sees_black(request)).first()
    return [side.text for side in card.as_card().sides if target.side_key in ("", side.key)] if card else []


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def report_page(request: HttpRequest) -> HttpResponse:
    user = request.user if request.user.is_authenticated else None
    moderates = bool(user and user.moderates)
    name = tidy(request.GET.get("author", ""))
    if moderates and name and User.objects.filter(username__iexact=name, is_active=False).exists():
        return redirect("decks:account", name)
    target = requested_target(request)
    if target is None:
        return render(request, "decks/moderation/report_help.html")
    form, wait = ReportForm(request.POST or None), 0
    if form.is_valid():
        wait = (
            0
            if moderates
            else ratelimit.hit("reports", f"user{user.pk}" if user else ratelimit.client_address(request))
        )
        if not wait:
            case = reporting.file_report(
                target=target, reporter=user, source=reporter_fingerprint(request), **form.cleaned_data
            )
            # A moderator goes on to decide it, unless they are in the middle of a game.
            if user and not target.room_code and permissions.cases_for(user).filter(pk=case.pk).exists():
                return redirect(case)
            return redirect(reverse("decks:reported", query={"back": return_url(target)}))
        minutes = math.ceil(wait / 60)
        message = ngettext(
            "That is a lot of reports. Send this one again in %(minutes)d minute.",
            "That is a lot of reports. Send this one again in %(minutes)d minutes.",
            minutes,
        )
        form.add_error(None, message % {"minutes": minutes})
    # For a report from a game, the template gets no deck or author, so that it cannot reveal them.
    context = {
        "form": form,
        "kind": target.kind,
        "heading": HEADINGS[target.kind],
        "back": return_url(target),
        "room_code": target.room_code,
        "version": None if target.room_code else target.version,
        "author": None if target.room_code else target.person,
        "collection_title": target.collection.title if target.collection else "",
        "quoted": reported_texts(request, target),
    }
    response = render(
        request, "decks/moderation/report.html", context, status=429 if wait else 400 if form.errors else 200
    )
    if wait:
        response["Retry-After"] = wait
    return response


@require_safe
def reported_page(request: HttpRequest) -> HttpResponse:
    back = site_urls.local_path(request.GET.get("back", ""))
    return render(request, "decks/moderation/report_sent.html", {"back": back, "from_game": back.startswith("/r/")})
