"""Filling in a cached format string gives what Django would have rendered from the values themselves."""

import re
from html import unescape
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.utils.safestring import SafeString

from play.pools import Pool, PoolSide
from play.rendering import region_html, template_cache
from play.rules.base import CardFace
from play.rules.numbers.view import TurnedCard
from play.rules.parts import Person, Status
from play.rules.room.frame import Offers, RosterRow, ScreenRequest, SeatRequest, SplitOffer, TakeHosting
from play.rules.room.own_card_view import CardKeeping
from play.rules.room.parts import ChatLine, NewsLine, SharedButton
from play.rules.room.view import RoomViews
from tests.support.random_games import RandomGame
from tests.support.rules_driver import TV, HeadDriver, NumbersDriver, viewer_of
from tests.support.side_scenes import side_scenes
from tests.support.table_scenes import EXTREME_TEXTS, TYPICAL_TEXTS, all_scenes

SLOT = re.compile(f"{template_cache.SLOT_MARKER}-([0-9]+);")
AWKWARD = ("{0}", "}{", "{0.__class__}", "%(name)s %s", "<b>&amp;\"'", "\\1", "\0-0;")


def filled(value, slot_values):
    if isinstance(value, tuple):
        items = [filled(item, slot_values) for item in value]
        return value._make(items) if hasattr(value, "_make") else tuple(items)
    if isinstance(value, str) and (slot := SLOT.fullmatch(value)):
        html = str(slot_values[int(slot[1])])
        return SafeString(html) if "<" in html else unescape(html)
    return value


def without_slots(language, kind, *shape):
    return SimpleNamespace(
        format=lambda *slot_values: template_cache.render_with_django(language, kind, filled(shape, slot_values))
    )


def parts_with_partials():
    for path in Path("templates/play/rules").rglob("*.html"):
        for name in re.findall(r"partialdef ([A-Z]\w+)", path.read_text()):
            yield getattr(import_module(".".join(path.with_suffix("").parts[1:])), name)


def with_inner(part):
    yield part
    for field in part:
        if type(field) is tuple:
            yield from (inner for item in field if hasattr(item, "_fields") for inner in with_inner(item))


@pytest.fixture(scope="module")
def parts():
    """Several hundred parts, of every kind, each with its pool."""
    rooms = [(scene.room, scene.pool) for cast in (TYPICAL_TEXTS, EXTREME_TEXTS) for scene in all_scenes(cast)]
    rooms += [(scene.room, scene.pool) for scene in side_scenes(TYPICAL_TEXTS)]
    by_turns = NumbersDriver(pace="1d")
    rooms.append((by_turns.room, by_turns.pool))
    approving = HeadDriver(approve_answers=True)
    approving.round_won_by("Bo")
    approving.question()
    rooms.append((approving.room, approving.pool))
    for driver in (RandomGame(kind, seed).play() for kind in ("personal", "number") for seed in range(2)):
        rooms += [(step.room, driver.pool) for step in driver.steps[::7]]
    rare = SharedButton("I give up", ((Person(1, "Ana"), "pass:1.1::1"), (Person(2, "Bo"), "pass:1.1::2")))
    kinds, found = set(parts_with_partials()), {(SharedButton, rare): rooms[0][1]}
    offers = Offers((SeatRequest(1, Person(2, "Bo"), True), ScreenRequest(2), TakeHosting(2, Person(1, "Ana"))))
    unreached = (*with_inner(offers), SplitOffer(2, 6), CardKeeping("game", True))
    found |= {(type(part), part): rooms[0][1] for part in unreached}
    for room, pool in rooms:
        room_views = RoomViews(room)
        for device in (TV, *(member.device for member in room.party.members[:6])):
            for region in filter(None, sum(room_views.of(viewer_of(device)) or (), ())):
                found |= {(type(part), part): pool for part in with_inner(region) if type(part) in kinds}
    assert {kind for kind, _ in found} == {kind for kind in kinds if kind._fields}
    return found


@pytest.mark.parametrize("language", ["en", "fr", "ja"])
@pytest.mark.slow
def test_no_template_looks_inside_a_slot(parts, language, monkeypatch):
    cached_html = [template_cache.render(language, pool.read_in([language]), *key) for key, pool in parts.items()]
    monkeypatch.setattr(template_cache, "format_string", without_slots)
    for html, (key, pool) in zip(cached_html, parts.items(), strict=True):
        assert html == template_cache.render(language, pool.read_in([language]), *key)
        assert "\0" not in html


@pytest.mark.parametrize("text", AWKWARD)
def test_what_people_type_is_never_taken_for_a_slot_or_for_markup(text):
    pool = Pool("", ((PoolSide(text, "key", None, None, False, False, 1),),))
    person = Person(1, text)
    for part, times in (
        (ChatLine(person, text), 2),
        (TurnedCard(CardFace(0), text, 2, True, True), 2),
        (NewsLine(1, "%(name)s has left.", text, ""), 1),
        (RosterRow("BCDFG", person, True, True, False, False, False, False, False, 0, 0), 2),
        (Status("over", "%(name)s wins!", "%(more)s", "Ana", params=(("more", text),)), 1),
    ):
        html = template_cache.render("en", pool, type(part), part)
        assert "<b>&" not in html
        assert unescape(html).count(text) == times


def test_other_names_in_the_same_game_need_no_new_format_string():
    def show(cast):
        for scene in all_scenes(cast):
            for seat in scene.seats if scene.room.tables else ():
                scene.regions(seat)
        return template_cache.format_string.cache_info().misses

    for cached in (region_html.render_region, template_cache.render_cached, template_cache.format_string):
        cached.cache_clear()
    first = show(TYPICAL_TEXTS)
    others = show(TYPICAL_TEXTS._replace(names=tuple(name[::-1] for name in TYPICAL_TEXTS.names))) - first
    assert others < first / 4
