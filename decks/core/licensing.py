"""What a licence lets others do, and whom a deck credits."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from accounts.request_types import Visitor
from decks import access
from decks.errors import Refused
from decks.models import Deck
from decks.models.columns import LICENSES
from decks.pack import License

MAX_CREDITS = 200

# The licences that a deck may have once it holds cards copied under each. CC0 would drop the required credit.
COMPATIBLE_LICENSES: dict[str, tuple[License, ...]] = {
    License.BY: (License.BY, License.BY_SA, License.RESERVED),
    License.BY_SA: (License.BY_SA,),
}


def allows_copying(license: str) -> bool:
    return license != License.RESERVED


def may_copy(user: Visitor, deck: Deck, license: str) -> bool:
    """Whether the user may copy from a draft or version of the deck that has this licence. Its authors always may."""
    return allows_copying(license) or access.is_author(user, deck)


def compatible_licenses(borrowed: str) -> tuple[License, ...]:
    return COMPATIBLE_LICENSES.get(borrowed, tuple(License))


def strictest(*borrowed: str) -> str:
    """Return the most restrictive of these licences that sets conditions on copies, or "" if none does."""
    return next((license.value for license in (License.BY_SA, License.BY) if license in borrowed), "")


def check_compatible(license: str, borrowed: str) -> None:
    if license not in compatible_licenses(borrowed):
        message = _("Cards copied under %(borrowed)s cannot be in a deck whose licence is “%(license)s”.")
        raise Refused(message % {"borrowed": LICENSES[borrowed], "license": LICENSES[license]}, field="license")


def author_names(deck: Deck) -> list[str]:
    """Return the usernames of the deck's owner and accepted co-authors, the owner first."""
    joined = deck.coauthors.filter(accepted_at__isnull=False).order_by("accepted_at")
    return [*([deck.owner.username] if deck.owner else []), *joined.values_list("user__username", flat=True)]


def merged_credits(deck: Deck, names: Iterable[str]) -> list[str]:
    """Return the deck's credits plus `names`, without duplicates and without adding its current authors."""
    present = set(author_names(deck))
    return list(dict.fromkeys([*deck.credits, *(name for name in names if name not in present)]))[:MAX_CREDITS]
