"""What each event says. It is read with the subscriber's rights when it is sent, and never holds a card's text."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts import adult
from accounts.branding import reading
from accounts.models import User
from accounts.site_urls import site_url
from decks import access
from decks.collaboration import suggestions
from decks.models import Deck, Version
from play import devices
from play.models import Group, Room
from play.results import history, recaps
from play.rooms import groups
from webhooks.models import Delivery, Event

MAX_NAMES_IN_LINE = 10


class Message(NamedTuple):
    data: dict[str, Any]
    line: str  # a translated sentence, with a placeholder for each of `texts`
    texts: dict[str, str]
    url: str = ""


def for_delivery(delivery: Delivery) -> Message | None:
    """The message, in the active language. It is None if it is no longer true, or no longer theirs to see."""
    webhook = delivery.webhook
    return BUILDERS[delivery.event](webhook.user, delivery.about, site_url(webhook.site))


def deck_published(user: User, about: str, site: str) -> Message | None:
    decks = access.authored_decks(user).filter(access.ACTIVE)
    if not (version := Version.objects.filter(pk=about, deck__in=decks).select_related("deck").first()):
        return None
    deck, url = version.deck, site + version.deck.get_absolute_url()
    data = {"id": deck.slug, "title": version.title, "kind": version.kind, "version": version.number}
    data |= {"visibility": deck.visibility, "url": url}
    line = _("Version %(number)s of “%(title)s” is published.")
    return Message(data, line, {"number": str(version.number), "title": version.title}, url)


def deck_removed(user: User, about: str, site: str) -> Message | None:
    """Only the owner can still see a deck in the bin, so only they are told its title."""
    deck = Deck.objects.filter(slug=about).first() or Deck.objects.filter(former_links__slug=about).first()
    if deck and not deck.binned_at:
        if not (deck.taken_down and access.is_author(user, deck)):
            return None
        data = {"id": about, "title": None, "reason": "taken_down"}
        return Message(
            data, _("A moderator has taken down a deck."), {}, site + reverse("decks:standing", args=[deck.slug])
        )
    title = deck.title if deck and deck.owner_id == user.pk and not deck.taken_down else None
    line = _("“%(title)s” has been deleted.") if title else _("A deck has been deleted.")
    return Message({"id": about, "title": title, "reason": "deleted"}, line, {"title": title or ""})


def suggestion_created(user: User, about: str, site: str) -> Message | None:
    inbox = suggestions.pending(adult=adult.account_sees_black(user))
    if not (sent := inbox.filter(pk=about, deck__in=access.authored_decks(user).filter(access.ACTIVE)).first()):
        return None
    deck, sender = sent.deck, sent.name or (sent.sender.username if sent.sender else "")
    url = site + reverse("decks:inbox", args=[deck.slug])
    data = {"deck": {"id": deck.slug, "title": deck.title}, "sender": sender or None, "url": url}
    line = _("%(name)s has suggested a card for “%(title)s”.") if sender else _("“%(title)s” has a new suggestion.")
    return Message(data, line, {"name": sender, "title": deck.title}, url)


def room_opened(user: User, about: str, site: str) -> Message | None:
    theirs = Q(members__user=user) | Q(circle__in=groups.hosted_by(user).values("circle"))
    if not (room := Room.objects.filter(theirs, pk=about, closed_at=None).first()):
        return None
    group, url = Group.objects.filter(circle=room.circle).first(), site + room.get_absolute_url()
    data = {"code": room.code, "group": group and {"id": group.slug, "name": group.name}, "url": url}
    if group:
        line = _("“%(group)s” has a room open. Join with the code %(code)s.")
    else:
        line = _("A room is open. Join with the code %(code)s.")
    return Message(data, line, {"code": room.code, "group": group.name if group else ""}, url)


def game_finished(user: User, about: str, site: str) -> Message | None:
    if not (game := history.games(devices.identify_account(user.pk)).filter(pk=about).first()):
        return None
    seats, url = list(game.seats.order_by("number")), site + game.get_absolute_url()
    named = recaps.PlayersBySeat(seats)
    players = [
        {"name": named[seat.number].name, "score": seat.score, "rank": rank or None, "won": seat.won}
        for seat, rank in recaps.rank_seats(seats)
    ]
    scores = [f"{player['name']} {player['score']}" for player in players[:MAX_NAMES_IN_LINE]]
    scores += ["…"] * (len(players) > MAX_NAMES_IN_LINE)
    data = {"id": game.key, "kind": game.kind, "players": players, "url": url}
    texts = {"game": game.get_kind_display(), "scores": ", ".join(scores)}
    return Message(data, _("A game of %(game)s has ended: %(scores)s."), texts, url)


def test(user: User, about: str, site: str) -> Message:
    return Message(
        {"id": about}, _("This is a test from %(site)s. The webhook works."), {"site": reading.current().name}
    )


BUILDERS: dict[str, Callable[[User, str, str], Message | None]] = {
    Event.DECK_PUBLISHED: deck_published,
    Event.DECK_REMOVED: deck_removed,
    Event.SUGGESTION_CREATED: suggestion_created,
    Event.ROOM_OPENED: room_opened,
    Event.GAME_FINISHED: game_finished,
    Event.TEST: test,
}
