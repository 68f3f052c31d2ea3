"""Validates a form's fields and submits them as a move, for both the page and the socket."""

import contextlib
import secrets
from collections.abc import Mapping
from typing import Any

from django.conf import settings

from play import models, pool_building, pools
from play.live import screening, striking
from play.live.db_threads import database
from play.live.live_room import LiveRoom, RoomClosed
from play.rules.base import MoveRefused, gettext_noop, stale_move_error
from play.rules.room import events, hosting, lobby, own_cards, seating
from play.rules.room.state import Party
from play.rules.room.striking import struck_cards
from play.rules.room.view import Viewer

MAX_BYTES = 4 * 1024
TEXT_FIELDS = ("text", "number", "name", "question")
VERBS_NEEDING_HOSTS = ("reclaim", "remove", "ban", "admit")  # moves whose outcome depends on who hosts the group


class TooManyMoves(MoveRefused):
    def __init__(self) -> None:
        super().__init__(gettext_noop("That is too many moves at once. Wait a moment."))


def malformed_error() -> MoveRefused:
    return MoveRefused(gettext_noop("That was not a move."))


def too_large_error() -> MoveRefused:
    return MoveRefused(gettext_noop("That message is larger than 4 KB, so it did not count."))


def nonce_of(fields: Mapping[str, Any]) -> str:
    """Return the client's id for this move, or "" if it is missing or malformed."""
    nonce = fields.get("nonce")
    return nonce if isinstance(nonce, str) and len(nonce) <= 24 and nonce.isascii() and nonce.isalnum() else ""


def check_rate_limit(live: LiveRoom, viewer: Viewer) -> None:
    """Count one move against the viewer's rate limit, or raise `TooManyMoves`."""
    if settings.PARLOUR_RATE_LIMITS and not live.rate_limiter.spend(live.room_views, viewer):
        raise TooManyMoves


async def submit_move(live: LiveRoom, viewer: Viewer, fields: Mapping[str, Any]) -> None:
    """Submit the move in `fields`, and return once it is saved. Raises `MoveRefused` or `RoomClosed`."""
    move = fields.get("move")
    text = next((fields[name] for name in TEXT_FIELDS if name in fields), "")
    if isinstance(text, int | float) and not isinstance(text, bool):
        text = str(text)
    if not (isinstance(move, str) and isinstance(text, str) and 0 < len(move) <= 100):
        raise malformed_error()
    if len(text) > MAX_BYTES:
        raise too_large_error()
    if viewer.screen:
        if move != "consent:0:yes":
            raise MoveRefused(gettext_noop("The shared screen only watches."))
        await live.submit(events.OpenScreen(viewer.who, consent=True))
    elif move.startswith("start:"):
        await start_game(live, viewer, move.removeprefix("start:"), nonce_of(fields))
    elif move.startswith("strike:"):
        await striking.strike_named(live, viewer, move.rpartition(":")[2], text, nonce_of(fields))
    else:
        if move.startswith(VERBS_NEEDING_HOSTS):
            await refresh_hosts(live)
        had_tables = bool(live.state.tables)
        act = events.Act(viewer.who, move, text, nonce_of(fields))
        if text and screening.is_needed(live.state.party):
            act = screening.screened(live.state, live.pool, act)
        await live.submit(act)
        if had_tables and not live.state.tables:
            await recount_supply(live)


def group_hosts(circle: str) -> tuple[int, ...]:
    """Return the ids of the accounts that may host this group: its owner and co-hosts."""
    rows = models.Group.objects.filter(circle=circle, owner__is_active=True).values_list("owner", "cohosts")
    return tuple(sorted({user for row in rows for user in row if user}))


async def refresh_hosts(live: LiveRoom) -> None:
    """Bring a group's room up to date with who may host it. Nothing is saved unless that has changed."""
    if live.state.party.group:
        await live.submit(events.SetHosts(await database.read(group_hosts, live.circle)))


async def start_game(live: LiveRoom, viewer: Viewer, prompt: str, nonce: str = "") -> None:
    """Build the pool of cards and start the game. Cheap checks come first, since building reads every deck."""
    room = live.state
    if room.has_seen_nonce(viewer.who, nonce):
        return
    hosting.check_host(room, viewer.who)
    if room.tables or prompt != str(room.party.games):
        raise stale_move_error()
    seating.check_can_start(room.party)
    pool = await database.read(build_pool, live.circle, room.party)
    if live.state.party.setup != room.party.setup:
        raise stale_move_error()
    black, seed = room.party.all_agree, secrets.token_hex(16)
    own = tuple(card.number for card in own_cards.with_status(room.party, "in"))
    try:
        await live.submit(events.Start(viewer.who, prompt, pool.digest, pool.shape, black, seed, nonce, own_cards=own))
    except MoveRefused:
        if not live.state.tables:
            await recount_supply(live)
        raise


async def recount_supply(live: LiveRoom) -> None:
    """Recount the cards available, since a game has used some or their authors have changed the decks."""
    party = live.state.party
    # The caller would mistake an error here for a refusal of its own move.
    with contextlib.suppress(MoveRefused, RoomClosed):
        supply = await database.read(pool_building.count_supply, party.setup, live.circle)
        if live.state.party.setup == party.setup:
            await live.submit(events.SetSupply(supply))


def build_pool(circle: str, party: Party) -> pools.Pool:
    own = [card.text for card in own_cards.with_status(party, "in")]
    needed, wanted = lobby.cards_needed(party), lobby.cards_wanted(party)
    struck = struck_cards(party)
    return pool_building.build(
        party.setup, circle, black=party.all_agree, needed=needed, own=own, wanted=wanted, struck=struck
    )
