# SPDX-License-Identifier: GPL-2.0-only
"""Set-up and benchmarks of a checkout; not part of the installed package."""
