"""What holds through whole random games. `PARLOUR_TEST_THOROUGH=50` plays fifty times as many."""

import re
from collections import Counter
from itertools import cycle, pairwise

import pytest

from play.live import move_log
from play.rendering import region_html
from play.results import recording
from play.rules import VERSION, codec
from play.rules.head import laps
from play.rules.head import state as head
from play.rules.numbers import state as numbers
from play.rules.room import clock
from play.rules.room.events import Act
from play.rules.room.turns_view import summaries
from play.rules.room.view import RoomViews
from play.rules.side_play import VERDICT_VERBS
from tests.support.classroom_games import ClassroomGame
from tests.support.random_games import GAMES_MULTIPLIER, RandomGame
from tests.support.rules_driver import TV, viewer_of
from tests.support.secret_variants import secret_variants

pytestmark = pytest.mark.slow

SECRETS = {
    "personal": {"seed", "pile", "target", "hand", "three", "bet", "bet made", "question", "guess", "held answer"},
    "number": {"seed", "notes", "correct card", "progress", "number", "options", "dummy", "owners"}
    | {"which card is correct", "bet", "bet made"},
}
# Those that somebody at the table is shown.
SHOWN = {"target", "hand", "notes", "correct card", "progress", "number", "options"}
SHOWN |= {"held answer", "bet", "bet made", "question", "guess"}
REGION = re.compile(r'(?=<div id="(\w+)" data-v=)')


@pytest.fixture(
    scope="module",
    params=[(kind, batch) for batch in range(GAMES_MULTIPLIER) for kind in SECRETS],
    ids="{0[0]}-{0[1]}".format,
)
def evenings(request):
    """Tables of every size, two crowds, five games by turns, and three whose host approves and strikes."""
    kind, batch = request.param
    seeds = range(16 * batch, 16 * batch + 16)
    crowds = [RandomGame(kind, seed, crowd=True) for seed in seeds[:2]]
    by_turns = [RandomGame(kind, seed, pace="1d", crowd=seed == seeds[0]) for seed in seeds[:5]]
    classes = [ClassroomGame(kind, seeds[0]), ClassroomGame(kind, seeds[1], crowd=True)]
    classes.append(ClassroomGame(kind, seeds[0], pace="1d"))
    return [driver.play() for driver in (*(RandomGame(kind, seed) for seed in seeds), *classes, *by_turns, *crowds)]


def devices(room):
    return [TV, *dict.fromkeys(member.device for member in room.party.members if not member.gone and not member.bot)]


def entries(steps, rules=VERSION):
    return [move_log.LogEntry(number, step.at, rules, codec.dumps(step.event)) for number, step in enumerate(steps, 1)]


def snapshot(step):
    return entries([step])[0]._replace(snapshot=codec.dumps(step.room))


def test_every_game_ends_with_its_best_scorers_as_winners_and_raises_nothing_but_refusals(evenings):
    for driver in evenings:
        assert driver.room.phase == "over"
        for table in driver.room.tables:
            assert table.alarm == 0
            assert set(table.match.winners) <= set(table.match.leaders)
    made = {step.event.move.partition(":")[0] for e in evenings for step in e.steps if isinstance(step.event, Act)}
    assert made >= {"uncover", "return", "pause", "leave", "companion", "ready", "bet", "laugh", "nudge"}
    assert made >= {*VERDICT_VERBS, "approve", "reject"} or evenings[0].party.setup.kind == "number"


def test_g1_a_card_is_never_in_two_places(evenings):
    for game in (table.game for driver in evenings for step in driver.steps for table in step.room.tables):
        round, phase = game.round, game.round.phase
        if isinstance(game, head.Game):
            cards = [*game.discards, *(card for _, hand in game.hands for card in hand)]
            cards += [phase.face.card] if isinstance(phase, head.Answering) else []
            cards += laps.cards_of(laps.open_questions(game))
        else:
            cards = [*game.played, *game.spurned, *([card.face.card for card in round.lineup] or [round.correct.card])]
            if isinstance(phase, numbers.ChoosingDummies):
                cards += [card for _, pair in phase.options for card in pair]
        assert len(cards) == len(set(cards)), game
        assert all(0 <= card < game.pool.size for card in cards)


def test_g6_a_running_game_awaits_nobody_who_is_away_and_has_a_deadline_unless_timers_are_off(evenings):
    for room in (step.room for driver in evenings for step in driver.steps):
        for table in room.tables:
            if not table.over:
                assert all(map(table.match.is_active, clock.current_wait(room.party, table).seats))
                assert table.alarm or table.stopped or room.party.setup.timers == "off"
                assert sum(not player.gone for player in table.match.players) <= room.party.setup.seats[1]


def test_the_log_replays_to_the_same_state_from_every_snapshot(evenings):
    for driver in evenings:
        steps, written = driver.steps, entries(driver.steps)
        rounds = [[table.match.round for table in step.room.tables] for step in steps]
        starts = [0, *(at for at in range(1, len(steps)) if rounds[at] != rounds[at - 1] or at % 23 == 0)]
        # Each snapshot leads to the next, and so to the end.
        for start, end in pairwise([*starts, len(steps) - 1]):
            replayed = move_log.replay(None, [snapshot(steps[start]), *written[start + 1 : end + 1]])
            assert replayed == steps[end].room
            assert codec.dumps(replayed) == codec.dumps(steps[end].room)


def test_a_log_that_other_rules_wrote_always_loads(evenings):
    for driver in (live for live in evenings if not live.party.setup.by_turns):
        steps = driver.steps
        for start in range(len(steps) // 3, len(steps), 40):
            rest = steps[start + 1 : start + 25]
            room = move_log.replay(None, [snapshot(steps[start]), *entries(rest, VERSION - 1)])
            assert RoomViews(room).of(viewer_of(TV))


def sent(before, page_parts, pool):
    return region_html.render_all(page_parts, "en", pool), region_html.render_changes(before, page_parts, "en", pool)


def may_know(twin, table, room, device):
    held = [] if device == TV else room.party.held_by(viewer_of(device).who)
    # A watcher knows only their own bet.
    seats = [member.seat for member in held if table.match.has(member.seat) or twin.secret.startswith("bet")]
    if twin.secret == "held answer" and any(member.seat == room.party.host for member in held):
        return not table.held[0].returned or table.held[0].seat in seats
    if len(seats) > 1 and twin.covered:
        seats = [seat for seat in seats if seat in table.clock.uncovered]
    return any(seat in twin.entitled for seat in seats)


def test_g3_a_secret_changes_no_byte_of_a_page_or_a_message_for_anyone_not_entitled_to_it(evenings):
    """That takes in the Answerer, the host, watchers, screens, covered devices and other tables, in each language."""
    kept, shown, languages = Counter(), Counter(), cycle(["en", "fr", "ja", "fr", "en"])
    for driver in evenings:
        for earlier, step in pairwise(driver.steps):
            duel = any(isinstance(table.game.round.phase, head.Duel) for table in step.room.tables)
            if not step.room.tables or (driver.dice.random() > 0.06 and not duel):
                continue
            room, room_views, past = step.room, RoomViews(step.room), RoomViews(earlier.room)
            everyone = devices(room)
            watched = everyone[:2] + driver.dice.sample(everyone[2:], min(4, len(everyone[2:])))
            number = driver.dice.randrange(len(room.tables)) + 1
            for twin in secret_variants(table := room.tables[number - 1]):
                others = RoomViews(room.with_table(number, twin.table), room_views)
                for device in watched:
                    viewer = viewer_of(device)
                    pool = driver.pool.read_in([next(languages)])
                    real, other = (sent(past.of(viewer), each.of(viewer), pool) for each in (room_views, others))
                    if may_know(twin, table, room, device):
                        shown[twin.secret] += real != other
                    else:
                        assert real == other, f"{device} can tell: {twin.secret}"
                        kept[twin.secret] += 1
    secrets = SECRETS[evenings[0].party.setup.kind]
    assert set(kept) == secrets
    assert set(+shown) == secrets & SHOWN, "A twin that nobody can tell apart proves nothing"


def test_g3_a_secret_changes_nothing_on_the_home_page_or_in_a_notice_for_anyone_not_entitled_to_it(evenings):
    rooms = [step.room for driver in evenings if driver.party.setup.by_turns for step in driver.steps[::3]]
    compared = 0
    for room in (room for room in rooms if room.tables):
        real = summaries(room)
        for twin in secret_variants(room.tables[0]):
            for device, other in summaries(room.with_table(1, twin.table)).items():
                if not any(member.seat in twin.entitled for member in room.party.held_by(viewer_of(device).who)):
                    assert other == real[device], f"{device} can tell: {twin.secret}"
                    compared += 1
    assert compared > 100


def test_g12_every_round_by_turns_is_stored_although_its_reveal_passes_at_once(evenings):
    for driver in (driver for driver in evenings if driver.party.setup.by_turns):
        stored = {table.key: [] for table in driver.room.tables}
        for earlier, step in pairwise(driver.steps):
            writes = recording.writes_for_move(1, earlier.room, step.room, driver.pool)
            for _, table, record, _ in (write.args for write in writes if write.func is recording.save_round):
                stored[table.key].append(record.round)
        for table in driver.room.tables:
            # A game that ends early may do so in the middle of a round.
            assert set(range(1, table.match.round)) <= set(stored[table.key])


def test_a_page_that_applies_its_messages_equals_a_fresh_one(evenings):
    for driver in evenings[::3] + evenings[-1:]:
        everyone = devices(driver.steps[len(driver.steps) // 4].room)
        pages = {device: (None, {}) for device in (TV, "Ana", driver.dice.choice(everyone))}
        room_views = None
        for step in driver.steps:
            room_views, fresh = RoomViews(step.room, room_views), RoomViews(step.room)
            # A slow reader is sent one message for several moves.
            if driver.dice.random() > 100 / len(driver.steps) and step is not driver.steps[-1]:
                continue
            for device, (shown, page) in pages.items():
                if (page_parts := room_views.of(viewer_of(device))) is None:
                    assert fresh.of(viewer_of(device)) is None
                    continue
                _, *pieces = REGION.split(region_html.render_changes(shown, page_parts, "en", driver.pool))
                page.update(zip(pieces[::2], pieces[1::2], strict=True))
                pages[device] = page_parts, page
                assert page == region_html.render_all(fresh.of(viewer_of(device)), "en", driver.pool)
