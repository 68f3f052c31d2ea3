"""Who may see or change what. Nothing reads cards for a visitor except through here.

A deck that the caller may not see is a 404, like one that does not exist. Black cards are left out unless asked for.
"""

from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Count, Exists, ExpressionWrapper, F, Max, OuterRef, Q, QuerySet, fields
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts import adult as adults
from accounts.models import User
from accounts.requests import Visitor
from decks import pack
from decks.errors import Refused
from decks.models import Card, Deck, FrozenCard, Version, Visibility
from decks.models.collaboration import CoAuthor
from decks.models.columns import Sides
from decks.models.moderation import Action, Appeal, BlackMark, CardRuling, Case, CitedCard, Decision, Review

Row = TypeVar("Row", bound=Sides)

# Decks

STANDING = Q(binned_at=None, taken_down=False) & (Q(owner=None) | Q(owner__is_active=True))
FALLEN = Q(taken_down=True) | Q(owner__is_active=False)
LISTED = STANDING & Q(visibility=Visibility.PUBLIC, approved__isnull=False)
SHARED = STANDING & Q(visibility=Visibility.LINK, latest__isnull=False)


def listed_decks() -> QuerySet[Deck]:
    """The library. Show each by its `approved` version."""
    return Deck.objects.filter(LISTED)


def written_by(user: Visitor) -> Q:
    if not user.is_authenticated:
        return Q(pk__in=[])
    shared = CoAuthor.objects.filter(user=user, accepted_at__isnull=False).values("deck")
    return Q(binned_at=None) & (Q(owner=user) | Q(pk__in=shared))


def authored_decks(user: Visitor) -> QuerySet[Deck]:
    return Deck.objects.filter(written_by(user))


def readable_decks(user: Visitor) -> QuerySet[Deck]:
    """Never list these: a deck shared by link is readable only by those who bring its id."""
    return Deck.objects.filter(LISTED | SHARED | written_by(user)).select_related("owner", "latest", "approved")


def is_author(user: Visitor, deck: Deck) -> bool:
    return user.is_authenticated and (deck.owner_id == user.pk or authored_decks(user).filter(pk=deck.pk).exists())


def readable_deck(user: Visitor, deck_id: str) -> Deck:
    return get_object_or_404(readable_decks(user), slug=pack.tidy(deck_id))  # PostgreSQL fails on a NUL


def editable_deck(user: Visitor, deck_id: str) -> Deck:
    """An id from before the link was replaced also finds it, so that its authors' notices and open editors work."""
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
    """What this person may put before others, in a room. Like `readable_decks`, never to be listed whole."""
    return readable_decks(user).filter(STANDING)


def check_standing(deck: Deck) -> None:
    """Call before anything that passes a deck or its cards on: hosting, forking, copying, inviting, handing over."""
    if not (fallen := Deck.objects.filter(FALLEN, pk=deck.pk).first()):
        return
    if fallen.taken_down:
        raise Refused(_("A moderator has taken this deck down, so it cannot be published, shared, copied or played."))
    raise Refused(_("This deck’s owner is suspended, so it cannot be published, shared, copied or played."))


def binned_decks(user: User) -> QuerySet[Deck]:
    return Deck.objects.filter(owner=user, binned_at__isnull=False)


# Versions


def shown_version(user: Visitor, deck: Deck) -> Version | None:
    """What a readable deck looks like to this person. Only an author can meet one that has no version."""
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


def ruled(action: CardRuling.Action) -> Q:
    # A probe per side, where `IN` would have SQLite read every ruling on the site for each query.
    in_force = CardRuling.objects.filter(action=action, lifted_at=None)
    return Q(Exists(in_force.filter(key=OuterRef("standard_key")))) | Q(
        Exists(in_force.filter(key=OuterRef("extended_key")))
    )


def any_ruling() -> Q:
    return ruled(CardRuling.Action.BLACK) | ruled(CardRuling.Action.DOWN)


def marked_black(cards: QuerySet[Row]) -> Q:
    """By an author: on the card itself or, for a published or reported card, at any time since."""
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


def flag(condition: Q) -> ExpressionWrapper[Q]:
    return ExpressionWrapper(condition, output_field=fields.BooleanField())


def of_age(cards: QuerySet[Row], *, adult: bool = False) -> QuerySet[Row]:
    """Leaves out black cards unless `adult`. Each row gets `black`, with rulings applied."""
    black = marked_black(cards) | ruled(CardRuling.Action.BLACK)
    if not (adult and adults.offered()):
        cards = cards.exclude(black)
    marked: QuerySet[Row] = cards.annotate(black=flag(black))
    return marked


def visible(cards: QuerySet[Row], *, adult: bool = False) -> QuerySet[Row]:
    """Leaves out what is taken down, and black cards unless `adult`. Each row gets `black`, with rulings applied."""
    return of_age(cards.exclude(ruled(CardRuling.Action.DOWN)), adult=adult)


def with_taken_down(cards: QuerySet[Row], *, adult: bool = False) -> QuerySet[Row]:
    """For an author's working copy and a moderator's desk: what is taken down stays, and each row also gets `down`."""
    marked: QuerySet[Row] = of_age(cards, adult=adult).annotate(down=flag(ruled(CardRuling.Action.DOWN)))
    return marked


def placed(version: Version) -> QuerySet[FrozenCard]:
    """All of a version's cards, in order. Not to be shown until they have been through one of the filters above."""
    cards = FrozenCard.objects.filter(places__version=version).annotate(position=F("places__position"))
    return cards.order_by("position")


def restorable_cards(version: Version) -> tuple[pack.Card, ...]:
    """For a working copy, not to be shown: all but what is taken down, and black where an author has marked it."""
    cards = placed(version).exclude(ruled(CardRuling.Action.DOWN))
    return as_cards(cards.annotate(black=flag(marked_black(cards))))


def version_cards(version: Version, *, adult: bool = False) -> QuerySet[FrozenCard]:
    return visible(placed(version), adult=adult)


def black_count(version: Version) -> int:
    """How many black cards an adult would see: none on a site that has them off."""
    return version_cards(version, adult=True).filter(Q(black=True)).count()


def switched_off_count(version: Version) -> int:
    """How many cards nobody can see while the site has black cards off."""
    return 0 if adults.offered() else version.places.count() - of_age(placed(version)).count()


def as_cards(rows: Iterable[Any]) -> tuple[pack.Card, ...]:
    """Rows that came through `visible`, as values."""
    return tuple(row.as_card(black=row.black) for row in rows)


def pack_of(version: Version, *, adult: bool = False) -> pack.Pack:
    cards = as_cards(version_cards(version, adult=adult))
    return version.as_pack(cards, authors=tuple(version.authors), version=version.number)


def playtest_cards(deck: Deck, *, adult: bool = False) -> QuerySet[Card]:
    return visible(Card.objects.filter(deck=deck).kept(), adult=adult)


def working_cards(deck: Deck, *, adult: bool = False) -> QuerySet[Card]:
    """The working copy as its authors see it."""
    return with_taken_down(Card.objects.filter(deck=deck).kept(), adult=adult)


def marked_wordings(deck_ids: Collection[int]) -> set[tuple[int, str]]:
    """The sides that authors have marked black since publishing them, each as its deck and its key.

    For text that was copied out of a version, such as a game's.
    """
    marks = BlackMark.objects.filter(deck__in=deck_ids).values_list("deck", "card__standard_key", "card__extended_key")
    return {(deck, key) for deck, *keys in marks for key in keys if key}


def version_stamp(version: Version) -> str:
    """Changes whenever the same version could show other cards. It belongs in every cache key and ETag."""
    found = BlackMark.objects.filter(deck=version.deck_id).aggregate(made=Count("id"), last=Max("id"))
    return f"{rulings_stamp()}.{found['made']}.{found['last'] or 0}"


def rulings_stamp() -> str:
    """Changes whenever the same working copy could show other cards. A version has `version_stamp`."""
    found = CardRuling.objects.aggregate(made=Count("id"), last=Max("id"), lifted=Count("lifted_at"))
    return f"{found['made']}.{found['last'] or 0}.{found['lifted']}.{int(adults.offered())}"


# Moderation


def moderators() -> QuerySet[User]:
    return User.objects.filter(Q(is_moderator=True) | Q(is_superuser=True), is_active=True)


def may_suspend(by: User, person: User) -> bool:
    """Nobody can suspend an admin or themselves, and only an admin can suspend a moderator."""
    return by.moderates and person != by and not person.is_superuser and (by.is_superuser or not person.is_moderator)


def may_reinstate(by: User, person: User) -> bool:
    """Reinstating a moderator gives them their role back, which only an admin may do."""
    return by.moderates and (by.is_superuser or not (person.is_moderator or person.is_superuser))


def recused(user: User) -> Q:
    """What a moderator must leave to the others: anything about themselves. One who works alone has to see it all."""
    if not moderators().exclude(pk=user.pk).exists():
        return Q(pk__in=[])
    return Q(person=user) | Q(deck__in=Deck.objects.filter(Q(owner=user) | written_by(user)))


def cases_for(user: User) -> QuerySet[Case]:
    return Case.objects.exclude(recused(user)) if user.moderates else Case.objects.none()


def decisions_for(user: User) -> QuerySet[Decision]:
    if not user.moderates:
        return Decision.objects.none()
    decisions = Decision.objects.exclude(recused(user) & ~Q(by=user, case=None))
    # See `may_reinstate`.
    return decisions if user.is_superuser else decisions.exclude(action=Action.SUSPEND, person__is_moderator=True)


def waiting_reviews() -> QuerySet[Review]:
    return Review.objects.filter(state=Review.State.WAITING, deck__in=Deck.objects.filter(STANDING))


def waiting_appeals(user: User) -> QuerySet[Appeal]:
    return Appeal.objects.filter(state=Appeal.State.WAITING, decision__in=decisions_for(user))
