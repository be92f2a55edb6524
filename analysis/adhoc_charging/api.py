# SPDX-License-Identifier: GPL-2.0-only
"""The functions for notebooks. They import pandas and matplotlib only when they are called."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from adhoc_charging.errors import UserError
from adhoc_charging.importers.arguments import prepare_single_run
from adhoc_charging.outputs import claim_file
from adhoc_charging.sweeping import plan
from adhoc_charging.sweeping.grid import make_grid
from adhoc_charging.sweeping.runner import Means, count_cores
from adhoc_charging.toolchain import programs
from adhoc_charging.toolchain.schema import read_schema

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Value = str | float | bool | Path
FLAGS = ("simulate", "confirm", "exempt-acks", "dry-run")
"""The commands' options that take no value."""


def run(scenario: str = "manet", **options: Value | Iterable[Value]) -> dict[str, Any]:
    """Simulate `line` or `manet` once, and return the result.

    Options are those of the command line with underscores, as in `sign_every=2`. Only `cheat`
    may be a list.
    """
    programs.require_scenario(scenario)
    grid = make_grid(options)
    for name, values in grid.items():
        if len(values) > 1 and name not in read_schema(scenario).separators:
            raise UserError(f"one run takes one value of {name}; sweep takes a list")
    arguments = [f"--{name}={value}" for name, values in grid.items() for value in values]
    return programs.ask(scenario, [*prepare_single_run(arguments), "--json"])


def sweep(
    out: str | Path,
    runs: int,
    *,
    scenario: str = "manet",
    program: str | Path | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    **options: Value | Iterable[Value],
) -> "pd.DataFrame":
    """Run what the folder `out` lacks of every combination, for run numbers 1 to `runs`.

    Any option may be a list. Returns all runs in the folder, and warns if some have failed.
    """
    from adhoc_charging.results import sweeps

    grid = make_grid(options)
    means = Means(jobs or count_cores(), timeout, scheduler)
    settings = plan.plan_sweep(Path(program) if program else scenario, grid, runs, means.jobs)
    outcome = sweeps.sweep(
        settings, Path(out), means, plan.as_command(scenario, program, grid, runs, out)
    )
    if outcome.failures:
        warnings.warn(f"{outcome.failures} runs failed; see {Path(out) / 'failed'}", stacklevel=2)
    return outcome.runs.scalars


def load(folder: str | Path) -> "pd.DataFrame":
    """The runs in a results folder, with the columns of its runs.csv."""
    from adhoc_charging.results.runs import require_runs

    return require_runs(Path(folder)).scalars


def load_nodes(folder: str | Path) -> "pd.DataFrame":
    """Each node of each run in a results folder, with the columns of its nodes.csv."""
    import pandas as pd

    from adhoc_charging.results.csv_files import list_nodes
    from adhoc_charging.results.runs import require_runs

    headings, *rows = list_nodes(require_runs(Path(folder)))
    return pd.DataFrame(rows, columns=headings)


def ask_command(
    name: str, key: str, arguments: Sequence[str | Path | None], options: Mapping[str, object]
) -> "pd.DataFrame":
    """The list under `key` in the command's JSON. A nested key is joined by an underscore."""
    import click
    import pandas as pd

    from adhoc_charging import cli
    from adhoc_charging.cli.replies import describe_failures

    grid = make_grid({option: value for option, value in options.items() if value is not None})
    flags = [flag for flag in FLAGS if grid.get(flag) in (["true"], ["false"])]
    words = [name, *(f"--{flag}" for flag in flags if grid.pop(flag) == ["true"])]
    words += [f"--{option}={','.join(values)}" for option, values in grid.items()]
    words += [str(argument) for argument in arguments if argument is not None]
    try:
        with cli.commands.make_context("adhoc-charging", list(words), obj=words) as context:
            reply = cli.commands.invoke(context)
    except click.ClickException as error:
        raise UserError(cli.describe(error)) from error
    if reply and (message := describe_failures(reply.failures)):
        warnings.warn(message, stacklevel=3)
    return pd.json_normalize(reply.make_json()[key] if reply else [], sep="_")


def recommend(
    folder: str | Path | None = None, **options: Value | Iterable[Value]
) -> "pd.DataFrame":
    """As the command does, for a folder, for `relays`, or with `simulate=True` and `out`.

    There is a row for each network, with columns such as `choice_scheme` and `basis`.
    """
    return ask_command("recommend", "networks", [folder], options)


def compare(folder: str | Path, a: str, b: str, metric: str) -> "pd.DataFrame":
    """The setting `a` minus the setting `b`, with a row for each combination of the others."""
    return ask_command("compare", "differences", [folder, a, b], {"metric": metric})


def prices(folder: str | Path | None = None, **options: Value | Iterable[Value]) -> "pd.DataFrame":
    """As the command does, for a folder, or with `simulate=True` and `out`.

    There is a row for each setting, with columns such as `break_even_reward_mean`.
    """
    return ask_command("prices", "settings", [folder], options)


def plot(
    folder: str | Path,
    name: str = "recommendation",
    *,
    x: str | None = None,
    y: str | None = None,
    by: str | Iterable[str] = (),
    where: Mapping[str, Value] | None = None,
    out: str | Path | None = None,
    ax: "Axes | None" = None,
) -> "Figure":
    """The metric `y` against the option `x`, as the command plot draws it.

    Without those two, a figure of the folder's report by the name of its file, such as
    "route-lengths". `out` saves the first kind as the command does, and `ax` takes its lines.
    """
    from matplotlib.axes import Axes

    from adhoc_charging.report.contents import list_figures
    from adhoc_charging.report.figures import curves
    from adhoc_charging.report.figures.style import styled
    from adhoc_charging.results.curves import find_curves
    from adhoc_charging.results.runs import load_runs, require_runs

    if ax is not None and not isinstance(ax, Axes):
        raise UserError(f"ax must be one of Matplotlib's Axes, not a {type(ax).__name__}")
    if x and y and name == "recommendation":
        runs = require_runs(Path(folder))
        if out:
            claim_file(Path(out), runs.provenance.names)
        lines = [by] if isinstance(by, str) else list(by)
        found = find_curves(runs, x, y, lines, where or {})
        if out:
            curves.save_curves(found, Path(out))
        if ax:
            curves.draw_into(found, ax)
            return ax.figure.figure
        with styled():
            return curves.plot_curves(found).figure
    if x or y or by or where or out or ax:
        raise UserError("plot takes either a figure's name, or x and y with by, where, out and ax")
    figures = list_figures(Path(folder), load_runs(Path(folder)))
    if name not in figures:
        names = sorted(figures, key=lambda stem: stem != "recommendation")
        raise UserError(f"{folder} has no figure '{name}'; choose from {', '.join(names)}")
    with styled():
        return figures[name]().figure
