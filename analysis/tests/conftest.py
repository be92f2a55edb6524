# SPDX-License-Identifier: GPL-2.0-only
import json
import os
import subprocess
import sys

import pytest

from adhoc_charging.cli import spare_the_processor
from adhoc_charging.toolchain import programs

COMMAND = [sys.executable, "-c", "from adhoc_charging.cli import main; main()"]


def pytest_configure():
    """Build everything once, so that no test waits for a build or looks for one."""
    os.environ[programs.PROGRAMS_VARIABLE] = str(programs.build("all", "charging-test-runner"))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each command compiles the package anew.
    spare_the_processor()


@pytest.fixture
def sabotage(tmp_path):
    """Gives an environment whose line program first does something else for one run number."""

    def write(run, action):
        real, program = programs.find_program("line"), tmp_path / "charging-line"
        program.write_text(
            f'#!/bin/bash\nact() {{ case "$1" in *[rR]un={run}*) {action};; esac; }}\n'
            f'[ "$1" = --serve-runs ] || {{ act "$*"; exec "{real}" "$@"; }}\n'
            f'exec 3> >(exec "{real}" "$@")\n'
            """while read -rd '' word; do act "$word"; printf '%s\\0' "$word" >&3; done\n"""
        )
        program.chmod(0o755)
        return os.environ | {"ADHOC_CHARGING_PROGRAMS": str(tmp_path)}

    return write


class Cli:
    """Calls the command line as a user would."""

    command = COMMAND

    def __call__(self, line, *more, status=0, **options):
        done = subprocess.run(
            [*COMMAND, *line.split(), *map(str, more)], capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, line, *more):
        return json.loads(self(line, *more, "--json").stdout)

    def refusal(self, line, *more):
        """The one line that a mistake is answered with."""
        done = self(line, *more, status=2)
        assert done.stdout == ""
        assert done.stderr.startswith("error: ")
        assert done.stderr.count("\n") == 1, done.stderr
        return done.stderr


@pytest.fixture(scope="session")
def cli():
    return Cli()
