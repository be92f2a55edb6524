# SPDX-License-Identifier: GPL-2.0-only
"""Three more papers on the same cost model. Nothing about charging imports them."""
