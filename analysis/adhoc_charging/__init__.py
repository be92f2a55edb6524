# SPDX-License-Identifier: GPL-2.0-only
"""Sweeps, equations and reports for the ns-3 module adhoc-charging."""

from adhoc_charging.errors import UserError

TYPE_CHECKING = False  # Importing typing for this would take a tenth of ./run's start.
if TYPE_CHECKING:
    from adhoc_charging.api import compare, load, load_nodes, plot, prices, recommend, run, sweep

__all__ = [
    "UserError",
    "compare",
    "load",
    "load_nodes",
    "plot",
    "prices",
    "recommend",
    "run",
    "sweep",
]


def __getattr__(name: str) -> object:
    """The functions are imported on first use, so that a command does not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from adhoc_charging import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*__all__, *globals()]
