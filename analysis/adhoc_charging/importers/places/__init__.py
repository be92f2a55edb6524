# SPDX-License-Identifier: GPL-2.0-only
"""Layouts and traces, from spreadsheets and from other tools."""
