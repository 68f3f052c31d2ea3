"""CPU a move in a game's last round against its first, and with a pool of 10,000 cards against the starter deck's.

The last round also ends the game, and works out its awards. A round is short, so each ratio is a median of several.
"""

from statistics import median

from bench.load import ours, servers

ROOMS, ROUNDS, PAIRS = 50, 12, 3
TARGET = 1.5


async def play(server: servers.Server, cards: int) -> list[servers.Result]:
    tables = await ours.tables(server, ROOMS, cards=cards)
    rounds = [await servers.measure(server, tables, to_round=number + 1) for number in range(1, ROUNDS + 1)]
    await servers.gather_limited(table.close() for table in tables)
    return rounds


def cpu_per_move(rounds: list[servers.Result]) -> float:
    return sum(played.cpu for played in rounds) / sum(played.tally.moves for played in rounds)


async def compare(server: servers.Server) -> bool:
    await servers.measure(server, warming := await ours.tables(server, 10), to_round=4)
    await servers.gather_limited(table.close() for table in warming)
    pairs = [(await play(server, 0), await play(server, 10_000)) for _ in range(PAIRS)]
    games = [game for pair in pairs for game in pair]
    before, late = (median(game[at].cpu_per_move / game[0].cpu_per_move for game in games) for at in (-2, -1))
    pool = median(cpu_per_move(large) / cpu_per_move(small) for small, large in pairs)
    print(f"The last round but one costs {before:.2f} times the first.")
    print(f"The last round costs {late:.2f} times the first, the large pool {pool:.2f} times; the target is {TARGET}.")
    return max(late, pool) <= TARGET


def main() -> bool:
    with ours.serving() as server:
        return servers.run(compare(server))
