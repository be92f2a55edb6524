# SPDX-License-Identifier: GPL-2.0-only
"""What the command recommend prints, as JSON and as text."""

from dataclasses import asdict

from adhoc_charging.advice.networks import Advice
from adhoc_charging.advice.recommend import Candidate, Recommendation
from adhoc_charging.columns import align
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.results.intervals import show_digits
from adhoc_charging.results.setups import EVERY
from adhoc_charging.toolchain.programs import Json

PROVING_POLICIES = ("bundle", "k-time")
"""They give each unsigned packet a proof that leads back to a signature."""


def list_warnings(advice: Advice) -> list[str]:
    choice, margin = advice.recommendation.choice, advice.recommendation.margin
    if choice is None:
        return []
    warnings = []
    if (bits := choice.cost.security_bits) is None:
        warnings.append(f"The strength of {choice.cost.scheme} is unknown.")
    elif bits < SAFE_SECURITY_BITS:
        warnings.append(
            f"{choice.cost.scheme} has {bits} bits of security. Count it as broken today, when "
            f"{SAFE_SECURITY_BITS} are the least that is accepted."
        )
    if choice.sign_every > 1 and advice.signing not in PROVING_POLICIES:
        unless = "" if advice.signing == EVERY else f", unless {advice.signing} proves them"
        warnings.append(
            f"With l above 1, a relay can alter the unsigned packets unnoticed{unless}."
        )
    if margin and margin.rival.node_ms < choice.node_ms:
        warnings.append(f"The mean of Eq. 3 favours {margin.rival.cost.scheme}.")
    return warnings


def candidate_json(candidate: Candidate) -> Json:
    entry = {
        "scheme": candidate.cost.scheme,
        "sign_every": candidate.sign_every,
        "security_bits": candidate.cost.security_bits,
        "signature_bytes": candidate.cost.signature_bytes,
        "network_cpu_ms": candidate.mean_ms,
        "node_cpu_ms": candidate.node_ms,
        "cpu_load": candidate.load,
        "delay_ms": candidate.delay_ms,
    }
    return entry | (
        dict(zip(("reason", "detail"), candidate.exclusion, strict=True))
        if candidate.exclusion
        else {}
    )


def advice_json(advice: Advice) -> Json:
    result = advice.recommendation
    margin = result.margin
    return {
        "network": advice.network,
        "device": advice.device,
        "basis": advice.basis,
        "mean_relays": result.routes.mean_relays if len(result.routes.shares) else None,
        "runs": len(result.routes.shares),
        "needs": asdict(advice.needs),
        "choice": result.choice and candidate_json(result.choice),
        "too_close_to_call": [candidate.cost.scheme for candidate in result.too_close],
        "ranking": [candidate_json(candidate) for candidate in result.ranking],
        "excluded": [candidate_json(candidate) for candidate in result.excluded],
        "margin": margin
        and {
            "rival": margin.rival.cost.scheme,
            "difference_ms": margin.difference.mean,
            "difference_ci95": margin.difference.ci95 if margin.difference.runs > 1 else None,
            "cost_factor": margin.all_costs,
            "sign_factor": margin.signing,
            "verify_factor": margin.verifying,
            "break_even_relays": margin.relays,
        },
        "warnings": list_warnings(advice),
        "confirm_with": advice.confirming_sweep,
    }


def state_choice(result: Recommendation) -> str:
    if result.choice is None:
        return "no scheme meets the constraints"
    if result.too_close:
        schemes = " and ".join(c.cost.scheme for c in [result.choice, *result.too_close])
        return f"too close to call between {schemes}, with l = {result.choice.sign_every}"
    return f"use {result.choice.name}"


def explain_margin(result: Recommendation) -> list[str]:
    choice, margin = result.choice, result.margin
    if choice is None:
        return []
    lines = []
    if choice.load > 0:
        headroom = show_digits(1 / choice.load, 3)
        lines.append(f"One flow would saturate a CPU if its times were {headroom} times as long.")
    if margin and margin.all_costs:
        alone = [
            f"{what} alone {show_digits(factor, 3)} times"
            for what, factor in (("signing", margin.signing), ("verifying", margin.verifying))
            if factor
        ]
        lines.insert(
            0,
            f"{margin.rival.cost.scheme} would draw level if {choice.cost.scheme} took "
            f"{show_digits(margin.all_costs, 3)} times as long ({' or '.join(alone)})"
            + (
                f", or at {margin.relays:.1f} relays."
                if margin.relays is not None
                else "; no route length would do it."
            ),
        )
    return lines


def list_exclusions(result: Recommendation) -> list[list[str]]:
    """A line for each reason, naming l only where the reason depends on it."""
    groups: dict[tuple[str, ...], dict[str, None]] = {}
    for candidate in result.excluded:
        if exclusion := candidate.exclusion:
            name = candidate.cost.scheme if is_out(candidate, result) else candidate.name
            groups.setdefault(exclusion, {})[name] = None
    return [
        [f"  {kind}", f"{', '.join(names)}: {detail}"] for (kind, detail), names in groups.items()
    ]


def is_out(candidate: Candidate, result: Recommendation) -> bool:
    """Whether its scheme is excluded for the same reason at every l."""
    others = [c for c in result.ranking + result.excluded if c.cost.scheme == candidate.cost.scheme]
    return all(other.exclusion == candidate.exclusion for other in others)


def advice_text(advice: Advice) -> str:
    result, needs = advice.recommendation, advice.needs
    runs = len(result.routes.shares)
    if runs == 0:
        return f"{advice.network}: nothing was delivered, so there are no routes to price."
    lines = [
        f"{advice.network} on {advice.device}: {state_choice(result)}.",
        f"{advice.basis.capitalize()}; "
        f"{result.routes.mean_relays:.2f} relays on average"
        + (f" over {runs} runs" if runs > 1 else "")
        + f"; {needs.traffic}, {needs.rate:g} packets a second of {needs.packet_size:g} bytes"
        + f"; {needs.security_bits} bits or more.",
    ]
    if result.ranking:
        rows = [
            ["  Scheme", "l", "Bits", "Network CPU (ms)", "Eq. 3 (ms)", "CPU load", "Delay (ms)"]
        ]
        rows += [
            [
                f"  {c.cost.scheme}",
                str(c.sign_every),
                str(c.cost.security_bits or "?"),
                show_digits(c.mean_ms, 4),
                show_digits(c.node_ms, 4),
                f"{c.load:.1%}",
                f"{c.delay_ms:.1f}",
            ]
            for c in result.ranking
        ]
        lines += ["", align(rows)]
    if result.excluded:
        lines += ["", "Excluded:", align(list_exclusions(result))]
    lines += [
        "",
        *explain_margin(result),
        *(f"Warning: {warning}" for warning in list_warnings(advice)),
    ]
    if advice.confirming_sweep:
        lines.append(f"To confirm it by simulation: {advice.confirming_sweep}")
    return "\n".join(lines)
