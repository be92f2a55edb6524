# SPDX-License-Identifier: GPL-2.0-only
"""What holds a network back: its slowest device, and the density of its broadcasts."""

import math

from adhoc_charging.advice.broadcast_model import BroadcastModel
from adhoc_charging.advice.candidates import TOO_WEAK, Candidate
from adhoc_charging.advice.networks import Advice
from adhoc_charging.equations import break_even_receivers
from adhoc_charging.results.intervals import show_digits


def find_witness(advice: Advice) -> Candidate | None:
    """The choice, or else the strong enough candidate that comes nearest to keeping up."""
    result = advice.recommendation
    fit = [c for c in result.excluded if c.exclusion and c.exclusion.kind != TOO_WEAK]
    return result.choice or min(
        fit, key=lambda c: c.prediction.load if c.prediction else math.inf, default=None
    )


def list_device_loads(candidate: Candidate) -> tuple[dict[str, float], bool]:
    """The load of each device's busiest node, and whether runs show it."""
    measured = candidate.sample.devices if candidate.sample else {}
    if measured and all(math.isfinite(load) for _, load in measured.values()):
        return {name: min(1, load) for name, (_, load) in measured.items()}, True
    loads = candidate.prediction.loads if candidate.prediction else []
    return {load.device: load.most for load in loads}, False


def find_limiting_device(advice: Advice) -> str | None:
    """The one whose queues overflow, or else whose CPU is busiest. None if the nodes are alike."""
    if not (advice.model.devices and (witness := find_witness(advice))):
        return None
    loads, _ = list_device_loads(witness)
    busiest = witness.sample.busiest_device if witness.sample else ""
    return busiest or max(loads, key=loads.__getitem__, default=None)


def state_limiting_device(advice: Advice) -> list[str]:
    name, witness, devices = (
        find_limiting_device(advice),
        find_witness(advice),
        advice.model.devices,
    )
    if not (name and witness):
        return []
    count = next(device.nodes for device in devices if device.name == name)
    sentence = (
        f"The device that limits the network is {name}, on {count} of "
        f"{sum(device.nodes for device in devices)} nodes."
    )
    loads, is_measured = list_device_loads(witness)
    if name not in loads:
        return [sentence]
    shares = {other: f"{show_digits(100 * load, 2)}%" for other, load in loads.items()}
    own = shares.pop(name)
    others = " and ".join(f"{share} on {other}" for other, share in shares.items())
    work = "its busiest node worked for" if is_measured else "a node may have to work for"
    return [f"{sentence} Under {witness.name}, {work} {own} of the time, against {others}."]


def state_density(advice: Advice) -> list[str]:
    model, witness, network = advice.model, find_witness(advice), advice.network
    if not (isinstance(model, BroadcastModel) and network and witness and witness.prediction):
        return []
    sentences, limit = [], witness.prediction.max_senders or 0
    if math.isfinite(limit):
        density, radius = "", network.config.get("radius")
        if model.needs.traffic == "beacon" and radius:
            per_km2 = show_digits(limit / (math.pi * (radius / 1000) ** 2), 3)
            density = f" in range, which is {per_km2} to the square kilometre"
        sentences.append(
            f"With {witness.cost.scheme}, the slowest CPU keeps up with {show_digits(limit, 3)} "
            f"senders{density}. The busiest node here follows "
            f"{show_digits(max(model.spread.most_senders.values()), 3)}."
        )
    if rival := advice.recommendation.rival:
        pair = [c.cost.for_segment(model.segment_bytes) for c in (witness, rival)]
        if level := break_even_receivers(*pair):
            sentences.append(
                f"It and {rival.cost.scheme} take the same CPU time if a message is verified "
                f"{show_digits(level, 3)} times; here it is verified "
                f"{show_digits(model.spread.receivers * model.checks, 3)} times."
            )
    return sentences
