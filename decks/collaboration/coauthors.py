"""Inviting, accepting and removing co-authors, and transferring a deck's ownership."""

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.models import NoticeKind, User
from accounts.notices import tell
from decks import access
from decks.core import quotas, working_copy
from decks.errors import Refused
from decks.library import listing
from decks.models import Deck
from decks.models.collaboration import CoAuthor, InviteLink

MAX_COAUTHORS = 50


def get_or_create_coauthor(deck: Deck, user: User) -> tuple[CoAuthor, bool]:
    """The user's co-author row, and whether it is new. Refuses the owner, and a deck that has too many."""
    with working_copy.locked(deck):
        access.check_active(deck)
        if user.pk == deck.owner_id:
            raise Refused(_("%(name)s owns this deck.") % {"name": user.username}, field="name")
        coauthor, created = CoAuthor.objects.get_or_create(deck=deck, user=user)
        if created and deck.coauthors.count() > MAX_COAUTHORS:
            raise Refused(_("A deck has at most %(limit)d co-authors.") % {"limit": MAX_COAUTHORS}, field="name")
    return coauthor, created


def invite(*, deck: Deck, name: str, by: User) -> User:
    user = User.objects.filter(username__iexact=name, is_active=True).first()
    if user is None:
        raise Refused(_("Nobody here has the username “%(name)s”.") % {"name": name}, field="name")
    with working_copy.locked(deck):
        _coauthor, created = get_or_create_coauthor(deck, user)
        if not created:
            raise Refused(_("%(name)s has already been invited.") % {"name": user.username}, field="name")
        message = gettext_noop("%(name)s invites you to write a deck together.")
        tell(user=user, kind=NoticeKind.INVITATION, message=message, url=reverse("decks:mine"), name=by.username)
    return user


def accept(*, deck: Deck, user: User, link: InviteLink | None = None) -> None:
    """Accepts a personal invitation or, with `link`, the deck's invitation link."""
    with working_copy.locked(deck):
        invitation = InviteLink.objects.filter(pk=link.pk) if link else deck.coauthors.filter(user=user)
        if not invitation.exists():
            raise Refused(_("This invitation has been withdrawn."))
        coauthor, _created = get_or_create_coauthor(deck, user)
        if coauthor.accepted_at is None:
            coauthor.accepted_at = timezone.now()
            coauthor.save(update_fields=["accepted_at"])
            if deck.owner:
                message = gettext_noop("%(name)s is now a co-author of “%(title)s”.")
                url = reverse("decks:sharing", args=[deck.slug])
                tell(
                    user=deck.owner,
                    kind=NoticeKind.DECK,
                    message=message,
                    url=url,
                    name=user.username,
                    title=deck.title,
                )


def leave(*, deck: Deck, user: User) -> None:
    """Removes the user as a co-author, or declines their invitation. Published versions still credit them."""
    with working_copy.locked(deck):
        deck.coauthors.filter(user=user).delete()


def remove(*, deck: Deck, user: User) -> None:
    """Removes a co-author or withdraws an invitation.

    Removing a co-author also deletes the invitation link, since they could rejoin through it.
    """
    with working_copy.locked(deck):
        if deck.coauthors.filter(user=user, accepted_at__isnull=False).exists():
            InviteLink.objects.filter(deck=deck).delete()
            message = gettext_noop("You are no longer a co-author of “%(title)s”.")
            tell(user=user, kind=NoticeKind.DECK, message=message, title=deck.title)
        deck.coauthors.filter(user=user).delete()


def set_invite_link(*, deck: Deck, on: bool) -> None:
    with working_copy.locked(deck):
        if on:
            access.check_active(deck)
            InviteLink.objects.get_or_create(deck=deck)
        else:
            InviteLink.objects.filter(deck=deck).delete()


def make_owner(deck: Deck, user: User) -> None:
    """Makes the user the deck's owner and notifies them, without checking their quota."""
    with working_copy.locked(deck):
        deck.coauthors.filter(user=user).delete()
        deck.owner = user
        deck.save(update_fields=["owner"])
        listing.refresh(deck)
        url = reverse("decks:edit", args=[deck.slug])
        tell(
            user=user, kind=NoticeKind.DECK, message=gettext_noop("You now own “%(title)s”."), url=url, title=deck.title
        )


def transfer_ownership(*, deck: Deck, by: User, to: User) -> None:
    """Makes a co-author the owner, and the owner a co-author."""
    with working_copy.locked(deck):
        access.check_active(deck)
        joined = deck.coauthors.filter(user=to, user__is_active=True, accepted_at__isnull=False)
        if deck.owner_id != by.pk or not joined.exists():
            raise Refused(_("Only its owner can hand a deck over, and only to one of its co-authors."))
        try:
            quotas.check_deck_count(to)
            quotas.check_storage(to, deck.draft_bytes + deck.deleted_bytes + deck.frozen_bytes)
        except Refused:
            raise Refused(_("%(name)s has no room for this deck.") % {"name": to.username}) from None
        make_owner(deck, to)
        CoAuthor.objects.create(deck=deck, user=by, accepted_at=timezone.now())
