# SPDX-License-Identifier: GPL-2.0-only
"""Deciding which signature scheme suits a network."""
