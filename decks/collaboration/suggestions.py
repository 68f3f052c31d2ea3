"""Suggested cards and rewordings, and the inbox link through which guests send them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.models import NoticeKind, User
from accounts.notices import tell
from decks import access, pack, signals
from decks.cards import cells
from decks.core import translated_sides, working_copy
from decks.core.notifications import notify_authors
from decks.drafts import card_edits
from decks.errors import Refused
from decks.models import Deck
from decks.models.collaboration import CollectLink, Suggestion
from decks.models.columns import card_columns
from decks.similarity import spelling

MAX_WAITING = 1_000
FROM_ACTIVE_SENDERS = Q(sender=None) | Q(sender__is_active=True)


def suggest(
    *,
    deck: Deck,
    card: pack.Card,
    sender: User | None,
    name: str = "",
    note: str = "",
    rewords: pack.Card | None = None,
    with_labels: bool = False,
) -> Suggestion:
    """Puts a card in the deck's inbox. A rewording leaves the card's tags and source alone, unless `with_labels`."""
    as_cells = cells.editor_cells if with_labels else cells.from_card
    if rewords and not with_labels:
        card = replace(card, tags=rewords.tags, source=rewords.source)
    if card == rewords:
        raise Refused(_("Change something before you send it."))
    with working_copy.locked(deck):
        access.check_active(deck)
        waiting = deck.suggestions.filter(FROM_ACTIVE_SENDERS).count()
        if waiting >= MAX_WAITING:
            raise Refused(_("This deck’s inbox is full. Try again once its authors have read it."))
        if not waiting:  # notify only when the inbox was empty, not for every card
            notify_authors(
                deck,
                gettext_noop("“%(title)s” has new suggestions in its inbox."),
                kind=NoticeKind.DECK,
                page="decks:inbox",
            )
        suggestion = Suggestion.objects.create(
            deck=deck,
            sender=sender,
            name=pack.tidy_within_limit(name, 24, "name"),
            note=pack.tidy_within_limit(note, 300, "note"),
            rewords=as_cells(rewords) if rewords else None,
            **card_columns(card),
        )
        signals.card_suggested.send(None, suggestion=suggestion)
    return suggestion


def pending(*, adult: bool) -> QuerySet[Suggestion]:
    """The suggestions that authors may see in their inboxes, oldest first."""
    return access.filter_visible(Suggestion.objects.filter(FROM_ACTIVE_SENDERS), adult=adult).order_by("pk")


def proposed_cells(suggestion: Suggestion) -> dict[str, str]:
    """The cells that the sender wrote or changed."""
    base, sent = suggestion.rewords or cells.BLANK_CELLS, cells.editor_cells(suggestion.as_card())
    return {name: sent[name] for name, text in base.items() if sent[name] != text}


def black_ids(sent: Iterable[Suggestion]) -> set[int]:
    """The ids of the suggestions that are black by their senders' mark, or the authors'."""
    stored = Suggestion.objects.filter(pk__in=[suggestion.pk for suggestion in sent])
    return set(stored.filter(access.is_marked_black(stored)).values_list("pk", flat=True))


def accepted_cells(suggestion: Suggestion, present: pack.Card, *, black: bool) -> dict[str, str]:
    """The cells that accepting writes over `present`. A black rewording blackens a card that is ordinary by now."""
    return proposed_cells(suggestion) | ({"adult": "on"} if black and not present.adult else {})


def duplicate_ids(deck: Deck, sent: Iterable[Suggestion], *, adult: bool) -> set[int]:
    """The ids of the suggestions with a question that another card, or an earlier one of these, already asks."""
    holders: defaultdict[str, set[str]] = defaultdict(set)
    for uid, *sides in access.working_cards(deck, adult=adult).values_list("uid", "standard", "extended"):
        for text in filter(None, sides):
            holders[spelling.comparison_key(text)].add(uid)
    found = set()
    for suggestion in sent:
        written = proposed_cells(suggestion)
        questions = [holders[spelling.comparison_key(written[side])] for side in cells.SIDES if written.get(side)]
        if any(uids - {suggestion.uid} for uids in questions):
            found.add(suggestion.pk)
        for uids in questions:
            uids.add(suggestion.uid)
    return found


def accept(*, suggestion: Suggestion, seen: Mapping[str, str], adult: bool) -> None:
    """Applies the suggestion to the working copy, and deletes it.

    `seen` is the card that a rewording replaces, as the author saw it, so that a concurrent edit is detected.
    """
    deck = suggestion.deck
    with working_copy.locked(deck):
        black = bool(black_ids([suggestion]))
        if not Suggestion.objects.filter(pk=suggestion.pk).delete()[0]:
            return
        rows = working_copy.current_rows(deck).filter(uid=suggestion.uid)
        if card := rows.filter(deleted_at=None).first():
            written = accepted_cells(suggestion, card.as_card(), black=black)
            edit = card_edits.Edit(suggestion.uid, written, {name: [text] for name, text in seen.items()})
        else:
            # A fork's card keeps its id, so that the fork knows it as its own when it is published here.
            uid = pack.new_id() if rows.exists() else suggestion.uid
            translated_sides.carry(deck, [suggestion.as_card()], deck)
            edit = card_edits.Edit(uid, cells.editor_cells(suggestion.as_card(black=black)))
        suggestion.as_card().check_kind(pack.Kind(deck.kind))
        [outcome] = card_edits.save(deck=deck, edits=[edit], adult=adult)
        if outcome.error:
            raise outcome.error
        if outcome.clashes:
            raise Refused(_("Somebody has just changed that card. Look at it again before you accept."))
        if suggestion.sender and not suggestion.name:
            tell(
                user=suggestion.sender,
                kind=NoticeKind.DECK,
                message=gettext_noop("A card that you suggested has been accepted."),
            )


def decline(*, suggestion: Suggestion) -> None:
    Suggestion.objects.filter(pk=suggestion.pk).delete()


def set_collect_link(*, deck: Deck, brief: str, example: str) -> None:
    """Creates the deck's inbox link, or changes its brief and example."""
    with working_copy.locked(deck):
        access.check_active(deck)
        CollectLink.objects.update_or_create(deck=deck, defaults={"brief": brief, "example": example})


def delete_collect_link(*, deck: Deck) -> None:
    CollectLink.objects.filter(deck=deck).delete()
