# SPDX-License-Identifier: GPL-2.0-only
import json
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-c", "from adhoc_charging.cli import main; main()"]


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
