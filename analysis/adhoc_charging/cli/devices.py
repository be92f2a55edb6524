# SPDX-License-Identifier: GPL-2.0-only
"""The commands about cost tables, and about this machine's build."""

import subprocess
import sys
from pathlib import Path

import click

from adhoc_charging import costs
from adhoc_charging.cli import listings
from adhoc_charging.cli.options import Number
from adhoc_charging.columns import align
from adhoc_charging.errors import UserError
from adhoc_charging.files import write_atomically
from adhoc_charging.importers.costs.tables import format_table
from adhoc_charging.outputs import claim_file
from adhoc_charging.toolchain import ns3_tree, programs


@click.command()
@click.argument("device", required=False)
@click.option(
    "--out", type=Path, metavar="CLEAN.csv", help="Also save the table, as a C++ script reads it."
)
def devices(device: str | None, out: Path | None) -> None:
    """List the built-in cost tables, or show one table or file as it is understood."""
    if out and device is None:
        raise UserError("--out saves one table; name it, as in: devices FILE --out CLEAN.csv")
    if out and device:
        claim_file(out, [device])
    tables = costs.read_tables(device)
    if out:
        write_atomically(out, format_table(*tables.values()))
    if device is None:
        click.echo(
            align(
                [[name, ", ".join(row["scheme"] for row in rows)] for name, rows in tables.items()]
            )
        )
    else:
        click.echo(listings.table_text(*tables.values()))


@click.command()
@click.option(
    "--out", type=Path, required=True, metavar="FILE.csv", help="Where to write the table."
)
@click.option("--schemes", default="", metavar="A,B", help="[default: all that OpenSSL has]")
@click.option(
    "--seconds", type=Number(0.001, 60), default=0.3, show_default=True, help="For each operation."
)
@click.option("--coding", is_flag=True, help="Time the operations of network coding instead.")
def measure(out: Path, schemes: str, seconds: float, coding: bool) -> None:
    """Time this machine's libcrypto, and write a cost table for --device. Keep the machine idle."""
    claim_file(out)
    if coding and schemes:
        raise UserError("--schemes is for signatures, and does not go with --coding")
    program = programs.find_program("coding" if coding else "measure")
    options = (
        [f"--measure={seconds}"] if coding else [f"--schemes={schemes}", f"--seconds={seconds}"]
    )
    done = subprocess.run([program, *options], stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(done.returncode)
    write_atomically(out, done.stdout)
    click.echo(out)


@click.command("programs")
@click.option(
    "--tree", type=Path, metavar="DIR", help="Build them in this ns-3 source tree's contrib folder."
)
def programs_command(tree: Path | None) -> None:
    """Build the C++ programs if need be, and print a value for ADHOC_CHARGING_PROGRAMS."""
    if tree:
        ns3_tree.build_in_tree(tree.resolve())
    click.echo(tree.resolve() if tree else programs.find_programs_folder("all"))


@click.command()
def flags() -> None:
    """Print what compiles a program of your own: g++ mine.cc $(adhoc-charging flags)."""
    path = programs.build_libraries() / "compiler-flags.txt"
    if not path.exists():
        raise UserError(
            f"{path.parent} is not a stand-alone build; in an ns-3 tree, put your program into "
            "scratch/"
        )
    click.echo(" ".join(path.read_text().splitlines()))


COMMANDS = [devices, measure, programs_command, flags]
