"""Rulings on wordings, which follow a text into every deck that has it."""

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

MAX_DECKS_REFRESHED_INLINE = 3  # decks


def side_keys(card: Sides) -> list[str]:
    return [key for key in (card.standard_key, card.extended_key) if key]


def snapshot_card(card: Sides) -> CitedCard:
    return CitedCard.objects.create(**card_columns(card.as_card()))


def decks_containing(keys: Any) -> QuerySet[Deck]:
    """The decks that have one of these wordings in any version."""
    return Deck.objects.filter(pk__in=FrozenCard.objects.filter(access.has_side_key(keys)).values("deck"))


def affected_decks(decision: Decision) -> QuerySet[Deck]:
    """The decks whose newest or listed version the decision's rulings change."""
    keys = decision.rulings.values("key")
    cards = FrozenCard.objects.filter(access.has_side_key(keys))
    shown = cards.filter(places__version=OuterRef("latest")), cards.filter(places__version=OuterRef("approved"))
    return decks_containing(keys).filter(Exists(shown[0]) | Exists(shown[1]))


def keys_with_ruling(action: CardRuling.Action, keys: Iterable[str]) -> set[str]:
    """Those of the keys that already have such a ruling."""
    found = CardRuling.objects.filter(action=action, key__in=keys, lifted_at=None)
    return set(found.values_list("key", flat=True))


def create(*, decision: Decision, action: CardRuling.Action, keys: Iterable[str]) -> None:
    """The caller then calls `spread`."""
    # A deck's takedown lays up to 20,000 in one transaction, and every game would wait while models were built.
    insert = 'INSERT INTO decks_cardruling (decision_id, "action", "key", made_at) VALUES (%s, %s, %s, %s)'
    now = connection.ops.adapt_datetimefield_value(decision.made_at)
    with connection.cursor() as cursor:
        cursor.executemany(insert, [(decision.pk, action.value, key, now) for key in sorted(set(keys))])


def propagate(decks: Iterable[Deck], message: str = "") -> None:
    """In a decision's transaction: bring the library up to date with these decks, and tell their authors `message`.

    A wording may be in hundreds of forks, so all but the first few follow the commit, one at a time. Meanwhile `access`
    already hides what was ruled on, and after a crash `listing.catch_up` finishes the library.
    """

    def reach(some: Sequence[Deck]) -> None:
        for deck in batch_writes.with_pauses(some):
            with suppress(Refused), working_copy.locked(deck):  # it may have been deleted since
                listing.refresh(deck)
                if message:
                    notify_authors(deck, message)

    ordered = sorted(decks, key=lambda deck: deck.pk)
    reach(ordered[:MAX_DECKS_REFRESHED_INLINE])
    if later := ordered[MAX_DECKS_REFRESHED_INLINE:]:
        Listing.objects.filter(deck__in=later).update(indexed=False)
        transaction.on_commit(lambda: reach(later), robust=True)


def fork_descendants(decks: Iterable[int]) -> set[int]:
    found: set[int] = set()
    parents = set(decks)
    while parents := set(Deck.objects.filter(forked_from__deck__in=parents).values_list("pk", flat=True)) - found:
        found |= parents
    return found


def original_keys(deck: Deck) -> set[str]:
    """What the deck has published and no deck outside its line has.

    Taking these down reaches its forks and any later copy, and spares a question that it only borrowed. A fork does not
    vouch for what it has from a deck that was taken down with its copies, or two copies with a fork each would shield
    each other for ever.
    """
    ours = FrozenCard.objects.filter(deck=deck)
    outside = FrozenCard.objects.exclude(deck__in=[deck.pk, *fork_descendants([deck.pk])])
    with_copies = Deck.objects.filter(taken_down=True, decisions__copies=True, decisions__undone_at=None)
    down = with_copies.exclude(pk=deck.pk).values_list("pk", flat=True)
    standing, fallen = outside.filter(deck__taken_down=False), outside.filter(deck__in=down)
    their_forks = fork_descendants(down)
    unrelated = standing.exclude(deck__in=their_forks)

    columns = ("standard_key", "extended_key")
    keys: set[str] = set()
    for side in columns:
        cards = ours.exclude(**{side: ""}).values_list(side, flat=True)
        same = [Q(**{column: OuterRef(side)}) for column in columns]
        keys.update(cards.filter(*(~Exists(standing.filter(match)) for match in same)))
        if their_forks:
            unvouched = cards.filter(*(~Exists(unrelated.filter(match)) for match in same))
            keys.update(key for match in same for key in unvouched.filter(Exists(fallen.filter(match))))
    return keys
