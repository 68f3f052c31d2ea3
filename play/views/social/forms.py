"""The forms that set a group's evening, and move one week of it."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

REGIONS = ("Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
known_zones = cache(available_timezones)


def zone_choices(*also: str) -> list[tuple[str, str]]:
    """The zones that are named after a place, with UTC and any of `also` that exist."""
    offered = (zone for zone in known_zones() if zone.partition("/")[0] in REGIONS or zone in ("UTC", *also))
    return [(zone, zone.replace("_", " ").replace("/", " / ")) for zone in sorted(offered)]


class WhenForm(forms.Form):
    day = forms.DateField(label=_("Date"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    at = forms.TimeField(label=_("Time"), widget=forms.TimeInput({"type": "time"}, "%H:%M"), input_formats=["%H:%M"])


class EveningForm(WhenForm):
    zone = forms.ChoiceField(label=_("Time zone"), help_text=_("Everyone sees the time in their own zone."))
    weekly = forms.BooleanField(label=_("Every week"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """Fill in the zones, with the one that is chosen even if it is an old name, as some browsers give."""
        super().__init__(*args, **kwargs)
        zone = self.fields["zone"]
        assert isinstance(zone, forms.ChoiceField)
        zone.choices = zone_choices(str(self["zone"].value()))
