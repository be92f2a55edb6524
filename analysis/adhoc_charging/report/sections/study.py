# SPDX-License-Identifier: GPL-2.0-only
"""What the study shows without simulating, and the fixed experiments."""

from functools import partial
from pathlib import Path

import pandas as pd

from adhoc_charging import key_sizes, membership
from adhoc_charging.columns import Table
from adhoc_charging.errors import UserError
from adhoc_charging.key_sizes import LEVELS, STUDY_CERTIFICATE_BYTES
from adhoc_charging.report.figures.study.experiments import (
    name_ratio,
    plot_cheats,
    plot_demonstrator,
    plot_newcomer,
    plot_selfish,
    plot_signing,
)
from adhoc_charging.report.figures.study.lengths import plot_lengths
from adhoc_charging.report.figures.style import (
    Item,
)
from adhoc_charging.report.sections.section import Section
from adhoc_charging.results.experiments import load_experiments
from adhoc_charging.toolchain.programs import Json


def tabulate_newcomer() -> Table:
    sizes = STUDY_CERTIFICATE_BYTES
    rows = [
        list(
            map(
                str,
                [
                    rings,
                    membership.count_members(rings),
                    broadcasts,
                    membership.pairwise_key_bytes(rings),
                    *(membership.certificate_flood_bytes(rings, size) for size in sizes.values()),
                ],
            )
        )
        for rings, broadcasts in membership.FLOOD_BROADCASTS.items()
    ]
    crossings = " and from ".join(
        f"{membership.break_even_members(size)} members for {scheme}"
        for scheme, size in sizes.items()
    )
    return Table(
        "A newcomer's bytes on air",
        "The study's Table V, Eq. 4 and Eq. 5, on a grid with four neighbours. A certificate "
        f"takes fewer bytes than pairwise keys from {crossings}. The study prints 122 members for "
        "7 rings, and leaves a square out of Eq. 5.",
        [
            "Rings",
            "Members",
            "Broadcasts",
            "Pairwise keys",
            *(f"{scheme} ({size} B)" for scheme, size in sizes.items()),
        ],
        rows,
    )


def list_study_items() -> dict[str, Item]:
    arrows = {"<->": "↔", "->": "→", "<-": "←"}
    counts = [
        [" ".join(arrows.get(word, word) for word in name.split()), *map(str, count)]
        for name, count in membership.count_keys(100, 5).items()
    ]
    return {
        "lengths": plot_lengths,
        "rsa-by-year": Table(
            "RSA key size by year",
            "The study's Table I, after Lenstra and Verheul: as strong as DES was in 1982.",
            ["Year", *map(str, key_sizes.RSA_BITS_BY_YEAR)],
            [["Bits", *map(str, key_sizes.RSA_BITS_BY_YEAR.values())]],
        ),
        "key-sizes": Table(
            "Key sizes for keys that live a day",
            "The study's Table III. Today's guidance accepts only the last row, with "
            f"{key_sizes.SAFE_SECURITY_BITS} bits.",
            ["Sufficient until", "RSA", "ECDSA", "Security (bits)"],
            [list(map(str, level)) for level in LEVELS],
        ),
        "key-counts": Table(
            "Keys for each relationship",
            "The study's Table IV, for N = 100 nodes and a group of M = 5. An arrow points from "
            "who proves to who checks.",
            ["Relationship", "Key pairs", "Symmetric keys"],
            counts,
        ),
        "newcomer-bytes": tabulate_newcomer(),
        "range-of-use": Table(
            "Where the study would use each scheme",
            "After its Table VI.",
            ["", "RSA", "ECDSA"],
            [[aspect, *advice] for aspect, advice in key_sizes.RANGE_OF_USE.items()],
        ),
    }


def tabulate_demonstrator(data: pd.DataFrame, profile: Json) -> Table:
    rows = [
        [
            name_ratio(row["sign_every"]),
            "HTTP (kB/s)" if pd.isna(row["bytes"]) else f"Echo of {row['bytes']:g} B (ms)",
            *(f"{row[column]:.1f}" for column in ("measured", "table_ii", "calibrated")),
            f"{row['calibrated'] / row['measured'] - 1:+.1%}"
            + (", fitted" if row["fitted"] else ""),
        ]
        for row in data.dropna(subset="measured").to_dict("records")
    ]
    verifiers = " and ".join(
        name
        for name, key in (("relays", "relays_verify"), ("the destination", "destination_verifies"))
        if profile[key]
    )
    return Table(
        "The demonstrator's figures",
        f"The last columns are a calibration, not a validation: {profile['link_rate']:g} Mb/s, "
        f"verification by {verifiers}, and a fixed cost for each packet and hop of "
        f"{profile['scp_cost_ms']:.2f} ms with SCP and {profile['plain_cost_ms']:.2f} ms without.",
        ["", "Figure", "Measured", "From Table II", "Calibrated", "Its error"],
        rows,
    )


def list_experiment_items(name: str, result: Json) -> dict[str, Item]:
    if name == "cheats":
        nodes = [
            {**{key: case[key] for key in case if key != "nodes"}, "node": node, **gains}
            for case in result["cases"]
            for node, gains in enumerate(case["nodes"])
        ]
        return {name: partial(plot_cheats, pd.DataFrame(nodes), result["packets"])}
    data = pd.DataFrame(result["rows"])
    if name == "demonstrator":
        return {
            name: partial(plot_demonstrator, data, result["echoes"]),
            "demonstrator-figures": tabulate_demonstrator(data, result["calibrated"]),
        }
    return {
        name: partial(
            {"signing": plot_signing, "newcomer": plot_newcomer, "selfish": plot_selfish}[name],
            data,
        )
    }


def list_fixed_sections(folder: Path) -> list[Section]:
    figures: dict[str, Item] = {}
    for name, result in load_experiments(folder).items():
        try:
            figures |= list_experiment_items(name, result)
        except (KeyError, TypeError, ValueError) as error:
            raise UserError(
                f"the experiment {name} in {folder} is damaged ({error!r}); delete its file, and "
                "run it again"
            ) from error
    return [
        Section(
            "Experiments",
            "Fixed set-ups on the study's PDA, whatever the device of the runs.",
            figures,
        ),
        Section(
            "The study's other figures",
            "These follow from the study's text, and need no simulation.",
            list_study_items(),
        ),
    ]
