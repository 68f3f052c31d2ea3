"""Limits on how many decks, and how much text, one account may own.

Each check locks the owner's row until the transaction ends, so its answer holds for a write in the same transaction.
"""

from django.conf import settings
from django.db.models import F, Sum
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from decks.errors import Refused
from decks.models import Deck

MEGABYTE = 1024 * 1024
# An account at its quota may still edit cards, until its deleted cards and earlier wordings reach this size.
SPARE_BYTES = MEGABYTE


def lock_owner(owner: User) -> None:
    """Lock the account's row, so that two concurrent writes cannot both use the last of a quota."""
    User.objects.select_for_update(no_key=True).filter(pk=owner.pk).exists()


def bytes_used(owner: User) -> int:
    """Return the size of the owner's working copies, deleted cards and versions, including decks in the bin."""
    used = Sum(F("draft_bytes") + F("deleted_bytes") + F("frozen_bytes"))
    return Deck.objects.filter(owner=owner).aggregate(used=used)["used"] or 0


def deleted_bytes(owner: User) -> int:
    return Deck.objects.filter(owner=owner).aggregate(used=Sum("deleted_bytes"))["used"] or 0


def check_deck_count(owner: User | None, *, more: int = 1) -> None:
    """Raise `Refused` if the owner may not have that many more decks."""
    if owner is None:
        return
    lock_owner(owner)
    limit = settings.PARLOUR_QUOTA_DECKS
    room = limit - Deck.objects.filter(owner=owner, binned_at=None).count()
    if 0 < room < more:
        message = ngettext(
            "That would make %(more)d decks, and your account has room for %(room)d more.",
            "That would make %(more)d decks, and your account has room for %(room)d more.",
            room,
        )
        raise Refused(message % {"more": more, "room": room})
    if room <= 0:
        message = ngettext(
            "An account here may own %(limit)d deck. Delete one to make room.",
            "An account here may own %(limit)d decks. Delete one to make room.",
            limit,
        )
        raise Refused(message % {"limit": limit})


def check_storage(owner: User | None, more: int, *, wordings: int = 0) -> None:
    """Raise `Refused` if the owner has no room for `more` bytes. Shrinking is always allowed.

    `wordings` is how many of those bytes are earlier wordings that the write keeps.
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
