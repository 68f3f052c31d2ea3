"""Checking an address that somebody else gives for the server to post to, against an operator's list of hosts."""

import re
from collections.abc import Collection

LOOPBACK = ("localhost", "127.0.0.1")
# Stricter than any URL parser, so that none can find another host in it: no user name, backslash or space.
ADDRESS = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9-]+(?:\.[a-z0-9-]+)*)(?P<port>:\d{1,5})?/[\w.~:/?=&%+!$*,;-]*", re.ASCII
)


def is_listed(address: str, hosts: Collection[str]) -> bool:
    """Whether the address is on one of these hosts, with the port that is named there. Only loopback may lack TLS."""
    if not (parts := ADDRESS.fullmatch(address)):
        return False
    return parts["host"] + (parts["port"] or "") in hosts and (parts["scheme"] == "https" or parts["host"] in LOOPBACK)


def host_of(address: str) -> str:
    """Return the host, for a message or a log. The rest of the address is a secret."""
    return parts["host"] if (parts := ADDRESS.fullmatch(address)) else ""


def may_use_proxy(address: str) -> bool:
    """Whether the environment's proxy applies. A proxy's loopback is not ours."""
    return host_of(address) not in LOOPBACK
