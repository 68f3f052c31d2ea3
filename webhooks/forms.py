"""The form for a new webhook."""

from django import forms
from django.conf import settings
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from webhooks.models import MAX_URL_LENGTH, SUBSCRIBABLE, Format


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Address"), max_length=MAX_URL_LENGTH, widget=forms.URLInput(attrs={"autocomplete": "off"})
    )
    events = forms.MultipleChoiceField(
        label=_("Send when"),
        choices=[(event.value, event.label) for event in SUBSCRIBABLE],
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Only for the decks that you write, the rooms that you host and the games that you are in."),
        error_messages={"required": _("Tick at least one.")},
    )
    format = forms.ChoiceField(label=_("Send as"), choices=Format, initial=Format.CHAT.value, widget=forms.RadioSelect)

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        hosts = {"hosts": ", ".join(settings.PARLOUR_WEBHOOK_HOSTS)}
        self.fields["url"].help_text = _("This server sends webhooks only to these hosts: %(hosts)s.") % hosts
