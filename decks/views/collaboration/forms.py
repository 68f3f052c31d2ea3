"""The forms for invitations, suggestions and inbox links."""

from django import forms
from django.utils.translation import gettext_lazy as _

from decks import pack
from decks.views import widgets
from decks.views.editor.forms import CardForm


class SuggestionForm(CardForm):
    note = forms.CharField(label=_("A word to the authors"), required=False, max_length=300)


class CollectedCardForm(CardForm):
    name = forms.CharField(label=_("Your name"), max_length=24)

    field_order = ["name"]


class CollectLinkForm(forms.Form):
    brief = forms.CharField(label=_("What are you looking for?"), max_length=1000, widget=widgets.textarea(2))
    example = forms.CharField(label=_("An example card"), required=False, max_length=pack.MAX_TEXT)


class InviteForm(forms.Form):
    name = forms.CharField(
        label=_("Invite by username"),
        max_length=150,
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
    )
