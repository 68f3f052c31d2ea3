"""Removing a deleted account's name from credits.

A credit is only a name, so an imported deck may credit a namesake, who must be kept.
"""

import re

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from decks.core import batch_writes, working_copy
from decks.drafts import bulk_edits, undoable_edits
from decks.library import listing
from decks.models import Card, Deck, FrozenCard, Version

AUTHORS_IN_SOURCE = re.compile(r" \(([^()]+)\)")  # as `copying.credit_line` writes them


def decks_crediting(user: User) -> set[int]:
    """The ids of decks that credit this user: those they wrote in, and those that copied cards from them."""
    name = user.username
    # A username is ASCII, which both databases store in JSON as it is.
    decks = Deck.objects.filter(credits__icontains=name).values_list("pk", "credits")
    versions = Version.objects.filter(authors__icontains=name).values_list("deck", "authors")
    credited, named = ({pk for pk, names in rows if name in names} for rows in (decks, versions))

    joined = Q(coauthors__user=user, coauthors__accepted_at__isnull=False)
    own = Deck.objects.filter(Q(owner=user) | joined).values_list("pk", flat=True)
    published = Version.objects.filter(published_by=user).values_list("deck", flat=True)
    # A version lists its own authors and the deck's credits, so a name that is not a credit is an author's.
    written = (named - credited) | {*own, *published}

    original = Exists(filter_same_card(first_published_in(written)))
    found = set(written)
    for rows in (Card.objects, FrozenCard.objects):
        found |= set(rows.filter(original, deck__in=credited - found).values_list("deck", flat=True).distinct())
    while forks := set(
        Deck.objects.filter(pk__in=credited - found, forked_from__deck__in=found).values_list("pk", flat=True)
    ):
        found |= forks
    return found & (credited | named)


def first_published_in(decks: set[int]) -> QuerySet[FrozenCard]:
    """The cards that were published in these decks before any other deck."""
    earlier = filter_same_card(FrozenCard.objects.exclude(deck__in=decks)).filter(pk__lt=OuterRef("pk"))
    return FrozenCard.objects.filter(~Exists(earlier), deck__in=decks)


def filter_same_card(cards: QuerySet[FrozenCard]) -> QuerySet[FrozenCard]:
    """Filters to the cards with the id and question of the outer query's card. Every kind of copy keeps both."""
    return cards.filter(uid=OuterRef("uid"), standard_key=OuterRef("standard_key"))


def without_author(source: str, name: str) -> str:
    def others(found: re.Match[str]) -> str:
        names = [other for other in found[1].split(", ") if other != name]
        return f" ({', '.join(names)})" if names else ""

    return AUTHORS_IN_SOURCE.sub(others, source)


def remove_from_sources(deck: Deck, name: str) -> None:
    """Takes the name out of the sources that copying gave to the deck's cards, published or not."""
    rows = Card.objects.filter(deck=deck, source__contains=name).current()

    def plan() -> bulk_edits.Changes:
        changed = [row for row in rows.all() if without_author(row.source, name) != row.source]
        for row in changed:
            row.source = without_author(row.source, name)
            row.size = row.as_card().size
        return bulk_edits.Changes(len(changed), changed)

    bulk_edits.apply(deck, plan, size=rows.count())
    frozen = FrozenCard.objects.filter(deck=deck, source__contains=name)
    for source in set(frozen.values_list("source", flat=True)):
        ids = list(frozen.filter(source=source).values_list("pk", flat=True))
        for batch in batch_writes.with_pauses(batch_writes.batches(ids)):
            FrozenCard.objects.filter(pk__in=batch).update(source=without_author(source, name))
    undoable_edits.forget_actions(deck.undo_records.all())  # they may hold a card's earlier source


def remove(*, deck: Deck, name: str) -> None:
    remove_from_sources(deck, name)
    with working_copy.locked(deck):
        for version in deck.versions.all():
            if name in version.authors:
                version.authors = [other for other in version.authors if other != name]
                version.save(update_fields=["authors"])
        deck.credits = [other for other in deck.credits if other != name]
        deck.revision += 1
        deck.save(update_fields=["credits", "revision"])
        listing.refresh(deck)
