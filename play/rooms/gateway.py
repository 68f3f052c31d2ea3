"""Reads and changes a live room from synchronous code, such as a view.

Every function raises `RoomClosed` if no open room has the code.
"""

from typing import NamedTuple

from play.live import dispatch, screening
from play.live.hub import hub
from play.live.live_room import RoomClosed
from play.live.scheduler import RoomScheduler
from play.rendering import region_html
from play.rules.room import lobby
from play.rules.room.events import Event, LinkAccount
from play.rules.room.state import Party, Room
from play.rules.room.view import Viewer


class RoomPage(NamedTuple):
    """A room's state, and the viewer's rendered regions. `regions` is None for somebody who is not in the room."""

    state: Room
    regions: dict[str, str] | None


async def get_scheduler(code: str) -> RoomScheduler:
    if (scheduler := await hub.scheduler(code)) is None:
        raise RoomClosed
    return scheduler


def get_state(code: str) -> Room:
    return (hub.current_room(code) or hub.call(get_scheduler, code).live).state


def submit(code: str, event: Event) -> Room:
    """Apply an event, with no rate limit, and return the new state. Raises `MoveRefused`."""

    async def work() -> Room:
        live = (await get_scheduler(code)).live
        screening.check_join(live.state.party, event)
        await live.submit(event)
        return live.state

    return hub.call(work)


def recount_cards(code: str) -> Room:
    """Count the cards for the next game again, unless one is under way, and return the new state."""

    async def work() -> Room:
        live = (await get_scheduler(code)).live
        if not live.state.tables:
            await dispatch.recount_supply(live)
        return live.state

    return hub.call(work)


def recount_if_short(party: Party) -> Party:
    """Recount for a room that lacks cards or a deck, since its decks may have grown or come back."""
    is_short = lobby.plain_cards_missing(party) or party.setup.supply.unavailable
    return recount_cards(party.code).party if is_short else party


def check_rate_limit(code: str, viewer: Viewer) -> None:
    """Count one move against the viewer's rate limit, or raise `TooManyMoves`. For views that call `submit`."""

    async def work() -> None:
        dispatch.check_rate_limit((await get_scheduler(code)).live, viewer)

    hub.call(work)


def make_move(code: str, viewer: Viewer, fields: dict[str, str]) -> None:
    """Apply the move in a form's fields, subject to the viewer's rate limit. Raises `MoveRefused`."""

    async def work() -> None:
        live = (await get_scheduler(code)).live
        dispatch.check_rate_limit(live, viewer)
        await dispatch.submit_move(live, viewer, fields)

    hub.call(work)


def load_page(
    code: str, viewer: Viewer, language: str, *, lease: int, card_languages: tuple[str, ...] = ()
) -> RoomPage:
    """Render the viewer's regions, and keep their seats online for the next `lease` milliseconds.

    If a guest has signed in since joining, their seat is linked to the account.
    """

    async def work() -> RoomPage:
        scheduler = await get_scheduler(code)
        live = scheduler.live
        if not viewer.screen and (viewer_info := live.room_views.viewer_info(viewer)):
            if viewer.who.user and not any(member.user for member in viewer_info.held):
                await live.submit(LinkAccount(viewer.who))
            scheduler.lease(viewer.who, lease)
            await scheduler.run_due()
        page_parts, pool = live.room_views.of(viewer), live.shown_pool.read_in(card_languages)
        return RoomPage(live.state, page_parts and region_html.render_all(page_parts, language, pool))

    return hub.call(work)
