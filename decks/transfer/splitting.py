"""Splitting an imported pack into one deck for each tag."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from decks import publishing
from decks.core import quotas
from decks.formats.rows import truncate
from decks.pack import MAX_TAG, MAX_TITLE, Card, Pack

MAX_DECKS = 100


def cards_by_tag(cards: Sequence[Card], *, adult: bool) -> dict[str, list[Card]]:
    """The cards of each tag, in the file's order. Those with no tag come last, under "".

    A card is under each of its tags. Without `adult`, a tag that only black cards carry counts as none.
    """
    shown = {tag for card in cards if adult or not card.adult for tag in card.tags}
    groups = defaultdict(list)
    for card in cards:
        for tag in [tag for tag in card.tags if tag in shown] or [""]:
            groups[tag].append(card)
    return dict(sorted(groups.items(), key=lambda group: not group[0]))


def can_split(groups: Collection[str]) -> bool:
    return 2 <= len(groups) <= MAX_DECKS


def deck_title(title: str, tag: str) -> str:
    """The title of a tag's deck, such as "Road trip: Food". The tag stands alone if the list has no title."""
    part = tag[0].upper() + tag[1:] if tag else _("Other cards")
    if title == _("Untitled"):
        return part
    return _("%(title)s: %(part)s") % {"title": truncate(title, MAX_TITLE - MAX_TAG - 5), "part": part}


def split_by_tag(pack: Pack, *, adult: bool) -> list[Pack]:
    """A pack for each tag, and one for the cards with none. Where `can_split` says no, the pack stays whole."""
    groups = cards_by_tag(pack.cards, adult=adult)
    if not can_split(groups):
        return [pack]
    return [replace(pack, title=deck_title(pack.title, tag), cards=tuple(cards)) for tag, cards in groups.items()]


@transaction.atomic
def check_room(owner: User, packs: Sequence[Pack]) -> None:
    """Raises `Refused` unless the owner has room for all these decks, each with its first version."""
    quotas.check_deck_count(owner, more=len(packs))
    sizes = (2 * card.size + publishing.VERSION_CARD_BYTES for pack in packs for card in pack.cards)
    quotas.check_storage(owner, sum(sizes))
