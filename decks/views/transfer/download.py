"""The download page, which prints a deck or saves it as a file."""

import base64
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from accounts import adult, ratelimit
from accounts.request_limits import LONG_FORM_BYTES, Limits, Work
from accounts.request_types import HtmxRequest
from decks import access
from decks.cards.tags import TagFilter
from decks.errors import Refused, explain
from decks.formats.writers import FORMATS
from decks.formats.writers.pdf import layout
from decks.formats.writers.pdf.layout import Layout
from decks.models import Deck, Version
from decks.pack import CARD_ID, PackError
from decks.transfer import file_response
from decks.transfer.exporting import Export, ExportSelection

MAX_LISTED_TAGS = 60
CARD_SIZES_MM = {"poker": (layout.POKER_WIDTH_MM, layout.POKER_HEIGHT_MM), "mini": (44.0, 63.0), "large": (89.0, 127.0)}


def radio_field(label: Any, choices: dict[str, Any]) -> forms.ChoiceField:
    """An optional group of radio buttons. `DownloadForm.clean` supplies the default."""
    return forms.ChoiceField(label=label, choices=choices, required=False, widget=forms.RadioSelect)


def length_field(label: Any, max_value: int) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=layout.MIN_SIZE_MM, max_value=max_value, required=False)


class DownloadForm(forms.Form):
    DEFAULTS: dict[str, Any] = {
        "format": "pdf",
        "side": "both",
        "adult": "exclude",
        "paper": "a4",
        "size": "poker",
        "width": round(layout.POKER_WIDTH_MM),
        "height": round(layout.POKER_HEIGHT_MM),
    }

    format = forms.ChoiceField(choices={name: name for name in FORMATS}, required=False)
    side = radio_field(_("Sides"), {"both": _("Both"), "standard": _("Standard only"), "extended": _("Extended only")})
    adult = radio_field(_("Black cards"), {"exclude": _("Leave out"), "include": _("Include"), "only": _("Only those")})
    choosing = forms.BooleanField(required=False)
    paper = radio_field(_("Paper"), {"a4": _("A4"), "letter": _("US Letter")})
    size = radio_field(
        _("Card size"),
        {
            "poker": _("Poker, 63 × 88 mm"),
            "mini": _("Mini, 44 × 63 mm"),
            "large": _("Large, 89 × 127 mm"),
            "measure": _("To measure"),
        },
    )
    width = length_field(_("Width in mm"), layout.MAX_WIDTH_MM)
    height = length_field(_("Height in mm"), layout.MAX_HEIGHT_MM)
    save_ink = forms.BooleanField(label=_("Save ink: frames in place of dark faces"), required=False)
    box = forms.BooleanField(
        label=_("Add the rest of the box: the rules, a score pad and the other cards"), required=False
    )

    def __init__(self, data: Any, *, sees_black: bool, is_author: bool = False, tags: Collection[str] = ()) -> None:
        self.defaults = self.DEFAULTS | ({"adult": "include"} if is_author and sees_black else {})
        super().__init__(data, initial=self.defaults, label_suffix="")
        self.ticked = {uid for uid in data.getlist("card") if CARD_ID.fullmatch(uid)} if data else set()
        self.tags = TagFilter.parse(list(tags)[: 2 * MAX_LISTED_TAGS])
        if not sees_black:
            del self.fields["adult"]

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("size") != "measure":
            # These fields are hidden unless the size is custom, so their errors must not block the form.
            self.errors.pop("width", None)
            self.errors.pop("height", None)
        return self.defaults | {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}

    def export(self, version: Version | Deck) -> tuple[Export, int]:
        """The export that the form describes, and how many cards it has."""
        chosen = self.cleaned_data
        selection = ExportSelection(chosen["side"], chosen["adult"], tags=self.tags)
        ids = list(selection.rows(version).values_list("uid", flat=True))
        if chosen["choosing"]:
            ids = [uid for uid in ids if uid in self.ticked]
            selection = replace(selection, ids=tuple(ids))
        if not ids:
            raise Refused(str(_("No cards are left with these choices.")))
        width, height = CARD_SIZES_MM.get(chosen["size"], (chosen["width"], chosen["height"]))
        sheet = Layout(chosen["paper"], width, height, save_ink=chosen["save_ink"], box=chosen["box"])
        return Export(version, chosen["format"], selection, sheet), len(ids)


def preview_context(request: HtmxRequest, export: Export, count: int) -> dict[str, Any]:
    context: dict[str, Any] = {"count": count}
    # Previews have their own rate limit, so that trying options never blocks the download.
    if not ratelimit.hit("prints", f"preview:{ratelimit.client_address(request)}"):
        preview = export.preview()
        context["pages"] = [base64.b64encode(page).decode() for page in preview.pages]
        context["sheets"] = preview.sheets
        context["missing"] = " ".join(preview.missing[:40])
    return context


def card_choices(version: Version | Deck, form: DownloadForm, *, sees_black: bool) -> list[dict[str, Any]]:
    rows = (
        ExportSelection(adult="include" if sees_black else "exclude")
        .rows(version)
        .values(*["uid", "standard", "black"])
    )
    return [{**row, "ticked": row["uid"] in form.ticked} for row in rows]


def tag_choices(version: Version | Deck, chosen: TagFilter, *, sees_black: bool) -> list[dict[str, Any]]:
    """The commonest tags, and any others that are chosen, each with its number of cards."""
    counts = access.tag_counts(ExportSelection(adult="include" if sees_black else "exclude").rows(version))
    return [
        {"tag": tag, "count": count, "wanted": tag in chosen.wanted, "unwanted": tag in chosen.unwanted}
        for place, (tag, count) in enumerate(counts.items())
        if place < MAX_LISTED_TAGS or tag in (*chosen.wanted, *chosen.unwanted)
    ]


def requested_version(request: HtmxRequest, deck: Deck, *, is_author: bool) -> Version | Deck:
    """The working copy for authors, unless they ask for the published version, which everyone else gets."""
    if is_author and (request.GET.get("version") != "published" or deck.latest is None):
        return deck
    return access.readable_version(request.user, deck)


@Limits(work=Work.HEAVY, body=LONG_FORM_BYTES, guests=True, methods=("POST",))
@require_http_methods(["GET", "HEAD", "POST"])
def download(request: HtmxRequest, deck_id: str) -> HttpResponseBase:
    deck = access.readable_deck(request.user, deck_id)
    is_author, sees_black = access.is_author(request.user, deck), adult.sees_black(request)
    version = requested_version(request, deck, is_author=is_author)
    black = Export(version).omitted()
    tags = (request.POST or request.GET).getlist("tag")
    form = DownloadForm(request.POST or None, sees_black=sees_black and black > 0, is_author=is_author, tags=tags)
    context: dict[str, Any] = {"deck": deck, "version": version, "black": black, "form": form}
    asked = request.POST.get("choose")
    if asked is None and form.is_valid():
        try:
            export, count = form.export(version)
            if not request.htmx:
                return file_response.serve_export(request, export, attachment=True)
            context |= preview_context(request, export, count)
        except (Refused, PackError) as error:
            form.add_error(None, explain(error))
        except file_response.TooManyPrints as error:
            return ratelimit.too_many_requests(request, error.seconds)
    if request.htmx and asked is None:
        return render(request, "decks/transfer/download.html#preview", context)
    if asked == "on" or (asked is None and request.POST.get("choosing")):
        context["choices"] = card_choices(version, form, sees_black=sees_black)
    context["tags"] = tag_choices(version, form.tags, sees_black=sees_black)
    if is_author:
        context |= {"is_author": True, "is_draft": version is deck, "withheld": Export(version).withheld()}
    response: HttpResponse = render(request, "decks/transfer/download.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
