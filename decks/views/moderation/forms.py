"""The reason field and form that moderation pages share."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from decks.errors import Refused
from decks.models.moderation import MAX_REASON_LENGTH


def reason_field(label: Any, **options: Any) -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": 3, "dir": "auto"})
    return forms.CharField(label=label, max_length=MAX_REASON_LENGTH, widget=widget, **options)


class ReasonForm(forms.Form):
    reason = reason_field(
        _("Reason"), help_text=_("The author reads this, and the log keeps it. Do not quote a card or a report.")
    )

    def refuse(self, error: Refused) -> None:
        self.add_error(error.field if error.field in self.fields else None, str(error))
