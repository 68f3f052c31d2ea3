"""The form for what a person is told, how and when."""

from datetime import time
from typing import Any, NamedTuple

from django import forms
from django.conf import settings
from django.db import transaction
from django.http import QueryDict
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts import preferences
from accounts.models import Channel, NoticeKind, NoticePreferences, User
from accounts.models.preferences import ALWAYS_LISTED

EXAMPLES = {
    NoticeKind.TURN: _("A game is waiting for you"),
    NoticeKind.GAME: _("One has ended"),
    NoticeKind.INVITATION: _("To play, join a group or write a deck"),
    NoticeKind.GROUP: _("An evening is planned, or its room opens"),
    NoticeKind.DECK: _("Suggestions, co-authors and translations"),
    NoticeKind.DECISION: _("On what you published or reported"),
    NoticeKind.QUEUE: _("Something waits for review"),
    NoticeKind.ACCOUNT: _("Your role and your sign-in"),
}


class Row(NamedTuple):
    kind: NoticeKind
    example: str | Promise
    boxes: list[forms.BoundField]


def time_field(label: Any, initial: time) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, format="%H:%M")
    return forms.TimeField(label=label, required=False, initial=initial, widget=widget, input_formats=["%H:%M"])


class PreferencesForm(forms.Form):
    """A box for each kind and channel. With no box for mail ticked, `User.mail_notices` is off."""

    quiet = forms.BooleanField(label=_("Hold emails and pushes during these hours"), required=False)
    quiet_from = time_field(pgettext_lazy("a time of day", "From"), time(22))
    quiet_until = time_field(_("Until"), time(8))

    def __init__(self, data: QueryDict | None, *, user: User) -> None:
        super().__init__(data)
        self.user, self.saved = user, NoticePreferences.of(user)
        offered = {Channel.SITE: True, Channel.MAIL: settings.PARLOUR_MAIL, Channel.PUSH: settings.PARLOUR_PUSH}
        self.channels = [channel for channel in Channel if offered[channel]]
        self.kinds = [kind for kind in NoticeKind if kind != NoticeKind.QUEUE or user.moderates]
        for kind in self.kinds:
            for channel in self.channels:
                self.fields[f"{kind}_{channel}"] = forms.BooleanField(
                    required=False,
                    initial=self.saved.wants(kind, channel),
                    disabled=channel == Channel.SITE and kind in ALWAYS_LISTED,
                    widget=forms.CheckboxInput({"aria-labelledby": f"kind-{kind} channel-{channel}"}),
                )
        if self.saved.quiet_from is not None:
            self.initial = {"quiet": True, "quiet_from": self.saved.quiet_from, "quiet_until": self.saved.quiet_until}

    def rows(self) -> list[Row]:
        return [Row(kind, EXAMPLES[kind], [self[f"{kind}_{each}"] for each in self.channels]) for kind in self.kinds]

    def clean(self) -> None:
        if not self.cleaned_data.get("quiet") or self.errors:
            return
        if missing := [name for name in ("quiet_from", "quiet_until") if self.cleaned_data[name] is None]:
            self.add_error(missing[0], _("Quiet hours need a start and an end."))
        elif self.cleaned_data["quiet_from"] == self.cleaned_data["quiet_until"]:
            self.add_error("quiet_until", _("Quiet hours must end at another time than they start."))

    @transaction.atomic
    def save(self) -> None:
        data = self.cleaned_data
        muted = {each: [kind.value for kind in self.kinds if not data[f"{kind}_{each}"]] for each in self.channels}
        if Channel.MAIL in muted:
            any_mail = len(muted[Channel.MAIL]) < len(self.kinds)
            preferences.set_mail(user=self.user, on=any_mail)
            if not any_mail:
                del muted[Channel.MAIL]
        hours = (data["quiet_from"], data["quiet_until"]) if data["quiet"] else None
        preferences.save(user=self.user, muted=muted, quiet_hours=hours)
