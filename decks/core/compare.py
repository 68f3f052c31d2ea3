"""Comparing two versions, or a version and a working copy, using only the cards that the reader may see."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from decks import access, covers, pack
from decks.cards import diffs
from decks.models import Deck, Version
from decks.models.columns import AUDIENCES, language_name


@dataclass(frozen=True, slots=True)
class Comparison:
    details: list[tuple[str, list[diffs.Segment]]]  # (label, word diff) for each detail that differs
    cards: diffs.Diff


def visible_cards(source: Version | Deck, adult: bool) -> tuple[pack.Card, ...]:
    if isinstance(source, Version):
        return access.as_cards(access.version_cards(source, adult=adult))
    return access.as_cards(access.playtest_cards(source, adult=adult))


def describe_cover(source: Version | Deck) -> str:
    """The cover that the author picked, in words, or "" if they have picked none."""
    if not source.cover:
        return ""
    cover = covers.Cover(**source.cover)
    names = (covers.COLOURS[cover.colour], covers.PATTERNS[cover.pattern], covers.EMBLEMS[cover.emblem])
    return ", ".join(map(_, names))


def describe_language(code: str) -> str:
    """Return the language's name, with its code if it is a regional form, since several of those share one name."""
    name = language_name(code)
    return f"{name} ({code})" if "-" in code and name != code else name


def labelled_details(source: Version | Deck) -> dict[str, str]:
    return {
        _("Title"): source.title,
        _("Description"): source.description,
        _("Tags"): ", ".join(source.tags),
        _("Suits"): ", ".join(str(AUDIENCES[name]) for name in source.audience),
        _("Cover"): describe_cover(source),
        _("Language"): describe_language(source.language),
        _("Game"): source.get_kind_display(),
        _("Licence"): source.get_license_display(),
    }


def compare(old: Version | Deck | None, new: Version | Deck, *, adult: bool) -> Comparison:
    """Return the differences from `old` to `new`. A `Deck` means its working copy. With no `old`, every card is new."""
    before, after = labelled_details(old or new), labelled_details(new)
    details = [(label, diffs.diff_words(before[label], text)) for label, text in after.items() if before[label] != text]
    return Comparison(details, diffs.diff_cards(visible_cards(old, adult) if old else (), visible_cards(new, adult)))
