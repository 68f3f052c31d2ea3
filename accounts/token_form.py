"""The form for a new API token, which tells its owner what each scope allows."""

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.models import Scope

SCOPE_DESCRIPTIONS = {
    Scope.DECKS: _("My decks, private ones too."),
    Scope.COLLECTIONS: _("My collections, with their decks’ names and links."),
    Scope.SUGGESTIONS: _("Cards sent to any deck’s inbox in my name."),
    Scope.ROOMS: _("Rooms that I host, and new ones with any of my decks or groups."),
    Scope.GAMES: _("My recaps, with everyone’s answers, and my groups’ links and standings."),
    Scope.WEBHOOKS: _("News of my decks and games, sent to other servers."),
}


def scope_choices() -> list[tuple[str, str]]:
    label = '<span class="described-choice"><strong>{}</strong><br><span class="soft">{}</span></span>'
    return [(scope.value, format_html(label, scope.label, SCOPE_DESCRIPTIONS[scope])) for scope in Scope]


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        max_length=60,
        help_text=_("What will use it, so that you know which one to revoke."),
        widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}),
    )
    scopes = forms.MultipleChoiceField(
        label=_("What it can reach"),
        choices=scope_choices,
        initial=[Scope.DECKS],
        required=False,
        help_text=_("With none ticked, it reaches decks."),
        widget=forms.CheckboxSelectMultiple,
    )
    access = forms.ChoiceField(
        label=_("What it can do there"),
        choices=[("read", _("Only read")), ("write", _("Read, create, change and delete"))],
        initial="read",
        widget=forms.RadioSelect,
    )

    def clean_scopes(self) -> list[str]:
        """A script written before there were scopes sends none."""
        return self.cleaned_data["scopes"] or [Scope.DECKS]
