"""Finding what a visitor means to report, and filing the report."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypedDict

from django.db import transaction
from django.db.models import Q
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.adult import sees_black
from accounts.models import User
from decks import access, pack
from decks.library import collections
from decks.models import Card, Deck, FrozenCard, Version
from decks.models.columns import card_columns
from decks.models.moderation import CardRuling, Case, CitedCard
from decks.moderation import rulings
from decks.moderation.notifications import notify_moderators
from decks.pack import tidy


@dataclass(frozen=True)
class ReportTarget:
    """The thing being reported. With `room_code`, the reporter saw it in a game and may have no access to `deck`."""

    kind: Case.Kind
    subject: str
    deck: Deck | None = None
    version: Version | None = None
    card: Card | FrozenCard | CitedCard | None = None  # an unsaved `CitedCard` for one that is in no deck
    side_key: str = ""
    person: User | None = None
    room_code: str = ""
    room: dict[str, Any] | None = None
    collection: collections.ShownCollection | None = None


class RoomDescription(TypedDict):
    """A room as a report records it."""

    id: int
    code: str
    host: str  # a username, or empty for a guest
    players: list[str]
    accounts: list[str]
    chat: list[dict[str, str]]
    struck: list[dict[str, str]]  # by its host, in the same form as the chat
    decks: list[int]
    dealt_from: dict[str, int]  # deck ids, by side key
    written: dict[str, str]  # the texts of the cards that players wrote, by side key


class RoomProvider(Protocol):
    """What moderation needs from `play`, which this app may not import."""

    def describe(self, request: HttpRequest, code: str) -> RoomDescription | None: ...
    def is_open(self, room_id: int) -> bool: ...
    def close(self, code: str) -> None: ...


_load_room_provider: Callable[[], RoomProvider]


def register_room_provider(load: Callable[[], RoomProvider]) -> None:
    """Register a function that returns the provider, so that a command which needs no rooms never imports them."""
    global _load_room_provider
    _load_room_provider = load


def room_provider() -> RoomProvider:
    return _load_room_provider()


def room_is_open(case: Case) -> bool:
    """Return whether a reported room is still open. It is found by id, since its code may have been reused."""
    return case.kind == Case.Kind.ROOM and room_provider().is_open(int(case.subject.removeprefix("room:")))


def card_target(card: Card | FrozenCard, **rest: Any) -> ReportTarget:
    """Return the target for a card. The same wording in two decks is two targets, since their authors differ."""
    subject = f"card:{card.deck_id}:{card.standard_key}:{card.extended_key}"
    return ReportTarget(Case.Kind.CARD, subject, deck=card.deck, card=card, **rest)


def target_in_deck(request: HttpRequest, deck_id: str, *, card_id: str = "", number: int | None = None) -> ReportTarget:
    deck = access.readable_deck(request.user, deck_id)
    version = access.readable_version(request.user, deck, number)
    if not card_id:
        return ReportTarget(Case.Kind.DECK, f"deck:{deck.pk}", deck=deck, version=version)
    card = get_object_or_404(access.version_cards(version, adult=sees_black(request)), uid=card_id)
    return card_target(card, version=version)


def author_target(username: str) -> ReportTarget:
    person = get_object_or_404(User, username__iexact=username, is_active=True)
    return ReportTarget(Case.Kind.AUTHOR, f"author:{person.pk}", person=person)


def collection_target(request: HttpRequest, collection_id: str) -> ReportTarget:
    collection = collections.readable_collection(request.user, collection_id)
    shown = collections.as_shown(request.user, collection)
    return ReportTarget(Case.Kind.COLLECTION, f"collection:{collection.pk}", person=collection.owner, collection=shown)


def target_in_room(request: HttpRequest, code: str, *, side_key: str = "") -> ReportTarget:
    if not (room := room_provider().describe(request, code)):
        raise Http404
    if not side_key:
        host = User.objects.filter(username=room["host"]).first()
        snapshot = {"players": room["players"], "accounts": room["accounts"], "chat": room["chat"]}
        if room["struck"]:
            snapshot["struck"] = room["struck"]
        return ReportTarget(Case.Kind.ROOM, f"room:{room['id']}", person=host, room_code=room["code"], room=snapshot)
    if text := room["written"].get(side_key):
        written = CitedCard(**card_columns(pack.Card(pack.Side(text))))
        return ReportTarget(
            Case.Kind.CARD, f"written:{side_key}", card=written, side_key=side_key, room_code=room["code"]
        )
    # Several of the room's decks may have the wording, and the report is about the one that it was dealt from.
    source_deck = room["dealt_from"].get(side_key)
    wanted = access.has_side_key([side_key]) & Q(deck__in=[source_deck] if source_deck else room["decks"])
    published = FrozenCard.objects.filter(wanted).order_by("-pk").first()
    card = published or Card.objects.filter(wanted).first()
    if card is None:
        raise Http404
    version = Version.objects.filter(places__card=published).order_by("-pk").first() if published else None
    return card_target(card, version=version, side_key=side_key, room_code=room["code"])


@transaction.atomic
def file_report(
    *, target: ReportTarget, ground: str, text: str = "", reporter: User | None = None, source: str
) -> Case:
    """Add a report to the target's case, opening the case if needed.

    `source` identifies the reporter. A repeat from the same source updates their unanswered report.
    """
    case, _ = Case.objects.select_for_update().get_or_create(subject=target.subject, defaults={"kind": target.kind})
    if case.waiting_since is None:
        # While the case is open, the evidence stays as first reported, whatever its author publishes later.
        case.waiting_since = timezone.now()
        case.deck, case.version = target.deck, target.version
        case.person = target.deck.owner if target.deck else target.person
        case.card = rulings.snapshot_card(target.card) if target.card else None
        case.room_code = target.room_code if target.kind == Case.Kind.ROOM else ""
        if shown := target.collection:
            case.collection, case.collection_text = shown.collection, f"{shown.title}\n{shown.description}".strip()
        case.save()
        if not (reporter and reporter.moderates):
            notify_moderators()
    columns = {"ground": ground, "text": tidy(text), "side_key": target.side_key, "room": target.room}
    earlier = case.reports.filter(source=source, answer=None).last()
    # If the room's chat or players have changed, a second report is new evidence.
    if earlier and earlier.room == target.room:
        case.reports.filter(pk=earlier.pk).update(**columns)
    else:
        case.reports.create(source=source, reporter=reporter, **columns)
    return case


def is_already_hidden(case: Case) -> bool:
    """Return whether the reported thing is already hidden, by a decision on this case or on another."""
    if case.card and rulings.keys_with_ruling(CardRuling.Action.DOWN, rulings.side_keys(case.card)):
        return True
    if case.kind == Case.Kind.COLLECTION:
        return not case.collection or case.collection.taken_down or not case.collection.owner.is_active
    if case.kind == Case.Kind.AUTHOR:
        return bool(case.person and not case.person.is_active)
    return Deck.objects.filter(access.TAKEN_DOWN_OR_SUSPENDED, pk=case.deck_id or 0).exists()


def involved_users(case: Case) -> list[User]:
    """Return the users whom a moderator could suspend over this case, the responsible one first."""
    snapshots = [room for room in case.reports.filter(room__isnull=False).values_list("room", flat=True) if room]
    names = {name for room in snapshots for name in room["accounts"]}
    names |= {line.get("account", "") for room in snapshots for line in (*room["chat"], *room.get("struck", ()))}
    first = [case.answerable] if case.answerable else []
    return first + [user for user in User.objects.filter(username__in=names).order_by("username") if user not in first]
