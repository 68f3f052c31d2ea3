"""Abstract models with the columns that a working copy and its versions share."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from django.db import models
from django.utils.text import capfirst
from django.utils.translation import get_language_info
from django.utils.translation import gettext_lazy as _

from decks import pack
from decks.covers import Cover
from decks.kinds import DECK_KINDS
from decks.kinds.base import DeckKind

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

LICENSES = {
    pack.License.RESERVED.value: _("All rights reserved"),
    pack.License.BY_SA.value: _("CC BY-SA 4.0"),
    pack.License.BY.value: _("CC BY 4.0"),
    pack.License.CC0.value: _("CC0"),
}
AUDIENCES = {
    pack.Audience.FAMILY.value: _("Family"),
    pack.Audience.CLASS.value: _("Class"),
    pack.Audience.WORK.value: _("Work"),
    pack.Audience.FRIENDS.value: _("Old friends"),
    pack.Audience.ADULTS.value: _("Adults only"),
}


def kind_choices() -> "dict[str, StrOrPromise]":
    """The games' titles by deck kind. Fields take the function itself, so that a new kind needs no migration."""
    return {key: _(kind.title) for key, kind in DECK_KINDS.items()}


class Details(models.Model):
    kind = models.CharField(_("game"), max_length=10, choices=kind_choices)
    title = models.CharField(_("title"), max_length=pack.MAX_TITLE)
    description = models.TextField(_("description"), max_length=pack.MAX_DESCRIPTION, blank=True)
    language = models.CharField(_("language"), max_length=30, default="en")
    tags = models.JSONField(_("tags"), default=list, blank=True)
    license = models.CharField(_("licence"), max_length=30, choices=LICENSES, default=pack.License.RESERVED.value)
    audience = models.JSONField(_("suits"), default=list, db_default=[], blank=True)
    cover = models.JSONField(_("cover"), null=True, blank=True)  # a `Cover`'s fields, once its author has picked one

    class Meta:
        abstract = True

    @property
    def deck_kind(self) -> DeckKind:
        return DECK_KINDS[self.kind]

    def as_pack(self, cards: tuple[pack.Card, ...] = (), **rest: Any) -> pack.Pack:
        return pack.Pack(
            title=self.title,
            kind=pack.Kind(self.kind),
            cards=cards,
            language=self.language,
            description=self.description,
            tags=tuple(self.tags),
            license=pack.License(self.license),
            audience=tuple(self.audience),
            cover=Cover(**self.cover) if self.cover else None,
            **rest,
        )


def language_name(code: str) -> str:
    """Return a language's name for itself, or its code where Django knows none: a deck may be in any language."""
    try:
        return str(capfirst(get_language_info({"zh": "zh-hans"}.get(code, code).lower())["name_local"]))
    except KeyError:
        return code


def detail_columns(source: pack.Pack) -> dict[str, Any]:
    return {
        "kind": source.kind.value,
        "title": source.title,
        "description": source.description,
        "language": source.language,
        "tags": list(source.tags),
        "license": source.license.value,
        "audience": [each.value for each in source.audience],
        "cover": asdict(source.cover) if source.cover else None,
    }


class Sides(models.Model):
    """A `pack.Card` as columns. `extended` is empty where there is no such side."""

    uid = models.CharField(max_length=40)
    adult = models.BooleanField(default=False)
    standard = models.CharField(max_length=pack.MAX_TEXT)
    standard_choices = models.JSONField(null=True, blank=True)
    standard_range = models.JSONField(null=True, blank=True)
    standard_key = models.CharField(max_length=24)
    extended = models.CharField(max_length=pack.MAX_TEXT, blank=True)
    extended_choices = models.JSONField(null=True, blank=True)
    extended_range = models.JSONField(null=True, blank=True)
    extended_key = models.CharField(max_length=24, blank=True)
    tags = models.JSONField(default=list, db_default=[], blank=True)
    source = models.CharField(max_length=pack.MAX_SOURCE, default="", db_default="", blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.uid

    def as_card(self, *, black: bool = False) -> pack.Card:
        """The row as a `pack.Card`. With `black`, it is a black card however its author marked it."""
        standard = pack.Side(self.standard, self.standard_choices or (), self.standard_range)
        extended = pack.Side(self.extended, self.extended_choices or (), self.extended_range) if self.extended else None
        optional = {name: getattr(self, name) for name in pack.OPTIONAL_FIELDS}
        return pack.Card(standard, extended, self.adult or black, self.uid, **optional)


def card_columns(card: pack.Card) -> dict[str, Any]:
    columns: dict[str, Any] = {"uid": card.id, "adult": card.adult}
    for name, side in (("standard", card.standard), ("extended", card.extended)):
        columns[name] = side.text if side else ""
        columns[f"{name}_key"] = side.key if side else ""
        columns[f"{name}_choices"] = list(side.choices) if side and side.choices else None
        columns[f"{name}_range"] = list(side.range) if side and side.range else None
    for name in pack.OPTIONAL_FIELDS:
        value = getattr(card, name)
        columns[name] = list(value) if isinstance(value, tuple) else value
    return columns


CARD_COLUMNS = tuple(field.name for field in Sides._meta.fields)
