"""What a moderator can do about a report, and how it is undone."""

from collections.abc import Collection
from functools import partial
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts import suspension
from accounts.models import NoticeKind, User
from accounts.models.notice import SiteOnly
from accounts.notices import tell
from decks import signals
from decks.core import quotas
from decks.core.notifications import notify_authors
from decks.errors import Refused
from decks.library import listing
from decks.models import Deck, Visibility
from decks.models.collections import DeckCollection
from decks.models.moderation import Act, Action, Appeal, CardRuling, Case, Decision
from decks.moderation import audit, collection_review, permissions, personal_data, reporting, review, rulings
from decks.moderation.notifications import MARKED_BLACK_MESSAGE

CARD_DOWN_MESSAGE = gettext_noop("A moderator has taken down a card in “%(title)s”. See why.")


def decide_case(case: Case, action: Action, *, by: User, reason: str, **about: Any) -> Decision:
    """Record a decision on the case, and notify its reporters.

    It is refused if the case has been decided since `case` was read, so only one of two moderators succeeds.
    """
    reason = audit.require_reason(reason)
    audit.lock_decisions()
    if not Case.objects.filter(pk=case.pk, turn=case.turn).update(turn=F("turn") + 1, waiting_since=None):
        raise Refused(_("Another moderator has just decided this."))
    about = {"deck": case.deck, "version": case.version, "card": case.card, "person": case.answerable} | about
    decision = audit.create_decision(action=action, by=by, reason=reason, case=case, **about)
    case.reports.filter(answer=None).update(answer=decision)
    if action == Action.DISMISS and reporting.is_already_hidden(case):
        message = gettext_noop("A moderator has looked into your report. It had already been dealt with.")
    elif action == Action.DISMISS:
        message = gettext_noop("A moderator has looked into your report, and found nothing to act on.")
    else:
        message = gettext_noop("A moderator has acted on your report. Thank you.")
    for reporter in User.objects.filter(pk__in=decision.reports.values("reporter")).exclude(pk=by.pk):
        tell(user=reporter, kind=NoticeKind.DECISION, message=message)
    if action == Action.DISMISS and not (case.deck or case.person):
        personal_data.erase_cited_cards()
    case.refresh_from_db()
    return decision


@transaction.atomic
def dismiss(*, case: Case, by: User, reason: str) -> Decision:
    return decide_case(case, Action.DISMISS, by=by, reason=reason)


def rule_on_card(case: Case, action: Action, *, by: User, reason: str, keys: Collection[str] | None) -> Decision:
    ruled = [key for key in rulings.side_keys(case.card) if keys is None or key in keys] if case.card else []
    if not ruled:
        raise Refused(_("Choose the side that is at fault."), field="sides")
    decision = decide_case(case, action, by=by, reason=reason)
    black = action == Action.BLACKEN
    ruling = CardRuling.Action.BLACK if black else CardRuling.Action.DOWN
    # A second ruling on one wording would outlast a granted appeal against the first.
    if not (new := set(ruled) - rulings.keys_with_ruling(ruling, ruled)):
        raise Refused(_("This is already marked black.") if black else _("This is already taken down."))
    message = MARKED_BLACK_MESSAGE if black else CARD_DOWN_MESSAGE
    rulings.impose(decision=decision, action=ruling, keys=new, message=message, tell_own_deck=True)
    return decision


@transaction.atomic
def mark_black(*, case: Case, by: User, reason: str, keys: Collection[str] | None = None) -> Decision:
    """Mark the reported card black in every deck. `keys` chooses the sides, and defaults to both."""
    return rule_on_card(case, Action.BLACKEN, by=by, reason=reason, keys=keys)


@transaction.atomic
def take_down_card(*, case: Case, by: User, reason: str, keys: Collection[str] | None = None) -> Decision:
    """Take the reported card down in every deck. `keys` chooses the sides, and defaults to both."""
    return rule_on_card(case, Action.CARD_DOWN, by=by, reason=reason, keys=keys)


@transaction.atomic
def take_down_deck(*, case: Case, by: User, reason: str, copies: bool = True) -> Decision:
    """Take the deck down. With `copies`, its original cards are also taken down in forks and in later copies."""
    if case.deck is None:
        raise Refused(_("This deck has been deleted."))
    decision = decide_case(case, Action.DECK_DOWN, by=by, reason=reason, card=None, copies=copies)
    if not Deck.objects.filter(pk=case.deck.pk, taken_down=False).update(taken_down=True):
        raise Refused(_("This deck is already taken down."))
    deck = Deck.objects.get(pk=case.deck.pk)
    listing.refresh(deck)
    notify_authors(deck, gettext_noop("A moderator has taken down “%(title)s”. See why."))
    signals.deck_removed.send(None, deck=deck)
    if copies:
        keys = rulings.original_keys(deck)
        rulings.impose(
            decision=decision, action=CardRuling.Action.DOWN, keys=keys, message=CARD_DOWN_MESSAGE, tell_own_deck=False
        )
    return decision


@transaction.atomic
def take_down_collection(*, case: Case, by: User, reason: str) -> Decision:
    """Hide the collection from all but its owner. Its decks stay as they are."""
    if case.collection is None:
        raise Refused(_("This collection has been deleted."))
    decision = decide_case(case, Action.COLLECTION_DOWN, by=by, reason=reason)
    if not DeckCollection.objects.filter(pk=case.collection.pk, taken_down=False).update(taken_down=True):
        raise Refused(_("This is already taken down."))
    message = gettext_noop("A moderator has taken down your collection “%(title)s”: %(reason)s")
    collection_review.notify_owner(case.collection, message, reason=decision.reason)
    return decision


def restore_collection(decision: Decision) -> None:
    if collection := decision.case and decision.case.collection:
        DeckCollection.objects.filter(pk=collection.pk).update(taken_down=False)
        collection_review.notify_owner(collection, gettext_noop("A moderator has undone a decision about “%(title)s”."))


@transaction.atomic
def close_room(*, case: Case, by: User, reason: str) -> Decision:
    if not reporting.room_is_open(case):
        raise Refused(_("This room has already closed."))
    decision = decide_case(case, Action.CLOSE_ROOM, by=by, reason=reason)
    if case.person:
        message = gettext_noop("A moderator has closed your room %(code)s: %(reason)s")
        tell(
            user=case.person,
            kind=NoticeKind.DECISION,
            message=message,
            code=case.room_code,
            reason=SiteOnly(decision.reason),
        )
    # A room is written on another database connection, which would wait for this transaction.
    transaction.on_commit(partial(reporting.room_provider().close, case.room_code))
    return decision


def lock_decks(person: User) -> list[Deck]:
    """Lock the person's decks and then their account, and return the public decks.

    Saving a deck takes the two locks in the same order, which prevents a deadlock.
    """
    decks = list(person.decks.select_for_update(no_key=True).order_by("pk"))
    quotas.lock_owner(person)
    return [deck for deck in decks if deck.visibility == Visibility.PUBLIC]


@transaction.atomic
def suspend(*, case: Case, by: User, reason: str, person: User | None = None) -> Decision:
    """Suspend the case's responsible user, or `person` from a reported room. All their decks are hidden."""
    person = person or case.answerable
    if person is None or not permissions.may_suspend(by, person):
        raise Refused(_("You cannot suspend this account."))
    decision = decide_case(case, Action.SUSPEND, by=by, reason=reason, person=person, card=None)
    public = lock_decks(person)
    if not User.objects.get(pk=person.pk).is_active:
        raise Refused(_("This account is already suspended."))
    tell(user=person, kind=NoticeKind.ACCOUNT, message=suspension.NOTICE, reason=SiteOnly(decision.reason))
    suspension.suspend(user=person)
    rulings.propagate(public)
    return decision


@transaction.atomic
def undo(*, decision: Decision, by: User, reason: str, appealed: bool = False) -> None:
    """Undo a decision, and grant any appeal that waits on it. With `appealed`, refuse unless one is waiting."""
    reason = audit.require_reason(reason)
    if decision.action == Action.CLOSE_ROOM:
        raise Refused(_("A room that is closed cannot be opened again."))
    audit.lock_decisions()
    if not Decision.objects.filter(pk=decision.pk, undone_at=None).update(undone_at=timezone.now()):
        raise Refused(_("This decision has already been undone."))
    granted = decision.appeals.filter(state=Appeal.State.WAITING).update(state=Appeal.State.GRANTED, answer=reason)
    if appealed and not granted:
        raise audit.already_answered_error(decision, by)
    audit.record_decision(action=Action.GRANT if granted else Action.UNDO, by=by, reason=reason, decision=decision)
    if decision.action == Action.DISMISS:
        reopen_case(decision)
    elif decision.action == Action.SUSPEND:
        reinstate(decision.person, reason)
    elif decision.action == Action.COLLECTION_DOWN:
        restore_collection(decision)
    else:
        undo_content_decision(decision)


def reopen_case(dismissal: Decision) -> None:
    if first := dismissal.reports.order_by("made_at").first():
        Case.objects.filter(pk=first.case_id).update(waiting_since=first.made_at, turn=F("turn") + 1)
        dismissal.reports.update(answer=None)


def active_suspensions(person: User) -> QuerySet[Decision]:
    return Decision.objects.filter(action=Action.SUSPEND, person=person, undone_at=None).order_by("pk")


@transaction.atomic
def lift_suspension(*, person: User, by: User, reason: str) -> None:
    """Reinstate an account by undoing its suspension. One made in the Django admin has no decision to undo."""
    reason = audit.require_reason(reason)
    if not permissions.may_reinstate(by, person):
        raise Refused(_("You cannot lift this suspension. Ask an admin."))
    audit.lock_decisions()
    if User.objects.get(pk=person.pk).is_active:
        raise Refused(_("This account is not suspended."))
    if decision := active_suspensions(person).last():
        undo(decision=decision, by=by, reason=reason)
    else:
        audit.write_entry(Action.UNDO, by, reason=reason, person_number=person.pk)
        reinstate(person, reason)


def reinstate(person: User | None, reason: str = "") -> None:
    if person:
        public = lock_decks(person)
        suspension.reinstate(user=person)
        rulings.propagate(public)
        message = gettext_noop("Your account is no longer suspended.")
        if reason:
            message = gettext_noop("Your account is no longer suspended: %(reason)s")
        tell(user=person, kind=NoticeKind.ACCOUNT, message=message, reason=SiteOnly(reason))


def undo_content_decision(decision: Decision) -> None:
    review.reopen(decision)
    if decision.action == Action.DECK_DOWN:
        Deck.objects.filter(decisions=decision).update(taken_down=False)
    decision.rulings.update(lifted_at=timezone.now())
    if not (decision.deck or decision.person):
        personal_data.erase_cited_cards()
    decks = {*rulings.affected_decks(decision), *Deck.objects.filter(decisions=decision)}
    if decision.action == Action.APPROVE:
        rulings.propagate(decks, gettext_noop("A moderator has taken back an approval of “%(title)s”. See why."))
    else:
        granted = {appeal.deck for appeal in decision.appeals.filter(state=Appeal.State.GRANTED)}
        rulings.propagate(granted, gettext_noop("Your appeal about “%(title)s” was granted."))
        rulings.propagate(decks - granted, gettext_noop("A moderator has undone a decision about “%(title)s”."))


@transaction.atomic
def set_featured(*, deck: Deck, by: User, featured: bool) -> None:
    """Set whether a deck is featured, at the front of the library and the home page."""
    if not by.moderates:
        raise PermissionDenied
    if Deck.objects.filter(pk=deck.pk, featured=not featured).update(featured=featured):
        title = (deck.approved or deck).title
        audit.write_entry(Act.FEATURE if featured else Act.UNFEATURE, by, subject=title, person_number=deck.owner_id)
