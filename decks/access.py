"""Who may see or change which decks, versions and cards. Every read of cards for a visitor goes through here.

A deck that the caller may not see is a 404, like one that does not exist. Black cards are left out unless asked for.
"""

from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Count, Exists, ExpressionWrapper, F, Max, OuterRef, Q, QuerySet, expressions, fields
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts import adult as adults
from accounts.models import User
from accounts.request_types import Visitor
from decks import pack
from decks.errors import Refused
from decks.models import Card, Deck, FrozenCard, Version, Visibility
from decks.models.collaboration import CoAuthor
from decks.models.columns import Sides
from decks.models.moderation import BlackMark, CardRuling, Case, CitedCard, Decision

Row = TypeVar("Row", bound=Sides)

# Decks

ACTIVE = Q(binned_at=None, taken_down=False) & (Q(owner=None) | Q(owner__is_active=True))
TAKEN_DOWN_OR_SUSPENDED = Q(taken_down=True) | Q(owner__is_active=False)
LISTED = ACTIVE & Q(visibility=Visibility.PUBLIC, approved__isnull=False)
SHARED_BY_LINK = ACTIVE & Q(visibility=Visibility.LINK, latest__isnull=False)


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
    return user.is_authenticated and (deck.owner_id == user.pk or authored_decks(user).filter(pk=deck.pk).exists())


def readable_deck(user: Visitor, deck_id: str) -> Deck:
    return get_object_or_404(readable_decks(user), slug=pack.tidy(deck_id))  # PostgreSQL fails on a NUL


def editable_deck(user: Visitor, deck_id: str) -> Deck:
    """Return a deck that the user is an author of, or raise 403 or 404.

    An id from before its link was replaced also finds it, so that its authors' notices and open editors keep working.
    """
    try:
        deck = readable_deck(user, deck_id)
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
    """Return the decks that the user may choose for a room. Like `readable_decks`, never list them all."""
    return readable_decks(user).filter(ACTIVE)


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


# Versions


def shown_version(user: Visitor, deck: Deck) -> Version | None:
    """Return the version of a readable deck that the user sees. Only an author can get None (never published)."""
    if deck.visibility == Visibility.PUBLIC and not is_author(user, deck):
        return deck.approved
    return deck.latest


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


def is_marked_black(cards: QuerySet[Row]) -> Q:
    """Match cards that an author marked black: on the row or, once published or reported, at any time since."""
    if cards.model is FrozenCard:
        return Q(adult=True) | Q(Exists(BlackMark.objects.filter(card=OuterRef("pk"))))
    if cards.model is CitedCard:
        cited = OuterRef(OuterRef("pk"))
        cases, decisions = (model.objects.filter(card=cited).values("deck") for model in (Case, Decision))
        marks = BlackMark.objects.filter(
            Q(deck__in=cases) | Q(deck__in=decisions),
            card__standard_key=OuterRef("standard_key"),
            card__extended_key=OuterRef("extended_key"),
        )
        return Q(adult=True) | Q(Exists(marks))
    return Q(adult=True)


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
    black = is_marked_black(cards) | has_ruling(CardRuling.Action.BLACK)
    if not shows_black(adult=adult):
        cards = exclude_matching(cards, black)
    marked: QuerySet[Row] = cards.annotate(black=as_boolean(black))
    return marked


def filter_visible(cards: QuerySet[Row], *, adult: bool = False) -> QuerySet[Row]:
    """Exclude cards that are taken down, then apply `filter_adult`."""
    return filter_adult(exclude_matching(cards, has_ruling(CardRuling.Action.DOWN)), adult=adult)


def with_taken_down(cards: QuerySet[Row], *, adult: bool = False) -> QuerySet[Row]:
    """Apply `filter_adult`, but keep taken-down cards and annotate them as `down`. For authors and moderators."""
    marked: QuerySet[Row] = filter_adult(cards, adult=adult).annotate(
        down=as_boolean(has_ruling(CardRuling.Action.DOWN))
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
    cards = all_version_cards(version).exclude(has_ruling(CardRuling.Action.DOWN))
    return as_cards(cards.annotate(black=as_boolean(is_marked_black(cards))))


def version_cards(version: Version, *, adult: bool = False) -> QuerySet[FrozenCard]:
    return filter_visible(all_version_cards(version), adult=adult)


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


def black_marked_keys(deck_ids: Collection[int]) -> set[tuple[int, str]]:
    """Return `(deck id, side key)` for each side that an author marked black after publishing it.

    It is for checking text that was copied out of a version, such as a game's cards.
    """
    marks = BlackMark.objects.filter(deck__in=deck_ids).values_list("deck", "card__standard_key", "card__extended_key")
    return {(deck, key) for deck, *keys in marks for key in keys if key}


def taken_down_deck_ids(deck_ids: Collection[int]) -> set[int]:
    """Those of these decks that a moderator has taken down, or whose owner is suspended."""
    return set(Deck.objects.filter(TAKEN_DOWN_OR_SUSPENDED, pk__in=deck_ids).values_list("pk", flat=True))


class SideRulings:
    """What `filter_visible` knows, for sides that were copied out of their decks, such as a game's."""

    KEYS_PER_QUERY = 500

    def __init__(self, deck_ids: Collection[int], keys: Collection[str]) -> None:
        self.down_decks, self.marked = taken_down_deck_ids(deck_ids), black_marked_keys(deck_ids)
        self.rulings: set[tuple[str, str]] = set()
        in_force, listed = CardRuling.objects.filter(lifted_at=None), list(keys)
        for start in range(0, len(listed), self.KEYS_PER_QUERY):
            batch = listed[start : start + self.KEYS_PER_QUERY]
            self.rulings.update(in_force.filter(key__in=batch).values_list("key", "action"))

    def is_down(self, deck_id: int, key: str) -> bool:
        return deck_id in self.down_decks or (key, CardRuling.Action.DOWN) in self.rulings

    def is_black(self, deck_id: int, key: str) -> bool:
        """Whether a moderator has ruled the side black, or an author has marked it black since publishing it."""
        return (deck_id, key) in self.marked or (key, CardRuling.Action.BLACK) in self.rulings


def version_stamp(version: Version) -> str:
    """Return a token for cache keys and ETags, which changes whenever the version's visible cards may have."""
    found = BlackMark.objects.filter(deck=version.deck_id).aggregate(made=Count("id"), last=Max("id"))
    return f"{rulings_stamp()}.{found['made']}.{found['last'] or 0}"


def rulings_stamp() -> str:
    """Return a token that changes with any ruling, or the site's black card setting.

    A version needs `version_stamp`.
    """
    found = CardRuling.objects.aggregate(made=Count("id"), last=Max("id"), lifted=Count("lifted_at"))
    return f"{found['made']}.{found['last'] or 0}.{found['lifted']}.{int(adults.is_enabled())}"


def version_cache_key(version: Version) -> str:
    return f"{version.pk}:{version.published_at.timestamp()}:{version_stamp(version)}"


def has_side_key(keys: Any) -> Q:
    """Match the cards with a side among `keys`, a list or a subquery."""
    return Q(standard_key__in=keys) | Q(extended_key__in=keys)
