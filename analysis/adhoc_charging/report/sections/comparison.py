# SPDX-License-Identifier: GPL-2.0-only
"""The section that sets a folder's protocols side by side."""

from functools import partial

import pandas as pd

from adhoc_charging.columns import Table
from adhoc_charging.protocols import PROTOCOLS, name_protocol
from adhoc_charging.report.figures.protocols import COMPARED, plot_comparison
from adhoc_charging.report.sections.section import Section
from adhoc_charging.results.compare import label
from adhoc_charging.results.curves import METRICS, list_swept, summarize
from adhoc_charging.results.fleet import find_row
from adhoc_charging.results.intervals import estimate, find_range
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.setups import spell_out_settings

USUAL = ("none", "ecdsa-163")
"""Of several values, the comparison prefers these."""
TERMS = (
    "Each protocol pays relays for forwarding. SCP and Sprite have senders sign their packets, "
    "while the others need only keyed hashes. The overhead is the headers and signature that a "
    "packet carries on one hop."
)


def choose_network(runs: Runs) -> tuple[pd.DataFrame, str]:
    """The runs of the first setting under which most protocols ran, and what sets that apart."""
    frame = runs.drop_crypto_twins(spell_out_settings(runs))
    names = [name for name in list_swept(frame, runs.settings) if name != "protocol"]
    for name in names:
        # A setting that a protocol lacks goes with each value.
        parts = [
            frame[frame[name].isna() | (frame[name] == value)]
            for value in sorted(frame[name].dropna().unique(), key=lambda v: v not in USUAL)
        ]
        frame = max(parts, key=lambda part: part["protocol"].nunique(), default=frame)
    return frame, label(frame.bfill().iloc[0], names)


def list_notes(runs: Runs, frame: pd.DataFrame) -> list[str]:
    hashing = frame[(frame["protocol"] != "none") & (frame["signature_bytes"] == 0)]
    tables = runs.provenance.cost_tables
    lacking = [name for name, rows in tables.items() if not find_row(rows, "hmac-sha256")]
    return [
        f"The cost table {' and '.join(lacking)} has no row hmac-sha256, so keyed hashes take no "
        f"time there. That flatters {', '.join(map(name_protocol, hashing['protocol'].unique()))}."
    ] * bool(lacking and len(hashing))


def compare_protocols(runs: Runs) -> Section | None:
    """None unless one network ran under several charging protocols."""
    frame, network = choose_network(runs)
    if len(set(frame["protocol"]) - {"none"}) < 2 or frame.duplicated(["protocol", "run"]).any():
        return None
    if not frame["delivered"].any():
        return None
    metrics = [METRICS[name] for name in COMPARED if METRICS[name].column in frame]
    rows, sentences = [], []
    for name in sorted(set(frame["protocol"])):
        part = frame[frame["protocol"] == name]
        cells = [
            estimate(part[m.column].astype(float), find_range(m.column)).format(1, m.scale)
            for m in metrics
        ]
        paid = part.get("credits_paid", float("nan")) / part["delivered"].replace(0, float("nan"))
        payer = PROTOCOLS[name].payer if name in PROTOCOLS else "Nobody" if name == "none" else "–"
        money = [estimate(paid).format(0), estimate(part["operator_balance"]).format(1, 1e-3)]
        rows.append([name_protocol(name), str(len(part)), *cells, payer, *money])
        under = "Without charging" if name == "none" else f"Under {name_protocol(name)}"
        outcome = f"{cells[0]}% of packets arrive, in a median of {cells[1]} ms"
        sentences.append(f"{under}, {outcome if part['delivered'].any() else 'nothing arrives'}.")
    headings = ["Protocol", "Runs", *(metric.label for metric in metrics), "Who pays"]
    table = Table(
        "The protocols side by side",
        f"Means over runs{f' at {network}' * bool(network)}, with 95% intervals.",
        [*headings, "Paid per delivered packet (credits)", "Operator's balance (1000 credits)"],
        rows,
    )
    panels = [summarize(runs, frame, "protocol", metric, []) for metric in metrics]
    return Section(
        "How do the protocols compare?",
        TERMS,
        {"comparison": partial(plot_comparison, panels), "comparison-figures": table},
        [f"At {network}:"] * bool(network) + sentences,
        list_notes(runs, frame),
    )
