"""Reviewing a public collection's title and description."""

import hashlib

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from accounts.models import NoticeKind, User
from accounts.models.notice import SiteOnly
from accounts.notices import tell
from decks.errors import Refused
from decks.library import collections
from decks.models import Visibility
from decks.models.collections import DeckCollection
from decks.models.moderation import Action
from decks.moderation import audit
from decks.moderation.notifications import notify_moderators
from decks.pack import tidy


def waiting_collections() -> QuerySet[DeckCollection]:
    return DeckCollection.objects.filter(collections.ACTIVE, waiting_since__isnull=False).select_related("owner")


def wording_key(collection: DeckCollection) -> str:
    """A hash of the title and description, by which a decision names the text that its moderator read."""
    return hashlib.blake2b(f"{collection.title}\n{collection.description}".encode(), digest_size=12).hexdigest()


def update_review(collection: DeckCollection) -> None:
    """Put a changed collection in the queue or take it out. The caller holds its owner's lock, and saves it.

    A moderator's own is approved at once. Text that was rejected is not submitted again until it changes.
    """
    if collection.visibility != Visibility.PUBLIC or collection.is_approved or collection.rejection:
        collection.waiting_since = None
    elif collection.owner.moderates:
        mark_approved(collection, collection.owner, "")
    elif not collection.waiting_since:
        limit = settings.PARLOUR_QUOTA_REVIEWS
        if waiting_collections().filter(owner=collection.owner).count() >= limit:
            message = ngettext(
                "One account can have %(limit)d collection waiting for review. Share this one by link until then.",
                "One account can have %(limit)d collections waiting for review. Share this one by link until then.",
                limit,
            )
            raise Refused(message % {"limit": limit}, field="visibility")
        collection.waiting_since = timezone.now()
        notify_moderators()


def mark_approved(collection: DeckCollection, by: User, reason: str) -> None:
    collection.approved_title, collection.approved_description = collection.title, collection.description
    collection.waiting_since = None
    audit.write_entry(Action.APPROVE, by, subject=collection.title, reason=reason, person_number=collection.owner_id)


def lock_waiting(collection: DeckCollection, wording: str) -> DeckCollection:
    stored = waiting_collections().select_for_update(no_key=True, of=["self"]).filter(pk=collection.pk).first()
    if stored is None:
        raise Refused(_("This collection is no longer waiting: it has been decided or withdrawn."))
    if wording_key(stored) != wording:
        raise Refused(_("Its owner has just changed it. Read it again before you decide."))
    return stored


def notify_owner(collection: DeckCollection, message: str, reason: str = "") -> None:
    url = reverse("decks:edit_collection", args=[collection.slug])
    tell(
        user=collection.owner,
        kind=NoticeKind.DECISION,
        message=message,
        url=url,
        title=collection.title,
        reason=SiteOnly(reason),
    )


@transaction.atomic
def approve(*, collection: DeckCollection, wording: str, by: User, reason: str = "") -> None:
    stored = lock_waiting(collection, wording)
    mark_approved(stored, by, tidy(reason))
    stored.save()
    notify_owner(stored, gettext_noop("Your collection “%(title)s” is approved."))


@transaction.atomic
def reject(*, collection: DeckCollection, wording: str, by: User, reason: str) -> None:
    stored = lock_waiting(collection, wording)
    stored.rejection, stored.waiting_since = audit.require_reason(reason), None
    stored.save()
    audit.write_entry(Action.REJECT, by, subject=stored.title, reason=stored.rejection, person_number=stored.owner_id)
    message = gettext_noop("Your collection “%(title)s” was not approved: %(reason)s")
    notify_owner(stored, message, reason=stored.rejection)
