"""Adding and changing one card of a working copy, given as a whole card and not as the editor's cells."""

from collections.abc import Callable
from dataclasses import replace

from django.utils.translation import gettext as _

from accounts import adult as adults
from decks import access, pack
from decks.core import working_copy
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Card, Deck


def check_allowed(card: pack.Card) -> None:
    if card.adult and not adults.is_enabled():
        raise Refused(_("This site has no black cards."), field="adult")


def add(*, deck: Deck, card: pack.Card, adult: bool) -> None:
    """Append a card. It may take the id of a deleted card that this author can see."""
    check_allowed(card)
    with working_copy.locked(deck):
        named = working_copy.current_rows(deck).filter(uid=card.id)
        if named.exists() and not access.with_taken_down(named.exclude(deleted_at=None), adult=adult).exists():
            raise Refused(_("This deck already has a card with that id."), field="id")
        authoring.merge_cards(deck=deck, cards=[card])


def change(*, deck: Deck, uid: str, adult: bool, edit: Callable[[pack.Card], pack.Card]) -> pack.Card:
    """Replace a card with `edit(card)`, and return that. Raises `Card.DoesNotExist` unless this author can see it."""
    with working_copy.locked(deck):
        # The stored row, so that a moderator's ruling is not copied into it.
        row = Card.objects.get(pk__in=access.working_cards(deck, adult=adult).filter(uid=uid).values("pk"))
        card = replace(edit(row.as_card()), id=uid)
        check_allowed(card)
        authoring.merge_cards(deck=deck, cards=[card])
    return card
