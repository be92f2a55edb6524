# SPDX-License-Identifier: GPL-2.0-only
"""The one lenient reader: every file of a user becomes a clean one, which C++ reads."""
