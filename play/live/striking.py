"""Turns a host's request to strike a text into an event, once the text is known to be one that they can see."""

from collections.abc import Sequence

from play.live import takedowns
from play.live.db_threads import database
from play.live.live_room import LiveRoom
from play.results import strike_choices
from play.rules.room import hosting
from play.rules.room.events import Strike
from play.rules.room.view import RoomViews, Viewer
from play.rules.typed import ALL_NOTES, CARD

ALL_NOTES_KIND = "notes"


async def choices(live: LiveRoom, host: Viewer, languages: Sequence[str]) -> list[strike_choices.Choice]:
    """What the host may strike. Raises `MoveRefused` for anybody else."""
    hosting.check_host(live.state, host.who)
    # The thread gets views of its own, since building one fills their caches.
    return await database.read(strike_choices.in_room, RoomViews(live.state), host, live.shown_pool, languages)


async def strike_named(live: LiveRoom, host: Viewer, kind: str, text: str, nonce: str = "") -> None:
    """Strike what a tap or a form has named by its kind and its text, in any of the cards' languages."""
    hosting.check_host(live.state, host.who)
    if live.state.has_seen_nonce(host.who, nonce):
        return None
    if kind == ALL_NOTES_KIND and live.state.party.setup.rules.NOTES:
        return await strike(live, Strike(host.who, (ALL_NOTES,), nonce))
    offered = [it for language in live.pool.languages or [""] for it in await choices(live, host, [language])]
    return await strike(live, Strike(host.who, strike_choices.meant_by(offered, kind, text), nonce))


async def strike(live: LiveRoom, event: Strike) -> None:
    await live.submit(event)
    if any(it.kind == CARD for it in event.texts):
        await takedowns.enforce([live])
