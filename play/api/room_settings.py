"""The body that opens a room. Its settings are read off the page's form, which then checks them."""

from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.utils import translation
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.models import User
from decks.api.base import validate
from decks.api.error_body import make_problem
from decks.api.exceptions import validation_error
from decks.api.request_serializers import RequestSerializer
from play import pool_building
from play.forms import MAX_DECKS, MAX_THEMES, NewRoomForm, option_field
from play.rules.games import GAMES

PAGE_ONLY = ("deck", "keep", "keep_tag", "link", "fill")
GROUP_SETTINGS = ("group", "name", "watch")


def form_fields() -> dict[str, forms.Field]:
    options = {
        option.name: option_field(option, getattr(rules.Options(), option.name))
        for rules in GAMES.values()
        for option in rules.OPTIONS
    }
    return {name: field for name, field in NewRoomForm.base_fields.items() if name not in PAGE_ONLY} | options


def api_field(field: forms.Field) -> "serializers.Field[Any, Any, Any, Any]":
    """A field of the same type. Limits are left to the form, since some depend on the game."""
    help_text = ". ".join(str(text) for text in (field.label, field.help_text) if text)
    common: dict[str, Any] = {"required": False, "help_text": help_text or None}
    match field:
        case forms.BooleanField():
            return serializers.BooleanField(**common)
        case forms.IntegerField():
            return serializers.IntegerField(**common)
        case forms.ChoiceField():
            return serializers.ChoiceField(list(dict(field.choices)), **common)  # type: ignore[arg-type]
    return serializers.CharField(allow_blank=True, **common)


class ListOrOneField(serializers.ListField):
    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value([data] if isinstance(data, str) else data)


class NewRoomSerializer(RequestSerializer):
    decks = ListOrOneField(
        child=serializers.CharField(max_length=40),
        max_length=MAX_DECKS,
        required=False,
        help_text="The ids of decks of one kind, which picks the game.",
    )
    tag = ListOrOneField(
        child=serializers.CharField(max_length=200),
        max_length=MAX_THEMES,
        required=False,
        help_text="Plays only cards with any of these tags. `-tag` leaves some out.",
    )
    group = serializers.CharField(
        max_length=40, required=False, help_text="The id of a group that you host, in place of decks and settings."
    )
    draft = serializers.BooleanField(required=False, help_text="Plays the working copies of your own decks.")
    classroom = serializers.BooleanField(required=False, help_text="No chat and no black cards.")

    def get_fields(self) -> dict[str, Any]:
        declared = super().get_fields()
        with translation.override("en"):  # as the rest of the OpenAPI document is
            return declared | {name: api_field(field) for name, field in form_fields().items() if name not in declared}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := [name for name in self.initial_data if name not in self.fields]:
            message = _("“%(name)s” is not one of a room’s settings.") % {"name": unknown[0][:40]}
            raise serializers.ValidationError(message)
        if "group" in attrs and (others := [name for name in attrs if name not in GROUP_SETTINGS]):
            raise serializers.ValidationError({others[0]: _("A group’s room opens with the group’s own settings.")})
        return attrs


def read(body: object) -> dict[str, Any]:
    return validate(NewRoomSerializer, body)


def as_form(settings: dict[str, Any], user: User) -> NewRoomForm:
    """The page's form, filled in with the settings. Raises a 400 error unless it is valid."""
    values = {name: value if isinstance(value, list) else [value] for name, value in settings.items()}
    form = NewRoomForm(MultiValueDict(values | {"deck": settings.get("decks", [])}), user=user)
    if not form.is_valid():
        general = "decks" if form.deck_error else ""
        raise validation_error(
            [
                make_problem(str(message), field=general if name == NON_FIELD_ERRORS else name)
                for name, messages in form.errors.items()
                for message in messages
            ]
        )
    other_games = {option.name for rules in GAMES.values() for option in rules.OPTIONS} - form.fields.keys()
    if stray := sorted(other_games & settings.keys()):
        raise validation_error([make_problem(_("That is a setting of another game."), field=stray[0])])
    # On the page a host sees the count, and can add decks. A program's guests would only find an empty lobby.
    if not pool_building.has_cards(form.setup(), adult=form.proposes_black()):
        message = _("No card in those decks fits those settings. Black cards are left out unless “black” is set.")
        raise validation_error([make_problem(message, field="decks")])
    return form
