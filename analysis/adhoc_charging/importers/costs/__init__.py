# SPDX-License-Identifier: GPL-2.0-only
"""Cost tables, from spreadsheets and from other tools' benchmarks."""
