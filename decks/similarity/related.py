"""Suggesting cards that are like some examples: the author's own, and the library's reusable ones."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db.models import Q

from accounts.models import User
from decks import access
from decks.cards.tokenizer import base_language
from decks.models import Card, Deck, FrozenCard
from decks.pack import License
from decks.similarity import embedding, model_files, pairs, ranking, repeats
from decks.similarity.repeats import Question

MAX_EXAMPLES = 200
MAX_OWN, MAX_FROM_LIBRARY = 20, 10
MAX_LIBRARY_DECKS, MAX_LIBRARY_CARDS = 500, 20_000  # the best liked


class Suggested(NamedTuple):
    question: Question
    deck: Deck


class Related(NamedTuple):
    own: list[Suggested]
    library: list[Suggested]
    by_meaning: bool
    waiting: bool


def reusable_decks(like: Deck, user: User) -> list[Deck]:
    language = base_language(like.language)
    decks = access.listed_decks().filter(
        Q(approved__language__iexact=language) | Q(approved__language__istartswith=f"{language}-"),
        approved__kind=like.kind,
    )
    others = decks.exclude(approved__license=License.RESERVED).exclude(pk__in=access.authored_decks(user))
    found, cards = [], 0
    for deck in others.select_related("approved").order_by("-featured", "-likes", "-id")[:MAX_LIBRARY_DECKS]:
        found.append(deck)
        if (cards := cards + deck.draft_cards) >= MAX_LIBRARY_CARDS:
            break
    return found


def best(keys: Sequence[str], among: Iterable[Question], decks: Collection[Deck], most: int) -> list[Suggested]:
    """The cards that have these keys, in the keys' order, and each once."""
    places, by_id = {key: at for at, key in enumerate(keys)}, {deck.pk: deck for deck in decks}
    cards: dict[tuple[int, str], Suggested] = {}
    for each in sorted((each for each in among if each.key in places), key=lambda each: places[each.key]):
        cards.setdefault((each.deck, each.uid), Suggested(each, by_id[each.deck]))
    return list(cards.values())[:most]


def find(*, deck: Deck, user: User, examples: Sequence[Card], tag: str = "", adult: bool) -> Related:
    """Rank cards by their likeness to the examples, which are the deck's. Those that have `tag` are left out."""
    mine = repeats.recent_decks(access.authored_decks(user).exclude(pk=deck.pk))
    mine = [deck, *(other for other in mine if base_language(other.language) == base_language(deck.language))]
    cards, shown = repeats.working_cards(mine, adult=adult), {(deck.pk, card.uid) for card in examples}
    if tag:
        shown.update((pk, uid) for pk, uid, tags in cards.values_list("deck", "uid", "tags") if tag in tags)
    every = repeats.questions(cards)
    own = [each for each in every if (each.deck, each.uid) not in shown]
    held = {each.key for each in every if each.deck == deck.pk}

    sources = reusable_decks(deck, user)
    published = FrozenCard.objects.filter(places__version__in=[source.approved_id for source in sources])
    offered = repeats.questions(access.filter_visible(published, adult=adult))
    known = {(each.deck, each.uid) for each in offered if each.key in held}
    library = {each.key: each for each in offered if (each.deck, each.uid) not in known}

    sides = {side.key: side.text for card in examples[:MAX_EXAMPLES] for side in card.as_card().sides}
    model = model_files.for_language(deck.language)
    own_keys = ranking.by_meaning(model, sides, {each.key for each in own}) if model else None
    by_meaning = own_keys is not None
    if model and own_keys is not None:
        library_keys = ranking.by_meaning(model, sides, library) or []
        repeated = pairs.surest_matches({*held, *library_keys}, [deck.pk])
        library_keys = [key for key in library_keys if held.isdisjoint(repeated.get(key, ()))]
    else:
        own_keys = ranking.by_words(sides.values(), {each.key: each.text for each in own})
        library_keys = ranking.by_words(sides.values(), {key: each.text for key, each in library.items()})
    return Related(
        best(own_keys, own, mine, MAX_OWN),
        best(library_keys, library.values(), sources, MAX_FROM_LIBRARY),
        by_meaning,
        waiting=model is not None and len(embedding.readable(model, held)) < len(held),
    )
