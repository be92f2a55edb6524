# SPDX-License-Identifier: GPL-2.0-only
"""The report: figures, tables and the page that holds them."""
