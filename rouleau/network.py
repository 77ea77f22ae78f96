"""This machine's addresses, as the other devices of its network know them."""

from __future__ import annotations

import re
from ipaddress import IPv4Address

# Containers, virtual machines and VPNs, which a phone on the Wi-Fi does not reach.
_VIRTUAL = re.compile(
    r"^(br-|bridge|cni|docker|lx[cd]|podman|tailscale|u?tun|tap|vboxnet|veth|virbr|vmnet|wg|zt)"
    r"|virtual|vmware|vpn|wireguard|wintun",
    re.IGNORECASE,
)


def network_addresses() -> list[str]:
    """The IPv4 addresses of its interfaces, the likeliest to be the home network's first."""
    import ifaddr

    found = [
        (IPv4Address(one.ip), bool(_VIRTUAL.search(adapter.nice_name)))
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        if isinstance(one.ip, str)
    ]
    ranks = {
        str(address): (virtual, not address.is_private, address.packed[:2] != bytes([192, 168]))
        for address, virtual in found
        if not (address.is_loopback or address.is_link_local or address.is_unspecified)
    }
    return sorted(ranks, key=ranks.__getitem__)


def http_url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
