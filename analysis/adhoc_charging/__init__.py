# SPDX-License-Identifier: GPL-2.0-only
"""Sweeps, equations and reports for the ns-3 module adhoc-charging."""

from adhoc_charging.api import load, plot, run, sweep
from adhoc_charging.errors import UserError

__all__ = ["UserError", "load", "plot", "run", "sweep"]
