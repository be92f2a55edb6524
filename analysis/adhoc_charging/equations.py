# SPDX-License-Identifier: GPL-2.0-only
"""The study's equations for the CPU time of one signed packet."""

from adhoc_charging.costs import Cost


def network_cpu_ms(cost: Cost, relays: float) -> float:
    """The time that all nodes of a route spend together: one signing and n + 1 verifications."""
    return cost.sign_ms + (relays + 1) * cost.verify_ms


def node_cpu_ms(cost: Cost, relays: float) -> float:
    """Eq. 3: that time, shared among the route's n + 2 nodes."""
    return network_cpu_ms(cost, relays) / (relays + 2)


def break_even_relays(a: Cost, b: Cost) -> float | None:
    """The number of relays at which two schemes cost the same, or None if one always wins."""
    if a.verify_ms == b.verify_ms:
        return None
    relays = (b.sign_ms - a.sign_ms) / (a.verify_ms - b.verify_ms) - 1
    return relays if relays >= 0 else None
