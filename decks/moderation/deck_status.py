"""A deck's moderation status and the reasons for it, as shown to its authors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.cache import cache
from django.db.models import OuterRef, Q, QuerySet, Subquery

from decks import access, pack
from decks.models import Card, Deck, FrozenCard, Visibility
from decks.models.moderation import Action, Appeal, AuditEntry, CardRuling, Decision, Review
from decks.models.translations import TranslatedCard, TranslatedSide
from decks.moderation import content_flags, permissions, rulings

MAX_SHOWN = 20


@dataclass(frozen=True)
class FlaggedCard:
    card: pack.Card
    hints: tuple[content_flags.ContentFlag, ...]


@dataclass(frozen=True)
class ActiveDecision:
    """A decision in force, with up to `MAX_SHOWN` of the working copy's cards that it applies to."""

    decision: Decision
    appeal: Appeal | None
    whole: bool = False  # the deck itself is taken down
    cards: tuple[Card, ...] = ()
    keys: frozenset[str] = frozenset()  # the keys of the sides at fault
    more: int = 0
    translated: bool = False  # the ruling is on the original of some of these cards


@dataclass(frozen=True)
class PastDecision:
    """A decision that the deck's authors were told of, and that does not currently restrict the deck."""

    decision: Decision
    appeal: Appeal | None
    why_undone: str
    still_held: bool  # it was undone, but another decision applies to the same thing


def key_is_in(cards: QuerySet[Any]) -> Q:
    """Match the rows, such as rulings, whose `key` is that of a side of these cards."""
    return Q(key__in=cards.values("standard_key")) | Q(key__in=cards.values("extended_key"))


def ruling_reaches(deck: Deck, cards: QuerySet[Any]) -> Q:
    """Match the rulings on a side of these cards of the deck, or of the originals that they translate."""
    by_id = TranslatedCard.objects.filter(deck=deck, uid__in=cards.values("uid"))
    by_key = TranslatedSide.objects.filter(key_is_in(cards), deck=deck)
    return key_is_in(cards) | key_is_in(by_id) | Q(key__in=by_key.values("original_key"))


def is_ruled_by(decision: Decision) -> Q:
    """Match the cards that the decision ruled on, and their translations."""
    keys = decision.rulings.values("key")
    return access.has_side_key(keys) | access.translates_key(keys)


def is_under_a_ruling() -> Q:
    return access.has_any_ruling() | access.translates_key(CardRuling.objects.filter(lifted_at=None).values("key"))


def rulings_on(deck: Deck) -> QuerySet[CardRuling]:
    """Return the rulings in force on the deck's working copy, newest version or approved version."""
    shown = FrozenCard.objects.filter(places__version__in=[pk for pk in (deck.latest_id, deck.approved_id) if pk])
    working = Card.objects.filter(deck=deck, deleted_at=None)
    return CardRuling.objects.filter(ruling_reaches(deck, working) | ruling_reaches(deck, shown), lifted_at=None)


def decisions_against(deck: Deck) -> QuerySet[Decision]:
    """Return the decisions that currently restrict the deck. Each can be appealed."""
    rejected = deck.reviews.filter(version=deck.latest_id, state=Review.State.REJECTED)
    whole = Q(deck=deck, action=Action.DECK_DOWN) | Q(pk__in=rejected.values("decision"))
    return Decision.objects.filter(whole | Q(pk__in=rulings_on(deck).values("decision")), undone_at=None)


def decisions_about(deck: Deck) -> QuerySet[Decision]:
    """Return every decision that the deck's authors may read about, whether or not it is in force."""
    # Authors are told of a ruling on an original even before they have published its translation.
    in_deck = key_is_in(TranslatedCard.objects.filter(deck=deck))
    in_deck |= Q(key__in=TranslatedSide.objects.filter(deck=deck).values("original_key"))
    in_deck |= key_is_in(FrozenCard.objects.filter(deck=deck))
    ruled = CardRuling.objects.filter(in_deck).exclude(lifted_at__lt=deck.created_at)
    own = Q(deck=deck) & ~Q(action__in=[Action.DISMISS, Action.SUSPEND])
    found = Decision.objects.filter(
        own | Q(pk__in=ruled.values("decision")) | Q(pk__in=deck.appeals.values("decision"))
    )
    return found.exclude(reason="", undone_at=None)


def new_detail_flags(deck: Deck, details: pack.Pack, *more: str) -> tuple[content_flags.ContentFlag, ...]:
    """Return the content flags on a deck's details, except those that its approved version already had."""
    approved = content_flags.for_details(deck.approved.as_pack(), *deck.approved.authors) if deck.approved else ()
    return tuple(flag for flag in content_flags.for_details(details, *more) if flag not in approved)


@dataclass
class DeckStatus:
    """A deck's status for a template. Each property is queried only when it is first used."""

    deck: Deck
    adult: bool

    @cached_property
    def review(self) -> Review | None:
        return Review.objects.filter(version=self.deck.latest_id).select_related("decision").first()

    @cached_property
    def state(self) -> str:
        deck = self.deck
        if deck.taken_down:
            return "down"
        if deck.owner and not deck.owner.is_active:
            return "suspended"
        if deck.latest_id is None:
            return "draft"
        if deck.visibility != Visibility.PUBLIC:
            return deck.visibility
        if deck.approved_id == deck.latest_id:
            return "listed"
        return "rejected" if self.review and self.review.state == Review.State.REJECTED else "waiting"

    @property
    def tone(self) -> str:
        if self.state in ("down", "suspended", "rejected"):
            return "error"
        if self.state == "waiting" or self.decisions:
            return "warning"
        return "success" if self.state == "listed" else ""

    @cached_property
    def ahead(self) -> int:
        """How many reviews are ahead of this deck's in the queue."""
        return (
            permissions.waiting_reviews().filter(waiting_since__lt=self.review.waiting_since).count()
            if self.review
            else 0
        )

    @cached_property
    def decisions(self) -> list[Decision]:
        return list(decisions_against(self.deck).order_by("-pk"))

    @cached_property
    def has_rulings(self) -> bool:
        return any(decision.action != Action.REJECT for decision in self.decisions)

    @cached_property
    def appeals(self) -> dict[int, Appeal]:
        return {appeal.decision_id: appeal for appeal in self.deck.appeals.all()}

    @cached_property
    def findings(self) -> list[ActiveDecision]:
        return [self.finding(decision, self.appeals.get(decision.pk)) for decision in self.decisions]

    def finding(self, decision: Decision, appeal: Appeal | None) -> ActiveDecision:
        if decision.action == Action.DECK_DOWN and decision.deck_id == self.deck.pk:
            return ActiveDecision(decision, appeal, whole=True)
        ruled = access.working_cards(self.deck, adult=self.adult).filter(is_ruled_by(decision))
        cards = tuple(ruled[:MAX_SHOWN])
        at_fault = decision.rulings.filter(key__in=[key for card in cards for key in rulings.side_keys(card)])
        keys = frozenset(at_fault.values_list("key", flat=True))
        translated = any(keys.isdisjoint(rulings.side_keys(card)) for card in cards)
        more = ruled.count() - len(cards)
        return ActiveDecision(decision, appeal, cards=cards, keys=keys, more=more, translated=translated)

    @cached_property
    def notes(self) -> list[tuple[Any, str]]:
        """The reviewer's notes, each with its card as submitted. A note on a hidden card is hidden with it."""
        if not (self.review and self.review.notes):
            return []
        cards = access.with_taken_down(access.all_version_cards(self.review.version), adult=self.adult)
        return [(card, self.review.notes[card.uid]) for card in cards.filter(uid__in=self.review.notes)]

    @cached_property
    def hidden_count(self) -> int:
        """How many of the cards with a ruling or a note are black, for the switch that shows them."""
        noted = Q(uid__in=self.review.notes if self.review else [])
        return access.working_cards(self.deck, adult=True).filter(is_under_a_ruling() | noted, Q(black=True)).count()

    @cached_property
    def past(self) -> list[PastDecision]:
        """The past decisions, by their latest audit entry, so that the one in the latest notice comes first."""
        entries = AuditEntry.objects.filter(decision_number=OuterRef("pk")).order_by("-pk")
        others = decisions_about(self.deck).exclude(pk__in=[decision.pk for decision in self.decisions])
        found = others.annotate(
            last_entry=Subquery(entries.values("pk")[:1]),
            why_undone=Subquery(entries.filter(action__in=[Action.UNDO, Action.GRANT]).values("reason")[:1]),
        )
        return [
            PastDecision(each, self.appeals.get(each.pk), each.why_undone or "", self.still_held(each))
            for each in found.select_related("version").order_by("-last_entry")[:MAX_SHOWN]
        ]

    def still_held(self, decision: Decision) -> bool:
        if not (decision.undone_at and self.has_rulings) or decision.action in (Action.APPROVE, Action.REJECT):
            return False
        cards = Card.objects.filter(deck=self.deck).kept().filter(is_ruled_by(decision))
        return self.deck.taken_down or cards.filter(is_under_a_ruling()).exists()

    @cached_property
    def detail_hints(self) -> tuple[content_flags.ContentFlag, ...]:
        return new_detail_flags(self.deck, self.deck.as_pack(), *self.deck.credits)

    @cached_property
    def hinted(self) -> list[FlaggedCard]:
        """The flagged cards that the reviewer will see: those changed since the last approval."""
        deck = self.deck
        key = f"hints:{deck.pk}:{deck.revision}:{deck.approved_id}:{self.adult}:{access.deck_stamp(deck.pk)}"
        found: list[FlaggedCard] | None = cache.get(key)
        if found is None:
            cards = access.as_cards(access.working_cards(deck, adult=self.adult))
            found = [
                FlaggedCard(card, flags)
                for card in cards
                if (flags := content_flags.for_card(card, language=deck.language))
            ]
            if found and deck.approved:
                approved = set(access.as_cards(access.version_cards(deck.approved, adult=self.adult)))
                found = [each for each in found if each.card not in approved]
            cache.set(key, found, 600)
        return found

    @property
    def first_hinted(self) -> list[FlaggedCard]:
        return self.hinted[:MAX_SHOWN]

    @property
    def more_hinted(self) -> int:
        return max(len(self.hinted) - MAX_SHOWN, 0)
