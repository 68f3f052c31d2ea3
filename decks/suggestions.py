"""Cards and rewordings that people send to a deck's inbox."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.models import User
from accounts.notices import notify
from decks import access, cells, editing, health, pack, staging
from decks.errors import Refused
from decks.models import Deck
from decks.models.collaboration import CollectLink, Suggestion
from decks.models.columns import card_columns
from decks.telling import tell_authors

MAX_WAITING = 1_000
FROM_STANDING_SENDERS = Q(sender=None) | Q(sender__is_active=True)


def suggest(
    *,
    deck: Deck,
    card: pack.Card,
    sender: User | None,
    name: str = "",
    note: str = "",
    rewords: pack.Card | None = None,
) -> Suggestion:
    if card == rewords:
        raise Refused(_("Change something before you send it."))
    with staging.locked(deck):
        access.check_standing(deck)
        waiting = deck.suggestions.filter(FROM_STANDING_SENDERS).count()
        if waiting >= MAX_WAITING:
            raise Refused(_("This deck’s inbox is full. Try again once its authors have read it."))
        if not waiting:  # one notice for a pile, not one for each card
            tell_authors(deck, gettext_noop("“%(title)s” has new suggestions in its inbox."), page="decks:inbox")
        return Suggestion.objects.create(
            deck=deck,
            sender=sender,
            name=pack.limited(name, 24, "name"),
            note=pack.limited(note, 300, "note"),
            rewords=cells.cells_of(rewords) if rewords else None,
            **card_columns(card),
        )


def waiting(*, adult: bool) -> QuerySet[Suggestion]:
    """What authors may see in their inboxes, oldest first."""
    return access.visible(Suggestion.objects.filter(FROM_STANDING_SENDERS), adult=adult).order_by("pk")


def proposed(suggestion: Suggestion) -> dict[str, str]:
    """The cells that the sender wrote or changed."""
    base = suggestion.rewords or cells.BLANK
    return {name: text for name, text in cells.cells_of(suggestion.as_card()).items() if text != base[name]}


def repeats(deck: Deck, sent: Iterable[Suggestion], *, adult: bool) -> set[int]:
    """The ids of the suggestions with a question that another card, or an earlier one of these, already asks."""
    holders: defaultdict[str, set[str]] = defaultdict(set)
    for uid, *sides in access.working_cards(deck, adult=adult).values_list("uid", "standard", "extended"):
        for text in filter(None, sides):
            holders[health.comparable(text)].add(uid)
    found = set()
    for suggestion in sent:
        written = proposed(suggestion)
        questions = [holders[health.comparable(written[side])] for side in cells.SIDES if written.get(side)]
        if any(uids - {suggestion.uid} for uids in questions):
            found.add(suggestion.pk)
        for uids in questions:
            uids.add(suggestion.uid)
    return found


def accept(*, suggestion: Suggestion, seen: Mapping[str, str], adult: bool) -> None:
    """`seen` is the card that a rewording replaces, as the author was shown it."""
    deck = suggestion.deck
    with staging.locked(deck):
        if not Suggestion.objects.filter(pk=suggestion.pk).delete()[0]:
            return
        exists = staging.rows_of(deck).filter(uid=suggestion.uid, deleted_at=None).exists()
        if exists:
            edit = editing.Edit(suggestion.uid, proposed(suggestion), {name: [text] for name, text in seen.items()})
        else:
            edit = editing.Edit(pack.new_id(), cells.cells_of(suggestion.as_card()))
        suggestion.as_card().check_kind(pack.Kind(deck.kind))
        [outcome] = editing.save(deck=deck, edits=[edit], adult=adult)
        if outcome.error:
            raise outcome.error
        if outcome.clashes:
            raise Refused(_("Somebody has just changed that card. Look at it again before you accept."))
        if suggestion.sender and not suggestion.name:
            notify(user=suggestion.sender, message=gettext_noop("A card that you suggested has been accepted."))


def decline(*, suggestion: Suggestion) -> None:
    Suggestion.objects.filter(pk=suggestion.pk).delete()


def open_collection(*, deck: Deck, brief: str, example: str) -> None:
    """Make the deck's Collect cards link, or change what it says."""
    with staging.locked(deck):
        access.check_standing(deck)
        CollectLink.objects.update_or_create(deck=deck, defaults={"brief": brief, "example": example})


def close_collection(*, deck: Deck) -> None:
    CollectLink.objects.filter(deck=deck).delete()
