"""The editor's checks of a working copy: duplicates, missing sides, table size and unpublished changes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.db.models import Q

from decks import access
from decks.kinds import CARDS_NEEDED
from decks.models import Deck
from decks.models.columns import CARD_COLUMNS, detail_columns
from decks.pack import Kind
from decks.similarity import repeats
from decks.similarity.spelling import comparison_key


@dataclass(frozen=True, slots=True)
class DeckHealth:
    """The results of the checks. Each tuple holds card ids, with similar cards next to each other."""

    cards: int
    players: int
    lacking: int  # cards still needed for the smallest table
    black: int
    duplicates: tuple[str, ...]
    near: tuple[str, ...]
    one_sided: tuple[str, ...]
    down: tuple[str, ...]
    changes: int  # since the newest version
    repeat_groups: int = 0  # in Tidy up


def cards_needed(kind: Kind, players: int) -> int:
    """How many different cards a game needs at its default options."""
    return CARDS_NEEDED[kind][players]


def max_players(kind: Kind, cards: int) -> int:
    """The most players that so many different cards can seat, or 0 if they are too few for any table."""
    return max((players for players, needed in CARDS_NEEDED[kind].items() if needed <= cards), default=0)


def unique_ids(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(uid for group in groups for uid in group))


def changes_since_latest(deck: Deck, rows: Sequence[tuple[object, ...]], adult: bool) -> int:
    """The number of cards added, changed or removed. A new order and new details count as one each."""
    if not deck.latest or deck.latest.revision == deck.revision:
        return 0
    published = access.version_cards(deck.latest, adult=adult).values_list(*CARD_COLUMNS)
    old, new = {row[0]: row for row in published}, {row[0]: row for row in rows}
    reordered = [uid for uid in old if uid in new] != [uid for uid in new if uid in old]
    redescribed = detail_columns(deck.as_pack()) != detail_columns(deck.latest.as_pack())
    return sum([reordered, redescribed, *(old.get(uid) != new.get(uid) for uid in old | new)])


def compute_health(deck: Deck, adult: bool) -> DeckHealth:
    columns = (*CARD_COLUMNS, "black", "down")
    rows: list[Any] = list(access.working_cards(deck, adult=adult).values_list(*columns, named=True))
    uids_by_text: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows:
        for text in filter(None, (row.standard, row.extended)):
            uids_by_text[comparison_key(text)].append(row.uid)
    groups = repeats.find([deck], adult=adult).groups
    reworded = (group.questions for group in groups if len({comparison_key(each.text) for each in group.questions}) > 1)
    # A room starts with black cards off, and drops repeated texts.
    playable = {row.standard_key for row in rows if not (row.black or row.down)}
    return DeckHealth(
        cards=len(rows),
        players=max_players(Kind(deck.kind), len(playable)),
        lacking=max(0, cards_needed(Kind(deck.kind), min(CARDS_NEEDED[deck.kind])) - len(playable)),
        black=access.working_cards(deck, adult=True).filter(Q(black=True)).count(),
        duplicates=unique_ids(uids for uids in uids_by_text.values() if len(uids) > 1),
        near=unique_ids([each.uid for each in questions] for questions in reworded),
        one_sided=tuple(row.uid for row in rows if not row.extended),
        down=tuple(row.uid for row in rows if row.down),
        changes=changes_since_latest(deck, [row[: len(CARD_COLUMNS)] for row in rows if not row.down], adult),
        repeat_groups=len(groups),
    )


def deck_health(deck: Deck, *, adult: bool) -> DeckHealth:
    """Check the cards that this author sees. Each edit overwrites the cache entry, so typing cannot fill the cache."""
    key = f"health:{deck.slug}:{adult}"
    stamp = (deck.revision, deck.latest_id, access.deck_stamp(deck.pk), repeats.stamp(deck))
    cached: tuple[object, DeckHealth] | None = cache.get(key)
    if cached and cached[0] == stamp:
        return cached[1]
    health = compute_health(deck, adult)
    cache.set(key, (stamp, health), 3600)
    return health
