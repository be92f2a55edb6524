# SPDX-License-Identifier: GPL-2.0-only
"""The built-in charging protocols."""

from typing import NamedTuple


class Protocol(NamedTuple):
    title: str
    rewards: tuple[str, ...]
    """The settings to which all earnings are in proportion. The first is a relay's."""
    other_prices: tuple[str, ...]
    income: tuple[str, ...]
    """Of those, the ones that an operator takes for a byte, out of which it pays the relays."""
    payer: str


PROTOCOLS = {
    "scp": Protocol(
        "SCP",
        ("reward",),
        ("price_send", "price_receive"),
        ("price_send", "price_receive"),
        "Both ends, at fixed prices",
    ),
    "sprite": Protocol("Sprite", ("alpha", "beta"), ("gamma",), (), "The sender, for each relay"),
    "salem": Protocol(
        "Salem", ("reward",), ("price_send",), ("price_send",), "The sender, at a fixed price"
    ),
    "nuglets": Protocol("Nuglets", ("reward",), (), (), "The sender, before it sends"),
    "pay-per-forward": Protocol(
        "Pay-per-forward", ("reward",), ("reward_spread",), (), "Each node, to the next"
    ),
}
KEYED_HASHES = "keyed hashes"
"""Stands in figures for the scheme of a protocol that signs nothing."""
PRICES = {name: (*one.other_prices, *one.rewards) for name, one in PROTOCOLS.items()}
ALL_PRICES = {price for prices in PRICES.values() for price in prices}


def name_protocol(name: str) -> str:
    return PROTOCOLS[name].title if name in PROTOCOLS else "No charging" if name == "none" else name
