"""This computer's addresses on the local network, and a QR code for the terminal."""

import io
import re
import sys
from ipaddress import IPv4Address

import ifaddr
import segno

# Containers, virtual machines and VPNs have addresses that a phone on the Wi-Fi cannot reach.
# Linux and macOS name an adapter by its driver, and Windows by its product.
VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|bridge\d|veth|virbr|vbox|vmnet|vmenet|vnic|lx[cd]br|podman|cni|u?tun|tap|wg|ppp|ipsec|zt)"
    r"|virtual|vmware|hyper-v|parallels|wireguard|wintun|vpn|tunnel|tailscale|zerotier|anyconnect",
    re.IGNORECASE,
)


def addresses() -> list[str]:
    """The interfaces' IPv4 addresses, those that phones are likeliest to reach first. No packet is sent."""
    ranks = {}
    for adapter in ifaddr.get_adapters():
        for found in adapter.ips:
            if isinstance(found.ip, str) and not (address := IPv4Address(found.ip)).is_loopback:
                virtual = bool(VIRTUAL_ADAPTER.search(adapter.nice_name))
                ranks[found.ip] = (address.is_link_local, virtual, not address.is_private)
    return sorted(ranks, key=ranks.__getitem__)


def qr_code(url: str) -> str:
    drawing = io.StringIO()
    blocks = sys.stdout.encoding.lower().startswith("utf")
    segno.make_qr(url).terminal(drawing, compact=blocks, border=2)
    # The blocks are the code's light parts, so they must be light whatever the terminal's theme.
    line = "\x1b[97;40m{}\x1b[0m" if sys.stdout.isatty() else "{}"
    return "\n".join(map(line.format, drawing.getvalue().splitlines()))
