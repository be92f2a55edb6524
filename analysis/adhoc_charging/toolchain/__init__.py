# SPDX-License-Identifier: GPL-2.0-only
"""Finding ns-3, building the module, and calling its programs."""
