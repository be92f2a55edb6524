# SPDX-License-Identifier: GPL-2.0-only
"""The measurements behind the manual's chapter on validation and speed."""
