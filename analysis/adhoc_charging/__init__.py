# SPDX-License-Identifier: GPL-2.0-only
"""Sweeps, equations and reports for the ns-3 module adhoc-charging."""
