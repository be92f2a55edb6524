# SPDX-License-Identifier: GPL-2.0-only
"""The devices of a network, and what each did in a run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from adhoc_charging.costs import Cost, signature_costs
from adhoc_charging.schemes import add_hybrids
from adhoc_charging.toolchain.programs import Json

CPU_QUEUE_FULL = "cpu-queue-full"
LEAST_SECONDS = 10
"""A node that is present for less says little about how much it hears."""


@dataclass(frozen=True)
class Device:
    name: str
    table: list[Json]
    nodes: int


class DeviceUse(NamedTuple):
    """What the nodes of one device did in a run."""

    nodes: int
    load: float
    """The share of the traffic's time for which the busiest worked; NaN if that time is unknown."""
    cpu_drops: int
    receptions_per_s: float
    """Of broadcasts, by the node that accepted most."""
    senders_receptions_per_s: float
    """The same among the senders."""


def count_work_ms(node: Json) -> float:
    """On data, and on all messages of routing and charging."""
    return float(node["cpu_ms"] + node["control_cpu_ms"])


def count_devices(description: Json) -> dict[str, int]:
    """From what a scenario prints with --check."""
    return description.get("device_counts") or {description["config"]["device"]: 1}


def find_device_uses(result: Json) -> dict[str, DeviceUse]:
    """Empty for the usual run, which has one device and no broadcasts."""
    config, groups = result["config"], dict[str, list[Json]]()
    if len(result["cost_tables"]) < 2 and "broadcast" not in result:
        return {}
    for node in result["nodes"]:
        groups.setdefault(node.get("device", config["device"]), []).append(node)
    duration = config.get("duration")
    seconds = duration if isinstance(duration, int | float) and duration > 0 else float("nan")

    def find_rate(node: Json, amount: float) -> float:
        return float(amount / max(node.get("present_s", seconds), min(seconds, LEAST_SECONDS)))

    def find_most_heard(nodes: Iterable[Json]) -> float:
        return max((find_rate(node, node.get("receptions", 0)) for node in nodes), default=0)

    senders = {connection["source"] for connection in result.get("connections", [])}
    return {
        name: DeviceUse(
            len(nodes),
            max(find_rate(node, count_work_ms(node)) for node in nodes) / 1000,
            sum(node.get("refused", {}).get(CPU_QUEUE_FULL, 0) for node in nodes),
            find_most_heard(nodes),
            find_most_heard(node for node in nodes if node["id"] in senders),
        )
        for name, nodes in groups.items()
    }


def scale_times(table: Sequence[Json], factor: float) -> list[Json]:
    """As --cpu-scale does."""
    return [
        {
            key: value * factor if key.endswith(("_ms", "_us")) else value
            for key, value in row.items()
        }
        for row in table
    ]


def list_devices(
    counts: Mapping[str, int], tables: Mapping[str, list[Json]], cpu_scale: float = 1
) -> tuple[Device, ...]:
    """The commonest first."""
    order = sorted(counts, key=lambda name: (-counts[name], name))
    return tuple(Device(name, scale_times(tables[name], cpu_scale), counts[name]) for name in order)


def price_hybrids(devices: Sequence[Device], names: Sequence[str]) -> tuple[Device, ...]:
    """With a row for each of the names that is a hybrid."""
    return tuple(replace(device, table=add_hybrids(device.table, names)) for device in devices)


def name_devices(devices: Sequence[Device]) -> str:
    return " and ".join(device.name for device in devices)


def find_row(table: Sequence[Json], scheme: str) -> Json:
    return next((row for row in table if row["scheme"] == scheme), {})


def list_costs(devices: Sequence[Device]) -> list[Cost]:
    """The schemes for which every device has both times, with the times of the commonest."""
    tables = [{cost.scheme: cost for cost in signature_costs(d.table)} for d in devices]
    return [
        replace(cost, security_bits=min(filter(None, strengths), default=cost.security_bits))
        for scheme, cost in tables[0].items()
        if all(scheme in table for table in tables)
        for strengths in [[table[scheme].security_bits for table in tables]]
    ]
