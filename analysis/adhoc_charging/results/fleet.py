# SPDX-License-Identifier: GPL-2.0-only
"""The devices of a network whose nodes differ, and the one table that stands for them all."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from adhoc_charging.costs import NOT_SIGNATURE_SCHEMES
from adhoc_charging.toolchain.programs import Json

CPU_QUEUE_FULL = "cpu-queue-full"
TIMES = ("sign_ms", "verify_ms")
ENERGIES = ("sign_mj", "verify_mj")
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
    senders_receptions_per_s: float | None
    """The same among the senders, if the device has any."""


def count_devices(description: Json) -> Counter[str]:
    """From what a scenario prints with --check. An access point's own device does not count."""
    config = description["config"]
    counts = Counter(description.get("device_counts") or {config["device"]: config.get("nodes", 1)})
    own = config.get("access_point_device")
    return counts - Counter([own]) if own and len(counts) > 1 else counts


def find_device_uses(result: Json) -> dict[str, DeviceUse]:
    """Empty for the usual run, which has one device and no broadcasts."""
    config, groups = result["config"], dict[str, list[Json]]()
    if len(result["cost_tables"]) < 2 and "broadcast" not in result:
        return {}
    for node in result["nodes"]:
        if not (config.get("access_point_device") and node["id"] == config["access_point"]):
            groups.setdefault(node.get("device", config["device"]), []).append(node)
    duration = config.get("duration")
    seconds = duration if isinstance(duration, int | float) and duration > 0 else float("nan")

    def find_rate(node: Json, amount: float) -> float:
        return float(amount / max(node.get("present_s", seconds), min(seconds, LEAST_SECONDS)))

    def find_most_heard(nodes: Iterable[Json]) -> float | None:
        return max((find_rate(node, node.get("receptions", 0)) for node in nodes), default=None)

    senders = {connection["source"] for connection in result.get("connections", [])}
    return {
        name: DeviceUse(
            len(nodes),
            max(find_rate(node, node["cpu_ms"] + node["control_cpu_ms"]) for node in nodes) / 1000,
            sum(node.get("refused", {}).get(CPU_QUEUE_FULL, 0) for node in nodes),
            find_most_heard(nodes) or 0,
            find_most_heard(node for node in nodes if node["id"] in senders),
        )
        for name, nodes in groups.items()
    }


def list_devices(counts: Mapping[str, int], tables: Mapping[str, list[Json]]) -> tuple[Device, ...]:
    """The commonest first."""
    order = sorted(counts, key=lambda name: (-counts[name], name))
    return tuple(Device(name, tables[name], counts[name]) for name in order)


def name_devices(devices: Sequence[Device]) -> str:
    return " and ".join(device.name for device in devices)


def find_row(table: Sequence[Json], scheme: str) -> Json:
    return next((row for row in table if row["scheme"] == scheme), {})


def blend_tables(devices: Sequence[Device]) -> list[Json]:
    """The table of the mean node. A scheme has a time or an energy only if every device has it."""
    if len(devices) == 1:
        return devices[0].table
    weights = [device.nodes / sum(other.nodes for other in devices) for device in devices]
    blended = []
    for scheme in dict.fromkeys(row["scheme"] for device in devices for row in device.table):
        rows = [find_row(device.table, scheme) for device in devices]
        # A device without a row for hashes spends no time on them.
        may_lack = {"per_byte_us", *(TIMES if scheme in NOT_SIGNATURE_SCHEMES else ())}
        mean: Json = {"scheme": scheme}
        for column in (*TIMES, "per_byte_us", *ENERGIES):
            has_it = [column in row for row in rows]
            if all(has_it) or (any(has_it) and column in may_lack):
                mean[column] = sum(
                    weight * row.get(column, 0) for weight, row in zip(weights, rows, strict=True)
                )
        for column in ("signature_bytes", "security_bits"):
            if values := [row[column] for row in rows if column in row]:
                mean[column] = min(values)
        blended.append(mean)
    return blended
