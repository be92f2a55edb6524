# SPDX-License-Identifier: GPL-2.0-only
"""A folder's runs.csv and nodes.csv."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.files import defuse, format_csv
from adhoc_charging.outputs import OutputFolder
from adhoc_charging.results.measures import NO_CREDIT, find_distances
from adhoc_charging.results.runs import PATH, Runs, require_runs
from adhoc_charging.results.setups import show_value, spell_out_defaults
from adhoc_charging.results.store import read_result

ALWAYS_NAMED = ("protocol", "scheme", "sign_every", "radius", "relays", "run")
NODE_FIGURES = (
    *("relayed", "earned", "paid", "balance", "signs", "verifies", "cpu_ms", "relay_cpu_ms"),
    *("control_cpu_ms", "transmit_ms", "cpu_j", "battery_j", "empty_at_s"),
)


def list_nodes(
    runs: Runs, show: Callable[[object], object] = lambda value: value
) -> Iterator[list[object]]:
    """The headings, and a row for each node. Settings and texts pass through `show`.

    The results are read again one by one, as all their nodes would fill the memory.
    """
    frame = runs.frame if runs.frame.empty else spell_out_defaults(runs)
    names = [
        name
        for name in frame
        if name in runs.settings and (name in ALWAYS_NAMED or frame[name].nunique() > 1)
    ]
    own = ["node", "behaviour", "from_middle_m", *NODE_FIGURES, "refused_credit"]
    yield [*names, *own, "label", "present_s", "node_device", "receptions", "utility", "price"]
    values = frame[names].astype(object).where(frame[names].notna(), None).to_numpy().tolist()
    for path, settings in zip(frame.get(PATH, []), values, strict=True):
        nodes = read_result(path)["nodes"]
        shown = list(map(show, settings))
        for node, distance in zip(nodes, find_distances(nodes).round(1).tolist(), strict=True):
            yield [
                *shown,
                node["id"],
                show(node.get("behaviour", "honest")),
                distance if "start_position" in node else None,
                *map(node.get, NODE_FIGURES),
                node.get("refused", {}).get(NO_CREDIT, 0),
                show(node.get("label")),
                node.get("present_s"),
                show(node.get("device")),
                *map(node.get, ("receptions", "utility", "price")),
            ]


def format_nodes(runs: Runs) -> str:
    text = io.StringIO()
    rows = list_nodes(runs, lambda value: value if value is None else show_value(defuse(value)))
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def write_csv_files(folder: Path, runs: Runs) -> None:
    OutputFolder(folder).write("runs.csv", format_csv(runs.scalars))
    OutputFolder(folder).write("nodes.csv", format_nodes(runs))


@contextmanager
def csv_files_on_failure(folder: Path) -> Iterator[None]:
    """Bring them up to date if Ctrl-C or an error ends the block."""
    try:
        yield
    except BaseException:
        with suppress(UserError):  # A full disk or an empty folder must not hide the cause.
            write_csv_files(folder, require_runs(folder))
        raise
