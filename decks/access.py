"""Who may see or change which decks, versions and cards. Every read of cards for a visitor goes through here.

A deck that the caller may not see is a 404, like one that does not exist. Black cards are left out unless asked for.
"""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Exists, ExpressionWrapper, F, Max, OuterRef, Q, QuerySet, expressions, fields
from django.db.models.fields.json import KeyTextTransform
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts import adult as adults
from accounts.models import User
from accounts.request_types import Visitor
from decks import pack
from decks.caching import model_rows
from decks.caching.results import cached
from decks.cards.tags import TagFilter, commonest_first
from decks.errors import Refused
from decks.models import Card, Deck, FrozenCard, Version, Visibility
from decks.models.collaboration import CoAuthor, Suggestion
from decks.models.columns import Sides
from decks.models.deleted import DeletedDeck
from decks.models.library import FormerLink
from decks.models.lookups import HasAny
from decks.models.moderation import BlackMark, CardRuling, Case, CitedCard, Decision
from decks.models.translations import TranslatedCard, TranslatedSide

Row = TypeVar("Row", bound=Sides)

# Decks

ACTIVE = Q(binned_at=None, taken_down=False) & (Q(owner=None) | Q(owner__is_active=True))
# An account that is being deleted is inactive too, but the games that have its cards go on with them.
TAKEN_DOWN_OR_SUSPENDED = Q(taken_down=True) | Q(owner__is_active=False, owner__deleted_at=None)
LISTED = ACTIVE & Q(visibility=Visibility.PUBLIC, approved__isnull=False)
SHARED_BY_LINK = ACTIVE & Q(visibility=Visibility.LINK, latest__isnull=False)


def library_is_open_to(user: Visitor) -> bool:
    """Whether they may browse decks. Where only members may, a guest sees only the cards that a room plays."""
    return user.is_authenticated or not settings.PARLOUR_MEMBERS_ONLY


def listed_decks() -> QuerySet[Deck]:
    """Return the decks in the library. Each is shown as its `approved` version."""
    return Deck.objects.filter(LISTED)


def authored_by(user: Visitor) -> Q:
    if not user.is_authenticated:
        return Q(pk__in=[])
    shared = CoAuthor.objects.filter(user=user, accepted_at__isnull=False).values("deck")
    return Q(binned_at=None) & (Q(owner=user) | Q(pk__in=shared))


def authored_decks(user: Visitor) -> QuerySet[Deck]:
    return Deck.objects.filter(authored_by(user))


def readable_decks(user: Visitor) -> QuerySet[Deck]:
    """Return the decks that the user may open by id. Never list them all: they include those shared by link."""
    return Deck.objects.filter(LISTED | SHARED_BY_LINK | authored_by(user)).select_related(
        "owner", "latest", "approved"
    )


def is_author(user: Visitor, deck: Deck) -> bool:
    if not user.is_authenticated:
        return False
    if deck.owner_id == user.pk:
        return True
    return user.pk in invited_user_ids(deck.pk) and authored_decks(user).filter(pk=deck.pk).exists()


@cached
def invited_user_ids(deck_pk: int) -> set[int]:
    return set(CoAuthor.objects.filter(deck=deck_pk).values_list("user", flat=True))


@cached
def open_deck_row(slug: str) -> model_rows.Row | None:
    """Return the deck with this id if anybody may open it."""
    deck = readable_decks(AnonymousUser()).filter(slug=slug).first()
    return model_rows.from_instance(deck) if deck else None


def readable_deck(user: Visitor, deck_id: str) -> Deck:
    slug = pack.tidy(deck_id)  # PostgreSQL fails on a NUL
    if row := open_deck_row(slug):
        return model_rows.to_instance(Deck, row)
    return get_object_or_404(readable_decks(user), slug=slug)


def editable_deck(user: Visitor, deck_id: str) -> Deck:
    """Return a deck that the user is an author of, or raise 403 or 404.

    An id from before its link was replaced also finds it, so that its authors' notices and open editors keep working.
    """
    try:
        deck = get_object_or_404(readable_decks(user), slug=pack.tidy(deck_id))
    except Http404:
        return get_object_or_404(authored_decks(user), former_links__slug=pack.tidy(deck_id))
    if not is_author(user, deck):
        raise PermissionDenied
    return deck


def owned_deck(user: Visitor, deck_id: str) -> Deck:
    deck = editable_deck(user, deck_id)
    if not user.is_authenticated or deck.owner_id != user.pk:
        raise PermissionDenied
    return deck


def playable_decks(user: Visitor) -> QuerySet[Deck]:
    """Return the decks that a room may play with this user's rights. Like `readable_decks`, never list them all."""
    return readable_decks(user).filter(ACTIVE)


def choosable_decks(user: Visitor) -> QuerySet[Deck]:
    """Return the playable decks that a host may add to a room. A guest can be a host."""
    return playable_decks(user) if library_is_open_to(user) else Deck.objects.none()


def check_active(deck: Deck) -> None:
    """Raise `Refused` if the deck is taken down or its owner is suspended.

    This guards whatever passes a deck or its cards on: publishing, hosting, forking, copying, inviting, transferring.
    """
    if not (blocked := Deck.objects.filter(TAKEN_DOWN_OR_SUSPENDED, pk=deck.pk).first()):
        return
    if blocked.taken_down:
        raise Refused(_("A moderator has taken this deck down, so it cannot be published, shared, copied or played."))
    raise Refused(_("This deck’s owner is suspended, so it cannot be published, shared, copied or played."))


def binned_decks(user: User) -> QuerySet[Deck]:
    return Deck.objects.filter(owner=user, binned_at__isnull=False)


# Translations

# Naming a deck that is shared by link gives the link away. That is meant only where one owner shares both decks in that
# way, and has never replaced the link.


def offered_to(user: Visitor) -> Q:
    """Match the translations that their original offers, and that may be named to this user."""
    together = Q(owner=F("translation__original__owner"), translation__original__visibility=Visibility.LINK)
    by_link = SHARED_BY_LINK & together & has_first_link()
    return Q(translation__offered=True) & (LISTED | by_link | authored_by(user))


def has_first_link() -> Q:
    return Q(~Exists(FormerLink.objects.filter(deck=OuterRef("pk"))))


def originals_of(user: Visitor, deck_ids: Collection[int]) -> dict[int, Deck]:
    """Return, by the ids of readable decks, the decks that they translate and that may be named to this user."""
    together = Q(owner=F("translations__deck__owner"), translations__deck__visibility=Visibility.LINK)
    has_link = Q(translations__deck__in=authored_decks(user), slug=F("translations__original_slug"))
    by_link = SHARED_BY_LINK & (together & Q(translations__offered=True) & has_first_link() | has_link)
    originals = Deck.objects.filter(ACTIVE, LISTED | by_link | authored_by(user), translations__deck__in=deck_ids)
    found = originals.select_related("owner", "latest", "approved").annotate(translated=F("translations__deck"))
    return {original.translated: original for original in found}


def original_of(user: Visitor, deck: Deck) -> Deck | None:
    return originals_of(user, [deck.pk]).get(deck.pk)


# Versions


def shown_version(user: Visitor, deck: Deck) -> Version | None:
    """Return the version of a readable deck that the user sees. Only an author can get None (never published)."""
    return version_for(deck, author=deck.visibility == Visibility.PUBLIC and is_author(user, deck))


def version_for(deck: Deck, *, author: bool) -> Version | None:
    """Like `shown_version`, for a caller who already knows whether the reader is an author."""
    return deck.approved if deck.visibility == Visibility.PUBLIC and not author else deck.latest


def readable_versions(user: Visitor, deck: Deck) -> QuerySet[Version]:
    versions = deck.versions.filter(number__isnull=False).order_by("-number")
    if deck.visibility == Visibility.PUBLIC and not is_author(user, deck):
        return versions.filter(approved_at__isnull=False)
    return versions


def readable_version(user: Visitor, deck: Deck, number: int | None = None) -> Version:
    if number is not None:
        return get_object_or_404(readable_versions(user, deck), number=number)
    if version := shown_version(user, deck):
        return version
    raise Http404


# Cards


def has_ruling(action: CardRuling.Action) -> Q:
    # One `EXISTS` per side, since `IN` would make SQLite read every ruling on the site for each query.
    in_force = CardRuling.objects.filter(action=action, lifted_at=None)
    return Q(Exists(in_force.filter(key=OuterRef("standard_key")))) | Q(
        Exists(in_force.filter(key=OuterRef("extended_key")))
    )


def has_any_ruling() -> Q:
    return has_ruling(CardRuling.Action.BLACK) | has_ruling(CardRuling.Action.DOWN)


def is_ruled(cards: QuerySet[Row], action: CardRuling.Action) -> Q:
    """Match the cards with this ruling, and the translations of cards that have it or, for black, are marked so."""
    if cards.model is CitedCard:
        return has_ruling(action) | original_is(action, in_citing_deck())
    if cards.model in (Card, FrozenCard, Suggestion):
        return has_ruling(action) | ORIGINAL_IS[action]
    return has_ruling(action)


def in_citing_deck() -> Q:
    """For a subquery of a `CitedCard`: match the rows of the deck in which it was reported or ruled on."""
    cited = OuterRef(OuterRef("pk"))
    cases, decisions = (model.objects.filter(card=cited).values("deck") for model in (Case, Decision))
    return Q(deck__in=cases) | Q(deck__in=decisions)


IN_SAME_DECK = Q(deck=OuterRef("deck"))


def original_matches(card: Q, side: Q, deck: Q = IN_SAME_DECK) -> Q:
    """Match the cards whose `TranslatedCard` meets `card`, or that have a `TranslatedSide` that meets `side`."""
    keys = [OuterRef("standard_key"), OuterRef("extended_key")]
    by_id = TranslatedCard.objects.filter(card, deck, uid=OuterRef("uid"))
    return Q(Exists(by_id)) | Q(Exists(TranslatedSide.objects.filter(side, deck, key__in=keys)))


def original_has_ruling(action: CardRuling.Action) -> Q:
    """Match the `TranslatedSide` rows whose original has this ruling."""
    return Q(Exists(CardRuling.objects.filter(action=action, lifted_at=None, key=OuterRef("original_key"))))


def original_is(action: CardRuling.Action, deck: Q = IN_SAME_DECK) -> Q:
    marked = Q(black=True) if action == CardRuling.Action.BLACK else Q()
    return original_matches(marked | has_ruling(action), marked | original_has_ruling(action), deck)


ORIGINAL_IS = {action: original_is(action) for action in CardRuling.Action}


def translates_key(keys: Any) -> Q:
    """Match the cards that translate a side among `keys`, a list or a subquery."""
    return original_matches(has_side_key(keys), Q(original_key__in=keys))


def rewords_black_card(**wording: KeyTextTransform) -> Q:
    """Match the suggestions whose card, or this wording of it, was marked black and has not been ordinary since."""
    published = {f"card__{side}": text for side, text in wording.items()}
    marks = BlackMark.objects.filter(IN_SAME_DECK, card__uid=OuterRef("uid"), **published)
    ordinary = Q(IN_SAME_DECK, uid=OuterRef("uid"), adult=False, **wording)
    drafted, republished = Card.objects.filter(ordinary).kept(), FrozenCard.objects.filter(ordinary, black_mark=None)
    return Q(Exists(marks), ~Exists(drafted), ~Exists(republished))


def is_marked_black(cards: QuerySet[Row]) -> Q:
    """Match cards that an author marked black: on the row or, once published or reported, at any time since."""
    if cards.model is FrozenCard:
        return Q(adult=True) | Q(Exists(BlackMark.objects.filter(card=OuterRef("pk"))))
    if cards.model is Suggestion:
        started_from = {side: KeyTextTransform(side, OuterRef("rewords")) for side in ("standard", "extended")}
        return Q(adult=True) | rewords_black_card() | rewords_black_card(**started_from)
    if cards.model is CitedCard:
        marks = BlackMark.objects.filter(
            in_citing_deck(),
            card__standard_key=OuterRef("standard_key"),
            card__extended_key=OuterRef("extended_key"),
        )
        return Q(adult=True) | Q(Exists(marks))
    return Q(adult=True)


def is_black_by_authors(cards: QuerySet[Row]) -> Q:
    """Match the cards that their authors marked black, or the authors of a card that they translate."""
    return is_marked_black(cards) | original_matches(Q(black=True), Q(black=True))


def as_boolean(condition: Q) -> ExpressionWrapper[Q]:
    return ExpressionWrapper(condition, output_field=fields.BooleanField())


def exclude_matching(cards: QuerySet[Row], condition: Q) -> QuerySet[Row]:
    """Like `exclude`, with the condition inside one `CASE`.

    PostgreSQL otherwise halves its estimate of the rows for each `EXISTS`, and then joins them in quadratic time.
    """
    return cards.filter(expressions.Case(expressions.When(condition, then=False), default=True))


def shows_black(*, adult: bool) -> bool:
    """Whether this reader is shown black cards. Nobody is while the site has them off."""
    return adult and adults.is_enabled()


def filter_adult(cards: QuerySet[Row], *, adult: bool = False) -> QuerySet[Row]:
    """Exclude black cards unless `adult`. Annotate each row with `black`, which takes rulings into account."""
    black = is_marked_black(cards) | is_ruled(cards, CardRuling.Action.BLACK)
    if not shows_black(adult=adult):
        cards = exclude_matching(cards, black)
    marked: QuerySet[Row] = cards.annotate(black=as_boolean(black))
    return marked


def filter_visible(cards: QuerySet[Row], *, adult: bool = False) -> QuerySet[Row]:
    """Exclude cards that are taken down, then apply `filter_adult`."""
    return filter_adult(exclude_matching(cards, is_ruled(cards, CardRuling.Action.DOWN)), adult=adult)


def with_taken_down(cards: QuerySet[Row], *, adult: bool = False) -> QuerySet[Row]:
    """Apply `filter_adult`, but keep taken-down cards and annotate them as `down`. For authors and moderators."""
    marked: QuerySet[Row] = filter_adult(cards, adult=adult).annotate(
        down=as_boolean(is_ruled(cards, CardRuling.Action.DOWN))
    )
    return marked


def all_version_cards(version: Version) -> QuerySet[FrozenCard]:
    """Return all of a version's cards in order, unfiltered. Apply one of the filters above before showing them."""
    cards = FrozenCard.objects.filter(places__version=version).annotate(position=F("places__position"))
    return cards.order_by("position")


def restorable_cards(version: Version) -> tuple[pack.Card, ...]:
    """Return the cards to write when a version is restored: all except those taken down. Not for display.

    A card is black if an author has marked it so. A moderator's ruling is not copied into it.
    """
    cards = all_version_cards(version)
    cards = exclude_matching(cards, is_ruled(cards, CardRuling.Action.DOWN))
    return as_cards(cards.annotate(black=as_boolean(is_marked_black(cards))))


def version_cards(version: Version, *, adult: bool = False) -> QuerySet[FrozenCard]:
    return filter_visible(all_version_cards(version), adult=adult)


def cards_by_id(is_black: Mapping[int, bool]) -> QuerySet[FrozenCard]:
    """Return frozen cards by id, without filtering them again. The ids and flags must come from `version_cards`."""
    # Not `as_boolean`, which on PostgreSQL gives the number 0 for an empty list.
    black = expressions.When(pk__in=[pk for pk, black in is_black.items() if black], then=True)
    return FrozenCard.objects.filter(pk__in=is_black).annotate(black=expressions.Case(black, default=False))


def black_count(version: Version) -> int:
    """Count the black cards that an adult would see. It is 0 on a site that has them off."""
    return version_cards(version, adult=True).filter(Q(black=True)).count()


def switched_off_count(version: Version) -> int:
    """Count the cards that nobody can see because the site has black cards off."""
    return 0 if adults.is_enabled() else version.places.count() - filter_adult(all_version_cards(version)).count()


def as_cards(rows: Iterable[Any]) -> tuple[pack.Card, ...]:
    """Convert rows to `pack.Card` values. The rows need the `black` annotation that the filters above add."""
    return tuple(row.as_card(black=row.black) for row in rows)


def pack_of(version: Version, *, adult: bool = False) -> pack.Pack:
    cards = as_cards(version_cards(version, adult=adult))
    return version.as_pack(cards, authors=tuple(version.authors), version=version.number)


def playtest_cards(deck: Deck, *, adult: bool = False) -> QuerySet[Card]:
    return filter_visible(Card.objects.filter(deck=deck).kept(), adult=adult)


def working_cards(deck: Deck, *, adult: bool = False) -> QuerySet[Card]:
    """Return the working copy's cards as its authors see them."""
    return with_taken_down(Card.objects.filter(deck=deck).kept(), adult=adult)


def with_tags(cards: QuerySet[Row], tags: TagFilter) -> QuerySet[Row]:
    if tags.wanted:
        cards = cards.filter(HasAny("tags", tags.wanted))
    return cards.exclude(HasAny("tags", tags.unwanted)) if tags.unwanted else cards


def tag_counts(cards: QuerySet[Row]) -> dict[str, int]:
    """Count the cards that carry each tag, commonest first.

    Pass cards that one of the filters above has returned, so that a tag that only hidden cards carry stays hidden.
    """
    counts: Counter[str] = Counter()
    for tags, count in cards.order_by().values_list("tags").annotate(count=Count("pk")):
        counts.update(dict.fromkeys(tags, count))
    return commonest_first(counts)


def black_marked_keys(deck_ids: Collection[int]) -> set[tuple[int, str]]:
    """Return `(deck id, side key)` for each side that an author marked black after publishing it.

    It is for checking text that was copied out of a version, such as a game's cards.
    """
    marks = BlackMark.objects.filter(deck__in=deck_ids).values_list("deck", "card__standard_key", "card__extended_key")
    return {(deck, key) for deck, *keys in marks for key in keys if key}


def black_mark_rows(deck_ids: Collection[int]) -> dict[int, set[tuple[str, str]]]:
    """Return, for each deck, a value that changes with its authors' black marks and with those that it inherits."""
    own = BlackMark.objects.filter(deck__in=deck_ids).values_list("deck", "card__standard_key", "card__extended_key")
    cards = TranslatedCard.objects.filter(deck__in=deck_ids, black=True).values_list("deck", "uid", "wording")
    sides = TranslatedSide.objects.filter(deck__in=deck_ids, black=True).values_list("deck", "key", "original_key")
    found: dict[int, set[tuple[str, str]]] = {deck: set() for deck in deck_ids}
    for deck, first, second in own.union(cards, sides, all=True):
        found[deck].add((first, second))
    return found


def inherited_keys(deck_ids: Collection[int], action: CardRuling.Action) -> set[tuple[int, str]]:
    """Return `(deck id, side key)` for each published side that is black, or taken down, because its original is."""
    by_id, by_key = (Exists(model.objects.filter(deck=OuterRef("pk"))) for model in (TranslatedCard, TranslatedSide))
    translations = Deck.objects.filter(by_id | by_key, pk__in=deck_ids).values("pk")
    cards = FrozenCard.objects.filter(ORIGINAL_IS[action], deck__in=translations)
    return {(deck, key) for deck, *keys in cards.values_list("deck", "standard_key", "extended_key") for key in keys}


def taken_down_deck_ids(deck_ids: Collection[int]) -> set[int]:
    """Those of these decks that a moderator has taken down, or whose owner is suspended."""
    return set(Deck.objects.filter(TAKEN_DOWN_OR_SUSPENDED, pk__in=deck_ids).values_list("pk", flat=True))


class DeckRulings(NamedTuple):
    """What is hidden in some decks, besides by a ruling on a side's own key. A side is `(deck id, side key)`."""

    down_decks: set[int]
    down_sides: set[tuple[int, str]]
    black_sides: set[tuple[int, str]]


@cached
def deck_rulings(deck_ids: list[int]) -> DeckRulings:
    found = DeckRulings(
        down_decks=taken_down_deck_ids(deck_ids),
        down_sides=inherited_keys(deck_ids, CardRuling.Action.DOWN),
        black_sides=black_marked_keys(deck_ids) | inherited_keys(deck_ids, CardRuling.Action.BLACK),
    )
    for deleted in DeletedDeck.objects.filter(number__in=deck_ids):
        found.down_decks.update([deleted.number] if deleted.taken_down else [])
        found.down_sides.update((deleted.number, key) for key in deleted.down_keys)
        found.black_sides.update((deleted.number, key) for key in deleted.black_keys)
    return found


class SideRulings:
    """What `filter_visible` knows, for sides that were copied out of their decks, such as a game's."""

    KEYS_PER_QUERY = 500

    def __init__(self, deck_ids: Collection[int], keys: Collection[str]) -> None:
        found = deck_rulings(sorted(deck_ids)) if deck_ids else DeckRulings(set(), set(), set())
        self.down_decks, self.down, self.marked = found.down_decks, found.down_sides, found.black_sides
        self.rulings: set[tuple[str, str]] = set()
        in_force, listed = CardRuling.objects.filter(lifted_at=None), list(keys)
        for start in range(0, len(listed), self.KEYS_PER_QUERY):
            batch = listed[start : start + self.KEYS_PER_QUERY]
            self.rulings.update(in_force.filter(key__in=batch).values_list("key", "action"))

    def is_down(self, deck_id: int, key: str) -> bool:
        return (
            deck_id in self.down_decks or (deck_id, key) in self.down or (key, CardRuling.Action.DOWN) in self.rulings
        )

    def is_black(self, deck_id: int, key: str) -> bool:
        """Whether a moderator has ruled the side black, or an author has marked it black since publishing it."""
        return (deck_id, key) in self.marked or (key, CardRuling.Action.BLACK) in self.rulings


def version_stamp(version: Version) -> str:
    """Return a token for cache keys and ETags, which changes whenever the version's visible cards may have."""
    return deck_stamp(version.deck_id)


def deck_stamp(deck_id: int) -> str:
    """Return a token that changes whenever any of the deck's cards may be hidden or shown without being edited."""
    found = BlackMark.objects.filter(deck=deck_id).aggregate(made=Count("id"), last=Max("id"))
    stamp = f"{rulings_stamp()}.{found['made']}.{found['last'] or 0}"
    rows = TranslatedCard.objects.filter(deck=deck_id).order_by("uid")
    inherited = rows.filter(Q(black=True) | has_any_ruling()).values_list("uid", "black", "wording")
    hidden = Q(black=True) | original_has_ruling(CardRuling.Action.BLACK) | original_has_ruling(CardRuling.Action.DOWN)
    sides = TranslatedSide.objects.filter(hidden, deck=deck_id).order_by("pk").values_list("key", "black")
    return f"{stamp}.{zlib.crc32(repr(cards).encode())}" if (cards := [*inherited, *sides]) else stamp


def rulings_stamp() -> str:
    """Return a token that changes with any ruling, or the site's black card setting.

    A deck's cards need `deck_stamp`.
    """
    found = CardRuling.objects.aggregate(made=Count("id"), last=Max("id"), lifted=Count("lifted_at"))
    return f"{found['made']}.{found['last'] or 0}.{found['lifted']}.{int(adults.is_enabled())}"


def version_cache_key(version: Version) -> str:
    return f"{version.pk}:{version.published_at.timestamp()}:{version_stamp(version)}"


def has_side_key(keys: Any) -> Q:
    """Match the cards with a side among `keys`, a list or a subquery."""
    return Q(standard_key__in=keys) | Q(extended_key__in=keys)
