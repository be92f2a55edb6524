# SPDX-License-Identifier: GPL-2.0-only
"""Planning runs, and running them on this machine or on a cluster."""
