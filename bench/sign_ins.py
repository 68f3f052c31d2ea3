"""100 people sign in at once, beside 200 readers and ten games. Every request must succeed."""

import asyncio
from collections import Counter
from urllib.parse import urlencode

from bench.load import servers, visitors, watching
from bench.load.watching import check

PEOPLE, READERS = 100, 200
MEMORY_TARGET = 150


async def sign_in(server: servers.Server, account: visitors.Account) -> int:
    form = urlencode({"login": account.name, "password": visitors.PASSWORD}).encode()
    return await visitors.ask(server, "POST", "/accounts/login/", visitors.FORM, form)


async def compare(server: servers.Server) -> bool:
    accounts = await visitors.accounts(server, PEOPLE)
    await visitors.read_pages(server, 8, accounts, until=asyncio.sleep(1))
    watcher = await watching.Watcher().start(server)
    signing_in = asyncio.gather(*(sign_in(server, account) for account in accounts))
    busy = await watcher.during(visitors.read_pages(server, READERS, accounts, until=signing_in))
    await watcher.stop()
    signed, pages = Counter(signing_in.result()), busy.result.statuses
    print(f"     {busy.result.seconds:.0f} s: {watcher.describe(busy)}")
    return all(
        [
            check(set(signed) == {302}, f"{signed[302]} of {PEOPLE} signed in."),
            check(set(pages) == {200}, f"{pages[200]} of {pages.total()} pages were served."),
            check(set(busy.health) == {200}, f"{busy.health[200]} of {busy.health.total()} health checks passed."),
            check(
                busy.growth <= MEMORY_TARGET, f"A process grew by {busy.growth:.0f} MB; the target is {MEMORY_TARGET}."
            ),
        ]
    )


def main() -> bool:
    return watching.on_each_database(compare)


if __name__ == "__main__":
    raise SystemExit(not main())
