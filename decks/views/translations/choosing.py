"""The pages for starting a translation, and for choosing which ones a deck offers."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.collaboration import copying, translating
from decks.errors import Refused, explain
from decks.models.columns import LICENSES
from decks.views.editor.forms import language_choices
from decks.views.editor.tabs import render_tab
from decks.views.form_errors import errors_as_messages, errors_on_form


class StartForm(forms.Form):
    language = forms.ChoiceField(label=_("Translate into"))
    title = forms.CharField(
        label=_("Title in that language"),
        max_length=pack.MAX_TITLE,
        required=False,
        widget=forms.TextInput({"dir": "auto"}),
    )

    def __init__(self, data: Any, *, source_language: str, title: str) -> None:
        super().__init__(data, initial={"language": get_language()})
        others = [choice for choice in language_choices() if choice[0] != source_language.lower()]
        self.fields["language"].choices = [("", _("Choose")), *others]  # type: ignore[attr-defined]
        self.fields["title"].widget.attrs["placeholder"] = title


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def start(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.readable_deck(request.user, deck_id)
    if original := access.original_of(request.user, deck):
        return redirect("decks:translate", original.slug)
    source = access.shown_version(request.user, deck) or deck
    try:
        translating.check_may_translate(request.user, source)
    except Refused as error:
        messages.error(request, explain(error))
        return redirect(deck)
    data = request.POST if request.method == "POST" else None
    form = StartForm(data, source_language=source.language, title=source.title)
    if form.is_valid():
        with errors_on_form(form):
            translation = translating.start(original=deck, by=request.user, **form.cleaned_data)
            return redirect("decks:translation", translation.slug)
    terms = copying.inherited_license(request.user, source)
    context = {
        "deck": deck,
        "source": source,
        "form": form,
        "terms": terms,
        "terms_name": LICENSES.get(terms),
        "own": access.is_author(request.user, deck),
        "begun": access.authored_decks(request.user).filter(translation__original=deck).order_by("language"),
    }
    return render(request, "decks/translations/start.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def offers(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.readable_deck(request.user, deck_id)
    if not translating.may_choose(request.user, deck):
        raise PermissionDenied
    candidates = translating.candidates(request.user, deck)
    if request.method == "POST":
        chosen = get_object_or_404(candidates, slug=pack.tidy(request.POST.get("translation", "")))
        with errors_as_messages(request):
            translating.set_offered(original=deck, deck=chosen, offered=request.POST.get("offered") == "on")
        return redirect("decks:translations", deck.slug)
    own = set(access.authored_decks(request.user).filter(translation__original=deck).values_list("pk", flat=True))
    rows = [(each, each if each.pk in own else each.approved, each.pk in own) for each in candidates]
    template = "decks/translations/translations.html"
    if access.is_author(request.user, deck):
        return render_tab(request, deck, template, rows=rows)
    return render(request, template, {"deck": deck, "rows": rows})
