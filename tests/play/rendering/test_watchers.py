"""Watchers share rendered regions."""

from play import pools
from play.rendering import region_html, template_cache
from play.rules.games import GAMES
from play.rules.room import events, moves
from play.rules.room.state import Identity, Party, Room, Setup
from play.rules.room.view import RoomViews, Viewer

POOL = pools.Pool(
    "", tuple((pools.PoolSide(f"How many {n}?", str(n), None, None, False, False, 1),) for n in range(30))
)


def renders():
    return region_html.render_region.cache_info().misses + template_cache.render_cached.cache_info().misses


def renders_in_a_game(watchers):
    """Count a game's renders, with one more watcher than given. Every move is a time-out, so games are alike."""
    viewers = [Viewer(Identity(f"device{n}")) for n in range(4 + watchers)]
    room = Room(Party("BCDFG", "", Setup("personal", GAMES["personal"].Options(), (), "standard")))
    joins = [events.Join(viewer.who, f"Name {n}", watching=n >= 3) for n, viewer in enumerate(viewers)]
    for event in (
        *joins,
        events.Presence("here", (1, 2, 3)),
        events.Start(viewers[0].who, "0", "", POOL.shape, False, "1"),
    ):
        room = moves.apply(room, event, 1)
    room_views = RoomViews(room)
    shown = {viewer: room_views.of(viewer) for viewer in viewers}
    region_html.render_region.cache_clear()
    template_cache.render_cached.cache_clear()
    while due := moves.deadline(room):
        room_views = RoomViews(room := moves.apply(room, events.Tick(), due), room_views)
        for viewer in viewers:
            region_html.render_changes(shown[viewer], room_views.of(viewer), "en", POOL)
            shown[viewer] = room_views.of(viewer)
    assert room.phase == "over"
    return renders()


def test_two_hundred_watchers_add_no_renders():
    assert renders_in_a_game(199) == renders_in_a_game(0) > 20
