"""The forms for the site's settings and pages."""

import hashlib
import re
from typing import Any

from django import forms
from django.core.validators import URLValidator, validate_email
from django.utils.translation import gettext_lazy as _

from accounts.branding import colours
from accounts.branding.reading import DEFAULT_NAME
from accounts.models import SiteSettings

DEFAULT_COLOUR = colours.DEFAULTS["felt-2"]
MAX_LOGO_MEGABYTES = 5
MAX_PAGE_LENGTH = 40_000


class SettingsForm(forms.ModelForm[SiteSettings]):
    colour = forms.CharField(
        label=_("Colour"),
        required=False,
        help_text=_("It is made darker or lighter wherever text needs that. Each game keeps its own colour."),
        widget=forms.ColorInput,
    )
    default_colour = forms.BooleanField(label=_("Go back to the usual green"), required=False)
    logo = forms.FileField(
        label=_("Logo"),
        required=False,
        help_text=_("A PNG, JPEG, WebP or GIF. It is also the icon in tabs and on phones, so a square one is best."),
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    class Meta:
        model = SiteSettings
        fields = ["name", "colour", "announcement", "contact"]
        widgets = {
            "name": forms.TextInput({"dir": "auto", "autocomplete": "off"}),
            "announcement": forms.Textarea({"dir": "auto", "rows": 3}),
            "contact": forms.TextInput({"autocapitalize": "none", "inputmode": "email"}),
        }
        help_texts = {
            "name": _("Shown on pages and in mail. Leave it empty for “Parlour”."),
            "announcement": _(
                "Shown at the top of pages, but not during a game, until you empty it. It may be Markdown."
            ),
            "contact": _("An email address, or the address of a web page. Anybody can see it."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["colour"] = f"#{self.instance.colour}" if self.instance.colour else DEFAULT_COLOUR
        for name in self.Meta.fields:
            self.fields[name].show_hidden_initial = True

    def changes(self) -> dict[str, str]:
        """The settings that were edited on this page, so that a page that is out of date undoes nobody's change."""
        edited = {*self.changed_data, *(["colour"] if self.cleaned_data["default_colour"] else [])}
        return {name: self.cleaned_data[name] for name in self.Meta.fields if name in edited}

    def clean_name(self) -> str:
        name = one_line(self.cleaned_data["name"])
        return "" if name == DEFAULT_NAME else name

    def clean_announcement(self) -> str:
        return one_line(self.cleaned_data["announcement"])

    def clean_colour(self) -> str:
        colour: str = self.cleaned_data["colour"].lower()
        if colour in ("", DEFAULT_COLOUR) or self["default_colour"].data:
            return ""
        if not (found := re.fullmatch(r"#?([0-9a-f]{6})", colour)):
            raise forms.ValidationError(_("Give a colour such as #1d4ed8."))
        return found[1]

    def clean_contact(self) -> str:
        contact: str = self.cleaned_data["contact"].removeprefix("mailto:")
        try:
            if contact.startswith(("https://", "http://")):
                URLValidator()(contact)
            elif contact:
                validate_email(contact)
        except forms.ValidationError:
            raise forms.ValidationError(_("Give an email address, or an address that starts with https://.")) from None
        return contact

    def clean_logo(self) -> dict[str, bytes] | None:
        if not (upload := self.cleaned_data["logo"]):
            return None
        if upload.size > MAX_LOGO_MEGABYTES << 20:
            raise forms.ValidationError(_("The picture is larger than %(size)d MB.") % {"size": MAX_LOGO_MEGABYTES})
        from accounts.branding import logo  # only a process that is given a logo loads Pillow

        return logo.make_pictures(upload)


def one_line(text: str) -> str:
    """The text without line breaks or control characters, which a mail's headers cannot hold."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


class PageText(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class PageForm(forms.Form):
    text = PageText(
        label=_("Text"),
        required=False,
        max_length=MAX_PAGE_LENGTH,
        help_text=_(
            "Markdown: ## Heading, **bold**, - list, [link](https://example.org). To remove the page, save it empty."
        ),
    )
    based_on = forms.CharField(required=False, widget=forms.HiddenInput)  # a digest of the text that was opened

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Without `maxlength`, with which a browser would cut a pasted text short and say nothing.
        self.fields["text"].widget = forms.Textarea({"dir": "auto", "rows": 18})
