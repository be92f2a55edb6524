# SPDX-License-Identifier: GPL-2.0-only
"""The command line. Commands import pandas and matplotlib only if they need them."""

import atexit
import gc
import os
import signal
import sys

import click

from adhoc_charging.cli import (
    converting,
    devices,
    drawing,
    papers,
    pricing,
    questions,
    recommending,
    simulating,
)
from adhoc_charging.cli.repeats import WarningGroup
from adhoc_charging.cli.replies import Reply
from adhoc_charging.errors import UserError
from adhoc_charging.toolchain import programs

INTERRUPTED = 130


@click.group(
    cls=WarningGroup,
    commands=[
        *simulating.COMMANDS,
        recommending.recommend,
        *drawing.COMMANDS,
        *questions.COMMANDS,
        pricing.prices,
        *devices.COMMANDS,
        converting.convert,
        papers.papers,
    ],
)
@click.version_option(package_name="adhoc-charging")
def commands() -> None:
    """Simulate ad hoc networks whose relays are paid, and find the signature that suits them."""


def spare_the_processor() -> None:
    """Otherwise nearly half of a short command goes on idle threads and needless collections."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000, 5, 5)
    atexit.register(gc.freeze)


def main() -> None:
    spare_the_processor()
    for ending in (signal.SIGTERM, signal.SIGHUP):  # So that running children are ended.
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)
    try:
        reply = commands.main(prog_name=programs.as_typed([]), standalone_mode=False)
        if isinstance(reply, Reply):
            reply.show()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except (click.ClickException, UserError) as error:
        click.echo(f"error: {describe(error)}", err=True)
        sys.exit(programs.USER_MISTAKE)
    except Exception as error:
        if follows_interrupt(error):
            click.echo("interrupted; finished runs are kept", err=True)
            sys.exit(INTERRUPTED)
        if isinstance(error, OSError) and error.filename:  # Even asking if a file exists may fail.
            click.echo(f"error: cannot use {error.filename}: {error.strerror}", err=True)
            sys.exit(programs.USER_MISTAKE)
        raise


def follows_interrupt(error: BaseException) -> bool:
    """A library that is interrupted halfway may fail as it cleans up, as tqdm does."""
    if isinstance(error, KeyboardInterrupt | click.Abort):
        return True
    return error.__context__ is not None and follows_interrupt(error.__context__)


def describe(error: click.ClickException | UserError) -> str:
    """One line, with the valid choices where click leaves them out."""
    if isinstance(error, UserError):
        return str(error)
    message = " ".join(error.format_message().split())
    context = error.ctx if isinstance(error, click.UsageError) else None
    if context and isinstance(error, click.NoSuchOption):
        names = [
            name
            for option in context.command.get_params(context)
            for name in option.opts
            if name.startswith("--")
        ]
        return f"{message} Choose from {', '.join(names)}."
    if context and isinstance(context.command, click.Group):
        return f"{message} Choose from {', '.join(context.command.list_commands(context))}."
    return message
