"""Which IP addresses may be connected to."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from htmlparse_spiders.errors import Code, PageError

Address = IPv4Address | IPv6Address

# `is_global` passes these, on some or all of the Python versions that we support.
_NOT_PUBLIC = tuple(
    map(
        ip_network,
        (
            "192.0.0.0/24",  # protocol assignments
            "192.88.99.0/24",  # 6to4 relays
            "168.63.129.16/32",  # a cloud's host agent, at an address that looks public
            "224.0.0.0/4",  # multicast
            "2001::/23",  # protocol assignments, Teredo among them
            "2002::/16",  # 6to4
            "3fff::/20",  # documentation
        ),
    )
)
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")


class AddressPolicy:
    """Public addresses, and those in the networks that the user allowed."""

    def __init__(self, allowed_networks: Iterable[str] = ()) -> None:
        self._allowed = list(map(ip_network, allowed_networks))

    def allows(self, text: str) -> bool:
        address = ip_address(text)
        if isinstance(address, IPv6Address) and address.ipv4_mapped:
            address = address.ipv4_mapped
        return any(address in network for network in self._allowed) or _is_public(address)

    def check(self, address: str) -> None:
        if not self.allows(address):
            raise refusal(address, address)


def refusal(host: str, address: str) -> PageError:
    subject = f"{host} is" if host == address else f"{host} resolves to {address},"
    return PageError(
        Code.BLOCKED_ADDRESS,
        f"{subject} a private or reserved address. To fetch from it, pass "
        f"--allow-network {ip_network(address.partition('%')[0])} or set HTMLPARSE_ALLOW_NETWORKS.",
    )


def _is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return _is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not any(address in network for network in _NOT_PUBLIC)
