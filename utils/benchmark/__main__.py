# SPDX-License-Identifier: GPL-2.0-only
"""./run benchmark: each command prints one table of the manual."""

from pathlib import Path

import click

from adhoc_charging.columns import align
from adhoc_charging.errors import UserError
from adhoc_charging.sweeping.runner import count_cores
from utils.benchmark import (
    against,
    agreement,
    build,
    combinations,
    discovery,
    features,
    first_answer,
    libcrypto,
    race,
    routes,
    storage,
    timings,
    traces,
)

COUNT = click.IntRange(min=1)


@click.group(context_settings={"show_default": True})
def benchmark() -> None:
    """Measure speed and agreement. Keep the machine idle for those that measure time."""


@benchmark.command()
@click.option("--runs", type=COUNT, default=10)
@click.option("--duration", type=COUNT, default=300)
def speed(runs: int, duration: int) -> None:
    """Time the fast models with SCP against ns-2 without charging."""
    click.echo(align(timings.against_ns2(runs, duration)))


@benchmark.command()
@click.option("--runs", type=COUNT, default=4)
@click.option("--duration", type=COUNT, default=60)
def overhead(runs: int, duration: int) -> None:
    """Time 802.11b and AODV with and without charging."""
    click.echo(align(timings.charging_overhead(runs, duration)))


@benchmark.command()
@click.option("--duration", type=COUNT, default=300)
def scale(duration: int) -> None:
    """Time networks of up to 10,000 nodes."""
    click.echo(align(timings.scaling(duration)))


@benchmark.command()
@click.option("--duration", type=COUNT, default=300)
def memory(duration: int) -> None:
    """Compare the peak memory of runs with that of runs ten times as long."""
    click.echo(align(timings.memory(duration)))


@benchmark.command("features")
def features_command() -> None:
    """Time each feature through each interface, and at ten times the size."""
    click.echo(align(features.time_features()))


@benchmark.command("against")
@click.argument("commit")
def against_command(commit: str) -> None:
    """Time broadcasts, a large network, real keys and a sweep beside another commit."""
    click.echo(align(against.compare_with(commit)))


@benchmark.command("first-answer")
@click.option("--against", metavar="COMMIT", help="Also time this commit of the project.")
def first_answer_command(against: str | None) -> None:
    """Time a first recommendation and a first report from a fresh clone, and then the start-up."""
    click.echo(align(first_answer.compare_waits(against)))


@benchmark.command("routes")
@click.option("--runs", type=COUNT, default=10)
@click.option("--out", type=Path, default=Path("results/benchmark"))
def routes_command(runs: int, out: Path) -> None:
    """Compare the routes of ns-2, AODV and source routing with the shortest ones."""
    try:
        figures = routes.measure_routes(runs, out, count_cores())
    except UserError as error:
        raise click.ClickException(str(error)) from error
    click.echo(align(routes.tabulate_routes(figures)) + "\n")
    click.echo(align(routes.tabulate_crossovers(figures)))


@benchmark.command("race")
@click.option("--networks", type=COUNT, default=60)
@click.option("--first", type=COUNT, default=1, help="The first seed.")
@click.option("--runs", type=COUNT, default=30)
@click.option("--out", type=Path, default=Path("results/benchmark-race"))
def race_command(networks: int, first: int, runs: int, out: Path) -> None:
    """Compare recommend --simulate with plain sweeps, on networks of every kind."""
    try:
        table, counts = race.against_sweeps(range(first, first + networks), runs, out)
        click.echo(align(table) + "\n")
        click.echo(align([[name, str(count)] for name, count in sorted(counts.items())]))
    except UserError as error:
        raise click.ClickException(str(error)) from error


@benchmark.command("discovery")
@click.option("--runs", type=COUNT, default=20)
def discovery_command(runs: int) -> None:
    """Compare the formula for a signed route discovery with runs."""
    click.echo(align(discovery.against_runs(runs)))


@benchmark.command()
@click.option("--runs", type=COUNT, default=500)
@click.option("--first", type=COUNT, default=1, help="The first seed.")
@click.option("--out", type=Path, default=Path("results/benchmark-honest"))
def honest(runs: int, first: int, out: Path) -> None:
    """Look for aborts, untraced packets and guards' drops in random networks of honest nodes."""
    outcomes = combinations.try_seeds(range(first, first + runs), out, count_cores())
    click.echo(align(combinations.tabulate(outcomes)))
    for one in outcomes:
        if count := one.dropped["no-proof"]:
            click.echo(f"{count} of {one.sent} no-proof: {one.command}")
    if faults := [f"{one.fault}: {one.command}" for one in outcomes if one.fault]:
        raise click.ClickException("\n".join([f"{len(faults)} runs went wrong", *faults]))


@benchmark.command()
@click.option("--runs", type=COUNT, default=5)
def throughput(runs: int) -> None:
    """Compare the two radios on saturated lines."""
    click.echo(align(agreement.throughput(runs)))


@benchmark.command()
@click.option("--runs", type=COUNT, default=20)
def radios(runs: int) -> None:
    """Compare the two radios' delivery under every routing."""
    click.echo(align(agreement.delivery(runs, count_cores())))


@benchmark.command()
@click.option("--runs", type=COUNT, default=20)
def fading(runs: int) -> None:
    """Compare the two radios' delivery under shadowing and fading."""
    click.echo(align(agreement.fading(runs, count_cores())))


@benchmark.command()
@click.option("--rounds", type=COUNT, default=3)
def openssl(rounds: int) -> None:
    """Compare the command measure with openssl speed."""
    click.echo(align(libcrypto.against_openssl_speed(rounds)))


@benchmark.command()
@click.option("--runs", type=COUNT, default=10000)
def report(runs: int) -> None:
    """Time the loading and reporting of many stored runs."""
    click.echo(align(storage.report_many(runs)))


@benchmark.command()
@click.option("--duration", type=COUNT, default=3600)
def movement(duration: int) -> None:
    """Time the loading of traces with 250, 500 and 1,000 vehicles."""
    click.echo(align(traces.load_traces(duration)))


@benchmark.command("build")
@click.option("--against", metavar="COMMIT", help="Also build this commit of the project.")
def build_command(against: str | None) -> None:
    """Time a fresh build of what ./run needs, and the builds after an edit."""
    click.echo(align(build.compare_builds(against)))


benchmark(prog_name="./run benchmark")
