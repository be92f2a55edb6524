# SPDX-License-Identifier: GPL-2.0-only
"""The figures of one result: the columns of runs.csv, and what prices need of its nodes."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from adhoc_charging.results.fleet import CPU_QUEUE_FULL, count_work_ms, find_device_uses
from adhoc_charging.toolchain.programs import Json

SHORT_ROUTE_RELAYS = 5
ROUTE_LENGTHS = "delivered_by_relays"
ACCOUNTS = "accounts"
DEVICE_USES = "device_uses"

OWN_METRIC = "metric_"
"""Starts the column of each metric that a user has added."""
NO_CREDIT = "no-credit"
CHANNEL_FULL = (
    "mac-queue-full",
    "mac-queue-timeout",
    "mac-retry-limit",
    "queue-disc",
    "duty-cycle",
)
"""The reasons for a drop that grow when the channel fills."""

STOPPING_RULES = (NO_CREDIT, "battery-empty", "cheat")
"""The reasons for a drop when nodes cannot or will not take part."""

TRANSMIT_WATTS = 1.14
"""ns-3's default for wifi, 380 mA at 3 V. It holds for estimates, and where a result has none."""

PREFIXED_GROUPS = {
    "uploads": "upload_",
    "membership": "certificates_",
    "voice": "voice_",
    "round_trip_ms": "round_trip_",
    "broadcast": "broadcast_",
    "routing": "routing_",
}
NODE_SUMS = {
    "relayed_packets": "relayed",
    "relayed_bytes": "relayed_bytes",
    "relay_cpu_ms": "relay_cpu_ms",
    "credits_earned": "earned",
    "credits_paid": "paid",
}


@dataclass(frozen=True)
class Accounts:
    """One run's nodes, in the order of their ids. What a release did not record is NaN."""

    balances: NDArray[np.float64]
    earned: NDArray[np.float64]
    relayed: NDArray[np.float64]
    were_stopped: NDArray[np.bool_]
    """By the credit limit, at some time."""
    behaviours: dict[int, str]
    """Of the cheats, by their index."""
    distances: NDArray[np.float64]
    """From the middle of all nodes, halfway between start and end; NaN without positions."""
    utilities: NDArray[np.float64]
    names: list[str] | None
    """In a topology."""

    @property
    def cheats(self) -> NDArray[np.bool_]:
        return np.isin(np.arange(len(self.balances)), list(self.behaviours))


def ratio(part: float | None, whole: float) -> float:
    return part / whole if whole and part is not None else math.nan


def name_drops(reason: str) -> str:
    """Its column in runs.csv."""
    return f"dropped_{reason.replace('-', '_')}"


def find_distances(nodes: list[Json]) -> NDArray[np.float64]:
    nowhere = [math.nan] * 2
    ends = np.array(
        [node.get("start_position", nowhere) + node.get("end_position", nowhere) for node in nodes],
        dtype=float,
    )
    places = (ends[:, :2] + ends[:, 2:]) / 2
    distances: NDArray[np.float64] = np.hypot(*(places - places.mean(axis=0)).T)
    return distances


def read_accounts(nodes: list[Json], *, are_named: bool) -> Accounts:
    return Accounts(
        np.array([node["balance"] for node in nodes], dtype=float),
        np.array([node.get("earned") for node in nodes], dtype=float),
        np.array([node.get("relayed") for node in nodes], dtype=float),
        np.array([NO_CREDIT in node.get("refused", {}) for node in nodes]),
        {index: node["behaviour"] for index, node in enumerate(nodes) if "behaviour" in node},
        find_distances(nodes),
        np.array([node.get("utility") for node in nodes], dtype=float),
        [node["label"] + " (access point)" * ("access_point" in node) for node in nodes]
        if are_named
        else None,
    )


def find_pace(result: Json) -> float:
    """Under 1 if queues grew throughout a run that ended before they overflowed.

    It is then about the share of the traffic that the network could have carried in the long run.
    """
    duration, delays = result["config"].get("duration"), result["delay_ms"]
    if "connections" not in result or delays["p50"] is None:
        return 1
    if result.get("delay_parts_ms", {}).get("route_wait", 0) > delays["mean"] / 2:
        return 1  # Packets that have waited for a route come late and together, but only once.
    # A backlog of b seconds makes the median b / 2, and the 95th percentile 0.95 b. A slow
    # signature raises both alike.
    growth = min(2 * delays["p50"], (delays["p95"] - delays["p50"]) / 0.45) / 1000
    if "broadcast" in result:  # It has no goodput, and the delays of a flood differ anyway.
        return duration / (duration + growth) if growth > duration / 10 else 1
    backlog = ratio(result["received_bytes"] / 125, result.get("goodput_kbps") or 0) - duration
    is_behind = duration / 50 < backlog < 2 * growth
    return duration / (duration + max(backlog, growth)) if is_behind else 1


def find_useful_ratio(result: Json) -> float:
    """The share of the traffic that served its application, and that the network kept up with."""
    if result["config"].get("traffic") == "tcp" and "connections" in result:
        # TCP gets everything through in the end, however far it falls behind.
        messages = sum(connection["messages"] for connection in result["connections"])
        carried = (result["goodput_kbps"] or 0) * 125 * result["config"]["duration"]
        return min(round(ratio(carried, messages * result["config"]["packet_size"]), 12), 1)
    return find_arrived_ratio(result) * find_pace(result)


def find_arrived_ratio(result: Json) -> float:
    if broadcast := result.get("broadcast"):  # A script may have flows beside them.
        due = broadcast["audience"] + sum(flow["sent"] for flow in result["flows"])
        return ratio(count_deliveries(result), due)
    if voice := result.get("voice"):
        return math.nan if voice["loss_ratio"] is None else 1 - float(voice["loss_ratio"])
    return ratio(result["delivered"], result["sent"])


def count_deliveries(result: Json) -> int:
    """A broadcast is delivered to each node that accepts it."""
    if broadcast := result.get("broadcast"):
        return int(broadcast["receptions"] + sum(flow["delivered"] for flow in result["flows"]))
    return int(result["delivered"])


def find_drop_ratios(result: Json) -> tuple[float, float]:
    """The shares of the traffic that full CPU queues and a full channel have cost."""
    dropped, broadcast = result["dropped"], result.get("broadcast")
    cpu = ratio(dropped.get(CPU_QUEUE_FULL, 0), result["sent"])
    if not broadcast:
        return cpu, ratio(sum(dropped.get(reason, 0) for reason in CHANNEL_FULL), result["sent"])
    # Hearers drop copies, not messages, and no radio reports a broadcast that has collided.
    refused = broadcast["refused"].get(CPU_QUEUE_FULL, 0)
    verified = sum(node["verifies"] for node in result["nodes"])
    cpu = max(cpu, refused / max(1, refused + verified))
    return cpu, max(1 - find_arrived_ratio(result) - cpu, 0)


def rule_measures(result: Json) -> Json:
    """The parts of the channel's drops that are due to a duty cycle, or to missing certificates."""
    config, broadcast = result["config"], result.get("broadcast") or {}
    refused, shares = broadcast.get("refused", {}), {}
    if config.get("duty_cycle", 100) < 100:
        held = result["dropped"].get("duty-cycle", 0) + refused.get("duty-cycle", 0)
        offered = held + broadcast["transmissions"] if broadcast else result["sent"]
        shares["duty_cycle_drop_ratio"] = ratio(held, offered)
    if config.get("certificate_every"):
        unknown = refused.get("no-certificate", 0)
        shares["certificate_drop_ratio"] = ratio(unknown, broadcast["copies"])
    return shares


def find_cpu_load(result: Json) -> float:
    """The busiest node's work, over the time of the traffic. Above 1 it fell behind."""
    duration = result["config"].get("duration") if "connections" in result else None
    return ratio(max(map(count_work_ms, result["nodes"])), 1000 * (duration or 0))


def routing_measures(result: Json) -> Json:
    """Those of signed route discovery."""
    if result["config"].get("sign_routing", "none") == "none" or not result["config"]["scheme"]:
        return {}

    def add_up(label: str, figure: str) -> float:
        works = (node.get("work", {}) for node in result["nodes"])
        return float(sum(work[label][figure] for work in works if label in work))

    cpu_ms = add_up("route-sign", "cpu_ms") + add_up("route-verify", "cpu_ms")
    return {
        "route_signs": add_up("route-sign", "operations"),
        "route_verifies": add_up("route-verify", "operations"),
        "route_cpu_ms_per_delivered": ratio(cpu_ms, result["delivered"]),
    }


def optional_measures(result: Json) -> Json:
    """Those of some settings only, or of later releases."""
    measures: Json = dict(result.get("energy", {}))
    if measures:
        cpu_j, air_s = measures["cpu_j"], measures["transmit_s"]
        watts = measures.setdefault("transmit_w", TRANSMIT_WATTS)
        joules = None if cpu_j is None else cpu_j + watts * air_s
        measures["airtime_ms_per_delivered"] = 1000 * ratio(air_s, count_deliveries(result))
        measures["energy_mj_per_delivered"] = 1000 * ratio(joules, count_deliveries(result))
    plain = ("altered", "overhead_bytes", "fairness", "utility")
    measures |= {name: result[name] for name in plain if name in result}
    measures |= {OWN_METRIC + name: value for name, value in result.get("metrics", {}).items()}
    if "routing" in result:
        measures["routing_load"] = ratio(result["routing"]["packets"], count_deliveries(result))
    for name, value in result.get("delay_parts_ms", {}).items():
        measures[f"delay_{name}_ms"] = value
    for name, key in NODE_SUMS.items():
        if key in result["nodes"][0]:
            measures[name] = math.fsum(node[key] for node in result["nodes"])
    for group, prefix in PREFIXED_GROUPS.items():
        for name, value in (result.get(group) or {}).items():
            unit = "_ms" if group == "round_trip_ms" and name != "count" else ""
            if not isinstance(value, dict):
                measures[prefix + name + unit] = value
    return measures | routing_measures(result) | rule_measures(result)


def measures(result: Json) -> Json:
    """A result's scalar figures, its route lengths and its accounts."""
    nodes, dropped = result["nodes"], result["dropped"]
    lengths = {int(relays): count for relays, count in result[ROUTE_LENGTHS].items()}
    short = sum(count for relays, count in lengths.items() if relays < SHORT_ROUTE_RELAYS)
    cpu_drops, channel_drops = find_drop_ratios(result)
    return {
        "sent": result["sent"],
        "delivered": result["delivered"],
        "dropped": sum(dropped.values()),
        "in_flight": result["in_flight"],
        "delivery_ratio": ratio(result["delivered"], result["sent"]),
        "mean_relays": result["mean_relays"],
        "share_below_5_relays": ratio(short, result["delivered"]),
        **{f"delay_{name}_ms": value for name, value in result["delay_ms"].items()},
        "jitter_ms": result["jitter_ms"],
        "goodput_kbps": result.get("goodput_kbps"),
        "signs": sum(node["signs"] for node in nodes),
        "verifies": sum(node["verifies"] for node in nodes),
        "cpu_ms": math.fsum(node["cpu_ms"] for node in nodes),
        "cpu_ms_per_delivered": ratio(
            math.fsum(map(count_work_ms, nodes)), count_deliveries(result)
        ),
        "cpu_load_max": find_cpu_load(result),
        "saturated_nodes": sum(node["saturated"] for node in nodes),
        "cpu_drop_ratio": cpu_drops,
        "data_bytes_on_air": result["bytes_on_air"]["data"],
        "other_bytes_on_air": result["bytes_on_air"]["other"],
        **result["billing"],
        "operator_balance": result["operator_balance"],
        "sent_bytes": result["sent_bytes"],
        "useful_ratio": find_useful_ratio(result),
        "channel_drop_ratio": channel_drops,
        "control_cpu_ms": math.fsum(node["control_cpu_ms"] for node in nodes),
        **optional_measures(result),
        ROUTE_LENGTHS: lengths,
        ACCOUNTS: read_accounts(nodes, are_named=result["config"].get("mobility") == "topology"),
        DEVICE_USES: find_device_uses(result),
    }
