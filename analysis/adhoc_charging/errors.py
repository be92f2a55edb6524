# SPDX-License-Identifier: GPL-2.0-only
"""The one kind of error that users are meant to see."""


class UserError(Exception):
    """A mistake in what the user asked for; the message names the cause."""
