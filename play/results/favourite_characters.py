"""The character that a person takes from room to room: kept for their account, or else for their browser."""

from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from play import devices
from play.models import FavouriteCharacter
from play.results import seats
from play.rules.room.state import Identity, Member, Party


def picked_by(who: Identity) -> str:
    picks = FavouriteCharacter.objects.filter(Q(user=who.user) if who.user else Q(device=who.device))
    return picks.values_list("character", flat=True).first() or ""


def last_played_by(who: Identity) -> str:
    played = seats.own_seats(who).exclude(character="").order_by("-game__ended_at")
    return played.values_list("character", flat=True).first() or ""


def favourite_of(who: Identity) -> str:
    """The character that they last picked, or failing that the one that they last played with, or ""."""
    return picked_by(who) or last_played_by(who)


def save(*, who: Identity, character: str) -> None:
    if who.user and not User.objects.filter(pk=who.user).exists():
        return  # deleted while they sat in a lobby
    row = FavouriteCharacter(user_id=who.user or None, device=None if who.user else who.device, character=character)
    FavouriteCharacter.objects.bulk_create(
        [row],
        update_conflicts=True,
        unique_fields=["user" if who.user else "device"],
        update_fields=["character", "picked_at"],
    )


def pickers_between(before: Party, after: Party) -> list[Member]:
    """The members who have just picked a character. Somebody on another's device has nowhere to keep theirs."""
    earlier = {member.seat: member.favourite for member in before.members if not member.gone}
    return [m for m in after.members if earlier.get(m.seat, m.favourite) != m.favourite and not m.companion]


@transaction.atomic
def on_sign_in(*, request: HttpRequest, user: User, **_signal: object) -> None:
    """Give the account this browser's pick, unless it has its own."""
    if devices.COOKIE not in request.COOKIES:
        return
    guest, account = Identity(devices.device_id(request)), devices.identify_account(user.pk)
    if (character := picked_by(guest)) and not picked_by(account):
        FavouriteCharacter.objects.filter(device=guest.device).delete()
        save(who=account, character=character)


def sweep() -> None:
    """Forget guests' old picks."""
    old = FavouriteCharacter.objects.filter(user=None, picked_at__lt=timezone.now() - seats.GUEST_RETENTION)
    if old.exists():
        old.delete()
