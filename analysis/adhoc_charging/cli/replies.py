# SPDX-License-Identifier: GPL-2.0-only
"""What the commands that answer a question return, to be printed or handed to Python."""

import json
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import click

from adhoc_charging.toolchain.programs import Json, as_typed

RUNS_FAILED = 1


@dataclass(frozen=True)
class Reply:
    as_json: bool
    make_json: Callable[[], Json]
    make_text: Callable[[], str]
    failures: Mapping[Path, int] = field(default_factory=dict)
    """The runs that failed, by results folder."""

    def show(self) -> None:
        click.echo(json.dumps(self.make_json(), indent=2) if self.as_json else self.make_text())
        exit_if_runs_failed(self.failures)


def describe_failures(failures: Mapping[Path, int]) -> str:
    return "; ".join(f"{n} runs failed; see {out / 'failed'}" for out, n in failures.items() if n)


def exit_if_runs_failed(failures: Mapping[Path, int]) -> None:
    if message := describe_failures(failures):
        click.echo(f"error: {message}", err=True)
        sys.exit(RUNS_FAILED)


def spell_command() -> str:
    """The one that is running. Python's functions leave its words in the context."""
    return as_typed(click.get_current_context().obj or sys.argv[1:])
