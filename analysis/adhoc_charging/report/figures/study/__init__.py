# SPDX-License-Identifier: GPL-2.0-only
"""The figures that only the study's section of a report shows."""
