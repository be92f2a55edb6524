# SPDX-License-Identifier: GPL-2.0-only
"""Options and kinds of value that several commands share."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

RESULTS_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Number(click.FloatRange):
    """click's own range lets NaN through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


class Ratios(click.ParamType):  # type: ignore[type-arg]
    """Values of l, with commas."""

    name = "L[,L]"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return tuple(click.IntRange(1, 1000).convert(item, param, ctx) for item in value.split(","))


Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def combine(*options: Decorator) -> Decorator:
    """Several options as one decorator, in the order of the help."""
    return lambda command: functools.reduce(lambda c, option: option(c), reversed(options), command)


POSITIVE = Number(0, 1e12, min_open=True)

folder_argument = click.argument("folder", metavar="DIR", type=RESULTS_FOLDER)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    help="Runs or figures at a time.  [default: one per core]",
)
