"""What holds through whole random games. `PARLOUR_TEST_THOROUGH=50` plays fifty times as many."""

import re
from collections import Counter
from itertools import pairwise

import pytest

from play import screens
from play.live import log
from play.rules import VERSION, codec
from play.rules.head import state as head
from play.rules.numbers import state as numbers
from play.rules.room import clock
from play.rules.room.events import Act
from play.rules.room.view import Sights
from tests.support.evening import TV, viewer_of
from tests.support.random_evening import THOROUGH, RandomEvening
from tests.support.twins import twins

SECRETS = {
    "personal": {"seed", "pile", "target", "hand", "three"},
    "number": {"seed", "notes", "correct card", "progress", "number", "options", "dummy", "owners"}
    | {"which card is correct"},
}
# Those that somebody at the table is shown.
SHOWN = {"target", "hand", "notes", "correct card", "progress", "number", "options"}
REGION = re.compile(r'(?=<div id="(\w+)" data-v=)')


@pytest.fixture(
    scope="module", params=[(kind, batch) for batch in range(THOROUGH) for kind in SECRETS], ids="{0[0]}-{0[1]}".format
)
def evenings(request):
    """Tables of every size, and two crowds."""
    kind, batch = request.param
    seeds = range(16 * batch, 16 * batch + 16)
    crowds = [RandomEvening(kind, seed, crowd=True) for seed in seeds[:2]]
    return [evening.play() for evening in (*(RandomEvening(kind, seed) for seed in seeds), *crowds)]


def devices(room):
    return [TV, *dict.fromkeys(member.device for member in room.party.members if not member.gone and not member.bot)]


def entries(steps, rules=VERSION):
    return [log.Entry(number, step.at, rules, codec.dumps(step.event)) for number, step in enumerate(steps, 1)]


def snapshot(step):
    return entries([step])[0]._replace(snapshot=codec.dumps(step.room))


def test_every_game_ends_with_its_best_scorers_as_winners_and_raises_nothing_but_refusals(evenings):
    for evening in evenings:
        assert evening.room.phase == "over"
        for table in evening.room.tables:
            assert table.alarm == 0
            assert set(table.match.winners) <= set(table.match.leaders)
    made = {step.event.move.partition(":")[0] for e in evenings for step in e.steps if isinstance(step.event, Act)}
    assert made >= {"uncover", "return", "pause", "leave", "companion", "ready"}


def test_g1_a_card_is_never_in_two_places(evenings):
    for game in (table.game for evening in evenings for step in evening.steps for table in step.room.tables):
        round, phase = game.round, game.round.phase
        if isinstance(game, head.Game):
            cards = [*game.discards, *(card for _, hand in game.hands for card in hand)]
            cards += [phase.face.card] if isinstance(phase, head.Answering) else []
        else:
            cards = [*game.played, *game.spurned, *([card.face.card for card in round.lineup] or [round.correct.card])]
            if isinstance(phase, numbers.Choosing):
                cards += [card for _, pair in phase.options for card in pair]
        assert len(cards) == len(set(cards)), game
        assert all(0 <= card < game.pool.size for card in cards)


def test_g6_a_running_game_awaits_nobody_who_is_away_and_has_a_deadline_unless_timers_are_off(evenings):
    for room in (step.room for evening in evenings for step in evening.steps):
        for table in room.tables:
            if not table.over:
                assert all(map(table.match.is_active, clock.waiting(room.party, table).seats))
                assert table.alarm or table.stopped or room.party.setup.timers == "off"
                assert sum(not player.gone for player in table.match.players) <= room.party.setup.seats[1]


def test_the_log_replays_to_the_same_state_from_every_snapshot(evenings):
    for evening in evenings:
        steps, written = evening.steps, entries(evening.steps)
        rounds = [[table.match.round for table in step.room.tables] for step in steps]
        starts = [0, *(at for at in range(1, len(steps)) if rounds[at] != rounds[at - 1] or at % 23 == 0)]
        # Each snapshot leads to the next, and so to the end.
        for start, end in pairwise([*starts, len(steps) - 1]):
            replayed = log.replay(None, [snapshot(steps[start]), *written[start + 1 : end + 1]])
            assert replayed == steps[end].room
            assert codec.dumps(replayed) == codec.dumps(steps[end].room)


def test_a_log_that_other_rules_wrote_always_loads(evenings):
    for evening in evenings:
        steps = evening.steps
        for start in range(len(steps) // 3, len(steps), 40):
            rest = steps[start + 1 : start + 25]
            room = log.replay(None, [snapshot(steps[start]), *entries(rest, VERSION - 1)])
            assert Sights(room).of(viewer_of(TV))


def sent(before, sight, pool):
    return screens.regions(sight, "en", pool), screens.changes(before, sight, "en", pool)


def may_know(twin, table, room, device):
    held = [] if device == TV else room.party.held_by(viewer_of(device).who)
    seats = [member.seat for member in held if table.match.has(member.seat)]
    if len(seats) > 1 and twin.covered:
        seats = [seat for seat in seats if seat in table.clock.uncovered]
    return any(seat in twin.entitled for seat in seats)


def test_g3_a_secret_changes_no_byte_of_a_page_or_a_message_for_anyone_not_entitled_to_it(evenings):
    """That takes in the Answerer, the host, watchers, the shared screen, covered devices and other tables."""
    kept, shown = Counter(), Counter()
    for evening in evenings:
        for earlier, step in pairwise(evening.steps):
            duel = any(isinstance(table.game.round.phase, head.Duel) for table in step.room.tables)
            if not step.room.tables or (evening.dice.random() > 0.06 and not duel):
                continue
            room, sights, past = step.room, Sights(step.room), Sights(earlier.room)
            everyone = devices(room)
            watched = everyone[:2] + evening.dice.sample(everyone[2:], min(4, len(everyone[2:])))
            number = evening.dice.randrange(len(room.tables)) + 1
            for twin in twins(table := room.tables[number - 1]):
                others = Sights(room.with_table(number, twin.table), sights)
                for device in watched:
                    viewer = viewer_of(device)
                    real, other = (sent(past.of(viewer), each.of(viewer), evening.pool) for each in (sights, others))
                    if may_know(twin, table, room, device):
                        shown[twin.secret] += real != other
                    else:
                        assert real == other, f"{device} can tell: {twin.secret}"
                        kept[twin.secret] += 1
    secrets = SECRETS[evenings[0].party.setup.kind]
    assert set(kept) == secrets
    assert set(+shown) == secrets & SHOWN, "A twin that nobody can tell apart proves nothing"


def test_a_page_that_applies_its_messages_equals_a_fresh_one(evenings):
    for evening in evenings[::3] + evenings[-1:]:
        everyone = devices(evening.steps[len(evening.steps) // 4].room)
        pages = {device: (None, {}) for device in (TV, "Ana", evening.dice.choice(everyone))}
        sights = None
        for step in evening.steps:
            sights, fresh = Sights(step.room, sights), Sights(step.room)
            # A slow reader is sent one message for several moves.
            if evening.dice.random() > 100 / len(evening.steps) and step is not evening.steps[-1]:
                continue
            for device, (shown, page) in pages.items():
                if (sight := sights.of(viewer_of(device))) is None:
                    assert fresh.of(viewer_of(device)) is None
                    continue
                _, *pieces = REGION.split(screens.changes(shown, sight, "en", evening.pool))
                page.update(zip(pieces[::2], pieces[1::2], strict=True))
                pages[device] = sight, page
                assert page == screens.regions(fresh.of(viewer_of(device)), "en", evening.pool)
