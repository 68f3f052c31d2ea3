"""The editor's forms. They use the pack's limits, so a page refuses the same input as a file or the API."""

from typing import Any

from django import forms
from django.conf.locale import LANG_INFO
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from accounts import adult as adults
from decks import covers, pack
from decks.cards import cells
from decks.kinds import DECK_KINDS, DEFAULT_KIND
from decks.kinds.base import DeckKind
from decks.models import Visibility
from decks.models.columns import AUDIENCES, LICENSES, kind_choices
from decks.pack import Kind
from decks.publishing import MAX_VERSION_NOTE_LENGTH
from decks.views import widgets


def language_choices(*present: str) -> list[tuple[str, str]]:
    """Django's languages, each under its own name, and any other code in `present`: an imported deck may have one."""
    known = {code: str(capfirst(info["name_local"])) for code, info in LANG_INFO.items() if "name_local" in info}
    others = {code: code for code in present if code not in known}
    return sorted((known | others).items(), key=lambda choice: choice[1].casefold())


class NewDeckForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=pack.MAX_TITLE, widget=forms.TextInput({"dir": "auto"}))
    kind = forms.ChoiceField(label=_("Game"), choices=kind_choices, widget=forms.RadioSelect, initial=DEFAULT_KIND.key)
    language = forms.ChoiceField(label=_("Language of the cards"), choices=language_choices)

    def kind_options(self) -> list[tuple[DeckKind, bool]]:
        """Each deck kind, and whether it is selected."""
        chosen = DECK_KINDS.get(self["kind"].value(), DEFAULT_KIND)
        return [(kind, kind is chosen) for kind in DECK_KINDS.values()]


class AudienceField(forms.MultipleChoiceField):
    """Its value is one string, such as "family work", so that it is compared and merged like the other details."""

    widget = forms.CheckboxSelectMultiple

    def prepare_value(self, value: Any) -> Any:
        return value.split() if isinstance(value, str) else value

    def clean(self, value: Any) -> str:
        ticked = super().clean(value)
        return " ".join(name for name in AUDIENCES if name in ticked)


def cover_field(label: Any, names: dict[str, str]) -> forms.ChoiceField:
    choices = {key: _(name) for key, name in names.items()}
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect, required=False)


class DetailsForm(NewDeckForm):
    description = forms.CharField(
        label=_("Description"),
        required=False,
        max_length=pack.MAX_DESCRIPTION,
        widget=widgets.textarea(3),
        help_text=_("Who is it for, and what kind of evening does it make?"),
    )
    tags = forms.CharField(label=_("Tags"), required=False, help_text=_("Up to 10, with commas between them."))
    license = forms.ChoiceField(
        label=_("Licence"),
        choices=LICENSES,
        widget=forms.RadioSelect,
        help_text=_(
            "With all rights reserved, others can play the deck but not copy it or its cards. CC BY lets them "
            "if they credit you, CC BY-SA if they also keep this licence, and CC0 with no condition."
        ),
    )
    audience = AudienceField(
        label=_("Whom it suits"),
        choices=AUDIENCES,
        required=False,
        help_text=_("Hosts who say who is playing are shown the decks that suit."),
    )
    colour = cover_field(_("Colour"), covers.COLOURS)
    pattern = cover_field(_("Pattern"), covers.PATTERNS)
    emblem = cover_field(_("Emblem"), covers.EMBLEMS)
    seen = forms.CharField(widget=forms.HiddenInput)  # the details as the page first showed them, as JSON

    field_order = ["title", "description", "audience", "tags", "language", "kind", "license"]
    cover_parts = ("colour", "pattern", "emblem")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["language"].choices = language_choices(self.initial["language"])  # type: ignore[attr-defined]


class CardForm(forms.Form):
    """A card's five cells."""

    standard = forms.CharField(label=_("Question"), max_length=pack.MAX_TEXT, widget=widgets.textarea(2))
    standard_extra = forms.CharField(required=False, max_length=cells.MAX_EXTRA_LENGTH)
    extended = forms.CharField(
        label=_("Extended side"),
        required=False,
        max_length=pack.MAX_TEXT,
        widget=widgets.textarea(2),
        help_text=_("Optional: an odder or deeper question for the back of the card."),
    )
    extended_extra = forms.CharField(required=False, max_length=cells.MAX_EXTRA_LENGTH)
    adult = forms.BooleanField(label=_("A black card, for adults only"), required=False)

    def __init__(self, *args: Any, kind: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.kind = Kind(kind)
        front, back = self.fields["standard_extra"], self.fields["extended_extra"]
        extra = DECK_KINDS[kind].extra
        front.label, back.label, front.help_text = _(extra.label), _(extra.extended_label), _(extra.help_text)
        if not adults.is_enabled():
            del self.fields["adult"]

    def cells(self) -> dict[str, str]:
        typed = {name: self.cleaned_data.get(name, "") for name in cells.CELL_NAMES}
        return typed | {"adult": "on" if typed["adult"] else ""}

    def card(self, uid: str = "") -> pack.Card:
        return cells.to_card(self.cells(), self.kind, uid or pack.new_id())


class EditCardForm(CardForm):
    tags = forms.CharField(label=_("Tags"), required=False, help_text=_("Up to 10, with commas between them."))
    source = forms.CharField(
        label=_("Source"), required=False, max_length=pack.MAX_SOURCE, help_text=_("Whom or where it is from.")
    )
    seen = forms.CharField(widget=forms.HiddenInput)

    def cells(self) -> dict[str, str]:
        return super().cells() | {name: self.cleaned_data[name] for name in cells.LABEL_NAMES}


class VisibilityForm(forms.Form):
    visibility = forms.TypedChoiceField(choices=Visibility.choices, coerce=Visibility)


class PublishForm(VisibilityForm):
    note = forms.CharField(
        label=_("Note"),
        required=False,
        max_length=MAX_VERSION_NOTE_LENGTH,
        help_text=_("Optional: what is new. Whoever can see this version can read it in the history."),
    )
    revision = forms.IntegerField(required=False)
