"""Submitting a public deck's versions for review, and approving or rejecting them."""

from collections.abc import Collection, Mapping

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from accounts import adult as adults
from accounts.models import User
from decks import access
from decks.core import source_notices, translation_notices
from decks.core.notifications import notify_authors
from decks.errors import Refused
from decks.library import listing
from decks.models import Deck, FrozenCard, Version, Visibility
from decks.models.moderation import Action, CardRuling, Decision, Review
from decks.moderation import audit, rulings
from decks.moderation.notifications import MARKED_BLACK_MESSAGE, notify_moderators
from decks.pack import tidy

State = Review.State


@transaction.atomic
def sync_with_deck(*, deck: Deck, by: User | None) -> None:
    """Open, withdraw or approve the deck's review, to match its newest version and its visibility.

    A moderator's own version is approved at once, and so is a starter deck's, for which `by` is None. It raises
    `Refused` if the deck is taken down or its owner has too many waiting. `publishing` calls it in the transaction that
    changes the deck, so that a refusal rolls that change back.
    """
    # The caller's copy may be older than a moderator's decision.
    stored = Deck.objects.select_for_update(no_key=True).get(pk=deck.pk)
    if stored.taken_down and stored.visibility != Visibility.PRIVATE:
        access.check_active(stored)
    version = stored.latest
    waiting = stored.reviews.filter(state=State.WAITING).first()
    if version is None or version == stored.approved or stored.visibility != Visibility.PUBLIC:
        stored.reviews.filter(state=State.WAITING).update(state=State.WITHDRAWN)
        return
    if waiting and waiting.version != version:
        stored.reviews.filter(pk=waiting.pk).update(state=State.WITHDRAWN)
    if by is None or by.moderates:
        if by:
            decision = audit.create_decision(action=Action.APPROVE, by=by, reason="", deck=stored, version=version)
            outcome = {"deck": stored, "state": State.APPROVED, "decision": decision}
            Review.objects.update_or_create(version=version, defaults=outcome)
        mark_approved(deck, version)
    elif not Review.objects.filter(version=version, state__in=[State.WAITING, State.REJECTED]).exists():
        if not waiting:
            check_quota(stored)
        # An author who updates a waiting deck keeps their place in the queue.
        since = waiting.waiting_since if waiting else timezone.now()
        Review.objects.update_or_create(
            version=version, defaults={"deck": stored, "state": State.WAITING, "waiting_since": since}
        )
        notify_moderators()


def check_quota(deck: Deck) -> None:
    # The owner's row is locked so that two decks submitted at once cannot both take the last place.
    owner = deck.owner_id and User.objects.select_for_update(no_key=True).get(pk=deck.owner_id)
    limit = settings.PARLOUR_QUOTA_REVIEWS
    if Review.objects.filter(state=State.WAITING, deck__owner=owner, deck__taken_down=False).count() >= limit:
        message = ngettext(
            "One account can have %(limit)d deck waiting for review. Share this one by link until then.",
            "One account can have %(limit)d decks waiting for review. Share this one by link until then.",
            limit,
        )
        raise Refused(message % {"limit": limit}, field="visibility")


def mark_approved(deck: Deck, version: Version) -> None:
    version.approved_at = timezone.now()
    version.save(update_fields=["approved_at"])
    deck.approved = version
    deck.save(update_fields=["approved"])
    listing.refresh(deck)
    translation_notices.version_approved(deck)
    source_notices.source_changed(deck)


def claim(review: Review, state: Review.State) -> Deck:
    """Move a waiting review to `state`, and return its deck, locked.

    Of two moderators at once, the second is refused.
    """
    audit.lock_decisions()
    deck = Deck.objects.select_for_update(no_key=True).get(pk=review.deck_id)
    if not Review.objects.filter(pk=review.pk, state=State.WAITING).update(state=state):
        raise Refused(_("This version is no longer waiting: another moderator decided it, or its author withdrew it."))
    return deck


def changed_cards(version: Version, since: Version | None, *, adult: bool) -> QuerySet[FrozenCard]:
    """Return the cards that are new or changed after `since`. Versions share the row of an unchanged card."""
    cards = access.with_taken_down(access.all_version_cards(version), adult=adult)
    return cards.exclude(pk__in=since.places.values("card")) if since else cards


def hidden_black_count(review: Review, moderator: User) -> int:
    """Count the changed cards that this moderator cannot see, not having said that they are 18 or over."""
    if adults.account_sees_black(moderator):
        return 0
    return changed_cards(review.version, review.deck.approved, adult=True).filter(Q(black=True)).count()


@transaction.atomic
def approve(*, review: Review, by: User, reason: str = "", black: Collection[str] = ()) -> Decision:
    """Approve the version, and list it in the library. `black` holds the keys of sides to mark black."""
    deck, version = claim(review, State.APPROVED), review.version
    if hidden_black_count(review, by):
        raise Refused(_("This version has black cards that you have not seen, so you cannot approve it."))
    reason = tidy(reason)
    decision = audit.create_decision(action=Action.APPROVE, by=by, reason=reason, deck=deck, version=version)
    Review.objects.filter(pk=review.pk).update(decision=decision)
    message = gettext_noop("Version %(number)s of “%(title)s” is approved, and is in the library.")
    sides = access.all_version_cards(version).values_list("standard_key", "extended_key")
    keys = set(black) & {key for pair in sides for key in pair if key} if black else set()
    # A second ruling on one wording would outlast a granted appeal against the first.
    if keys := keys - rulings.keys_with_ruling(CardRuling.Action.BLACK, keys):
        if not reason:
            raise Refused(_("Give a reason for marking cards black, then approve."), field="reason")
        marking = audit.create_decision(action=Action.BLACKEN, by=by, reason=reason, deck=deck, version=version)
        rulings.impose(
            decision=marking,
            action=CardRuling.Action.BLACK,
            keys=keys,
            message=MARKED_BLACK_MESSAGE,
            tell_own_deck=False,
        )
        message = gettext_noop("Version %(number)s of “%(title)s” is approved, with some cards marked black.")
    mark_approved(deck, version)
    notify_authors(deck, message, number=version.number or 0)
    return decision


@transaction.atomic
def reject(*, review: Review, by: User, reason: str, notes: Mapping[str, str] | None = None) -> Decision:
    """Reject the version. `notes` holds comments on single cards, by card id."""
    deck, version = claim(review, State.REJECTED), review.version
    decision = audit.create_decision(
        action=Action.REJECT, by=by, reason=audit.require_reason(reason), deck=deck, version=version
    )
    known = set(version.places.values_list("card__uid", flat=True))
    kept = {uid: text for uid, note in (notes or {}).items() if uid in known and (text := tidy(note))}
    Review.objects.filter(pk=review.pk).update(decision=decision, notes=kept)
    message = gettext_noop("Version %(number)s of “%(title)s” was not approved. See why, and what to mend.")
    notify_authors(deck, message, number=version.number or 0)
    return decision


def reopen(decision: Decision) -> None:
    """Undo an approval or a rejection. The version waits again if it is still the public deck's newest."""
    if not (review := Review.objects.filter(decision=decision).first()):
        return
    deck = Deck.objects.select_for_update(no_key=True).get(pk=review.deck_id)
    offered = deck.latest_id == review.version_id and deck.visibility == Visibility.PUBLIC
    review.state, review.decision, review.notes = State.WAITING if offered else State.WITHDRAWN, None, {}
    review.save()
    deck.versions.filter(pk=review.version_id).update(approved_at=None)
    deck.approved = deck.versions.filter(approved_at__isnull=False).order_by("-number").first()
    deck.save(update_fields=["approved"])
    listing.refresh(deck)
