# SPDX-License-Identifier: GPL-2.0-only
"""From a community's map, or a table of links, to a clean topology."""
