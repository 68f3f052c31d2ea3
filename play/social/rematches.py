"""Offering a finished game's players one room in which to play again."""

from contextlib import suppress

from django.db import transaction

from accounts.models import User
from decks import access
from play.live.live_room import RoomClosed
from play.models import Game, Group, Rematch, Room
from play.models.groups import deserialize_setup
from play.results import history
from play.rooms import gateway, groups, lifecycle
from play.rules.base import MoveRefused
from play.rules.games import GAMES
from play.rules.room.events import Act, Join
from play.rules.room.state import DeckSource, Identity, Setup
from play.social import invitations, notifications


def open_room_of(game: Game) -> Room | None:
    """The room of the game's rematch, while it is open."""
    found = Rematch.objects.filter(game=game, room__closed_at=None).select_related("room").first()
    return found.room if found else None


def offer(*, game: Game, by: User, host: Join, site: str) -> str:
    """Return the code of the game's rematch. The first to ask hosts it, and the other players are invited."""
    own_room = room_still_hosted(game, host.who)
    with transaction.atomic():
        Game.objects.select_for_update().filter(pk=game.pk).exists()
        if room := open_room_of(game):
            return room.code
        code = own_room or open_new_room(game, by, host, site)
        Rematch.objects.update_or_create(game=game, defaults={"room": Room.objects.get(code=code)})
    if own_room:
        with suppress(MoveRefused):  # it is in its lobby already
            gateway.submit(code, Act(host.who, f"again:{gateway.get_state(code).party.games}"))
    party, players = gateway.get_state(code).party, game.seats.exclude(name="").exclude(user=None)
    users = list(players.values_list("user", flat=True))
    invitations.invite_to_room(party=party, sender=by, name=host.name, users=users, rematch=True)
    return code


def room_still_hosted(game: Game, who: Identity) -> str:
    """The code of the game's own room, if this person still hosts it and no game is under way there."""
    if game.room and not game.room.closed_at:
        with suppress(RoomClosed):
            room = gateway.get_state(game.room.code)
            hosts = room.party.is_hosted_by(who)
            if hosts and room.phase != "playing" and not room.party.locked:
                return game.room.code
    return ""


def open_new_room(game: Game, by: User, host: Join, site: str) -> str:
    """Open a room with the game's settings. It keeps the game's circle, for fresh questions, if that is free to use."""
    group, circle = Group.objects.filter(circle=game.circle).first(), game.circle
    if not may_use_circle(circle, group, by, host.who):
        group, circle = None, ""
    setup = groups.restrict_sources(setup_of(game), {by.pk, group.owner_id} if group else {by.pk})
    classroom, name = game.classroom or bool(group and group.classroom), group.name if group else ""
    code = lifecycle.open_room(site=site, setup=setup, host=host, circle=circle, classroom=classroom, group=name)
    if group:
        notifications.tell_room_is_open(group, code, but=by)
    return code


def may_use_circle(circle: str, group: Group | None, by: User, who: Identity) -> bool:
    """Whether a new room may have this circle. Its host could save it as a group, and so see all the circle's games."""
    if Room.objects.filter(circle=circle, closed_at=None).exists():
        return False
    if group:
        return groups.hosted_by(by).contains(group)
    finished = Game.objects.filter(circle=circle, ended_at__isnull=False)
    return not finished.exclude(pk__in=history.games(who).values("pk")).exists()


def setup_of(game: Game) -> Setup:
    """The game's settings. One from before they were kept gives its decks in the library, with the default rules."""
    if game.setup:
        return deserialize_setup(game.setup)
    rules, listed = GAMES[game.kind], access.listed_decks().filter(pk__in=game.decks)
    sources = tuple(DeckSource(*deck) for deck in listed.values_list("pk", "approved__title"))
    return Setup(game.kind, rules.Options(), sources, rules.SIDES)
