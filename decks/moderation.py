"""What a moderator can do about a report, and how it is undone."""

from collections.abc import Collection
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts import suspension
from accounts.models import User
from accounts.notices import notify
from decks import access, audit, listing, moderation_records, reporting, review, rulings
from decks.errors import Refused
from decks.models import Deck, Visibility
from decks.models.moderation import Action, Appeal, CardRuling, Case, Decision
from decks.telling import BLACKENED, tell_authors

CARD_DOWN = gettext_noop("A moderator has taken down a card in “%(title)s”. See why.")


def answer(case: Case, action: Action, *, by: User, reason: str, **about: Any) -> Decision:
    """Decide the case as it stood when `case` was read. Only one of two moderators gets past this."""
    reason = audit.stated(reason)
    audit.take_turn()
    if not Case.objects.filter(pk=case.pk, turn=case.turn).update(turn=F("turn") + 1, waiting_since=None):
        raise Refused(_("Another moderator has just decided this."))
    about = {"deck": case.deck, "version": case.version, "card": case.card, "person": case.answerable} | about
    decision = audit.decide(action=action, by=by, reason=reason, case=case, **about)
    case.reports.filter(answer=None).update(answer=decision)
    if action == Action.DISMISS and reporting.dealt_with(case):
        message = gettext_noop("A moderator has looked into your report. It had already been dealt with.")
    elif action == Action.DISMISS:
        message = gettext_noop("A moderator has looked into your report, and found nothing to act on.")
    else:
        message = gettext_noop("A moderator has acted on your report. Thank you.")
    for reporter in User.objects.filter(pk__in=decision.reports.values("reporter")).exclude(pk=by.pk):
        notify(user=reporter, message=message)
    if action == Action.DISMISS and not (case.deck or case.person):
        moderation_records.erase_cited_cards()
    case.refresh_from_db()
    return decision


@transaction.atomic
def dismiss(*, case: Case, by: User, reason: str) -> Decision:
    return answer(case, Action.DISMISS, by=by, reason=reason)


def rule(case: Case, action: Action, *, by: User, reason: str, keys: Collection[str] | None) -> Decision:
    ruled = [key for key in rulings.keys_of(case.card) if keys is None or key in keys] if case.card else []
    if not ruled:
        raise Refused(_("Choose the side that is at fault."), field="sides")
    decision = answer(case, action, by=by, reason=reason)
    black = action == Action.BLACKEN
    ruling = CardRuling.Action.BLACK if black else CardRuling.Action.DOWN
    # A second ruling on one wording would outlast a granted appeal against the first.
    if not (new := set(ruled) - rulings.in_force(ruling, ruled)):
        raise Refused(_("This is already marked black.") if black else _("This is already taken down."))
    rulings.lay(decision=decision, action=ruling, keys=new)
    # A card that was reported from a play-test is in no version.
    rulings.spread({*rulings.reached(decision), *filter(None, [case.deck])}, BLACKENED if black else CARD_DOWN)
    return decision


@transaction.atomic
def mark_black(*, case: Case, by: User, reason: str, keys: Collection[str] | None = None) -> Decision:
    """`keys` names the sides at fault: both, unless given."""
    return rule(case, Action.BLACKEN, by=by, reason=reason, keys=keys)


@transaction.atomic
def take_down_card(*, case: Case, by: User, reason: str, keys: Collection[str] | None = None) -> Decision:
    """`keys` names the sides at fault: both, unless given."""
    return rule(case, Action.CARD_DOWN, by=by, reason=reason, keys=keys)


@transaction.atomic
def take_down_deck(*, case: Case, by: User, reason: str, copies: bool = True) -> Decision:
    """With `copies`, the deck's own cards also go from its forks, and from any deck that they are copied to later."""
    if case.deck is None:
        raise Refused(_("This deck has been deleted."))
    decision = answer(case, Action.DECK_DOWN, by=by, reason=reason, card=None, copies=copies)
    if not Deck.objects.filter(pk=case.deck.pk, taken_down=False).update(taken_down=True):
        raise Refused(_("This deck is already taken down."))
    deck = Deck.objects.get(pk=case.deck.pk)
    if copies:
        rulings.lay(decision=decision, action=CardRuling.Action.DOWN, keys=rulings.own_wordings(deck))
    listing.refresh(deck)
    tell_authors(deck, gettext_noop("A moderator has taken down “%(title)s”. See why."))
    rulings.spread(rulings.reached(decision).exclude(pk=deck.pk), CARD_DOWN)
    return decision


@transaction.atomic
def close_room(*, case: Case, by: User, reason: str) -> Decision:
    if not reporting.room_is_open(case):
        raise Refused(_("This room has already closed."))
    decision = answer(case, Action.CLOSE_ROOM, by=by, reason=reason)
    if case.person:
        message = gettext_noop("A moderator has closed your room %(code)s: %(reason)s")
        notify(user=case.person, message=message, code=case.room_code, reason=decision.reason)
    # The room's writer has a connection of its own, which would wait for this transaction.
    transaction.on_commit(partial(reporting.rooms().close, case.room_code))
    return decision


def hold_decks(person: User) -> list[Deck]:
    """Lock their decks, and give the public ones. Call before locking the account, since a save goes in that order."""
    decks = person.decks.select_for_update(no_key=True).order_by("pk")
    return [deck for deck in decks if deck.visibility == Visibility.PUBLIC]


@transaction.atomic
def suspend(*, case: Case, by: User, reason: str, person: User | None = None) -> Decision:
    """Suspends whoever is answerable, or `person`, one of a reported room's members. All their decks go from sight."""
    person = person or case.answerable
    if person is None or not access.may_suspend(by, person):
        raise Refused(_("You cannot suspend this account."))
    decision = answer(case, Action.SUSPEND, by=by, reason=reason, person=person, card=None)
    public = hold_decks(person)
    if not User.objects.select_for_update(no_key=True).get(pk=person.pk).is_active:
        raise Refused(_("This account is already suspended."))
    notify(user=person, message=suspension.NOTICE, reason=decision.reason)
    suspension.suspend(user=person)
    rulings.spread(public)
    return decision


@transaction.atomic
def undo(*, decision: Decision, by: User, reason: str, appealed: bool = False) -> None:
    """Any appeal that waits on the decision is thereby granted. With `appealed`, one must still be waiting."""
    reason = audit.stated(reason)
    if decision.action == Action.CLOSE_ROOM:
        raise Refused(_("A room that is closed cannot be opened again."))
    audit.take_turn()
    if not Decision.objects.filter(pk=decision.pk, undone_at=None).update(undone_at=timezone.now()):
        raise Refused(_("This decision has already been undone."))
    granted = decision.appeals.filter(state=Appeal.State.WAITING).update(state=Appeal.State.GRANTED, answer=reason)
    if appealed and not granted:
        raise audit.already_answered(decision, by)
    audit.record(action=Action.GRANT if granted else Action.UNDO, by=by, reason=reason, decision=decision)
    if decision.action == Action.DISMISS:
        reopen(decision)
    elif decision.action == Action.SUSPEND:
        reinstate(decision.person, reason)
    else:
        restore(decision)


def reopen(dismissal: Decision) -> None:
    if first := dismissal.reports.order_by("made_at").first():
        Case.objects.filter(pk=first.case_id).update(waiting_since=first.made_at, turn=F("turn") + 1)
        dismissal.reports.update(answer=None)


def suspensions(person: User) -> QuerySet[Decision]:
    return Decision.objects.filter(action=Action.SUSPEND, person=person, undone_at=None).order_by("pk")


@transaction.atomic
def lift_suspension(*, person: User, by: User, reason: str) -> None:
    """Undoes the decision that suspended them. There is none if it was done in the Django admin."""
    reason = audit.stated(reason)
    if not access.may_reinstate(by, person):
        raise Refused(_("You cannot lift this suspension. Ask an admin."))
    audit.take_turn()
    if User.objects.get(pk=person.pk).is_active:
        raise Refused(_("This account is not suspended."))
    if decision := suspensions(person).last():
        undo(decision=decision, by=by, reason=reason)
    else:
        audit.write(Action.UNDO, by, reason=reason, person_number=person.pk)
        reinstate(person, reason)


def reinstate(person: User | None, reason: str = "") -> None:
    if person:
        public = hold_decks(person)
        suspension.reinstate(user=person)
        rulings.spread(public)
        message = gettext_noop("Your account is no longer suspended.")
        if reason:
            message = gettext_noop("Your account is no longer suspended: %(reason)s")
        notify(user=person, message=message, reason=reason)


def restore(decision: Decision) -> None:
    review.reopen(decision)
    if decision.action == Action.DECK_DOWN:
        Deck.objects.filter(decisions=decision).update(taken_down=False)
    decision.rulings.update(lifted_at=timezone.now())
    if not (decision.deck or decision.person):
        moderation_records.erase_cited_cards()
    decks = {*rulings.reached(decision), *Deck.objects.filter(decisions=decision)}
    if decision.action == Action.APPROVE:
        rulings.spread(decks, gettext_noop("A moderator has taken back an approval of “%(title)s”. See why."))
    else:
        rulings.spread(decks, gettext_noop("A moderator has undone a decision about “%(title)s”."))
