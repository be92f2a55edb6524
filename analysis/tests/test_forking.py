# SPDX-License-Identifier: GPL-2.0-only
import os
import signal
import subprocess
import sys

import pytest

from adhoc_charging.errors import UserError
from adhoc_charging.report.forking import run_forked

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded")  # pytest's own threads.


def test_closures_run_in_other_processes_and_answer_in_order():
    results = run_forked([lambda n=n: (n, os.getpid()) for n in range(7)], 2)
    assert [n for n, _ in results] == list(range(7))
    assert os.getpid() not in {pid for _, pid in results}


def test_a_workers_error_is_the_commands():
    def refuse():
        raise UserError("cannot write")

    with pytest.raises(UserError, match="cannot write"):
        run_forked([int, refuse], 2)


def test_a_killed_worker_is_reported():
    with pytest.raises(UserError, match="--jobs 1"):
        run_forked([int, lambda: os.kill(os.getpid(), signal.SIGKILL)], 2)


def test_workers_end_with_a_killed_command():
    script = (
        "import os, time; from adhoc_charging.report.forking import run_forked; "
        "run_forked([lambda: time.sleep(600), lambda: os.kill(os.getppid(), 9)], 2)"
    )
    # The output ends only when every process that holds it has.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert done.returncode == -signal.SIGKILL


def test_an_interrupt_does_not_wait_for_the_workers():
    script = (
        "import os, signal, time; from adhoc_charging.report.forking import run_forked; "
        "signal.signal(2, signal.default_int_handler); "
        "run_forked([lambda: time.sleep(600), lambda: os.kill(os.getppid(), 2)], 2)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert b"KeyboardInterrupt" in done.stderr
