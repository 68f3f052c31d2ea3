"""Printing a deck, or saving it as a file."""

import base64
from typing import Any

from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from accounts import adult, limits
from accounts.requests import HtmxRequest
from decks import access, exporting
from decks.errors import Refused, explain
from decks.exporting import Export, Selection
from decks.formats.writers import FORMATS
from decks.formats.writers.pdf import layout
from decks.formats.writers.pdf.layout import Layout
from decks.models import Deck, Version
from decks.pack import CARD_ID, PackError

SIZES = {"poker": (layout.POKER_WIDTH, layout.POKER_HEIGHT), "mini": (44.0, 63.0), "large": (89.0, 127.0)}


def radios(label: Any, choices: dict[str, Any]) -> forms.ChoiceField:
    """What is not sent is the first choice."""
    return forms.ChoiceField(label=label, choices=choices, required=False, widget=forms.RadioSelect)


def length(label: Any, most: int) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=layout.MIN_SIZE, max_value=most, required=False)


class DownloadForm(forms.Form):
    DEFAULTS: dict[str, Any] = {
        "format": "pdf",
        "side": "both",
        "adult": "exclude",
        "paper": "a4",
        "size": "poker",
        "width": round(layout.POKER_WIDTH),
        "height": round(layout.POKER_HEIGHT),
    }

    format = forms.ChoiceField(choices={name: name for name in FORMATS}, required=False)
    side = radios(_("Sides"), {"both": _("Both"), "standard": _("Standard only"), "extended": _("Extended only")})
    adult = radios(_("Black cards"), {"exclude": _("Leave out"), "include": _("Include"), "only": _("Only those")})
    choosing = forms.BooleanField(required=False)
    paper = radios(_("Paper"), {"a4": _("A4"), "letter": _("US Letter")})
    size = radios(
        _("Card size"),
        {
            "poker": _("Poker, 63 × 88 mm"),
            "mini": _("Mini, 44 × 63 mm"),
            "large": _("Large, 89 × 127 mm"),
            "measure": _("To measure"),
        },
    )
    width = length(_("Width in mm"), layout.MAX_WIDTH)
    height = length(_("Height in mm"), layout.MAX_HEIGHT)
    save_ink = forms.BooleanField(label=_("Save ink: frames in place of dark faces"), required=False)
    box = forms.BooleanField(
        label=_("Add the rest of the box: the rules, a score pad and the other cards"), required=False
    )

    def __init__(self, data: Any, *, sees_black: bool, is_author: bool = False) -> None:
        self.defaults = self.DEFAULTS | ({"adult": "include"} if is_author and sees_black else {})
        super().__init__(data, initial=self.defaults, label_suffix="")
        self.ticked = {uid for uid in data.getlist("card") if CARD_ID.fullmatch(uid)} if data else set()
        if not sees_black:
            del self.fields["adult"]

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("size") != "measure":
            # They are out of sight, so what they hold must not stand in the way.
            self.errors.pop("width", None)
            self.errors.pop("height", None)
        return self.defaults | {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}

    def export(self, version: Version | Deck) -> Export:
        chosen = self.cleaned_data
        selection = Selection(chosen["side"], chosen["adult"])
        ids = list(selection.rows(version).values_list("uid", flat=True))
        if chosen["choosing"]:
            ids = [uid for uid in ids if uid in self.ticked]
            selection = Selection(selection.side, selection.adult, tuple(ids))
        if not ids:
            raise Refused(str(_("No cards are left with these choices.")))
        self.count = len(ids)
        width, height = SIZES.get(chosen["size"], (chosen["width"], chosen["height"]))
        sheet = Layout(chosen["paper"], width, height, save_ink=chosen["save_ink"], box=chosen["box"])
        return Export(version, chosen["format"], selection, sheet)


def preview_of(request: HtmxRequest, export: Export, count: int) -> dict[str, Any]:
    context: dict[str, Any] = {"count": count}
    # Counted apart from prints, so that trying the options never stands in the way of the download.
    if not limits.wait("prints", f"preview:{limits.address(request)}"):
        preview = export.preview()
        context["pages"] = [base64.b64encode(page).decode() for page in preview.pages]
        context["sheets"] = preview.sheets
        context["missing"] = " ".join(preview.missing[:40])
    return context


def choices_of(version: Version | Deck, form: DownloadForm, *, sees_black: bool) -> list[dict[str, Any]]:
    rows = Selection(adult="include" if sees_black else "exclude").rows(version).values(*["uid", "standard", "black"])
    return [{**row, "ticked": row["uid"] in form.ticked} for row in rows]


def version_asked(request: HtmxRequest, deck: Deck, *, is_author: bool) -> Version | Deck:
    """Authors get the working copy, unless they ask for the published version. Others always get that."""
    if is_author and (request.GET.get("version") != "published" or deck.latest is None):
        return deck
    return access.readable_version(request.user, deck)


@require_http_methods(["GET", "HEAD", "POST"])
def download(request: HtmxRequest, deck_id: str) -> HttpResponseBase:
    deck = access.readable_deck(request.user, deck_id)
    is_author, sees_black = access.is_author(request.user, deck), adult.sees_black(request)
    version = version_asked(request, deck, is_author=is_author)
    black = Export(version).omitted()
    form = DownloadForm(request.POST or None, sees_black=sees_black and black > 0, is_author=is_author)
    context: dict[str, Any] = {"deck": deck, "version": version, "black": black, "form": form}
    asked = request.POST.get("choose")
    if asked is None and form.is_valid():
        try:
            export = form.export(version)
            if not request.htmx:
                return exporting.respond(request, export, attachment=True)
            context |= preview_of(request, export, form.count)
        except (Refused, PackError) as error:
            form.add_error(None, explain(error))
        except exporting.TooManyPrints as error:
            return limits.too_many(request, error.seconds)
    if request.htmx and asked is None:
        return render(request, "decks/download.html#preview", context)
    if asked == "on" or (asked is None and request.POST.get("choosing")):
        context["choices"] = choices_of(version, form, sees_black=sees_black)
    if is_author:
        context |= {"is_author": True, "is_draft": version is deck, "withheld": Export(version).withheld()}
    response: HttpResponse = render(request, "decks/download.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
