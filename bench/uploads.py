"""Large posts, one at a time and at once, and uploads that stall: what each is told, and how far memory grows."""

import asyncio
from collections import Counter

from bench.load import servers, visitors, watching
from bench.load.watching import check

SIZE = 16_000_000
MEMORY_TARGET = 150
# Each of these is read whole, and then refused with 400 for what it holds, so that the time goes on the body.
PACK = b'{"title": "' + b"x" * SIZE + b'"}'
FILE = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n' + bytes(SIZE) + b"\r\n--b--\r\n"


async def in_turn(requests) -> list[int]:
    return [await request for request in requests]


async def at_once(requests) -> list[int]:
    return await asyncio.gather(*requests)


async def compare(server: servers.Server) -> bool:
    accounts = await visitors.accounts(server, 40)
    watcher = await watching.Watcher().start(server)

    def stranger(path: str):
        return visitors.ask(server, "POST", path, visitors.FORM, PACK)

    def author(account: visitors.Account, body: bytes, **more):
        kind = "multipart/form-data; boundary=b" if body is FILE else "application/json"
        headers = {"Authorization": f"Bearer {account.token}", "Content-Type": kind} | more
        return visitors.ask(server, "POST", "/api/v1/decks/", headers, body)

    def stalling(account: visitors.Account):
        return author(account, PACK[: SIZE // 2], **{"Content-Length": SIZE})

    loads = {
        "30 to /language/, in turn": (in_turn, (stranger("/language/") for _ in range(30)), {413}),
        "40 to /language/, at once": (at_once, (stranger("/language/") for _ in range(40)), {413}),
        "40 imports with no account, at once": (at_once, (stranger("/decks/import/") for _ in range(40)), {403}),
        "10 packs with a token, in turn": (in_turn, (author(each, PACK) for each in accounts[:10]), {400}),
        "40 files with a token, at once": (at_once, (author(each, FILE) for each in accounts), {400, 503}),
        "40 that stall halfway": (at_once, map(stalling, accounts), {408, 503}),
    }
    passed = True
    for name, (manner, requests, expected) in loads.items():
        busy = await watcher.during(manner(requests))
        statuses = Counter(busy.result)
        met = min(expected) in statuses and set(statuses) <= expected and set(busy.health) == {200}
        figures = f"{dict(statuses)}; grew {busy.growth:.0f} MB, {busy.growth / MEMORY_TARGET:.2f} of the target"
        passed &= check(met and busy.growth <= MEMORY_TARGET, f"{name}: {figures}\n       {watcher.describe(busy)}")
    await watcher.stop()
    return passed


def main() -> bool:
    return watching.on_each_database(compare)


if __name__ == "__main__":
    raise SystemExit(not main())
