from play import pools, screens, stencils
from play.rules.games import GAMES
from play.rules.room import events, moves
from play.rules.room.state import Party, Room, Setup, Who
from play.rules.room.view import Sights, Viewer

POOL = pools.Pool("", tuple((pools.Side(f"How many {n}?", str(n), None, None, False, False, 1),) for n in range(30)))


def renders():
    return screens.region.cache_info().misses + stencils.inner.cache_info().misses


def renders_in_a_game(watchers):
    """Every move is a time-out, so the game is the same whoever watches. One watcher is always there."""
    viewers = [Viewer(Who(f"device{n}")) for n in range(4 + watchers)]
    room = Room(Party("BCDFG", "", Setup("personal", GAMES["personal"].Options(), (), "standard")))
    joins = [events.Join(viewer.who, f"Name {n}", watching=n >= 3) for n, viewer in enumerate(viewers)]
    for event in (
        *joins,
        events.Presence("here", (1, 2, 3)),
        events.Start(viewers[0].who, "0", "", POOL.shape, False, "1"),
    ):
        room = moves.apply(room, event, 1)
    screens.forget()
    sights = Sights(room)
    shown = {viewer: sights.of(viewer) for viewer in viewers}
    for sight in shown.values():
        screens.regions(sight, "en", POOL)
    before = renders()
    while due := moves.deadline(room):
        sights = Sights(room := moves.apply(room, events.Tick(), due), sights)
        for viewer in viewers:
            screens.changes(shown[viewer], sights.of(viewer), "en", POOL)
            shown[viewer] = sights.of(viewer)
    assert room.phase == "over"
    return renders() - before


def test_two_hundred_watchers_add_no_renders():
    assert renders_in_a_game(199) == renders_in_a_game(0) > 20
