# SPDX-License-Identifier: GPL-2.0-only
"""The functions for notebooks. They import pandas and matplotlib only when they are called."""

import warnings
from collections.abc import Iterable, Mapping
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
    from matplotlib.figure import Figure

Value = str | float | bool | Path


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


def plot(
    folder: str | Path,
    name: str = "recommendation",
    *,
    x: str | None = None,
    y: str | None = None,
    by: str | Iterable[str] = (),
    where: Mapping[str, Value] | None = None,
    out: str | Path | None = None,
) -> "Figure":
    """The metric `y` against the option `x`, as the command plot draws it.

    Without those two, a figure of the folder's report by the name of its file, such as
    "route-lengths". `out` saves the first kind as the command does.
    """
    from adhoc_charging.report.contents import list_figures
    from adhoc_charging.report.figures import curves
    from adhoc_charging.report.figures.style import styled
    from adhoc_charging.results.curves import find_curves
    from adhoc_charging.results.runs import load_runs, require_runs

    if x and y and name == "recommendation":
        runs = require_runs(Path(folder))
        if out:
            claim_file(Path(out), runs.provenance.names)
        lines = [by] if isinstance(by, str) else list(by)
        found = find_curves(runs, x, y, lines, where or {})
        if out:
            curves.save_curves(found, Path(out))
        with styled():
            return curves.plot_curves(found).figure
    if x or y or by or where or out:
        raise UserError("plot takes either a figure's name, or x and y with by, where and out")
    figures = list_figures(Path(folder), load_runs(Path(folder)))
    if name not in figures:
        names = sorted(figures, key=lambda stem: stem != "recommendation")
        raise UserError(f"{folder} has no figure '{name}'; choose from {', '.join(names)}")
    with styled():
        return figures[name]().figure
