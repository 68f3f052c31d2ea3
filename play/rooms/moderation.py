"""The operations on rooms that moderation and accounts need. They may not import it, so apps.py connects them."""

import contextlib

from django.http import HttpRequest

from accounts import ratelimit
from accounts.models import User
from decks.moderation.reporting import RoomDescription
from play import devices, models
from play.live.hub import hub
from play.live.live_room import RoomClosed
from play.rooms import gateway, lifecycle, lookup
from play.rules.room.events import ExpelAccount
from play.rules.room.moves import table_of

close = lifecycle.close


def is_open(room_id: int) -> bool:
    return models.Room.objects.filter(pk=room_id, closed_at=None).exists()


def describe(request: HttpRequest, code: str) -> RoomDescription | None:
    """Describe the room for a report. Return None unless the reporter is in it or is a moderator."""
    try:
        live = hub.call(gateway.get_scheduler, lookup.normalize_code(code)).live
    except RoomClosed:
        ratelimit.hit("wrong_codes", ratelimit.client_address(request))
        return None
    room, party, who = live.state, live.state.party, devices.identify(request)
    held, moderates = party.held_by(who), request.user.is_authenticated and request.user.moderates
    if not (held or moderates or who.device in dict(party.screens)):
        return None
    users = {member.user for member in party.members} | {line.user for line in party.chat}
    users |= {it.writer.user for it in party.struck if it.writer}
    names = dict(User.objects.filter(pk__in=users).values_list("pk", "username"))
    host, table = party.member(party.host), table_of(room, held)
    return {
        "id": live.id,
        "code": live.code,
        "host": names.get(host.user, "") if host else "",
        "players": [member.name for member in party.members if not member.gone],
        "accounts": [names[member.user] for member in party.members if member.user in names],
        "chat": [
            {"name": line.name, "account": names.get(line.user, ""), "text": line.text}
            for line in party.chat
            if moderates or line.table in (0, table)
        ][-50:],
        "struck": [
            {"name": it.name, "account": names.get(it.writer.user, "") if it.writer else "", "text": it.typed.text}
            for it in party.struck
        ],
        "decks": [source.deck for source in party.setup.sources],
        "dealt_from": {it.key: it.deck for card in live.pool.cards for side in card for it in side.wordings},
        "written": {card[0].key: card[0].text for card in live.pool.cards if card[0].written},
    }


def drop_sockets(user: User) -> None:
    """Close a user's sockets, so that each authenticates again. A suspended account also loses its seats."""
    if User.objects.filter(pk=user.pk, is_active=False).exists():
        expel(user.pk, list(lookup.open_rooms_of(user).values_list("code", flat=True)))
    hub.call(hub.drop_sockets, user.pk)


def expel(user: int, codes: list[str]) -> None:
    for code in codes:
        with contextlib.suppress(RoomClosed):
            gateway.submit(code, ExpelAccount(user))
