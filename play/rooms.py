"""Opening a room, reaching it from a view, and closing it."""

import re
import unicodedata
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from accounts.models import User
from decks import staging
from play import models, moves, pools, results, screens
from play.live import log
from play.live.hub import hub
from play.live.keeper import Keeper
from play.live.room import Closed
from play.models.rooms import new_key
from play.rules import VERSION, codec
from play.rules.room import moves as rules
from play.rules.room.events import Event, Identify, Join
from play.rules.room.state import Party, Room, Setup
from play.rules.room.view import Viewer

IDLE = timedelta(days=1)
CODE_KEPT = timedelta(days=30)  # so that an old link says that the room has closed, and leads to no stranger's
LONG_LOG = 2_000  # moves
LOG_KEPT = 3_600_000  # so that a process that has fallen behind still finds its next number taken


class Look(NamedTuple):
    """What an HTTP request gets. `regions` is none for somebody who is not in the room."""

    state: Room
    regions: dict[str, str] | None


def spelt(code: str) -> str:
    """A code as it is stored, from one as it was typed or pasted."""
    text = unicodedata.normalize("NFKC", code[:2_000]).upper()
    code = link[1] if (link := re.match(r".*/R/([^/?#\s]*)", text, re.DOTALL)) else re.split("[/?]", text)[0]
    return "".join(letter for letter in code if letter.isascii() and letter.isalnum())[:16]


def open_room(
    *, site: str, setup: Setup, host: Join, circle: str = "", then: tuple[Event, ...] = (), **party: object
) -> str:
    """Gives the code. `site` is the server's public address, and `party` sets what is fixed when a room opens."""
    circle, now = circle or new_key(), log.millis()
    setup = replace(setup, supply=pools.count(setup, circle))
    while True:
        row = models.Room(circle=circle)
        empty = Room(Party(row.code, site + row.get_absolute_url(), setup, **party), resumed=now)  # type: ignore[arg-type]
        state = empty
        for event in (host, *then):
            state = rules.apply(state, event, now)
        try:
            with transaction.atomic():
                row.save()
                entry = log.Entry(1, now, VERSION, codec.dumps(host), codec.dumps(state))
                log.append([log.Append(row.pk, entry, results.writes(row.pk, empty, state, pools.NONE))])
        except IntegrityError:
            if not models.Room.objects.filter(code=row.code).exists():
                raise
        else:
            return row.code


async def kept(code: str) -> Keeper:
    if (keeper := await hub.keeper(code)) is None:
        raise Closed
    return keeper


def state_of(code: str) -> Room:
    """Like all that follow, raises `Closed` if there is no such open room."""
    return hub.call(kept, code).live.state


def submit(code: str, event: Event) -> Room:
    async def work() -> Room:
        live = (await kept(code)).live
        await live.submit(event)
        return live.state

    return hub.call(work)


def spend(code: str, viewer: Viewer) -> None:
    """For a page that submits a move of its own: draw on the allowance for moves, or raise `Flooding`."""

    async def work() -> None:
        moves.spend((await kept(code)).live, viewer)

    hub.call(work)


def make_move(code: str, viewer: Viewer, fields: dict[str, str]) -> None:
    async def work() -> None:
        live = (await kept(code)).live
        moves.spend(live, viewer)
        await moves.make(live, viewer, fields)

    hub.call(work)


def look(code: str, viewer: Viewer, language: str, *, lease: int) -> Look:
    """A member who looks counts as present for the next `lease` milliseconds."""

    async def work() -> Look:
        keeper = await kept(code)
        live = keeper.live
        if not viewer.screen and (standing := live.sights.standing(viewer)):
            if viewer.who.user and not any(member.user for member in standing.held):
                await live.submit(Identify(viewer.who))
            keeper.lease(viewer.who, lease)
            await keeper.tend()
        sight = live.sights.of(viewer)
        return Look(live.state, sight and screens.regions(sight, language, live.pool))

    return hub.call(work)


def circle_of(code: str) -> str:
    return models.Room.objects.get(code=code).circle


def rooms_of(user: User) -> QuerySet[models.Room]:
    return models.Room.objects.filter(members__user=user, closed_at=None).order_by("-opened_at")


def close(code: str) -> None:
    with transaction.atomic():
        rooms = models.Room.objects.filter(code=code, closed_at=None)
        if (room := rooms.first()) is None:
            return
        rooms.update(closed_at=timezone.now(), pool=None)
        room.moves.all().delete()
        room.members.all().delete()
        # An unfinished game gets no recap, so only which sides it asked is worth keeping.
        models.RoundResult.objects.filter(game__room=room, game__ended_at=None).update(data={})
        transaction.on_commit(lambda: hub.call(hub.close, code))


def trim_logs() -> None:
    """Nothing reads what comes before a snapshot, and a room that is never idle would keep it for ever."""
    numbers = models.Move.objects.filter(room=OuterRef("pk")).values("number")
    first, last = (Subquery(numbers.order_by(order)[:1]) for order in ("number", "-number"))
    for room in (
        models.Room.objects.filter(closed_at=None).alias(moves_kept=last - first).filter(moves_kept__gt=LONG_LOG)
    ):
        old = room.moves.filter(at__lt=log.millis() - LOG_KEPT).exclude(snapshot="").order_by("-number")
        if start := old.values_list("number", flat=True).first():
            staging.delete_in_batches(room.moves.filter(number__lt=start))


def sweep() -> None:
    trim_logs()
    now, long_ago = timezone.now(), log.millis() - int(IDLE.total_seconds() * 1000)
    newest = models.Move.objects.filter(room=OuterRef("pk")).order_by("-number").values("at")[:1]
    rooms = models.Room.objects.filter(closed_at=None).annotate(moved_at=Subquery(newest))
    for code in rooms.filter(Q(moved_at__lt=long_ago) | Q(moved_at=None)).values_list("code", flat=True):
        close(code)
    # A process may have saved a move or two before it heard of the closing.
    models.Move.objects.filter(room__closed_at__gt=now - IDLE).delete()
    models.Room.objects.filter(closed_at__lt=now - CODE_KEPT).delete()
    models.Pool.objects.filter(rooms=None, used_at__lt=now - timedelta(hours=1)).only("digest").delete()
    models.Heartbeat.objects.filter(at__lt=2 * long_ago - log.millis()).delete()
