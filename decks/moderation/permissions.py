"""What a moderator may see and do."""

from django.db.models import Q, QuerySet

from accounts.models import User
from decks import access
from decks.access import ACTIVE
from decks.models import Deck
from decks.models.moderation import Action, Appeal, Case, Decision, Review


def moderators() -> QuerySet[User]:
    return User.objects.filter(Q(is_moderator=True) | Q(is_superuser=True), is_active=True)


def may_suspend(by: User, person: User) -> bool:
    """Nobody can suspend an admin or themselves, and only an admin can suspend a moderator."""
    return by.moderates and person != by and not person.is_superuser and (by.is_superuser or not person.is_moderator)


def may_reinstate(by: User, person: User) -> bool:
    """Only an admin can reinstate a moderator or an admin, since that gives them their role back."""
    return by.moderates and (by.is_superuser or not (person.is_moderator or person.is_superuser))


def conflict_of_interest(user: User) -> Q:
    """Match the cases or decisions about this moderator or their decks. Match none if they are the only moderator."""
    if not moderators().exclude(pk=user.pk).exists():
        return Q(pk__in=[])
    return Q(person=user) | Q(deck__in=Deck.objects.filter(Q(owner=user) | access.authored_by(user)))


def cases_for(user: User) -> QuerySet[Case]:
    return Case.objects.exclude(conflict_of_interest(user)) if user.moderates else Case.objects.none()


def decisions_for(user: User) -> QuerySet[Decision]:
    if not user.moderates:
        return Decision.objects.none()
    decisions = Decision.objects.exclude(conflict_of_interest(user) & ~Q(by=user, case=None))
    # See `may_reinstate`.
    return decisions if user.is_superuser else decisions.exclude(action=Action.SUSPEND, person__is_moderator=True)


def waiting_reviews() -> QuerySet[Review]:
    return Review.objects.filter(state=Review.State.WAITING, deck__in=Deck.objects.filter(ACTIVE))


def waiting_appeals(user: User) -> QuerySet[Appeal]:
    return Appeal.objects.filter(state=Appeal.State.WAITING, decision__in=decisions_for(user))
