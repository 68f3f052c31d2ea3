"""Reads the cards that belong to no deck, a lobby's and a group's, less those that moderators have ruled out."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from decks import access, pack
from play.models import GroupCard

NO_DECK = 0  # stands for their deck in pools and results


class Written(NamedTuple):
    key: str
    text: str
    black: bool = False


def from_texts(texts: Iterable[str]) -> list[Written]:
    """Each wording once, in the order of their keys, which says nothing of who wrote which."""
    sides = []
    for text in texts:
        with suppress(pack.PackError):  # a card's tidying is stricter than a move's
            sides.append(pack.Side(text))
    return sorted({side.key: Written(side.key, side.text) for side in sides}.values())


def allowed(cards: list[Written], *, adult: bool) -> list[Written]:
    """Leave out the cards that are taken down, and unless `adult` those that are black or have been ruled so."""
    if not cards:
        return []
    rulings = access.SideRulings((), [card.key for card in cards])
    ruled = [
        card._replace(black=card.black or rulings.is_black(NO_DECK, card.key))
        for card in cards
        if not rulings.is_down(NO_DECK, card.key)
    ]
    return ruled if access.shows_black(adult=adult) else [card for card in ruled if not card.black]


def of_group(circle: str, kind: str, *, adult: bool) -> list[Written]:
    rows = GroupCard.objects.filter(group__circle=circle, kind=kind).order_by("key")
    return allowed(list(map(Written._make, rows.values_list(*Written._fields))), adult=adult)
