"""The import forms: one for the file or pasted text, and one for the preview's options."""

import hashlib
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import adult as adults
from accounts.models import User
from decks import access
from decks.errors import explain
from decks.formats.import_result import BadRow, ImportResult
from decks.formats.readers.decoding import ENCODINGS
from decks.formats.readers.spreadsheets import is_workbook
from decks.formats.rows import MAX_FILE_BYTES, CardPart, ColumnRole, file_too_big_error
from decks.kinds import DECK_KINDS
from decks.models import Deck
from decks.models.columns import kind_choices
from decks.models.uploads import Upload
from decks.pack import MAX_TITLE, Kind, tidy
from decks.transfer import reimport
from decks.transfer.exporting import SideChoice

AUTO_CHOICE = {"": _("Work it out")}
LAYOUT_CHOICES = {
    "lines": _("A question on each line"),
    "markdown": _("Markdown"),
    "commas": _("Columns with commas"),
    "semicolons": _("Columns with semicolons"),
    "tabs": _("Columns with tabs"),
    "bars": _("Columns with bars"),
    "anki": _("Anki’s text export"),
    "json": _("JSON"),
    "yaml": _("YAML"),
}
ROLE_LABELS = {
    ColumnRole.IGNORED: _("Left out"),
    ColumnRole.STANDARD: _("Question"),
    ColumnRole.STANDARD_CHOICES: _("Choices"),
    ColumnRole.STANDARD_MIN: _("Lowest usual answer"),
    ColumnRole.STANDARD_MAX: _("Highest usual answer"),
    ColumnRole.STANDARD_RANGE: _("Range, such as 1-15"),
    ColumnRole.EXTENDED: _("Extended side"),
    ColumnRole.EXTENDED_CHOICES: _("Extended: choices"),
    ColumnRole.EXTENDED_MIN: _("Extended: lowest"),
    ColumnRole.EXTENDED_MAX: _("Extended: highest"),
    ColumnRole.EXTENDED_RANGE: _("Extended: range"),
    ColumnRole.ADULT: _("Black card if yes"),
    ColumnRole.SAFE: _("Black card if no"),
    ColumnRole.AGE: _("Black card from age 18"),
    ColumnRole.RATING: _("Black card if rated R or X"),
    ColumnRole.ID: _("Card’s id"),
    ColumnRole.TAGS: _("Tags"),
    ColumnRole.SOURCE: _("Source"),
}
SIDE_CHOICES = {
    "standard": _("Standard sides: leave the Extended sides alone"),
    "extended": _("Extended sides: leave the Standard sides alone"),
    "both": _("Whole cards: the deck’s Extended sides are removed"),
}
# The options that apply to one destination deck, and not to how the file is read.
MERGE_OPTIONS = ("side", "revert", "delete")
MAX_LISTED_LABELS = {"tags": 120, "source": 40}
MAX_FIXABLE_ROWS = 20
MAX_FIXABLE_LENGTH = 5_000


class DeckField(forms.ModelChoiceField[Deck]):
    def label_from_instance(self, obj: Deck) -> str:
        return obj.title


class ImportOptionsForm(forms.Form):
    deck = DeckField(Deck.objects.none(), label=_("Into"), required=False, empty_label=_("A new deck"))
    layout = forms.ChoiceField(label=_("Layout"), choices=AUTO_CHOICE | LAYOUT_CHOICES, required=False)
    encoding = forms.ChoiceField(label=_("Encoding"), choices=AUTO_CHOICE | ENCODINGS, required=False)

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if isinstance(field, DeckField):
                field.to_field_name = "slug"
                field.queryset = access.authored_decks(user).order_by("-edited_at")


class UploadForm(ImportOptionsForm):
    file = forms.FileField(label=_("Choose a file, or drop one here"), required=False, max_length=255)
    text = forms.CharField(
        label=_("Or paste your questions"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 7, "placeholder": _("One on each line, or cells copied from a spreadsheet")}),
    )

    largest = MAX_FILE_BYTES

    def clean(self) -> None:
        file, text = self.cleaned_data.get("file"), self.cleaned_data.get("text", "").strip()
        if file and text:
            raise ValidationError(gettext("There is both a file and pasted text. Import one at a time."))
        if not (file or text or self.errors):
            raise ValidationError(gettext("Choose a file, or paste some questions."))
        if file and file.size > MAX_FILE_BYTES:
            raise ValidationError(explain(file_too_big_error()))

    def upload(self, user: User) -> Upload:
        given = self.cleaned_data
        name, data = (given["file"].name, given["file"].read()) if given["file"] else ("", given["text"].encode())
        choices = {"layout": given["layout"], "encoding": given["encoding"] if name else ""}
        return Upload(user=user, name=tidy(name), data=data, deck=given["deck"], choices=choices)


class FixRowForm(forms.Form):
    """A form for correcting a bad row. The reader validates the row again, so no field is required here."""

    def __init__(self, row: BadRow, kind: Kind, data: Any) -> None:
        initial = {name: tidy(text) for name, text in row.fields.items() if len(text) <= MAX_FIXABLE_LENGTH}
        super().__init__(data, initial=initial, prefix=f"row{row.index}")
        self.row = row
        needed = {"standard", *row.fields}
        for side in ("standard", "extended"):
            if {f"{side}_min", f"{side}_max"} & needed or (side in needed and DECK_KINDS[kind].extra.field == "range"):
                needed |= {side, f"{side}_min", f"{side}_max"}
            if f"{side}_choices" in needed:
                needed.add(side)
        for role, label in ROLE_LABELS.items():
            if role in needed and role != ColumnRole.ADULT:
                widget = forms.Textarea({"rows": 2}) if role in (ColumnRole.STANDARD, ColumnRole.EXTENDED) else None
                self.fields[role] = forms.CharField(label=label, required=False, widget=widget)
        answers = {"": _("Choose"), "no": _("No"), "yes": _("Yes")}
        self.fields["adult"] = forms.ChoiceField(label=_("Black card (18+)"), choices=answers, required=False)


def field_token(*parts: str) -> str:
    """A short hash of text from the file, safe to use as a field's name or value."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=6).hexdigest()


class PreviewForm(ImportOptionsForm):
    title = forms.CharField(label=_("Title"), max_length=MAX_TITLE, required=False)
    kind = forms.ChoiceField(label=_("Game"), choices=kind_choices, required=False)
    header = forms.ChoiceField(
        label=_("First row"),
        choices=AUTO_CHOICE | {"yes": _("Names the columns"), "no": _("Is a card")},
        required=False,
    )
    split = forms.BooleanField(label=_("Make one deck per tag"), required=False, label_suffix="")
    one_language = forms.BooleanField(
        label=_("These are not translations of each other"), required=False, label_suffix=""
    )
    update = DeckField(Deck.objects.none(), required=False)
    side = forms.ChoiceField(label=_("This file holds"), choices=SIDE_CHOICES, required=False)
    revert = forms.BooleanField(label=_("Undo those edits, and use the file as it is"), required=False, label_suffix="")
    delete = forms.BooleanField(label=_("Delete what the file no longer has"), required=False, label_suffix="")

    def __init__(self, upload: Upload, reading: ImportResult, data: Any = None) -> None:
        initial = {"title": reading.pack.title, **upload.choices, "kind": reading.pack.kind.value}
        super().__init__(upload.user, data, initial=initial | {"deck": upload.deck.slug if upload.deck else None})
        self.upload, self.reading = upload, reading
        side: SideChoice = "both"
        if upload.deck:
            side = upload.choices.get("side") or reimport.detect_side(reading, upload.deck, upload.user)
        self.initial["side"] = side
        if CardPart.EXTENDED not in reading.parts:
            self.fields["side"].choices = {name: label for name, label in SIDE_CHOICES.items() if name != "both"}  # type: ignore[attr-defined]
        self.is_text = not is_workbook(bytes(upload.data[:8]))
        roles = {role.value: label for role, label in ROLE_LABELS.items()}
        for column in reading.columns:
            field = forms.ChoiceField(label=column.name, choices=roles, initial=column.role.value, required=False)
            self.fields[f"column-{field_token(column.key)}"] = field
        self.marked = {(key, value) for key, value in upload.choices.get("black", ())}
        self.sees_black = adults.account_sees_black(upload.user)
        self.left_out = {(field, text) for field, text in upload.choices.get("left_out", ())}
        self.labels = [label for label in reading.labels if self.sees_black or label.black_cards < label.cards]
        self.listed_labels = [
            label
            for field, limit in MAX_LISTED_LABELS.items()
            for label in [label for label in self.labels if label.field == field][:limit]
        ]
        self.fix_forms = [
            FixRowForm(row, reading.pack.kind, data if data and f"row{row.index}-adult" in data else None)
            for row in reading.bad_rows[:MAX_FIXABLE_ROWS]
            if self.sees_black or not row.black
        ]

    def columns(self) -> list[tuple[forms.BoundField, str]]:
        return [(self[f"column-{field_token(column.key)}"], column.example) for column in self.reading.columns]

    def facets(self) -> list[tuple[str, list[tuple[str, str, int, bool]]]]:
        """The columns whose values can mark cards black, each with (token, value, count, ticked) for every value.

        A value that only the file's own black cards have is hidden along with them.
        """
        found = []
        for facet in self.reading.facets:
            hidden = frozenset() if self.sees_black else facet.only_black
            values = [
                (field_token(facet.key, value), value, count, ticked)
                for value, count in facet.counts.items()
                if (ticked := (facet.key, value) in self.marked) or value not in hidden
            ]
            found += [(facet.name, values)] if values else []
        return found

    def changed(self, name: str) -> bool:
        return name in self.data and name in self.changed_data

    def changed_merge_options(self) -> dict[str, Any]:
        """The merge options that this form changes.

        An unticked checkbox is not posted, so a missing one counts as off.
        """
        changed = {name: self.cleaned_data[name] for name in ("revert", "delete") if name in self.changed_data}
        return changed | ({"side": self.cleaned_data["side"]} if self.changed("side") else {})

    def destination(self) -> Deck | None:
        """The deck to import into: the suggested one if its button was pressed, or else the one in the list."""
        deck: Deck | None = self.cleaned_data["update"] or (
            self.cleaned_data["deck"] if self.changed("deck") else self.upload.deck
        )
        return deck

    def changed_roles(self) -> list[tuple[str, str]]:
        fields = {column.key: f"column-{field_token(column.key)}" for column in self.reading.columns}
        return [(key, role) for key, name in fields.items() if self.changed(name) and (role := self.cleaned_data[name])]

    def changed_fixes(self) -> dict[int, dict[str, str]]:
        """The corrections to bad rows, by row index: those that were edited, and the one whose button was pressed."""
        pressed = self.data.get("mend")
        return {
            form.row.index: form.cleaned_data
            for form in self.fix_forms
            if form.is_valid() and (form.has_changed() or pressed == str(form.row.index))
        }

    def labels_left_out(self) -> set[tuple[str, str]]:
        """The tags and sources that are unticked. A form that did not list them changes none."""
        if "labels" not in self.data:
            return self.left_out
        ticked = set(forms.SelectMultiple().value_from_datadict(self.data, self.files, "keep") or ())
        listed = {label.key for label in self.listed_labels}
        return (self.left_out - listed) | {key for key in listed if field_token(*key) not in ticked}

    def changes_decks(self) -> bool:
        """Whether this form asks for one deck per tag, and for other decks than its page listed."""
        is_split: bool = self.cleaned_data["split"]
        return is_split and ("split" in self.changed_data or self.labels_left_out() != self.left_out)

    def changes_parsing(self) -> bool:
        return "one_language" in self.changed_data or any(map(self.changed, ("layout", "encoding", "header")))

    def choices(self) -> dict[str, Any]:
        """The upload's stored choices, updated with this form's changes."""
        new: dict[str, Any] = self.upload.choices | {
            name: self.cleaned_data[name]
            for name in ("title", "kind", "layout", "encoding", "header")
            if self.changed(name)
        }
        new |= self.changed_merge_options() | {"one_language": self.cleaned_data["one_language"]}
        new |= {"split": self.cleaned_data["split"], "left_out": sorted(self.labels_left_out())}
        if self.destination() != self.upload.deck:
            new = {name: value for name, value in new.items() if name not in MERGE_OPTIONS}
        if self.data.get("suggested") and self.reading.suggested_kind:
            new["kind"] = self.reading.suggested_kind.value
        if self.changes_parsing():
            # These choices refer to columns and rows that the new parsing may not have.
            return {name: value for name, value in new.items() if name not in ("roles", "black", "mends")}
        roles = self.changed_roles()
        earlier = [(key, role) for key, role in new.get("roles", ()) if key not in dict(roles)]
        offered = {field_token(facet.key, v): (facet.key, v) for facet in self.reading.facets for v in facet.counts}
        sent = forms.SelectMultiple().value_from_datadict(self.data, self.files, "black")
        ticked = {offered[value] for value in sent if value in offered}
        return new | {
            "roles": earlier + roles,
            "black": sorted((self.marked - set(offered.values())) | ticked),
            "mends": new.get("mends", {}) | {str(index): fields for index, fields in self.changed_fixes().items()},
        }
