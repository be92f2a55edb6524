# SPDX-License-Identifier: GPL-2.0-only
"""The study's equations for the CPU time of signatures, on a route with n relays."""

from adhoc_charging.costs import Cost

__all__ = [
    "Cost",
    "break_even_relays",
    "expected_cpu_ms",
    "network_cpu_ms",
    "node_cpu_ms",
    "role_probability",
]


def expected_cpu_ms(cost: Cost, sender: float, relay: float, destination: float) -> float:
    """Eq. 1: a node's time for a packet, given how likely it is to have each role.

    `relay` is the probability of being any one of the relays: the sum over all of them.
    """
    return sender * cost.sign_ms + (relay + destination) * cost.verify_ms


def role_probability(relays: float) -> float:
    """Eq. 2: how likely a node of the route is to be at any one place on it."""
    return 1 / (relays + 2)


def network_cpu_ms(cost: Cost, relays: float, sign_every: int = 1) -> float:
    """The time of all nodes together for a packet: one signing and n + 1 verifications, over l."""
    return (cost.sign_ms + (relays + 1) * cost.verify_ms) / sign_every


def node_cpu_ms(cost: Cost, relays: float, sign_every: int = 1) -> float:
    """Eq. 3: that time, shared among the route's nodes."""
    return network_cpu_ms(cost, relays, sign_every) * role_probability(relays)


def break_even_relays(a: Cost, b: Cost, sign_every: tuple[int, int] = (1, 1)) -> float | None:
    """The number of relays at which two schemes cost the same, or None if one always wins.

    Each scheme may have its own l. With the same for both, it makes no difference.
    """
    a, b = a.per_packet(sign_every[0]), b.per_packet(sign_every[1])
    if a.verify_ms == b.verify_ms:
        return None
    relays = (b.sign_ms - a.sign_ms) / (a.verify_ms - b.verify_ms) - 1
    return relays if relays >= 0 else None
