"""Serializers that validate query strings and small request bodies."""

from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from decks import covers, pack
from decks.api.pagination import ORDERINGS
from decks.formats.writers.pdf import layout
from decks.kinds import DECK_KINDS
from decks.models import Visibility
from decks.publishing import MAX_VERSION_NOTE_LENGTH
from decks.transfer.exporting import DRAFT

RequestSerializer = serializers.Serializer[Any]
KINDS = list(DECK_KINDS)
LICENSES = [license.value for license in pack.License]
AUDIENCES = [audience.value for audience in pack.Audience]
MAX_INTEGER = 2**31 - 1
MAX_FILTER_TAGS = 100


def optional_text_field(help: str, limit: int = 200) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, max_length=limit, help_text=help)


class QueryDateTimeField(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        """Restores the `+` of a UTC offset, which arrives as a space if the client did not escape it."""
        head, _space, offset = value.rpartition(" ")
        return super().to_internal_value(f"{head}+{offset}" if ":" in head else value)


class PageQuery(RequestSerializer):
    cursor = optional_text_field("Where the page starts. Follow `next` instead of making one.", 2000)
    page_size = serializers.IntegerField(default=50, min_value=1, max_value=200)


class DecksQuery(PageQuery):
    search = optional_text_field("Words that the deck’s details or cards must all have.")
    kind = serializers.ChoiceField(KINDS, required=False)
    language = optional_text_field("`pt` also finds `pt-BR`.")
    tag = optional_text_field("One tag, whole.")
    audience = serializers.ChoiceField(AUDIENCES, required=False, help_text="Whom the deck suits.")
    author = optional_text_field("The owner’s username.")
    updated_since = QueryDateTimeField(
        required=False, help_text="An ISO 8601 date or time. Without an offset it is UTC."
    )
    mine = serializers.BooleanField(default=False, help_text="The decks that you write, in place of the library.")
    ordering = serializers.ChoiceField(
        ORDERINGS, required=False, help_text="The default is `-relevance` for a search, and otherwise `-created_at`."
    )


class LibraryCardsQuery(PageQuery):
    search = optional_text_field("Words that the card’s sides, choices or tags must all have.")
    tag = serializers.ListField(
        child=serializers.CharField(max_length=200, allow_blank=True),
        default=list,
        max_length=MAX_FILTER_TAGS,
        help_text="Keeps cards with any of these tags. `-tag` leaves out those that have it.",
    )
    kind = serializers.ChoiceField(KINDS, required=False)
    language = optional_text_field("`pt` also finds `pt-BR`.")
    audience = serializers.ChoiceField(AUDIENCES, required=False, help_text="Whom the card’s deck suits.")
    seed = optional_text_field("Shuffles the cards. One seed is one order.")
    adult = serializers.ChoiceField(
        ["exclude", "include"],
        default="exclude",
        help_text="Black cards. They need the token of an account that has confirmed being 18 or over.",
    )


class ChangesQuery(RequestSerializer):
    cursor = optional_text_field("The `cursor` of the last reply. Without one, the feed starts from the beginning.")


class CardsQuery(RequestSerializer):
    version = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_INTEGER, help_text="The default is the newest that you may see."
    )
    side = serializers.ChoiceField(
        ["both", "standard", "extended"],
        default="both",
        help_text="Keeps one side, which is then each card’s `standard`. Cards that lack it are left out.",
    )
    adult = serializers.ChoiceField(
        ["exclude", "include", "only"],
        default="exclude",
        help_text="Black cards. They need the token of an account that has confirmed being 18 or over.",
    )
    tag = serializers.ListField(
        required=False,
        child=serializers.CharField(allow_blank=True, max_length=200),
        max_length=MAX_FILTER_TAGS,
        help_text="Keeps the cards with this tag. Repeated, it keeps those with any of them. `-tag` leaves cards out.",
    )


class DrawQuery(CardsQuery):
    count = serializers.IntegerField(default=1, min_value=1, max_value=1000, help_text="How many cards.")
    seed = optional_text_field("One seed is one order. Without one, the reply says which was picked.")
    offset = serializers.IntegerField(default=0, min_value=0, max_value=MAX_INTEGER, help_text="Cards to pass over.")


@extend_schema_field(
    {"oneOf": [{"type": "integer", "minimum": 1, "maximum": MAX_INTEGER}, {"type": "string", "enum": [DRAFT]}]}
)
class NumberOrDraftField(serializers.IntegerField):
    default_error_messages = {"invalid": gettext_lazy("Give a version’s number, or “draft”.")}

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return DRAFT if data == DRAFT else super().run_validation(data)


class ExportQuery(CardsQuery):
    version = NumberOrDraftField(
        required=False,
        min_value=1,
        max_value=MAX_INTEGER,
        help_text="The default is the newest that you may see. `draft` is the working copy, for the deck’s authors.",
    )
    cards = optional_text_field("Keeps only the cards with these ids, separated by commas.", 50_000)


class PrintQuery(ExportQuery):
    paper = serializers.ChoiceField(list(layout.PAPER_SIZES_MM), default="a4")
    width = serializers.FloatField(
        default=layout.POKER_WIDTH_MM,
        min_value=layout.MIN_SIZE_MM,
        max_value=layout.MAX_WIDTH_MM,
        help_text="Of a card, in mm.",
    )
    height = serializers.FloatField(
        default=layout.POKER_HEIGHT_MM,
        min_value=layout.MIN_SIZE_MM,
        max_value=layout.MAX_HEIGHT_MM,
        help_text="Likewise.",
    )
    save_ink = serializers.BooleanField(default=False, help_text="Gives black cards a black frame, not a black face.")
    box = serializers.BooleanField(default=False, help_text="Adds the game’s other cards, a score pad and the rules.")


class DraftQuery(RequestSerializer):
    adult = serializers.ChoiceField(
        ["exclude", "include"],
        required=False,
        help_text="Black cards. The default is `include` if the account has confirmed being 18 or over.",
    )


class ImportQuery(RequestSerializer):
    skip_bad = serializers.BooleanField(default=False, help_text="Goes on without the rows that cannot be cards.")


class UploadSerializer(ImportQuery):
    file = serializers.FileField(help_text="Any file that the import page reads.")
    kind = serializers.ChoiceField(KINDS, required=False, help_text="For a file that does not say.")
    title = serializers.CharField(required=False, max_length=pack.MAX_TITLE, help_text="In place of the file’s.")


class StrictSerializer(RequestSerializer):
    """A misspelt key would otherwise look like a change that was made."""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Refuses unknown keys."""
        if unknown := sorted(set(self.initial_data) - set(self.fields)):
            message = _("This cannot be set here. These can: %(names)s.") % {"names": ", ".join(self.fields)}
            raise ValidationError({pack.tidy(name)[:60]: message for name in unknown[:20]})
        return attrs


class CoverSerializer(RequestSerializer):
    colour = serializers.ChoiceField(list(covers.COLOURS))
    pattern = serializers.ChoiceField(list(covers.PATTERNS))
    emblem = serializers.ChoiceField(list(covers.EMBLEMS))


class DeckChangeSerializer(StrictSerializer):
    title = serializers.CharField(required=False, max_length=pack.MAX_TITLE)
    kind = serializers.ChoiceField(KINDS, required=False)
    language = serializers.CharField(required=False, max_length=30)
    description = serializers.CharField(required=False, allow_blank=True, max_length=pack.MAX_DESCRIPTION)
    tags = serializers.ListField(
        required=False, child=serializers.CharField(max_length=pack.MAX_TAG), max_length=pack.MAX_TAGS
    )
    license = serializers.ChoiceField(LICENSES, required=False)
    audience = serializers.ListField(
        required=False, child=serializers.ChoiceField(AUDIENCES), max_length=len(AUDIENCES)
    )
    cover = CoverSerializer(required=False, allow_null=True, help_text="Null gives the deck its default cover.")
    visibility = serializers.ChoiceField(Visibility.values, required=False, help_text="Only the owner may change it.")

    def validate_cover(self, value: dict[str, str] | None) -> covers.Cover | None:
        return covers.Cover(**value) if value else None


class NewVersionSerializer(StrictSerializer):
    note = optional_text_field("What has changed.", MAX_VERSION_NOTE_LENGTH)
