"""Chooses the cards for a game's pool from its room's decks, and counts those that it could have."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from django.db.models import QuerySet

from decks import access
from decks.cards.tags import TagFilter
from decks.cards.tokenizer import base_language
from decks.pack import MAX_CARDS
from decks.similarity.pairs import surest_matches
from play import models, wordings, written_cards
from play.deck_sources import OpenDeck, open_decks
from play.pools import Pool, PoolCard, PoolSide, save
from play.rules.base import MoveRefused, gettext_noop
from play.rules.room.state import CardSupply, Setup
from play.written_cards import NO_DECK, Written

SIDE_NAMES = ("standard", "extended")
SIDE_COLUMNS = [f"{side}{part}" for side in SIDE_NAMES for part in ("", "_key", "_choices", "_range")]


def side_from_row(row: dict[str, Any], name: str, deck: int, language: str) -> PoolSide:
    return PoolSide(
        text=row[name],
        key=row[f"{name}_key"],
        choices=row[f"{name}_choices"],
        range=row[f"{name}_range"],
        extended=name == "extended",
        black=bool(row["black"]),
        deck=deck,
        tags=row["tags"] or None,
        language=language,
    )


def deck_cards(opened: OpenDeck, setup: Setup, *, adult: bool) -> Iterator[PoolCard]:
    """A deck's cards that are switched on and have the room's themes, with only the sides in play."""
    filler, themes = opened.source.filler, TagFilter.parse(setup.tags)
    # A filler makes up for what the wanted themes lack, so only the unwanted ones apply to it.
    rows = opened.rows(adult=adult and not filler)
    rows = access.with_tags(rows, TagFilter(unwanted=themes.unwanted) if filler else themes)
    return cards_from_rows(opened, rows.order_by("?") if filler else rows, setup.sides, set(setup.off))


def cards_from_rows(
    opened: OpenDeck, rows: QuerySet[Any], in_play: str = "mixed", off: Collection[str] = ()
) -> Iterator[PoolCard]:
    language, originals = base_language(opened.language), opened.original_keys()
    for row in rows.values("uid", "black", "tags", *SIDE_COLUMNS):
        if row["standard_key"] in off:
            continue
        sides = []
        for name, original in zip(SIDE_NAMES, originals.get(row["uid"], ("", "")), strict=True):
            if row[name] and in_play in ("mixed", name):
                side = side_from_row(row, name, opened.deck.pk, language)
                if opened.original and original:
                    side = side._replace(original=(opened.original, original), own_figures=not opened.offered)
                sides.append(side)
        yield tuple(sides)


def without_repeats(cards: Iterable[PoolCard], taken: set[str], matches: dict[str, set[str]]) -> Iterator[PoolCard]:
    """Leave out each side whose key, or a match of it, is `taken`. The keys of the others are added to that."""
    for card in cards:
        sides = []
        for side in card:
            keys = side.keys
            if taken.isdisjoint(keys) and all(taken.isdisjoint(matches[key]) for key in keys if key in matches):
                taken.update(keys)
                sides.append(side)
        if sides:
            yield tuple(sides)


def keys_of(cards: Iterable[PoolCard]) -> set[str]:
    return {key for card in cards for side in card for key in side.keys}


def decks_of(decks: Iterable[OpenDeck]) -> set[int]:
    return {deck for opened in decks for deck in (opened.deck.pk, opened.original) if deck}


def choose_cards(decks: Sequence[OpenDeck], setup: Setup, *, adult: bool) -> list[PoolCard]:
    """These decks' cards, with each question once, however it is worded and in whatever language."""
    whole = chain.from_iterable(deck_cards(opened, setup, adult=adult) for opened in decks if not opened.source.filler)
    offered = list(islice(without_repeats(whole, set(), {}), MAX_CARDS + 1))
    too_many, taken = len(offered) > MAX_CARDS, set[str]()
    # A black card gives way to its match, so that the number of the others does not depend on whether it is in.
    black_last = sorted(offered, key=lambda card: card[0].black)
    kept = without_repeats(black_last, taken, surest_matches(keys_of(offered), decks_of(decks)))
    positions = {side.key: position for position, card in enumerate(offered) for side in card}
    cards = sorted(kept, key=lambda card: positions[card[0].key])
    for opened in decks:
        if opened.source.filler:
            offered = list(deck_cards(opened, setup, adult=adult))
            matches = surest_matches(taken | keys_of(offered), decks_of(decks))
            cards += islice(without_repeats(offered, taken, matches), opened.source.filler)
    if too_many or len(cards) > MAX_CARDS:
        raise MoveRefused(gettext_noop("Together these decks hold more than 10,000 cards. Leave one out."))
    return cards


def selected_cards(setup: Setup, *, adult: bool) -> list[PoolCard]:
    """The cards of the room's decks and themes, without their translations."""
    return choose_cards(open_decks(setup.sources), setup, adult=adult)


def count_by_tag(decks: Sequence[OpenDeck], *, adult: bool) -> dict[str, int]:
    """For each tag, how many cards a pool of these decks would have with that theme alone."""
    cards = [card for it in decks for card in cards_from_rows(it, it.rows(adult=adult).exclude(tags=[]))]
    matches, tagged = surest_matches(keys_of(cards), decks_of(decks)), defaultdict(list)
    for card in sorted(cards, key=lambda card: card[0].black):
        for tag in card[0].tags or ():
            tagged[tag].append(card)
    return {tag: len(list(without_repeats(some, set(), matches))) for tag, some in tagged.items()}


def has_cards(setup: Setup, *, adult: bool) -> bool:
    return any(any(deck_cards(opened, setup, adult=adult)) for opened in open_decks(setup.sources))


def with_translations(cards: Iterable[PoolCard], decks: Sequence[OpenDeck], *, adult: bool) -> list[PoolCard]:
    """Give each side its current wordings in other languages. A play-test is of the working copy's own text."""
    chosen = [opened.deck.pk for opened in decks if opened.version]
    found = {
        (opened.deck.pk, key): others
        for opened in decks
        if opened.version
        for key, others in wordings.of_version(opened.chooser, opened.version, adult=adult, chosen=chosen).items()
    }
    return [
        tuple(side._replace(translations=found.get((side.deck, side.key)) or None) for side in card) for card in cards
    ]


def asked_sides(circle: str) -> dict[str, int]:
    """The keys of the sides that this circle has been asked, each with a number that is higher if more recent."""
    rounds = models.RoundResult.objects.filter(game__circle=circle).order_by("pk").values_list("asked", flat=True)
    return {key: recency for recency, keys in enumerate(rounds, 1) for key in keys.split()}


def asked_among(cards: Sequence[PoolCard], decks: Sequence[OpenDeck], circle: str) -> dict[str, int]:
    """Like `asked_sides`, for those of these sides that have been asked in any wording or language."""
    if not (asked := asked_sides(circle)):
        return {}
    matches, found = surest_matches(keys_of(cards) | asked.keys(), decks_of(decks)), {}
    for side in chain.from_iterable(cards):
        if recency := max(asked.get(same, 0) for key in side.keys for same in (key, *matches.get(key, ()))):
            found[side.key] = recency
    return found


def as_pool_cards(cards: Iterable[Written], setup: Setup, decks: Sequence[OpenDeck]) -> list[PoolCard]:
    """Players' cards, given the decks' side and language, so that none stands out or points to its writer."""
    languages = Counter(base_language(opened.language) for opened in decks)
    language = max(languages, key=languages.__getitem__, default="")
    blank = PoolSide("", "", None, None, setup.sides == "extended", False, NO_DECK, language=language, written=True)
    return [(blank._replace(**card._asdict()),) for card in cards]


def with_group_cards(decks: Sequence[OpenDeck], setup: Setup, circle: str, *, adult: bool) -> list[PoolCard]:
    """The decks' cards, and then those that the group has kept and the decks lack."""
    cards = choose_cards(decks, setup, adult=adult)
    if kept := written_cards.of_group(circle, setup.kind, adult=adult):
        cards += without_repeats(as_pool_cards(kept, setup, decks), keys_of(cards), {})
    return cards[:MAX_CARDS]


def count_supply(setup: Setup, circle: str) -> CardSupply:
    decks = open_decks(setup.sources)
    cards = with_group_cards(decks, setup, circle, adult=setup.black)
    asked = asked_among(cards, decks, circle)
    plain = [card for card in cards if not card[0].black]
    fresh = [sum(side.key not in asked for side in card) for card in plain]
    carried = {tag for card in plain for tag in card[0].tags or ()}
    opened = {deck.source for deck in decks}
    return CardSupply(
        cards=len(plain),
        black=len(cards) - len(plain),
        fresh=sum(map(bool, fresh)),
        sides=sum(fresh),
        asked=sum(map(len, plain)) - sum(fresh),
        themes=tuple(tag for tag in setup.tags if tag in carried),
        unavailable=tuple(source.title for source in setup.sources if source not in opened),
    )


def build(
    setup: Setup,
    circle: str,
    *,
    black: bool,
    needed: int,
    own: Iterable[str] = (),
    wanted: int = 0,
    struck: Collection[str] = (),
) -> Pool:
    """Build and store a pool without the sides already asked. If too few remain, those asked longest ago come back.

    With the players' `own` cards, it takes only as many others as make up the number `wanted`. A card with a
    side whose key is `struck` stays out.
    """
    decks = open_decks(setup.sources)
    selected = with_group_cards(decks, setup, circle, adult=black)
    written = as_pool_cards(written_cards.allowed(written_cards.from_texts(own), adult=black), setup, decks)
    if struck:
        selected, written = (
            [card for card in cards if not any(side.key in struck for side in card)] for cards in (selected, written)
        )
    if written:
        matches = surest_matches(keys_of((*written, *selected)), decks_of(decks))
        selected = list(without_repeats(selected, keys_of(written), matches))
    asked, cards, used = asked_among(selected, decks, circle), [], []
    for card in selected:
        if fresh := tuple(side for side in card if side.key not in asked):
            cards.append(fresh)
        else:
            used.append(card)
    if written:
        random.shuffle(cards)
        cards.sort(key=lambda card: not card[0].written)  # a group's own come before the decks'
        cards = written + cards[: max(0, max(wanted, needed) - len(written))]
    if len(cards) < needed:
        used.sort(key=lambda card: max(asked[side.key] for side in card))
        # With nothing fresh to prefer, a pool of the bare minimum would only repeat itself sooner.
        fillers = [tuple(side._replace(asked=True) for side in card) for card in used[: needed - len(cards)]]
        cards += fillers if cards else used
    cards.sort(key=len, reverse=True)
    return save(with_translations(cards, decks, adult=black))
