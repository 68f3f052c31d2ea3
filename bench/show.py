"""What moments, characters, laughs and side bets add to a move's CPU, and to the HTML that it sends.

This checkout and the last commit without them each have 50 rooms of 6 that play one game, and then the other. They
take turns on one core, a round at a time. The first rounds warm them up and are not counted.
"""

import statistics
from contextlib import ExitStack

from bench.load import ours, servers
from bench.load.watching import check

WITHOUT_THE_SHOW = "1dcc99a"
ROOMS, WARM_UP, ROUNDS, RUNS, TARGET = 50, 3, 8, 3, 1.1
GAMES = {"By the Numbers": ours.OurTable, "In Your Head": ours.HeadTable}


async def play(running: list[servers.Server], game: type[ours.OurTable]) -> list[tuple[float, float]]:
    """Return each server's CPU and characters a move."""
    rooms = [await ours.tables(server, ROOMS, game=game) for server in running]

    async def play_rounds(first: int, count: int) -> list[int]:
        moves = [0, 0]
        for number in range(first, first + count):
            for at in (0, 1) if number % 2 else (1, 0):
                moves[at] += (await servers.measure(running[at], rooms[at], to_round=number + 1)).tally.moves
        return moves

    def totals() -> list[tuple[float, int]]:
        return [(running[at].cpu(), sum(table.received for table in rooms[at])) for at in (0, 1)]

    await play_rounds(1, WARM_UP)
    before = totals()
    moves = await play_rounds(1 + WARM_UP, ROUNDS)
    after = totals()
    await servers.gather_limited(table.close() for tables in rooms for table in tables)
    return [((b[0] - a[0]) / count, (b[1] - a[1]) / count) for a, b, count in zip(before, after, moves, strict=True)]


def run(game: type[ours.OurTable]) -> tuple[float, float]:
    with ExitStack() as stack:
        running = [stack.enter_context(ours.serving(commit=commit)) for commit in (WITHOUT_THE_SHOW, "")]
        (old_cpu, old_html), (cpu, html) = servers.run(play(running, game))
    print(f"     {1e6 * cpu:.0f} µs against {1e6 * old_cpu:.0f}, and {html:.0f} characters against {old_html:.0f}")
    return cpu / old_cpu, html / old_html


def main() -> bool:
    verdicts = []
    for name, game in GAMES.items():
        ratios = map(statistics.median, zip(*(run(game) for _ in range(RUNS)), strict=True))
        verdicts += [
            check(ratio <= TARGET, f"{name}, {what} a move: {ratio:.2f} times; the target is {TARGET}.")
            for what, ratio in zip(("CPU", "HTML"), ratios, strict=True)
        ]
    return all(verdicts)
