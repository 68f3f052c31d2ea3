"""The form with which an admin invites one person, a list of people, or whoever is given a link."""

import secrets
from typing import Any

from django import forms
from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from accounts import people_lists
from accounts.people_lists import Person

MAX_PEOPLE = 300
MAX_LINES_NAMED = 10


class InvitationForm(forms.Form):
    note = forms.CharField(
        label=_("Who it is for"),
        required=False,
        strip=False,  # so that lines keep their numbers
        help_text=_("Paste names, email addresses or both. Each person gets a link. Leave it empty for just one link."),
        widget=forms.Textarea({"dir": "auto", "rows": 4, "autocapitalize": "none", "spellcheck": "false"}),
    )
    send_mail = forms.BooleanField(label=_("Send each address its link by email"), required=False, initial=True)
    places = forms.IntegerField(label=_("How many people may use a link"), min_value=1, max_value=1000, initial=1)
    days = forms.IntegerField(label=_("For how many days"), min_value=1, max_value=365, initial=7)
    nonce = forms.CharField(required=False, initial=lambda: secrets.token_hex(16), widget=forms.HiddenInput)

    people: list[Person]

    def clean_send_mail(self) -> bool:
        return bool(settings.PARLOUR_MAIL and self.cleaned_data["send_mail"])

    def clean_nonce(self) -> str:
        return str(self.cleaned_data["nonce"] or secrets.token_hex(16))

    def clean(self) -> dict[str, Any]:
        text = self.cleaned_data.get("note", "")
        found, label = people_lists.read(text), text.strip()
        is_label = label.isprintable() and "@" not in label and len(label) <= people_lists.MAX_NAME
        if not label or (is_label and self.cleaned_data.get("places", 1) > 1):
            self.people = [Person(label)]  # such as "Year 9, autumn", for a link that they share
            return self.cleaned_data
        self.people = found.people
        for number, line in found.bad_lines[:MAX_LINES_NAMED]:
            message = _("Line %(number)d is neither a whole email address nor a short name: “%(line)s”")
            self.add_error("note", message % {"number": number, "line": Truncator(line).chars(120)})
        if len(self.people) > MAX_PEOPLE:
            message = _("The list has %(count)d people. Invite at most %(most)d at a time.")
            self.add_error("note", message % {"count": len(self.people), "most": MAX_PEOPLE})
        if not (self.people or found.bad_lines):
            self.add_error("note", _("There is no name or email address in this."))
        return self.cleaned_data
