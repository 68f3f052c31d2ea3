"""CPU a move in a game's last round against its first, and with a pool of 10,000 cards against the starter deck's."""

from bench.load import ours, servers

ROOMS, ROUNDS = 50, 12
TARGET = 1.5


async def play(server: servers.Server, cards: int) -> list[servers.Result]:
    tables = await ours.tables(server, ROOMS, cards=cards)
    rounds = [await servers.measure(server, tables, to_round=number + 1) for number in range(1, ROUNDS + 1)]
    await servers.gather_limited(table.close() for table in tables)
    return rounds


async def compare(server: servers.Server) -> bool:
    await servers.measure(server, warming := await ours.tables(server, 10), to_round=4)
    await servers.gather_limited(table.close() for table in warming)
    small, large = await play(server, 0), await play(server, 10_000)
    print(f"first round {small[0]}\nlast round  {small[-1]}")
    costs = [1e6 * sum(r.cpu for r in game) / sum(r.tally.moves for r in game) for game in (small, large)]
    print(f"whole games: {costs[0]:.0f} µs a move with the starter deck, {costs[1]:.0f} µs with 10,000 cards")
    late, pool = small[-1].cpu_per_move / small[0].cpu_per_move, costs[1] / costs[0]
    print(f"The last round costs {late:.2f} times the first, the large pool {pool:.2f} times; the target is {TARGET}.")
    return max(late, pool) <= TARGET


def main() -> bool:
    with ours.serving() as server:
        return servers.run(compare(server))
