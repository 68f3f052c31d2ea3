"""Reading a deck's translations: which ones a viewer is offered, and each side's current wording in them."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Q

from accounts.request_types import Visitor
from decks import access, pack
from decks.core import translated_cards
from decks.models import Version


class TranslatedSide(NamedTuple):
    side: pack.Side  # its choices are in the original's order
    version: Version  # of the translation
    uid: str
    black: bool


def translated_versions(viewer: Visitor, version: Version, chosen: Collection[int] = ()) -> dict[str, Version]:
    """Return one translation of this version's deck for each other language, as the viewer sees it.

    They are those that the original offers, and any among the `chosen` deck ids, which come first.
    """
    decks = access.playable_decks(viewer).filter(
        access.offered_to(viewer) | Q(pk__in=chosen), translation__original=version.deck_id
    )
    found: dict[str, Version] = {}
    for deck in sorted(decks, key=lambda deck: (deck.pk not in chosen, deck.pk)):
        shown = access.shown_version(viewer, deck)
        if shown and shown.kind == version.kind and shown.language != version.language:
            found.setdefault(shown.language, shown)
    return found


def current_sides(
    viewer: Visitor, version: Version, *, adult: bool = False, chosen: Collection[int] = ()
) -> dict[str, dict[str, TranslatedSide]]:
    """Return the current translations of a version's sides, by the side's key and then by language."""
    if not (versions := translated_versions(viewer, version, chosen)):
        return {}
    originals = {card.id: card for card in access.as_cards(access.version_cards(version, adult=adult))}
    found: dict[str, dict[str, TranslatedSide]] = defaultdict(dict)
    for language, translated in versions.items():
        rows = translated_cards.rows_by_id(translated.deck)
        for card in access.as_cards(access.version_cards(translated, adult=adult)):
            original = originals.get(card.id)
            if original and translated_cards.is_current(card, original, rows.get(card.id)):
                for source, side in zip(original.sides, card.sides, strict=True):
                    found[source.key][language] = TranslatedSide(side, translated, card.id, card.adult)
    return dict(found)


def original_version(viewer: Visitor, version: Version) -> Version | None:
    """Return the version that the viewer sees of the deck that this version translates, if they may see one."""
    original = access.original_of(viewer, version.deck)
    shown = original and access.shown_version(viewer, original)
    return shown if shown and shown.kind == version.kind else None
