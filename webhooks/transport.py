"""The request to a webhook's receiver. Only a worker imports this."""

import asyncio
from typing import NamedTuple

import httpx

from accounts import outgoing

TIMEOUT_SECONDS = 10


class Answer(NamedTuple):
    status: int
    retry_after: int  # in seconds, and 0 if the receiver named none


def post(url: str, body: bytes, headers: dict[str, str]) -> Answer:
    """Post JSON, or raise `TimeoutError` or `ConnectionError`. It follows no redirect, and reads no answer's body."""
    try:
        # The library's own timeouts are for each read, so a receiver that sent a byte at a time would never meet them.
        return asyncio.run(asyncio.wait_for(request(url, body, headers), TIMEOUT_SECONDS))
    except (httpx.HTTPError, httpx.InvalidURL):
        raise ConnectionError from None  # the error's own text may quote the address


async def request(url: str, body: bytes, headers: dict[str, str]) -> Answer:
    headers = headers | {"Content-Type": "application/json", "User-Agent": "Parlour"}
    async with (
        httpx.AsyncClient(timeout=None, follow_redirects=False, trust_env=outgoing.may_use_proxy(url)) as client,
        client.stream("POST", url, content=body, headers=headers) as response,
    ):
        wait = response.headers.get("Retry-After", "")
        return Answer(response.status_code, int(wait[:9]) if wait.isdecimal() else 0)
