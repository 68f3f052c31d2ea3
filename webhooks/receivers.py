"""Who hears of each event. These run in the transaction of the event, and make no query while webhooks are off."""

from django.conf import settings
from django.db.models import Q

from decks.core.notifications import authors_of
from decks.models import Deck, Version
from decks.models.collaboration import Suggestion
from play.models import Game, Group, Room, Seat
from webhooks import sending
from webhooks.models import Event, Webhook


def announce(event: Event, about: object, audience: Q) -> None:
    if not settings.PARLOUR_WEBHOOK_HOSTS:
        return
    for webhook in Webhook.objects.filter(audience, active=True, user__is_active=True):
        if event in webhook.events:
            sending.enqueue(webhook=webhook, event=event, about=str(about))


def on_version_published(*, version: Version, **_signal: object) -> None:
    announce(Event.DECK_PUBLISHED, version.pk, Q(user__in=authors_of(version.deck)))


def on_deck_removed(*, deck: Deck, **_signal: object) -> None:
    announce(Event.DECK_REMOVED, deck.slug, Q(user__in=authors_of(deck)))


def on_card_suggested(*, suggestion: Suggestion, **_signal: object) -> None:
    announce(Event.SUGGESTION_CREATED, suggestion.pk, Q(user__in=authors_of(suggestion.deck)))


def on_room_opened(*, room: Room, **_signal: object) -> None:
    group = Group.objects.filter(circle=room.circle)
    group_hosts = Q(user__in=group.values("owner")) | Q(user__in=group.values("cohosts"))
    announce(Event.ROOM_OPENED, room.pk, Q(user__in=room.members.values("user")) | group_hosts)


def on_game_finished(*, game: str, **_signal: object) -> None:
    players, host = Seat.objects.filter(game=game).values("user"), Game.objects.filter(pk=game).values("host")
    announce(Event.GAME_FINISHED, game, Q(user__in=players) | Q(user__in=host))
