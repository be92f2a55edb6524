# SPDX-License-Identifier: GPL-2.0-only
"""How a network's protocols differ, in runs of the same scheme and number."""

import pandas as pd

from adhoc_charging.protocols import name_protocol
from adhoc_charging.report.answers import Answer
from adhoc_charging.results.intervals import estimate

DIFFERENCES = {
    "delivery": ("delivery", "points"),
    "delay": ("median delay", "ms"),
    "bytes": ("bytes on the air", "for each packet"),
    "operator": ("the operator's balance", "thousand credits a run"),
}


def measure(runs: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "delivery": 100 * runs["useful_ratio"],
            "delay": runs["delay_p50_ms"].astype(float),
            "bytes": (runs["data_bytes_on_air"] + runs["other_bytes_on_air"]) / runs["sent"],
            "operator": runs["operator_balance"] / 1000,
        }
    )


def state_differences(first: pd.DataFrame, second: pd.DataFrame) -> str:
    clear, unclear = [], []
    for column, (name, unit) in DIFFERENCES.items():
        gap = estimate(first[column] - second[column])
        if gap.excludes_zero or (gap.runs == 1 and gap.mean):
            clear.append(f"{name} by {'+' * (gap.mean > 0)}{gap.format(1)} {unit}")
        elif gap.runs:
            unclear.append(name)
    parts = [f"changes {join(clear, 'and')}"] if clear else []
    return ", and ".join(
        parts + [f"shows no clear difference in {join(unclear, 'or')}"] * bool(unclear)
    )


def join(parts: list[str], word: str) -> str:
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def compare_protocols(one: Answer) -> list[str]:
    network, sentences = one.network, []
    for sibling in network.siblings:
        own, other = (name_protocol(n.conditions.protocol) for n in (network, sibling))
        shared = [key for key in network.signed if key in sibling.signed]
        if sibling.signs_nothing and not shared:
            continue  # The comparison of protocols has it.
        if not shared:
            sentences.append(f"At {network.title}, {other} and {own} have no scheme in common.")
            continue
        key = one.choice.key if one.choice and one.choice.key in shared else shared[0]
        first, second = (measure(n.signed[key].set_index("run")) for n in (sibling, network))
        differences = state_differences(first, second) or "has no run number in common"
        place = network.title + f" with {key[0]}" * bool(key[0])
        sentences.append(f"At {place}, {other} in place of {own} {differences}.")
    return sentences
