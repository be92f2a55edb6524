# SPDX-License-Identifier: GPL-2.0-only
"""Results folders: filling them, reading them as data frames, and paired statistics."""
