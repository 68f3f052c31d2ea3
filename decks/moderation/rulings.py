"""Rulings on wordings. A ruling applies to a text in every deck that contains it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from decks import access
from decks.core import batch_writes, working_copy
from decks.core.notifications import notify_authors
from decks.errors import Refused
from decks.library import listing
from decks.models import Deck, FrozenCard
from decks.models.columns import Sides, card_columns
from decks.models.library import Listing
from decks.models.moderation import CardRuling, CitedCard, Decision
from decks.models.translations import TranslatedCard, TranslatedSide

MAX_DECKS_REFRESHED_INLINE = 3


def side_keys(card: Sides) -> list[str]:
    return [key for key in (card.standard_key, card.extended_key) if key]


def snapshot_card(card: Sides) -> CitedCard:
    return CitedCard.objects.create(**card_columns(card.as_card()))


def decks_containing(keys: Any) -> QuerySet[Deck]:
    """Return the decks that have one of these side keys in any version, or translate one."""
    having = FrozenCard.objects.filter(access.has_side_key(keys)).values("deck")
    return Deck.objects.filter(Q(pk__in=having) | translates_any(keys))


def translates_any(keys: Any) -> Q:
    by_id = TranslatedCard.objects.filter(access.has_side_key(keys))
    by_key = TranslatedSide.objects.filter(original_key__in=keys)
    return Q(pk__in=by_id.values("deck")) | Q(pk__in=by_key.values("deck"))


def affected_decks(decision: Decision) -> QuerySet[Deck]:
    """Return the decks whose newest or approved version has a wording that the decision ruled on, or translates one."""
    keys = decision.rulings.values("key")
    cards = FrozenCard.objects.filter(access.has_side_key(keys))
    shown = cards.filter(places__version=OuterRef("latest")), cards.filter(places__version=OuterRef("approved"))
    return decks_containing(keys).filter(Exists(shown[0]) | Exists(shown[1]) | translates_any(keys))


def keys_with_ruling(action: CardRuling.Action, keys: Iterable[str]) -> set[str]:
    """Return those of the keys that already have such a ruling in force."""
    found = CardRuling.objects.filter(action=action, key__in=keys, lifted_at=None)
    return set(found.values_list("key", flat=True))


def impose(
    *, decision: Decision, action: CardRuling.Action, keys: Iterable[str], message: str, tell_own_deck: bool
) -> None:
    """Create rulings, refresh the listings of the decks that they affect, and send `message` to their authors.

    `tell_own_deck` is false where the caller refreshes the decision's own deck and sends its authors another message.
    """
    create(decision=decision, action=action, keys=keys)
    decks = set(affected_decks(decision))
    if own := decision.deck:
        # It may not be among them, since a card that was reported from a play-test is in no version.
        decks = decks | {own} if tell_own_deck else decks - {own}
    propagate(decks, message)


def create(*, decision: Decision, action: CardRuling.Action, keys: Iterable[str]) -> None:
    """Insert the rulings' rows and nothing else. `impose` also updates the library and notifies authors."""
    # Raw SQL: a takedown inserts up to 20,000 in one transaction, and building models would block every game.
    insert = 'INSERT INTO decks_cardruling (decision_id, "action", "key", made_at) VALUES (%s, %s, %s, %s)'
    now = connection.ops.adapt_datetimefield_value(decision.made_at)
    with connection.cursor() as cursor:
        cursor.executemany(insert, [(decision.pk, action.value, key, now) for key in sorted(set(keys))])


def propagate(decks: Iterable[Deck], message: str = "") -> None:
    """Refresh these decks' listings after a decision, and send `message` to their authors.

    A wording may be in hundreds of forks, so all but the first few are done after the commit, one at a time. Meanwhile
    `access` already hides what was ruled on, and after a crash `listing.refresh_stale` finishes the listings.
    """

    def refresh_and_notify(some: Sequence[Deck]) -> None:
        for deck in batch_writes.with_pauses(some):
            with suppress(Refused), working_copy.locked(deck):  # it may have been deleted since
                listing.refresh(deck)
                if message:
                    notify_authors(deck, message)

    ordered = sorted(decks, key=lambda deck: deck.pk)
    refresh_and_notify(ordered[:MAX_DECKS_REFRESHED_INLINE])
    if later := ordered[MAX_DECKS_REFRESHED_INLINE:]:
        Listing.objects.filter(deck__in=later).update(indexed=False)
        transaction.on_commit(lambda: refresh_and_notify(later), robust=True)


def fork_descendants(decks: Iterable[int]) -> set[int]:
    found: set[int] = set()
    parents = set(decks)
    while parents := set(Deck.objects.filter(forked_from__deck__in=parents).values_list("pk", flat=True)) - found:
        found |= parents
    return found


def original_keys(deck: Deck) -> set[str]:
    """Return the side keys that the deck has published, and that no active deck has apart from its forks.

    Taking these down covers its forks and any later copy, and spares a question that it only copied from elsewhere. A
    key does not count as being elsewhere if it is only in forks of another deck that had it and was taken down with its
    copies. Otherwise two copies with a fork each would protect each other for ever.
    """
    ours = FrozenCard.objects.filter(deck=deck)
    outside = FrozenCard.objects.exclude(deck__in=[deck.pk, *fork_descendants([deck.pk])])
    with_copies = Deck.objects.filter(taken_down=True, decisions__copies=True, decisions__undone_at=None)
    down = with_copies.exclude(pk=deck.pk).values_list("pk", flat=True)
    active, taken_down = outside.filter(deck__taken_down=False), outside.filter(deck__in=down)
    their_forks = fork_descendants(down)
    unrelated = active.exclude(deck__in=their_forks)

    columns = ("standard_key", "extended_key")
    keys: set[str] = set()
    for side in columns:
        cards = ours.exclude(**{side: ""}).values_list(side, flat=True)
        same = [Q(**{column: OuterRef(side)}) for column in columns]
        keys.update(cards.filter(*(~Exists(active.filter(match)) for match in same)))
        if their_forks:
            only_in_forks = cards.filter(*(~Exists(unrelated.filter(match)) for match in same))
            keys.update(key for match in same for key in only_in_forks.filter(Exists(taken_down.filter(match))))
    return keys
