# SPDX-License-Identifier: GPL-2.0-only
"""What the command prices prints, and the report shows."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from adhoc_charging.columns import Table, align
from adhoc_charging.pricing import break_even, range_tables
from adhoc_charging.pricing.economy import Economy, Group
from adhoc_charging.pricing.reward_range import Cheat, list_ranges, read_range
from adhoc_charging.protocols import PROTOCOLS
from adhoc_charging.results.intervals import Estimate, estimate, or_null, show_digits
from adhoc_charging.results.setups import IDEAL_REMARK, IDEAL_ROUTING
from adhoc_charging.toolchain.programs import Json

BY_POSITION = "earnings-by-position"
GROUP_HEADINGS = ["Nodes", "Relayed", "Earned", "Paid", "Balance", "Out of credit (%)"]


def tabulate_operator(economies: Sequence[Economy]) -> Table:
    rows = [
        [
            economy.title,
            str(len(economy.runs)),
            estimate(economy.read("operator_balance")).format(0),
            economy.break_even_reward.format_significant(),
            economy.confirmation.format(0) if economy.confirmation else "–",
        ]
        for economy in economies
    ]
    headings = [
        "Setting",
        "Runs",
        "Operator's balance",
        "Break-even reward",
        "Balance at that reward",
    ]
    width = 5 if any(economy.confirmation for economy in economies) else 4
    return Table(
        "The operator",
        "Credits in a run, with 95% intervals. At the break-even reward, in credits a byte, the "
        "operator pays relays exactly what senders and destinations pay on these routes.",
        headings[:width],
        [row[:width] for row in rows],
    )


def tabulate_relays(economies: Sequence[Economy]) -> Table:
    rows = [
        [
            economy.title,
            economy.credits_per_cpu_second.format_significant(),
            economy.credits_per_joule.format_significant(),
            economy.top_tenth.format(0, 100),
        ]
        for economy in economies
        if "credits_earned" in economy.runs
    ]
    return Table(
        "What relaying earns",
        "For a relay's work on the packets of others. Joules need --cpu-power-mw, or energy in "
        "the cost table.",
        [
            "Setting",
            "Credits a CPU second",
            "Credits a joule",
            "Earned by the top tenth of nodes (%)",
        ],
        rows,
    )


def list_cells(economy: Economy, group: Group) -> list[str]:
    means = (group.relayed, group.earned, group.paid)
    return [
        economy.title,
        group.name,
        show_digits(group.nodes, 3),
        *("–" if math.isnan(mean) else f"{mean:.0f}" for mean in means),
        group.balance.format(0),
        f"{100 * group.out_of_credit:.0f}",
    ]


def list_tables(economies: Sequence[Economy]) -> dict[str, Table]:
    """By the stem of their files."""
    schemes = Counter(filter(None, (economy.config.get("scheme") for economy in economies)))
    scheme = max(schemes, key=schemes.__getitem__, default=None)
    examples = [economy for economy in economies if economy.config.get("scheme", scheme) == scheme]
    return {
        "operator": tabulate_operator(economies),
        "relay-earnings": tabulate_relays(economies),
        BY_POSITION: Table(
            "Who earns, and who runs out",
            f"Packets and credits for each node in a run{f', under {scheme}' * bool(scheme)}. "
            "A large network without a topology is split "
            "into fifths, from its middle to its edge. A node is out of credit if the credit limit "
            "stopped it, or if its opening balance does not cover what it owes.",
            ["Setting", "Position", *GROUP_HEADINGS],
            [list_cells(economy, group) for economy in examples for group in economy.places],
        ),
        "earnings-by-behaviour": Table(
            "Honest against cheating nodes",
            "Packets and credits for each node in a run. Nodes also differ in their place and "
            "traffic; a sweep with --cheat none gives the report a paired comparison.",
            ["Setting", "Behaviour", *GROUP_HEADINGS],
            [list_cells(economy, group) for economy in economies for group in economy.behaviours],
        ),
    }


def state_break_even(title: str, economies: Sequence[Economy]) -> str:
    rewards = [reward for economy in economies if (reward := economy.break_even_reward).runs]
    if rewards:
        low, high = min(rewards), max(rewards)
        is_one = low.format_mean() == high.format_mean()
        span = f"{show_digits(low.mean, 3)} to {show_digits(high.mean, 3)}"
        return (
            f"{title}'s operator breaks even at a reward of "
            f"{low.format_significant() if is_one else span} "
            f"credits for each relayed byte{'' if is_one else ', depending on the setting'}."
        )
    if title != "SCP" and not all(economy.prices["reward"] for economy in economies):
        return f"{title}'s break-even reward needs runs with a reward above zero."
    return f"No packet that {title} billed had a relay, so no reward costs the operator anything."


def state_prices(economies: Sequence[Economy]) -> list[str]:
    sentences = []
    for name, protocol in PROTOCOLS.items():
        own = [economy for economy in economies if economy.config["protocol"] == name]
        if own and protocol.income:
            sentences.append(state_break_even(protocol.title, own))
        elif own and name == "sprite":
            sentences.append(
                "Sprite's service cannot lose: it pays relays out of what the sender pays."
            )
        elif own:
            sentences.append(
                f"Under {protocol.title}, nodes pay each other, and no operator can lose."
            )
    if not any("credits_earned" in economy.runs for economy in economies):
        sentences.append("These runs are of a release that recorded balances, but not earnings.")
    if any(economy.config.get("routing") == IDEAL_ROUTING for economy in economies):
        sentences.append(IDEAL_REMARK)
    return sentences


def find_command(economies: Sequence[Economy], folder: Path) -> str | None:
    is_open = any(break_even.can_confirm(e) and not e.confirmation for e in economies)
    return break_even.format_command(folder) if is_open else None


def state_confirming(economies: Sequence[Economy], folder: Path) -> list[str]:
    command = find_command(economies, folder)
    return [f"To confirm the break-even reward by running it: {command}"] if command else []


def format_text(economies: Sequence[Economy], folder: Path, *, is_whole: bool = True) -> str:
    ranges = list_ranges(economies, folder)
    others = state_prices(economies) + state_confirming(economies, folder)
    blocks = [
        "\n".join(range_tables.state_ranges(ranges) + others * (len(ranges) < len(economies)))
    ]
    tables = range_tables.list_tables(ranges)
    if is_whole or "topology" in economies[0].config:
        tables |= {k: t for k, t in list_tables(economies).items() if is_whole or k == BY_POSITION}
    blocks += [
        f"{table.title}. "
        f"{table.note}\n\n{align([['', *row] for row in [table.headings, *table.rows]])}"
        for table in tables.values()
        if table.rows
    ]
    return "\n\n".join(filter(None, blocks))


def to_json(value: object) -> object:
    if isinstance(value, Estimate):
        figures = {name: or_null(getattr(value, name)) for name in ("mean", "low", "high", "ci95")}
        return figures if value.runs else None
    if isinstance(value, Group | Cheat):
        return {name: to_json(figure) for name, figure in value._asdict().items()}
    if isinstance(value, list):
        return list(map(to_json, value))
    return or_null(value) if isinstance(value, float) else value


def economy_json(economy: Economy, folder: Path) -> Json:
    entry: Json = {
        "setting": economy.title,
        "protocol": economy.config["protocol"],
        "scheme": economy.config.get("scheme"),
        **{name: economy.config[name] for name in ("radius", "relays") if name in economy.config},
        "prices": economy.prices,
        "runs": len(economy.runs),
        "operator_balance": estimate(economy.read("operator_balance")),
        "break_even_reward": economy.break_even_reward,
        "balance_at_break_even": economy.confirmation,
        "credits_per_cpu_second": economy.credits_per_cpu_second,
        "credits_per_joule": economy.credits_per_joule,
        "top_tenth_share": economy.top_tenth,
        "by_position": economy.places,
        "by_behaviour": economy.behaviours,
        **range_tables.describe_range(read_range(economy, folder)),
    }
    return {name: to_json(value) for name, value in entry.items()}


def describe_prices(economies: Sequence[Economy], folder: Path) -> Json:
    return {
        "settings": [economy_json(economy, folder) for economy in economies],
        "confirm_with": find_command(economies, folder),
    }
