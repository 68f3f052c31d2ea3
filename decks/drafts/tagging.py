"""Counting, adding, removing and renaming the tags of a working copy's cards. Hidden cards are left alone."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from django.core.cache import cache
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from decks import access, pack
from decks.cards.tags import TagFilter
from decks.drafts import undoable_edits
from decks.drafts.undoable_edits import CardChanges, Undoable
from decks.errors import Refused
from decks.models import Card, Deck


@dataclass(frozen=True, slots=True)
class TagCounts:
    tags: dict[str, int]  # commonest first
    untagged: int


def counts(deck: Deck, *, adult: bool) -> TagCounts:
    """Count the cards that this author sees. Each edit overwrites the cache entry, so typing cannot fill the cache."""
    key, stamp = f"tags:{deck.slug}:{adult}", (deck.revision, access.deck_stamp(deck.pk))
    cached: tuple[object, TagCounts] | None = cache.get(key)
    if cached and cached[0] == stamp:
        return cached[1]
    cards = access.working_cards(deck, adult=adult)
    found = TagCounts(access.tag_counts(cards), cards.filter(tags=[]).count())
    cache.set(key, (stamp, found), 3600)
    return found


def cards_tagged(deck: Deck, tag: str, *, adult: bool) -> QuerySet[Card]:
    return access.with_tags(access.working_cards(deck, adult=adult), TagFilter(wanted=(tag,)))


def with_tags(card: pack.Card, tags: Iterable[str]) -> pack.Card:
    """The card with these tags instead of its own. The refusal names the card, which may be one of thousands."""
    unique = tuple(dict.fromkeys(tags))
    if len(unique) > pack.MAX_TAGS:
        message = _("Nothing was changed, because “%(question)s” would have more than %(limit)d tags.")
        raise Refused(message % {"question": card.standard.text, "limit": pack.MAX_TAGS})
    return replace(card, tags=unique)


def change_tags(
    deck: Deck, rows: QuerySet[Card], change: Callable[[list[str]], list[str]], undoable: Undoable | None
) -> int:
    def plan() -> CardChanges:
        proposed = ((row, list(dict.fromkeys(change(row.tags)))) for row in rows.all())
        return CardChanges([with_tags(row.as_card(), tags) for row, tags in proposed if tags != row.tags])

    return undoable_edits.apply(deck=deck, plan=plan, size=rows.count(), undoable=undoable)


def named_tags(texts: Iterable[str]) -> tuple[str, ...]:
    if tags := pack.tidy_tags(texts):
        return tags
    raise Refused(_("Type a tag first."))


def add(
    *, deck: Deck, uids: Collection[str], tags: Iterable[str], adult: bool, undoable: Undoable | None = None
) -> int:
    """Give the cards these tags, and return how many lacked one."""
    rows, named = access.working_cards(deck, adult=adult).filter(uid__in=uids), named_tags(tags)
    return change_tags(deck, rows, lambda old: [*old, *named], undoable)


def remove(
    *, deck: Deck, uids: Collection[str], tags: Iterable[str], adult: bool, undoable: Undoable | None = None
) -> int:
    """Take these tags off the cards, and return how many had one."""
    rows, named = access.working_cards(deck, adult=adult).filter(uid__in=uids), named_tags(tags)
    return change_tags(deck, rows, lambda old: [tag for tag in old if tag not in named], undoable)


def rename(*, deck: Deck, tag: str, to: str, adult: bool, undoable: Undoable | None = None) -> int:
    """Rename a tag on every card, which merges it with any tag that has the new name. Return how many changed."""
    [name] = named_tags([to])
    rows = cards_tagged(deck, tag, adult=adult)
    return change_tags(deck, rows, lambda old: [name if each == tag else each for each in old], undoable)
