# SPDX-License-Identifier: GPL-2.0-only
"""The sweep of secure network coding over hops and modulus size, as in its paper's Fig. 6."""

import itertools
from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.ticker import NullLocator

from adhoc_charging.errors import UserError
from adhoc_charging.importers.arguments import prepare_single_run
from adhoc_charging.report.figures.style import (
    MARKERS,
    OTHER_COLOURS,
    Plot,
    count_runs,
    make_panels,
    stamp,
)
from adhoc_charging.results.intervals import estimate
from adhoc_charging.sweeping.jobs import Job
from adhoc_charging.sweeping.runner import Means, run_for_results

SCHEMES = {"plain": "Plain", "nhash": "NHash", "nsig": "NSig", "bfkw": "BFKW (modelled)"}
BLOCKS = (8, 16)
HOPS = (1, 2, 3, 4, 5, 6)
MODULI = (64, 128, 256, 512)
APART = ("--generations=5", "--pause=1")
"""Over many hops a steady stream fills the channel, so its delay grows with its length."""
DELAYS = "delay_ms_by_generation"
SWEPT = ("scheme", "blocks", "hops", "modulus")


def sweep_coding(runs: int, options: Sequence[str], means: Means) -> pd.DataFrame:
    """One row for each run: every number of hops at 512 bits, and every modulus at six hops."""
    for name in (*SWEPT, "run", "json", "schema", "measure", "polluter"):
        if any(option.partition("=")[0] == f"--{name}" for option in options):
            raise UserError(f"--{name} is not for this sweep; the example charging-coding takes it")
    options = prepare_single_run(options)
    by_hops = itertools.product(SCHEMES, BLOCKS, HOPS, MODULI[-1:])
    by_modulus = itertools.product(("nhash", "nsig"), BLOCKS, HOPS[-1:], MODULI[:-1])
    jobs = [
        Job(
            "coding",
            (
                *APART,
                *options,
                *(f"--{name}={value}" for name, value in zip(SWEPT, case, strict=True)),
            ),
            run,
        )
        for case in (*by_hops, *by_modulus)
        for run in range(1, runs + 1)
    ]
    rows = {
        index: result["config"]
        | {name: result[name] for name in ("decoded", "mean_delay_ms", DELAYS)}
        for index, result in run_for_results(jobs, means)
    }
    return pd.DataFrame([row for _, row in sorted(rows.items())])


def find_excess(delays: Mapping[str, float], plain: Mapping[str, float]) -> float:
    """The mean difference over the generations that both runs decoded."""
    return estimate(delays[number] - plain[number] for number in delays if number in plain).mean


def summarize(runs: pd.DataFrame) -> pd.DataFrame:
    """Means over runs, and the same for each run's excess over plain coding with its number."""
    plain = runs[runs["scheme"] == "plain"][["blocks", "hops", "run", DELAYS]]
    paired = runs.merge(plain, on=["blocks", "hops", "run"], suffixes=("", "_plain"))
    keys = ["scheme", "blocks", "hops", "modulus"]
    rows = []
    for case, group in paired.groupby(keys, sort=False):
        delays = group["mean_delay_ms"].astype(float)
        excess = estimate(map(find_excess, group[DELAYS], group[f"{DELAYS}_plain"]))
        rows.append(
            (
                *case,
                *estimate(delays)[:3],
                excess.mean,
                excess.ci95,
                group["decoded"].sum() / group["generations"].sum(),
            )
        )
    return pd.DataFrame(
        rows,
        columns=[*keys, "delay_ms", "ci95", "runs", "over_plain_ms", "over_plain_ci95", "decoded"],
    )


def plot_coding(runs: pd.DataFrame) -> Plot:
    data = summarize(runs)
    figure, panels = make_panels(3 * len(BLOCKS), 3, 2.1)
    colours = dict(zip(SCHEMES, ["#000000", *OTHER_COLOURS], strict=False))
    for row, blocks in enumerate(BLOCKS):
        whole, by_hops, by_modulus = panels[3 * row : 3 * row + 3]
        for index, (scheme, name) in enumerate(SCHEMES.items()):
            own = data[(data["scheme"] == scheme) & (data["blocks"] == blocks)]
            hops, moduli = (
                own[own["modulus"] == MODULI[-1]],
                own[own["hops"] == HOPS[-1]].sort_values("modulus"),
            )
            lines = [(whole, hops["hops"] + 0.08 * (index - 1.5), hops["delay_ms"], hops["ci95"])]
            if scheme != "plain":
                lines.append(
                    (
                        by_hops,
                        hops["hops"] + 0.08 * (index - 2),
                        hops["over_plain_ms"],
                        hops["over_plain_ci95"],
                    )
                )
                lines.append(
                    (
                        by_modulus,
                        moduli["modulus"] * 1.06 ** (index - 2),
                        moduli["over_plain_ms"],
                        moduli["over_plain_ci95"],
                    )
                )
            for panel, x, y, spread in lines:
                panel.errorbar(
                    x,
                    y,
                    spread,
                    color=colours[scheme],
                    marker=MARKERS[index],
                    markersize=3.5,
                    linewidth=0.9,
                    label=name,
                )
        whole.set(
            xlabel="Hops",
            ylabel="Download delay (ms)",
            title=f"{blocks} blocks, 512 bits",
            xticks=HOPS,
        )
        by_hops.set(
            xlabel="Hops",
            ylabel="Over plain coding (ms)",
            title=f"{blocks} blocks, 512 bits",
            xticks=HOPS,
        )
        by_modulus.set(
            xlabel="Modulus (bits)",
            ylabel="Over plain coding (ms)",
            title=f"{blocks} blocks, 6 hops",
            xscale="log",
        )
        by_modulus.set_xticks(MODULI, list(map(str, MODULI)))
        by_modulus.xaxis.set_minor_locator(NullLocator())
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, fontsize=8
    )
    first = runs.iloc[0]
    times = f"{first['device']}" + (
        "" if first["slowdown"] == 1 else f" times {first['slowdown']:g}"
    )
    stamp(
        figure,
        f"{times}; {first['radio']}; {first['generations']} generations a run, "
        f"{first['pause']:g} s apart; "
        f"{count_runs(list(data['runs']))}",
    )
    return Plot("Secure network coding", "", figure, data)
