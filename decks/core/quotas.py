"""How many decks, and how much text, one account may own."""

from django.conf import settings
from django.db.models import F, Sum
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from decks.errors import Refused
from decks.models import Deck

MEGABYTE = 1024 * 1024
# Of deleted cards, up to which a full account may still correct its text.
SPARE_BYTES = MEGABYTE


def lock_owner(owner: User) -> None:
    """Makes one account's writes take turns, so that two cannot both have the last of a quota."""
    User.objects.select_for_update(no_key=True).filter(pk=owner.pk).exists()


def bytes_used(owner: User) -> int:
    """Working copies, deleted cards and versions, those in the bin too."""
    used = Sum(F("draft_bytes") + F("deleted_bytes") + F("frozen_bytes"))
    return Deck.objects.filter(owner=owner).aggregate(used=used)["used"] or 0


def deleted_bytes(owner: User) -> int:
    return Deck.objects.filter(owner=owner).aggregate(used=Sum("deleted_bytes"))["used"] or 0


def check_deck_count(owner: User | None) -> None:
    """In a transaction: refuse one more deck."""
    if owner is None:
        return
    lock_owner(owner)
    limit = settings.PARLOUR_QUOTA_DECKS
    if Deck.objects.filter(owner=owner, binned_at=None).count() >= limit:
        message = ngettext(
            "An account here may own %(limit)d deck. Delete one to make room.",
            "An account here may own %(limit)d decks. Delete one to make room.",
            limit,
        )
        raise Refused(message % {"limit": limit})


def check_storage(owner: User | None, more: int, *, wordings: int = 0) -> None:
    """In a transaction: refuse so many more bytes. Shrinking is always allowed.

    `wordings` is how many of them are the earlier wordings that the write keeps.
    """
    if owner is None or more <= 0:
        return
    lock_owner(owner)
    if more <= wordings and deleted_bytes(owner) + more <= SPARE_BYTES:
        return
    limit = settings.PARLOUR_QUOTA_MEGABYTES
    if bytes_used(owner) + more > limit * MEGABYTE:
        message = _(
            "An account here may store %(limit)s MB of cards. To make room, empty a deck’s Deleted cards, or delete a "
            "deck and empty the bin."
        )
        raise Refused(message % {"limit": limit})
