# SPDX-License-Identifier: GPL-2.0-only
"""The CPU time of signatures: the study's equations for a route, and those of floods."""

from adhoc_charging.costs import Cost

__all__ = [
    "Cost",
    "break_even_reached",
    "break_even_receivers",
    "break_even_relays",
    "discovery_operations",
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


def break_even_receivers(a: Cost, b: Cost) -> float | None:
    """How many nodes must verify one broadcast for two schemes to cost the same.

    None if one always wins. Above it, the faster verifier does.
    """
    relays = break_even_relays(a, b)
    return None if relays is None else relays + 1


def discovery_operations(
    reached: float, relays: float, neighbours: float | None = None
) -> tuple[float, float]:
    """The signings and verifications of all nodes, for one request and its one reply.

    The request reaches so many nodes besides its originator. Only the originators sign, unless
    `neighbours` is given: then every hop does, and so many nodes hear the request first-hand.
    """
    handlers = reached + relays + 1
    return (2, handlers) if neighbours is None else (handlers, 2 * handlers - neighbours - 1)


def break_even_reached(
    a: Cost, b: Cost, relays: float, neighbours: float | None = None
) -> float | None:
    """How many nodes a request must reach for two schemes to cost the same in a discovery.

    The arguments are those of discovery_operations. None if one scheme always wins.
    """

    def find_lead(reached: float) -> float:
        signs, verifications = discovery_operations(reached, relays, neighbours)
        return signs * (b.sign_ms - a.sign_ms) + verifications * (b.verify_ms - a.verify_ms)

    slope = find_lead(1) - find_lead(0)
    reached = -find_lead(0) / slope if slope else -1
    # A request reaches at least its route, and the originator's neighbours.
    return reached if reached >= relays + (neighbours or 1) else None
