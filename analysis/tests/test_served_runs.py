# SPDX-License-Identifier: GPL-2.0-only
"""Runs that fork from a loaded program, and the progress of a single one."""

import os
import pty
import subprocess
from contextlib import closing

import pytest

import adhoc_charging
from adhoc_charging.sweeping.jobs import Children, Job
from adhoc_charging.toolchain.programs import find_program


def test_served_runs_end_as_lone_ones_do_whatever_came_before():
    jobs = [
        Job("line", ("--ns3::charging::Cpu::CpuScale=3", "--relays=1", "--relays=3"), 2),
        Job("line", ("--relays=999",)),
        Job("line", ("--device=two words\nand a line",)),
        Job("line", (), 2),
    ]
    with closing(Children()) as children:
        served = [children.serve(job, None) for job in jobs]
        assert served == [children.run(job, None) for job in jobs]
    assert [ending.status for ending in served] == [0, 2, 2, 0]
    assert "given twice" in served[0].messages


def test_a_run_is_served_after_one_that_took_too_long():
    with closing(Children()) as children:
        late = children.serve(Job("manet", ("--duration=100000",)), 0.1)
        assert late.failure == "took longer than 0.1 s"
        assert children.serve(Job("manet", ("--duration=1", "--nodes=2")), 1e12).result


def test_a_timeout_is_above_zero(tmp_path):
    with pytest.raises(adhoc_charging.UserError, match="above 0 seconds, not -1"):
        adhoc_charging.sweep(tmp_path, 1, timeout=-1)


def test_a_long_run_shows_its_progress_on_a_terminal():
    screen, terminal = pty.openpty()
    command = [find_program("manet"), "--radio=disk", "--routing=shortest", "--duration=100000"]
    with subprocess.Popen(command, stderr=terminal) as run, os.fdopen(screen, "rb", 0) as shown:
        os.close(terminal)
        text = b""
        while b" s\r" not in text:
            text += shown.read(100)
        run.kill()
    assert text.startswith(b"\r\x1b[KSimulated ")
    assert b"% of 100001 s" in text
